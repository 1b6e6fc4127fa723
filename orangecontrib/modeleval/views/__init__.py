"""Qt parts that the widgets hold: the page, tables, plots, controls and report text."""
