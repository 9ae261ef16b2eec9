"""The exact mathematics of decision trees. No input or output, and nothing else of the project."""
