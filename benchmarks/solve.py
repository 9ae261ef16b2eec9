"""Times `treedrill solve` beside scikit-learn, each as a whole process that prints a tree.

    python -m benchmarks.solve [--rows 100000] [--repeat 5]

The table has three predictors whose values nearly all differ, and the tree has depth 3.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.run import TREEDRILL, apart, middle, timed, write_tables

PEER = """
import sys
import numpy
from sklearn import tree
table, criterion = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1), sys.argv[2]
x, y = table[:, :3], table[:, 3]
if criterion == "sse":
    fitted = tree.DecisionTreeRegressor(max_depth=3).fit(x, y)
else:
    fitted = tree.DecisionTreeClassifier(criterion=criterion, max_depth=3).fit(x, y > 50)
print(tree.export_text(fitted))
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--rows", type=int, choices=(1000, 10_000, 100_000), default=100_000)
    parser.add_argument("--repeat", type=int, default=3, help="runs to take the median of")
    arguments = parser.parse_args()
    costs = ["wall (s)", "CPU (s)", "peak (MB)"]
    headings = [f"{who}: {cost}" for who in ("treedrill", "scikit-learn") for cost in costs]
    print(f"| Criterion | {' | '.join(headings)} | Ratio of CPU |\n{'|---' * 8}|")
    with tempfile.TemporaryDirectory() as folder:
        apart(write_tables, Path(folder))
        table = f"{folder}/{arguments.rows}.csv"
        for criterion in ("sse", "gini", "entropy"):
            response = "y" if criterion == "sse" else "High=y>50"
            options = ["--response", response, "--criterion", criterion, "--depth", "3"]
            commands = (
                [*TREEDRILL, "solve", table, *options],
                [sys.executable, "-c", PEER, table, criterion],
            )
            # The two take turns, since the machine's speed drifts.
            runs = [list(map(timed, commands)) for _ in range(arguments.repeat)]
            ours, theirs = (middle(side) for side in zip(*runs, strict=True))
            cells = [*ours.cells(), *theirs.cells(), f"{ours.cpu / theirs.cpu:.2f}"]
            print(f"| `{criterion}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
