# Each target sets up what it needs: Qt's system libraries, and a virtual environment in .venv.
ifndef PYTHON
PYTHON := $(shell sh tools/find-python.sh $(shell cat .python-version) || echo python3)
endif
VENV ?= .venv
QT ?= qt
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
WORKFLOWS := orangecontrib/modeleval/workflows
# The widget that each lesson's worksheet shows.
PICTURED := 1:confusion-scores 2:yes-or-no 3:five-houses 4:confusion-scores 5:screening \
	6:calibration-diagram 7:complexity 8:ten-folds 9:split 10:random-folds 11:subgroup-scores

.PHONY: run test test-newest test-oldest test-windows test-install lint bench screenshots docs wheel \
	system venv

run: $(VENV)/.installed
	$(BIN)/python -m orangecontrib.modeleval --canvas $(WORKFLOW)

test: $(VENV)/.test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

test-newest:
	python=$$(sh tools/find-python.sh 3.15 --fetch) && $(MAKE) test PYTHON="$$python" VENV=.venv-3.15

test-oldest:
	python=$$(sh tools/find-python.sh 3.12 --fetch) && $(MAKE) test PYTHON="$$python" \
		VENV=.venv-oldest QT=qt5 PIP_CONSTRAINT=$(CURDIR)/tools/oldest.txt

test-windows: $(VENV)/.installed
	sh tools/test-windows.sh $(PYTEST)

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
	for name in cross-validate import housing titanic; do \
		$(BIN)/python -m orangecontrib.modeleval --pictures doc/images $(WORKFLOWS)/$$name.ows || exit 1; \
	done
	for shown in $(PICTURED); do \
		number=$${shown%%:*}; \
		$(BIN)/python -m orangecontrib.modeleval --pictures pictures $(WORKFLOWS)/lesson-$$number-*.ows && \
		cp pictures/$${shown#*:}.png doc/images/lesson-$$number.png || exit 1; \
	done

docs: screenshots
	PYTHONUTF8=1 $(BIN)/python tools/metric_page.py > doc/metrics.md

wheel: $(VENV)/.test
	$(BIN)/python -m build

system:
	@PYTHON=$(PYTHON) sh tools/system-packages.sh

# An environment that was made with another version of Python is made anew.
$(VENV)/pyvenv.cfg: venv | system
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 12) and \
		"The add-on needs Python 3.12 or newer. Name one, as in: make run PYTHON=python3.14")'
	@[ "$$($(BIN)/python -V 2>&1)" = "$$($(PYTHON) -V)" ] && [ -x $(BIN)/pip ] || \
		$(PYTHON) -m venv $(if $(wildcard $@),--clear) $(VENV)

# Installing renders the F1 help, so a changed manual installs again.
$(VENV)/.installed: $(VENV)/pyvenv.cfg pyproject.toml setup.py $(wildcard doc/*.md doc/*/*)
	@echo "Installing Orange and the add-on into $(VENV); the first time takes a few minutes."
	$(PIP) --editable '.[$(QT)]'
	touch $@

$(VENV)/.test $(VENV)/.bench: $(VENV)/.%: pyproject.toml $(VENV)/pyvenv.cfg | $(VENV)/.installed
	$(PIP) --editable '.[$*]'
	touch $@
