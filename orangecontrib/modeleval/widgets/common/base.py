"""What all the widgets do: compute in the background, then show a page or say what is wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QWidget
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin
from Orange.widgets.widget import OWWidget
from orangewidget.io import PdfFormat, PngFormat, SvgFormat
from orangewidget.utils.signals import getsignals

from orangecontrib.modeleval.core.util import InputError, Message, abandonable
from orangecontrib.modeleval.views.kit import Disclosure, column, style
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_of
from orangecontrib.modeleval.views.scores import Page, restyle, set_text_size

from .background import LazyOutputs, Reporter
from .control_width import ControlWidth
from .orange_internals import one_summary
from .zoom import LEVELS, ZoomButtons


def _in_lines(message: str) -> str:
    """The status bar shows only the first line, and the others when the user points at it."""
    return message.replace(". ", ".\n", 1)


def without_tags(message: str) -> str:
    """The canvas shows a widget's message as HTML, and its own bar as plain text."""
    return message.replace("<", "‹")


class SharpPng(PngFormat):
    """A PNG at twice the screen's resolution, so that it is sharp on a slide."""

    @classmethod
    def write_image(cls, filename: str, figure: QWidget) -> None:
        if not picture_of(figure).save(filename, "PNG"):
            raise OSError(f"{filename} could not be written.")


class Utf8Svg(SvgFormat):
    """Orange's writer reads its file back in the system's code page, which fails on Windows.

    It does that only to restyle bitmaps, and our figures have none.
    """

    @classmethod
    def write_image(cls, filename: str, figure: QWidget) -> None:
        super(SvgFormat, cls).write_image(filename, figure)
        if not Path(filename).is_file():
            raise OSError(f"{filename} could not be written.")


@dataclass(frozen=True)
class _Aside:
    then: Callable[[], object]


class ComputingWidget[Result](OWWidget, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """Runs the latest job on another thread, and drops whatever an earlier one still has to say.

    Until a job ends, the outputs are marked invalid, so the canvas holds back everything
    downstream. A job must take what it needs from the widget before it starts. `evaluation` is
    what the page shows, or None while it shows a message.
    """

    independent_outputs: ClassVar[Sequence[str]] = ()  # those that a failure does not withdraw
    rare_settings: ClassVar[Sequence[str]] = ()  # those under "More options"
    graph_name = "page.figure"
    graph_writers = [SharpPng, Utf8Svg, PdfFormat]
    buttons_area_orientation = None

    text_zoom: int = Setting(100)

    def __class_getitem__(cls, _result: object) -> type[Self]:
        """Orange's `__init_subclass__` never reaches that of `Generic`, so this stands in."""
        return cls

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.evaluation: Result | None = None
        self.lazy_outputs = LazyOutputs(self)
        self.more = Disclosure("More options", column())

    @property
    def current(self) -> Result:
        """The evaluation, for code that runs only while there is one."""
        assert self.evaluation is not None
        return self.evaluation

    def on_computed(self, result: Any) -> None:
        """Show what the job gave, and send the outputs."""
        raise NotImplementedError

    def summary(self) -> str:
        """The evaluation as text, for a terminal."""
        raise NotImplementedError

    def report_content(self) -> None:
        """What follows the heading in a report."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Compute again with the current settings."""
        raise NotImplementedError

    def change(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self.refresh()

    def finish_page(self, tabs: dict[str, QWidget]) -> None:
        """Lay out the window, once the controls and the views are made."""
        self.page = Page(tabs)
        self.mainArea.layout().addWidget(self.page)
        self.controlArea.layout().addWidget(self.more)
        self.more.setVisible(bool(self.rare_settings))
        self.reveal_rare_settings()
        gui.rubber(self.controlArea)
        ControlWidth(self.controlArea)
        self.zoom_buttons = ZoomButtons(self.text_zoom)
        self.zoom_buttons.changed.connect(self._set_zoom)
        self.statusBar().insertWidget(1, self.zoom_buttons)
        self.restyle()
        self._fit_window()

    def _fit_window(self) -> None:
        # Left to itself, Qt opens a window at no more than two thirds of the screen.
        self.resize(self.sizeHint().boundedTo(self.screen().availableSize() - QSize(40, 90)))

    def reveal_rare_settings(self) -> None:
        """Open "More options" if something there is not at its default."""
        known = self.settingsHandler.provider.settings
        if any(getattr(self, name) != known[name].default for name in self.rare_settings):
            self.more.link.setChecked(True)

    @property
    def _zoom(self) -> float:
        return min(max(self.text_zoom, LEVELS[0]), LEVELS[-1]) / 100

    def restyle(self) -> None:
        zoom = self._zoom
        set_text_size(self.controlArea, style.scaled(self.font(), zoom))
        restyle(self.page, self.font(), getattr(self, "visual_settings", {}), zoom)

    def _set_zoom(self, level: int) -> None:
        self.text_zoom = level
        self.restyle()
        if not self.isMaximized():
            self._fit_window()
        if self.evaluation is not None:
            self.redraw()

    def redraw(self) -> None:
        """Show the evaluation again, without sending anything."""

    def show_messages(self, messages: Sequence[Message], hints: Sequence[str] = ()) -> None:
        """Set the message bar."""
        warnings = [verdict.brief for verdict in messages if not verdict.is_advice]
        advice = [*hints, *(verdict.brief for verdict in messages if verdict.is_advice)]
        self.error()
        for group, say, sentences in (
            (self.Warning, self.warning, warnings),
            (self.Information, self.information, advice),
        ):
            if (words := _in_lines(" ".join(sentences))) != " ".join(map(str, group.active)):
                say(words, shown=bool(words))  # too slow to repeat at each step of a drag

    def compute(self, job: Callable[[Reporter], object]) -> None:
        self.start(lambda state: job(Reporter(state)))
        # As the widget's child, each task would keep its result for as long as the widget lives.
        self.task.setParent(None)

    def compute_aside(self, job: Callable[[], object], then: Callable[[], object]) -> None:
        """Run slow work that leaves the evaluation as it is. A newer job drops it."""

        def aside(reporter: Reporter) -> _Aside:
            abandonable(job, reporter)
            return _Aside(then)

        self.compute(aside)

    def on_done(self, result: object) -> None:
        with one_summary(self):
            if isinstance(result, _Aside):
                result.then()
            else:
                self.on_computed(result)
                self.page.settle_plots()
        self.lazy_outputs.build_soon()

    def on_exception(self, ex: Exception) -> None:
        if isinstance(ex, InputError):
            self.on_failure(str(ex))
        elif isinstance(ex, MemoryError):
            self.on_failure("There is not enough memory. Try fewer rows or fewer models.")
        else:
            self.on_failure(f"The input could not be evaluated ({type(ex).__name__}: {ex}).")

    def on_failure(self, message: str) -> None:
        self.withdraw(message)
        self.error(without_tags(_in_lines(message)))

    def clear(self, message: str) -> None:
        self.evaluation = None
        self.lazy_outputs.forget()
        self.clear_messages()
        self.page.show_message(message)

    def withdraw(self, message: str) -> None:
        self.clear(message)
        self.send_nothing()

    def send_nothing(self) -> None:
        self.lazy_outputs.forget()
        for name, _ in getsignals(type(self).Outputs):
            if name not in self.independent_outputs:
                getattr(self.Outputs, name).send(None)

    def send_report(self) -> None:
        page = self.page
        if self.evaluation is None:
            self.report_raw(paragraphs_html([page.message.text()]))
            return
        heading = page.headline, page.subtitle, page.messages
        self.report_raw(paragraphs_html(label.text() for label in heading))
        self.report_content()

    def sizeHint(self) -> QSize:
        return QSize(1100, 700) * self._zoom

    def onDeleteWidget(self) -> None:
        self.shutdown()
        self.lazy_outputs.forget()
        self.evaluation = None
        super().onDeleteWidget()
