"""Renders the manual into the offline F1 help at build time. The metadata is in pyproject.toml."""

import re
import shutil
from html import escape
from pathlib import Path

from markdown import markdown
from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent
HELP = Path("orangecontrib", "modeleval", "help")

# Orange parses the index as XHTML, so every tag is closed.
PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><title>{title}</title><style>
body {{ font: 15px/1.5 sans-serif; max-width: 52em; margin: 1.5em auto; padding: 0 1em; }}
img {{ max-width: 100%; }}
table {{ border-collapse: collapse; }}
th, td {{ border-bottom: 1px solid #ccc; padding: .3em .6em; text-align: left; }}
</style></head><body>{body}</body></html>
"""


def render_help(doc: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(doc, target, ignore=shutil.ignore_patterns("*.md"))
    widgets = []
    for source in sorted(doc.rglob("*.md")):
        text = source.read_text(encoding="utf-8")
        title = escape(text.splitlines()[0].lstrip("# "))
        body = markdown(text, extensions=["tables", "fenced_code", "toc"])
        body = re.sub(r'(href="[^":]*)\.md\b', r"\1.html", body)
        page = source.relative_to(doc).with_suffix(".html")
        (target / page).write_text(PAGE.format(title=title, body=body), encoding="utf-8")
        if source.parent.name == "widgets":
            widgets.append(f'<li><a href="{page.as_posix()}">{title}</a></li>')
    body = f'<h1>Model Evaluation</h1><div id="widgets"><ul>{"".join(widgets)}</ul></div>'
    index = PAGE.format(title="Model Evaluation", body=body)
    (target / "index.html").write_text(index, encoding="utf-8")


class BuildWithHelp(build_py):
    def run(self) -> None:
        super().run()
        render_help(ROOT / "doc", (ROOT if self.editable_mode else Path(self.build_lib)) / HELP)


setup(cmdclass={"build_py": BuildWithHelp})
