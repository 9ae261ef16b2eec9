"""Answer sheets: where their bubbles are, printing them, and reading them from scans.

`layout`, `sheets` and `printing` need nothing of the `scan` extra.
"""
