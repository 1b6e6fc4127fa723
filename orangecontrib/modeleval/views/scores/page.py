"""The main area that all widgets share: a headline, one line on the data, and tabs."""

from collections.abc import Sequence

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QFrame, QScrollArea, QWidget

from orangecontrib.modeleval.core.util import Message
from orangecontrib.modeleval.views.kit import Banner, Tabs, Words, column, style
from orangecontrib.modeleval.views.plotting.plot import Plot

_MARGIN = 14


class Page(QScrollArea):
    """It shows a message instead while there is no result, and scrolls if it must."""

    def __init__(self, tabs: dict[str, QWidget]) -> None:
        super().__init__(frameShape=QFrame.NoFrame, widgetResizable=True, focusPolicy=Qt.NoFocus)
        self.message = Words(1.15)
        self.message.setAlignment(Qt.AlignCenter)
        self.message.setMargin(30)
        self.own_title = Words()  # the user's, from Visual Settings
        self.own_title.setAlignment(Qt.AlignCenter)
        self.headline = Words(1.35, bold=True)
        self.subtitle = Words(0.95, muted=True)
        self.messages = Banner()
        self.tabs = Tabs(tabs)
        heading = self.own_title, self.headline, self.subtitle, self.messages
        self._shown = column(*heading, (self.tabs, 1), spacing=4)
        self._shown.layout().setContentsMargins(_MARGIN, 10, _MARGIN, 8)
        self.content = column(self.message, self._shown)
        self.content.setBackgroundRole(QPalette.Base)
        self.setWidget(self.content)

    @property
    def figure(self) -> QWidget:
        """What Save Image saves: the figure of the open tab."""
        if self._shown.isHidden():
            return self.content
        figure = getattr(self.tabs.current, "figure", self.tabs.current)
        figure.setBackgroundRole(QPalette.Base)
        figure.setAutoFillBackground(True)
        return figure

    def show_message(self, message: str) -> None:
        self._shown.hide()
        self.message.say(message)

    def show_heading(
        self, headline: str, subtitle: str, messages: Sequence[Message], notes: Sequence[str] = ()
    ) -> None:
        """Only what the user should act on gets the banner. The rest is the subtitle's tooltip."""
        self.headline.say(headline if ". " in headline else headline.removesuffix("."))
        self.subtitle.say(subtitle)
        self.messages.say("\n".join(str(m) for m in messages if m.has_banner))
        advice = [str(message) for message in messages if message.is_advice]
        self.subtitle.setToolTip(style.tooltip(*advice, *notes) if advice or notes else "")
        self.message.hide()
        self._shown.show()

    def settle_plots(self) -> None:
        """Call this after a change to all plots, so that they are painted once and together.

        Left to the event loop, each plot's scene would have the window painted at once.
        """
        if plots := list(filter(Plot.isVisible, self.findChildren(Plot))):
            self.setUpdatesEnabled(False)
            for plot in plots:
                plot.settle()
            self.setUpdatesEnabled(True)

    def minimumSizeHint(self) -> QSize:
        return QSize(420, 300)
