"""For whom a model fails: its scores in subgroups of the rows."""
