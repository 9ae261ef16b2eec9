"""LaTeX formulas: one parser, and a writer for each output."""
