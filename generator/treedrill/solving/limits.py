"""How much `solve` takes on. docs/solve.md states the same numbers."""

LEVELS = 1_000
CLASSES = 100
DEPTH = 100
LEAVES = 5_000
DECIMALS = 30
USUAL_DECIMALS = 4
# Candidate splits are all kept, so memory follows their number.
CANDIDATES = 3_000_000
