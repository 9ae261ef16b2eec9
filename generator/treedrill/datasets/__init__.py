"""A table file made ready for a tree: its response, predictors and derived columns."""
