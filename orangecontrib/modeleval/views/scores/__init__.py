"""The page, the score table and the formula panel."""

from .class_table import ClassTable
from .formula_panel import FormulaPanel, WorkingView
from .interval_plot import IntervalPlot
from .page import Page
from .score_bars import Bar, ScoreBars
from .score_board import ScoreBoard, TableView
from .score_html import classes_html, definitions_html, score_bands, score_tables, scores_html
from .table_pane import TablePane
from .visual_settings import restyle, set_text_size, visual_choices
