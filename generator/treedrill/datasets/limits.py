"""How much `solve` takes on. docs/solve.md states the same numbers."""

LEVELS = 1_000
CLASSES = 100
COUNTED_ROWS = 1_000_000
DEPTH = 100
LEAVES = 5_000
DECIMALS = 30
USUAL_DECIMALS = 4
# One node's candidate splits are held at a time, so memory follows the distinct values.
VALUES = 1_200_000
# Time follows the whole tree's candidates, and so does the size of JSON, which lists them all.
CANDIDATES = 10_000_000
LISTED_CANDIDATES = 3_000_000
