"""How much `solve` takes on. docs/solve.md states the same numbers."""

LEVELS = 1_000
CLASSES = 100
DEPTH = 100
LEAVES = 5_000
DECIMALS = 30
# Candidate splits are all kept, so memory follows their number.
CANDIDATES = 4_000_000
