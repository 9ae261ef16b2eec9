"""Exam problems on decision trees, with exact answers and worked solutions, from a seed."""

__version__ = "0.1.0"
