"""What Orange finds once the package is installed."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from AnyQt.QtCore import QUrl
from AnyQt.QtSvg import QSvgRenderer
from orangecanvas.help.provider import HtmlIndexProvider
from packaging.requirements import Requirement

from orangecontrib.modeleval import runner
from tools import metric_page

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The package's folder in a wheel that was built from the source distribution."""
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "help", "*.egg-info")
    )
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, folder / "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site" / "orangecontrib" / "modeleval"


@pytest.fixture
def widgets(driver):
    return runner.registry().widgets("Model Evaluation")


def test_the_category_has_the_widgets_with_distinct_icons(widgets, installed):
    names = ["Regression Metrics", "Confusion Scores", "Threshold Tuner", "Calibration Diagram"]
    names += ["ROC and PR Curves", "Cross-Validate", "Three-Way Split", "Fit Diagnosis"]
    names += ["Compare Models", "Subgroup Scores", "Evaluation Report", "Import Predictions"]
    assert [widget.name for widget in widgets] == names
    category = runner.registry().category("Model Evaluation")
    icons = [installed / "widgets" / entry.icon for entry in (category, *widgets)]
    assert all(QSvgRenderer(str(icon)).isValid() for icon in icons)
    assert len({icon.read_bytes() for icon in icons}) == len(icons)


def test_the_wheel_shares_its_namespace_and_has_the_workflows(installed):
    assert [path.name for path in installed.parent.iterdir()] == ["modeleval"]
    source = ROOT / "orangecontrib" / "modeleval"
    for pattern in "workflows/*.ows", "workflows/data/*":
        assert (
            {p.name for p in installed.glob(pattern)}
            == {p.name for p in source.glob(pattern)}
            != set()
        )


def test_f1_finds_each_widgets_page_offline(driver, widgets, installed):
    provider = HtmlIndexProvider(QUrl.fromLocalFile(str(installed / "help" / "index.html")))
    driver.process_events(lambda: provider.items)
    for widget in widgets:
        page = Path(provider.search(widget).toLocalFile()).read_text(encoding="utf-8")
        assert f">{widget.name}</h1>" in page
        for signal in *widget.inputs, *widget.outputs:
            assert f"<strong>{signal.name}</strong>" in page


def test_every_link_and_picture_in_the_help_is_there(installed):
    extras = [
        page.parent / link
        for page in installed.glob("help/**/*.html")
        for link in re.findall(r'(?:href|src)="([^"#:]+)["#]', page.read_text(encoding="utf-8"))
    ]
    assert len(extras) > 8
    assert [link for link in extras if not link.is_file()] == []


def test_every_link_to_a_section_of_the_help_finds_it(installed):
    pages = {p.resolve(): p.read_text(encoding="utf-8") for p in installed.glob("help/**/*.html")}
    links = [
        ((page.parent / (file or page.name)).resolve(), section)
        for page, html in pages.items()
        for file, section in re.findall(r'href="([^"#:]*)#([^"]+)"', html)
    ]
    assert len(links) > 50
    assert [link for link in links if pages[link[0]].count(f'id="{link[1]}"') != 1] == []


def test_the_page_of_metrics_follows_their_definitions():
    assert (ROOT / "doc" / "metrics.md").read_text(encoding="utf-8") == metric_page.page(), (
        "run make docs"
    )


def test_it_accepts_the_versions_that_oranges_installers_ship():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "tools" / "oldest.txt").read_text(encoding="utf-8").splitlines()[1:]
    shipped = dict(line.replace(".*", ".7").split("==") for line in lines)
    for requirement in map(Requirement, project["dependencies"]):
        assert shipped[requirement.name] in requirement.specifier


def test_the_cores_tests_import_neither_orange_nor_qt():
    code = (
        "import sys, pytest; status = pytest.main(['--collect-only', '-q', 'tests/core']); "
        "sys.exit(status or [m for m in sys.modules if m.startswith(('Orange', 'PyQt'))] or 0)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)
