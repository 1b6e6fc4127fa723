"""The views of Subgroup Scores."""
