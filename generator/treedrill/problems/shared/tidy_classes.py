"""Hidden rows of two classes, whose tree has Gini impurities that can be worked by hand."""

from itertools import product
from math import fsum
from operator import mul

from treedrill.authoring import Redraw, Stream, pick_scenario, require
from treedrill.problems.shared.hidden import Fit, Hidden, grow

# Each combination of so many values is one row, which gives 100 rows and nodes of round sizes.
_VALUES = (4, 5, 5)
_MOST_RELABELED = 3
_ROUNDS = 5


def _is_tidy(rows: int, events: int) -> bool:
    """Whether rows × Gini, which is 2ab / rows, has at most one decimal."""
    return 20 * events * (rows - events) % rows == 0


def draw_tidy_classes(rng: Stream, splits: int, min_leaf: int) -> Hidden:
    """Random classes that follow the trends, with the few changes that make every node tidy."""
    ranks = list(product(*map(range, rng.shuffled(_VALUES))))
    scenario, variables = pick_scenario(rng, len(_VALUES), rows=len(ranks))
    x = []
    for variable, column in zip(variables, zip(*ranks, strict=True), strict=True):
        places = sorted(rng.sample(range(variable.size), max(column) + 1))[:: variable.trend]
        x.append([places[rank] for rank in column])
    slopes = [0.5 + rng.random() for _ in variables]
    signal = [fsum(map(mul, slopes, row)) + 8 * rng.random() for row in ranks]
    edge = sorted(signal)[rng.integer(35, 65)]
    y = [int(value >= edge) for value in signal]

    def ways(node: Fit) -> dict[int, list[int]]:
        """For each tidy number of events in the node, the fewest rows to relabel."""
        found: dict[int, list[int]] = {}
        if node.children:
            left, right = (ways(child).items() for child in node.children)
            both = [(a + b, first + second) for (a, first), (b, second) in product(left, right)]
            found = dict(sorted(both, key=lambda way: -len(way[1])))
        else:
            members = data.members(node.rows)
            for label, sign in ((0, 1), (1, -1)):
                rows = rng.shuffled(row for row in members if y[row] == label)[:_MOST_RELABELED]
                found |= {node.total + sign * k: rows[:k] for k in range(len(rows) + 1)}
        return {events: rows for events, rows in found.items() if _is_tidy(node.n, events)}

    # New labels can move a split, and the new nodes then need their own.
    for _ in range(_ROUNDS):
        data = Hidden(scenario, variables, x, y.copy())
        fit = grow(data, leaves=splits + 1, min_leaf=min_leaf)
        if all(_is_tidy(node.n, node.total) for node in fit.walk()):
            return data
        changes = ways(fit).values()
        require(changes, "tidy impurities")
        for row in min(changes, key=len):
            y[row] = 1 - y[row]
    raise Redraw("tidy impurities")
