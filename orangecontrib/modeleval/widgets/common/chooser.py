"""The controls behind a widget's `model_name` and `positive_class` settings."""

from typing import TYPE_CHECKING, Any

from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.views.kit import NameCombo

if TYPE_CHECKING:
    from .base import ComputingWidget


class Chooser:
    """Shows the model and the positive class in effect, and refreshes the widget on a pick.

    A widget with an `all_classes` setting can also be asked for averages over more than two.
    """

    def __init__(self, widget: "ComputingWidget[Any]") -> None:
        self._widget = widget
        self._averages = hasattr(widget, "all_classes")
        self.models, self.classes = NameCombo(), NameCombo()
        self.model_box = self.models.add_to(widget.controlArea, "Model")
        self.class_box = self.classes.add_to(widget.controlArea, "Positive class")
        self.models.setToolTip("The model that is drawn. The table scores all of them.")
        self.classes.setToolTip("The class that the model is meant to find.")
        self.models.picked.connect(self.pick_model)
        self.classes.picked.connect(self.pick_class)

    @property
    def names(self) -> tuple[str, str]:
        return self._widget.model_name, getattr(self._widget, "positive_class", "")

    def offer(self, focus: Focus | None) -> None:
        if focus is None:
            self.models.offer([])
            self.classes.offer([])
            self.class_box.setVisible(hasattr(self._widget, "positive_class"))
            return
        predictions = focus.predictions
        self.models.offer([(m.name, m.name) for m in predictions.models], focus.model.name)
        if not predictions.classes:
            self.class_box.hide()
            return

        automatic = predictions.classes[focus.automatic_positive]
        options: list[tuple[str, str | None]] = [(f"{automatic} (automatic)", "")]
        current: str | None = self._widget.positive_class
        if self._averages and len(predictions.classes) > 2:
            if not predictions.provenance.positive_class:
                options = [("All classes (averaged)", "")]
            else:
                options.append(("All classes (averaged)", None))
            current = None if self._widget.all_classes else current
        self.classes.offer([*options, *((name, name) for name in predictions.classes)], current)

    def pick_model(self, name: str) -> None:
        self._widget.model_name = name
        self._widget.refresh()

    def pick_class(self, name: str | None) -> None:
        """Set the positive class. None asks for the averages."""
        self._widget.positive_class = name or ""
        if self._averages:
            self._widget.all_classes = name is None
        self._widget.refresh()
