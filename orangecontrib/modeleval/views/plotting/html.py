"""Paragraphs, tables and pictures as HTML. Orange's report escapes nothing, so this does."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from html import escape

from AnyQt.QtCore import QBuffer, QEvent, QSize, Qt
from AnyQt.QtGui import QPalette, QPixmap
from AnyQt.QtWidgets import QApplication, QWidget

from .plot import Figure

_SHARPNESS = 2  # a picture's pixels to the screen's, so that it prints well


def table_html(headings: Iterable[str], rows: Iterable[Iterable[str]], side: str = "right") -> str:
    """Plain headings over cells that are HTML already; the first of a row is its name."""

    def line(cells: Iterable[str], tag: str) -> str:
        first, *others = cells
        aligned = f'style="text-align: {side}; vertical-align: top; padding-left: 12px"'
        right = "".join(f"<{tag} {aligned}>{cell}</{tag}>" for cell in others)
        return f'<tr><th style="text-align: left; vertical-align: top">{first}</th>{right}</tr>'

    lines = [line(map(escape, headings), "th"), *(line(row, "td") for row in rows)]
    return f"<table>{''.join(lines)}</table>"


def plain_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    return table_html(headings, (map(escape, row) for row in rows))


def text_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A table of plain words, all set to the left."""
    return table_html(headings, (map(escape, row) for row in rows), "left")


def two_lines(first: str, second: str, best: bool = False) -> str:
    first = f"<b><u>{escape(first)}</u></b>" if best else escape(first)
    return f"{first}<br><small>{escape(second)}</small>"


def paragraphs_html(sentences: Iterable[str]) -> str:
    return "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences if sentence)


def picture_of(figure: QWidget, size: QSize | None = None) -> QPixmap:
    """A figure at twice the screen's resolution. `size` is for one that is not on screen."""
    figure.setBackgroundRole(QPalette.Base)
    figure.setAutoFillBackground(True)
    with ExitStack() as stack:
        if not figure.isVisible():
            if figure.parentWidget():
                stack.enter_context(_taken_out(figure))
            stack.enter_context(
                _laid_out(figure, size or QSize(40, 24) * figure.fontMetrics().height())
            )
        for part in ([figure] if isinstance(figure, Figure) else []) + figure.findChildren(Figure):
            part.thicken(_SHARPNESS)  # the width of a plot's lines is in the picture's pixels
            stack.callback(part.thicken, 1 / _SHARPNESS)
        picture = QPixmap(figure.size() * _SHARPNESS)
        picture.setDevicePixelRatio(_SHARPNESS)
        figure.render(picture)
    return picture


def picture_html(figure: QWidget, words: str = "", size: QSize | None = None) -> str:
    """`words` stand for the picture where it cannot be seen."""
    picture = picture_of(figure, size)
    buffer = QBuffer()
    picture.save(buffer, "PNG")
    source = f"data:image/png;base64,{b64encode(bytes(buffer.data())).decode()}"
    width = picture.width() // _SHARPNESS
    return f'<p><img alt="{escape(words)}" width="{width}" src="{source}"/></p>'


@contextmanager
def _taken_out(figure: QWidget) -> Iterator[None]:
    """To draw a closed tab in place, Qt would squeeze it in beside the open one for good."""
    layout, stand_in, hidden = figure.parentWidget().layout(), QWidget(), figure.isHidden()
    stand_in.hide()
    layout.replaceWidget(figure, stand_in)
    figure.setParent(None)
    try:
        yield
    finally:
        layout.replaceWidget(stand_in, figure)
        stand_in.setParent(None)
        figure.setHidden(hidden)


@contextmanager
def _laid_out(figure: QWidget, size: QSize) -> Iterator[None]:
    figure.setAttribute(Qt.WA_DontShowOnScreen)
    figure.resize(size)
    figure.show()
    QApplication.sendPostedEvents(None, QEvent.LayoutRequest)
    try:
        yield
    finally:
        figure.hide()
        figure.setAttribute(Qt.WA_DontShowOnScreen, False)
