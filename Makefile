# Each target sets up what it needs: Qt's system libraries, and a virtual environment in .venv.
PYTHON ?= python3
VENV ?= .venv
QT ?= qt
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
WORKFLOWS := orangecontrib/modeleval/workflows

.PHONY: run test test-oldest test-install lint bench screenshots docs wheel system

run: $(VENV)/.installed
	$(BIN)/python -m orangecontrib.modeleval --canvas $(WORKFLOW)

test: $(VENV)/.test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

test-oldest:
	$(MAKE) test VENV=.venv-oldest QT=qt5 PIP_CONSTRAINT=$(CURDIR)/tools/oldest.txt

test-install: | system
	PYTHON=$(PYTHON) sh tools/check-install.sh

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(BENCH)

screenshots: $(VENV)/.installed
	for name in import housing titanic; do \
		$(BIN)/python -m orangecontrib.modeleval --pictures doc/images $(WORKFLOWS)/$$name.ows || exit 1; \
	done

docs: screenshots
	PYTHONUTF8=1 $(BIN)/python tools/metric_page.py > doc/metrics.md

wheel: $(VENV)/.test
	$(BIN)/python -m build

system:
	@PYTHON=$(PYTHON) sh tools/system-packages.sh

# Installing renders the F1 help, so a changed manual installs again.
$(VENV)/.installed: pyproject.toml setup.py $(wildcard doc/*.md doc/*/*) | system
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Orange needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	@echo "Installing Orange and the add-on into $(VENV); the first time takes a few minutes."
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(PIP) --editable '.[$(QT)]'
	touch $@

$(VENV)/.test $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(VENV)/.installed
	$(PIP) --editable '.[$*]'
	touch $@
