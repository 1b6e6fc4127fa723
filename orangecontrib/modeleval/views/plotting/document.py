"""A document of sections, as one web page that needs no other file, no script and no network."""

from dataclasses import dataclass
from html import escape

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 52em;
  margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h1 { font-size: 1.7em; margin-bottom: .3em; }
h3 { font-size: 1.2em; margin: 1.5em 0 .4em; border-bottom: 1px solid #bbb; break-after: avoid; }
table { border-collapse: collapse; display: block; overflow-x: auto; margin-bottom: 1em; }
th, td { padding: .25em .5em; border-bottom: 1px solid #e2e2e2; }
td { font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th:first-child { min-width: 7em; }
th + th { overflow-wrap: normal; }
small { color: #555; font-weight: normal; }
td small { white-space: nowrap; }
img { max-width: 100%; }
section > div { break-inside: avoid; }
"""


@dataclass(frozen=True)
class Document:
    """Each section has blocks of HTML. A page break can fall between two blocks, but not in one."""

    title: str
    sections: dict[str, list[str]]
    is_loose: bool = False  # each section is a sheet of its own, as for one student

    def body(self) -> str:
        return "\n".join(
            (f"<section><h3>{escape(name)}</h3><div>{'</div><div>'.join(blocks)}</div></section>")
            for name, blocks in self.sections.items()
        )

    def html(self) -> str:
        title = escape(self.title)
        return (
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{title}</title><style>{_STYLE}</style></head>\n"
            f"<body><h1>{title}</h1>{self.body()}</body></html>\n"
        )
