"""Colours, labels, controls and tables that know no subject."""

from .controls import COST_LABELS, CheckMenu, NameCombo, NumberBox, UpstreamBox, cost_box
from .labels import Banner, Disclosure, Words, beside, column, stack
from .tables import PAD, FlatGrid, FlatHeader, FlatTable, copy_cells, draw_field
from .tabs import Tabs
