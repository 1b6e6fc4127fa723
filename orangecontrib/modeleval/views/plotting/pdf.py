"""A document as a PDF on A4. Each block is laid out alone, so that no page break cuts one."""

import re
from collections.abc import Iterator
from html import escape

from AnyQt.QtCore import QBuffer, QMarginsF, QRectF, Qt
from AnyQt.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from .document import Document

_RESOLUTION, _MARGIN, _FOOTER, _GAP = 96, 18, 24, 7  # dots per inch, millimetres, dots, dots
_STYLE = """
h1 { font-size: 22px; } h3 { margin: 0; } p, ul { margin-top: 3px; margin-bottom: 3px; }
table { border-collapse: collapse; } small { color: #555555; font-weight: normal; }
th, td { padding: 3px 5px; border-bottom: 1px solid #dddddd; line-height: 115%; }
"""


def pdf_of(document: Document) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(document.title)
    writer.setResolution(_RESOLUTION)
    writer.setPageSize(QPageSize(QPageSize.A4))
    writer.setPageMargins(QMarginsF(*[_MARGIN] * 4), QPageLayout.Millimeter)
    width, height = writer.width(), writer.height() - _FOOTER
    painter, context = QPainter(writer), QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.Text, Qt.black)
    pages = paginated(document, width, height)
    for number, page in enumerate(pages, start=1):
        if number > 1:
            writer.newPage()
        for block, top, scale in page:
            painter.save()
            painter.translate(0, top)
            painter.scale(scale, scale)
            block.documentLayout().draw(painter, context)
            painter.restore()
        painter.setFont(_font(10))
        footer = QRectF(0, height, width, _FOOTER)
        painter.drawText(footer, Qt.AlignRight | Qt.AlignBottom, f"Page {number} of {len(pages)}")
    painter.end()
    return bytes(buffer.data())


def paginated(
    document: Document, width: int, height: int
) -> list[list[tuple[QTextDocument, float, float]]]:
    """Each page's blocks, with their tops and scales. One that overflows a page is shrunk."""
    pages: list[list[tuple[QTextDocument, float, float]]] = [[]]
    top = 0.0
    for html, starts_section in _blocks(document):
        block = QTextDocument()
        block.setDefaultFont(_font(12))
        block.setDefaultStyleSheet(_STYLE)
        block.setDocumentMargin(0)
        block.setHtml(re.sub(r'(<img alt="[^"]*" width=)"\d+"', rf'\1"{width}"', html))
        block.setTextWidth(width)
        size = block.size()
        scale = min(1, width / size.width(), height / max(size.height(), 1))
        top += 2 * _GAP * starts_section
        is_full = top + scale * size.height() > height
        if pages[-1] and (is_full or (starts_section and document.is_loose)):
            pages.append([])
            top = 0
        pages[-1].append((block, top, scale))
        top += scale * size.height() + _GAP
    return pages


def _blocks(document: Document) -> Iterator[tuple[str, bool]]:
    """A heading stays with what follows it."""
    if not document.is_loose:
        yield f"<h1>{escape(document.title)}</h1>", False
    for name, (first, *others) in document.sections.items():
        yield f"<h3>{escape(name)}</h3>{first}", True
        yield from ((block, False) for block in others)


def _font(pixels: int) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.PreferNoHinting)
    return font
