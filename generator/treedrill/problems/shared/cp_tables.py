"""The table that rpart's `printcp` shows for a classification tree, and what can be asked of it."""

from itertools import accumulate, pairwise
from math import sqrt

from sympy import Rational

from treedrill.authoring import Data, Number, Stream, require
from treedrill.problems.shared.listings import r_column
from treedrill.trees.exact import approximate, lowest, ratio
from treedrill.trees.validation import one_standard_error

DEFAULT_CP = Rational(1, 100)


class CpTable(Data, frozen=True):
    """Each subtree's splits, training errors and cross-validated errors, from the root alone.

    Rows count from 1: the CP of row `hidden` is not shown, and row `asked` is asked about.
    """

    rows: int
    splits: tuple[int, ...]
    errors: tuple[int, ...]
    cv_errors: tuple[int, ...]
    hidden: int
    asked: int
    cp: Rational


def draw_cp_table(rng: Stream, lines: int) -> CpTable:
    # These totals make every CP and every error rate end within three decimals.
    root, rows = rng.choice([(200, 500), (200, 1000), (250, 1000)])
    jumps = [1, *(rng.choice([1, 1, 2, 2, 3]) for _ in range(lines - 2))]
    saved = [root // 100 + rng.integer(1, 2)]
    for _ in range(lines - 3):
        saved.append(saved[-1] + rng.integer(1, max(2, saved[-1] // 2)))
    saved = [rng.integer(root // 6, root // 3), *reversed(saved)]
    drops = [each * jump for each, jump in zip(saved, jumps, strict=True)]
    errors = [root - drop for drop in (0, *accumulate(drops))]
    require(saved[0] > saved[1] and errors[-1] > root // 6, "errors that fall ever more slowly")
    best = rng.integer(2, lines - 1)
    cv = [root]
    for row in range(1, lines):
        change = -drops[row - 1] * rng.integer(45, 95) // 100 if row <= best else rng.integer(1, 6)
        cv.append(cv[-1] + (max(change, -rng.integer(2, 8)) if row == best else change))
    require(cv[best - 1] < cv[best] + sqrt(cv[best] * (1 - cv[best] / rows)), "a rule that matters")
    cp = ratio(rng.integer(200 * saved[-1] // root + 1, 200 * saved[1] // root + 4), 200)
    hidden = [row for row in range(2, lines) if jumps[row - 1] > 1]
    require(hidden, "a row that adds several splits")
    splits = (0, *accumulate(jumps))
    asked = rng.integer(2, lines)
    return CpTable(rows, splits, tuple(errors), tuple(cv), rng.choice(hidden), asked, cp)


def solve_cp_table(table: CpTable) -> tuple[list[Number], dict[str, object]]:
    root, rows, splits = table.errors[0], table.rows, table.splits
    require(len(splits) == len(table.errors) == len(table.cv_errors), "columns of one length")
    require(1 <= table.hidden < len(splits) >= table.asked >= 1, "rows that are in the table")
    relative = [ratio(errors, root) for errors in table.errors]
    crossed = [ratio(errors, root) for errors in table.cv_errors]
    # rpart's xstd for a 0–1 loss: the binomial standard deviation of the count, over the root's.
    spread = [ratio(round(1e9 * sqrt(e * (1 - e / rows)) / root), 10**9) for e in table.cv_errors]
    steps = zip(pairwise(relative), pairwise(splits), strict=True)
    cps = [*((a - b) / (more - fewer) for (a, b), (fewer, more) in steps), DEFAULT_CP]
    require(all(a > b for a, b in pairwise(cps)), "values of CP that fall")
    require(table.cp > DEFAULT_CP and table.cp not in cps, "a cp between two rows' values")
    least, *tied = lowest(crossed)
    bound, chosen = crossed[least] + spread[least], one_standard_error(crossed, spread)
    require(not tied, "one lowest xerror")
    require(all(abs(approximate(x - bound)) > 0.002 for x in crossed), "no xerror at the limit")
    pruned = next(row for row, cp in enumerate(cps) if cp < table.cp)
    hidden, asked, rate = table.hidden - 1, table.asked - 1, ratio(root, rows)
    drop, jump = relative[hidden] - relative[hidden + 1], splits[hidden + 1] - splits[hidden]
    leaves = [count + 1 for count in splits]
    within = [size for size, x in zip(leaves, crossed, strict=True) if x <= bound]
    parts = [
        Number(
            "cp",
            cps[hidden],
            {
                "jump-ignored": drop,
                "row-above": cps[hidden - 1] if hidden else None,
                "xerror-used": abs(crossed[hidden] - crossed[hidden + 1]) / jump,
                "all-splits": drop / splits[hidden + 1],
                "root-rate": cps[hidden] * rate,
                "from-root": (1 - relative[hidden + 1]) / splits[hidden + 1],
                "previous-drop": relative[hidden - 1] - relative[hidden] if hidden else None,
            },
            places=3,
            high=1,
        ),
        Number(
            "cv-rate",
            crossed[asked] * rate,
            {
                "relative-error": crossed[asked],
                "training-rate": relative[asked] * rate,
                "rel-error-read": relative[asked],
                "row-number": [crossed[k] * rate for k in (asked - 1, asked + 1) if k < len(cps)],
                "xstd-added": (crossed[asked] + spread[asked]) * rate,
                "complement": (1 - crossed[asked]) * rate,
                "xstd-read": spread[asked],
            },
            places=3,
            high=1,
        ),
        Number(
            "one-se",
            leaves[chosen],
            {
                "splits-for-leaves": splits[chosen],
                "lowest-xerror": leaves[least],
                "lowest-xerror-splits": splits[least] if least != chosen else None,
                "lowest-rel-error": leaves[-1],
                "largest-within": within[-1],
                "first-outside": leaves[chosen - 1] if chosen else None,
                "row-label": chosen + 1,
            },
            places=0,
            low=1,
        ),
        Number(
            "pruned",
            leaves[pruned],
            {
                "splits-for-leaves": splits[pruned],
                "cp-above": leaves[pruned - 1] if pruned else None,
                "row-label": pruned + 1,
                "lowest-xerror": leaves[least],
            },
            places=0,
            low=1,
        ),
    ]
    cells = [r_column(values, 5) for values in (cps, relative, crossed, spread)]
    cells.insert(1, [str(count) for count in splits])
    values = {"cells": cells, "rate": rate, "rate_text": r_column([rate], 5)[0], "cps": cps}
    values |= {"relative": relative, "crossed": crossed, "spread": spread}
    return parts, {**values, "least": least, "chosen": chosen, "pruned": pruned}
