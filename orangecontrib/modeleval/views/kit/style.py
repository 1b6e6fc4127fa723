"""The look that all views share. A colour always comes with a shape or a word."""

from dataclasses import dataclass
from functools import cache
from html import escape

from AnyQt.QtGui import QColor, QFont, QPalette
from Orange.widgets.utils.colorpalettes import LimitedDiscretePalette, get_default_curve_colors

from orangecontrib.modeleval.core.tables import ScoreSheet

RIGHT, WRONG, NEUTRAL = QColor("#3d8fd6"), QColor("#e8833a"), QColor("#8c8c8c")

VALIDATION = QColor("#2fa37c")

#: The same four colours in every widget. Positive rows are dark, and errors are orange.
OUTCOMES = {
    "TP": QColor("#2470b8"),
    "FN": QColor("#c9531c"),
    "FP": QColor("#f6c19c"),
    "TN": QColor("#b5d3ef"),
}

#: Each marker as pyqtgraph names it, and as a character.
_MARKERS = (("o", "●"), ("s", "■"), ("t1", "▲"), ("d", "◆"), ("t", "▼"), ("star", "★"), ("+", "✚"))
_HOLLOW = "○□△◇▽☆✙"


@dataclass(frozen=True)
class Look:
    colour: QColor
    symbol: str
    character: str
    is_hollow: bool = False


def model_look(sheet: ScoreSheet, position: int | None) -> Look:
    """How a model is drawn in every widget. The baseline has no position."""
    return Look(NEUTRAL, "x", "×") if position is None else look_at(position, sheet.model_count)


def look_at(position: int, models: int) -> Look:
    return Look(_colours(models)[position], *_MARKERS[position % len(_MARKERS)])


def class_look(index: int, among: int) -> Look:
    """In the colours that Orange gives to classes, and hollow, so that none passes for a model."""
    shape = index % len(_HOLLOW)
    colour = LimitedDiscretePalette(among)[index].darker(130)  # or its yellow is lost on white
    return Look(colour, _MARKERS[shape][0], _HOLLOW[shape], True)


@cache
def _colours(models: int) -> list[QColor]:
    return list(get_default_curve_colors(models))


def blend(base: QColor, tint: QColor, share: float) -> QColor:
    pairs = zip(base.getRgb()[:3], tint.getRgb()[:3], strict=True)
    return QColor(*(round(a + share * (b - a)) for a, b in pairs))


def translucent(colour: QColor, opacity: float) -> QColor:
    return QColor(*colour.getRgb()[:3], round(255 * opacity))


def muted(palette: QPalette, share: float = 0.68) -> QColor:
    """A colour between background and text; by default, that of secondary text."""
    return blend(palette.color(QPalette.Base), palette.color(QPalette.Text), share)


def ink_on(ground: QColor) -> QColor:
    """Black or white, whichever can be read on this colour."""
    return QColor("#1c1c1c" if ground.lightnessF() > 0.6 else "white")


def scaled(font: QFont, factor: float = 1.0, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setBold(bold)
    if font.pointSizeF() > 0:
        font.setPointSizeF(font.pointSizeF() * factor)
    else:
        font.setPixelSize(max(round(font.pixelSize() * factor), 1))
    return font


def tooltip(*lines: str) -> str:
    """Plain lines as a tooltip. Qt guesses whether a tooltip is HTML, so this always is."""
    return f"<qt>{'<br>'.join(escape(line) for line in lines if line)}</qt>"
