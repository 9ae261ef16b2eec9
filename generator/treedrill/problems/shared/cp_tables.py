"""The table that rpart's `printcp` shows for a classification tree, and what can be asked of it."""

from collections.abc import Collection
from itertools import pairwise
from math import isclose, sqrt

from sympy import Rational

from treedrill.authoring import Data, Number, Stream, require
from treedrill.authoring.scenarios import Scenario
from treedrill.problems.shared import rpart
from treedrill.problems.shared.hidden import draw_hidden
from treedrill.problems.shared.listings import r_column
from treedrill.trees.exact import approximate, lowest, ratio
from treedrill.trees.validation import one_standard_error

DEFAULT_CP = Rational(1, 100)
_APART = 1e-6
_FLOORS = (DEFAULT_CP, *(Rational(k, 1000) for k in (20, 15, 30, 25, 12, 8, 6, 5, 4)))
_LOWEST = 0.004


class CpTable(Data, frozen=True):
    """Each subtree's splits, training errors and cross-validated errors, from the root alone.

    Rows count from 1: the CP of row `hidden` is not shown, and row `asked` is asked about.
    `floor` is the cp at which growth stopped, and `cp` the one at which the tree is pruned.
    """

    rows: int
    splits: tuple[int, ...]
    errors: tuple[int, ...]
    cv_errors: tuple[int, ...]
    hidden: int
    asked: int
    cp: Rational
    floor: Rational = DEFAULT_CP


def draw_cp_table(rng: Stream, lines: int, asked: Collection[str]) -> tuple[CpTable, Scenario]:
    """The table for hidden data, under rpart's defaults but for a `cp` that gives so many lines."""
    # These totals make every error rate end within three decimals.
    root, rows = rng.choice([(200, 500), (200, 500), (400, 1000)])
    data = draw_hidden(rng, rows, root, effects=12, noise=2.6)
    data.strict, fit = True, data.node(data.everything)
    ends = [row[0] / root for row in rpart.table(data, fit, root * _LOWEST)[lines - 2 : lines]]
    floor = next((cp for cp in _FLOORS if ends[1:] and ends[1] <= cp.p / cp.q < ends[0]), None)
    # rpart's estimates depend on where it stops.
    table = rpart.table(data, fit, root * floor.p / floor.q) if floor else []
    require(len(table) == lines, "a round cp that gives enough subtrees")
    penalties, splits, errors = zip(*table, strict=True)
    cps = [ratio(e - f, (b - a) * root) for (_, a, e), (_, b, f) in pairwise(table)]
    plain = all(isclose(approximate(a) * root, b) for a, b in zip(cps, penalties, strict=False))
    require(plain, "values of CP that follow from the table")
    hidden = [
        k + 1
        for k in range(1, lines - 1)
        if "cp" not in asked or (splits[k + 1] > splits[k] + 1 and 10_000 % cps[k].q == 0)
    ]
    # Each subtree is as often the one that pruning returns.
    high, low = rng.choice(list(pairwise(penalties)))
    choices = [k for k in range(1, 300) if low + _APART < root * k / 1000 < high - _APART]
    require(hidden and choices, "a round cp, and a row that adds several splits")
    cp = ratio(rng.choice([k for k in choices if k % 5 == 0][:4] or choices), 1000)
    cv = rpart.cross_validated(data, list(penalties))
    least = min(cv)
    near = any(e < least + sqrt(least * (1 - least / rows)) for e in cv[: cv.index(least)])
    require(near or "one-se" not in asked, "a one-standard-error rule that matters")
    # Else reading the wrong column would give the right rate, or one too near it to offer.
    telling = [k + 1 for k in range(1, lines) if abs(cv[k] - errors[k]) > 2]
    require(telling, "a row whose xerror is not its rel error")
    chosen = rng.choice(hidden), rng.choice(telling), cp, floor
    return CpTable(rows, splits, errors, cv, *chosen), data.scenario


def solve_cp_table(table: CpTable) -> tuple[list[Number], dict[str, object]]:
    root, rows, splits = table.errors[0], table.rows, table.splits
    require(len(splits) == len(table.errors) == len(table.cv_errors), "columns of one length")
    require(1 <= table.hidden < len(splits) >= table.asked >= 1, "rows that are in the table")
    relative = [ratio(errors, root) for errors in table.errors]
    crossed = [ratio(errors, root) for errors in table.cv_errors]
    # rpart's xstd for a 0–1 loss: the binomial standard deviation of the count, over the root's.
    spread = [ratio(round(1e9 * sqrt(e * (1 - e / rows)) / root), 10**9) for e in table.cv_errors]
    steps = zip(pairwise(relative), pairwise(splits), strict=True)
    cps = [*((a - b) / (more - fewer) for (a, b), (fewer, more) in steps), table.floor]
    require(all(a > b for a, b in pairwise(cps)), "values of CP that fall")
    require(table.cp > table.floor and table.cp not in cps, "a cp between two rows' values")
    least, *tied = lowest(crossed)
    bound, chosen = crossed[least] + spread[least], one_standard_error(crossed, spread)
    require(not tied, "one lowest xerror")
    require(all(abs(approximate(x - bound)) > 0.002 for x in crossed), "no xerror at the limit")
    kept = next(row for row, cp in enumerate(cps) if cp < table.cp)
    hidden, asked, rate = table.hidden - 1, table.asked - 1, ratio(root, rows)
    drop, jump = relative[hidden] - relative[hidden + 1], splits[hidden + 1] - splits[hidden]
    leaves = [count + 1 for count in splits]
    within = [size for size, x in zip(leaves, crossed, strict=True) if x <= bound]
    cp_slips = {
        "jump-ignored": drop,
        "xerror-used": abs(crossed[hidden] - crossed[hidden + 1]) / jump,
        "all-splits": drop / splits[hidden + 1],
        "root-rate": cps[hidden] * rate,
        "from-root": (1 - relative[hidden + 1]) / splits[hidden + 1],
        "previous-drop": relative[hidden - 1] - relative[hidden] if hidden else None,
    }
    rates = {
        "relative-error": crossed[asked],
        "training-rate": relative[asked] * rate,
        "row-number": crossed[asked - 1] * rate if asked else None,
        "other-row": [x * rate for x in crossed[asked + 1 : asked + 2]],
        "lowest-row": crossed[least] * rate,
        "xstd-added": (crossed[asked] + spread[asked]) * rate,
        "complement": (1 - crossed[asked]) * rate,
    }
    by_rule = {
        "lowest-xerror": leaves[least],
        "splits-for-leaves": splits[chosen],
        "lowest-xerror-splits": splits[least] if least != chosen else None,
        "lowest-rel-error": leaves[-1],
        "largest-within": within[-1],
        "first-outside": leaves[chosen - 1] if chosen else None,
        "row-label": chosen + 1,
    }
    by_cp = {
        "splits-for-leaves": splits[kept],
        "cp-above": leaves[kept - 1] if kept else None,
        "row-label": kept + 1,
        "row-below": leaves[kept + 1 : kept + 2],
        "cp-above-splits": splits[kept - 1] if kept else None,
        "lowest-xerror": leaves[least],
        "not-pruned": leaves[-1],
        "nodes-counted": leaves[kept] + splits[kept],
    }
    parts = [
        Number(
            "cp",
            cps[hidden],
            cp_slips,
            places=4,
            # The column falls, so its neighbors rule out any other value.
            low=cps[hidden + 1],
            high=cps[hidden - 1] if hidden else 1,
            ruled_out=[cp for row, cp in enumerate(cps) if row != hidden],
        ),
        Number("cv-rate", crossed[asked] * rate, rates, places=3, high=1),
        Number("one-se", leaves[chosen], by_rule, places=0, low=1, high=max(leaves[-1], 5)),
        Number("pruned", leaves[kept], by_cp, places=0, low=1, high=max(leaves[-1], 5)),
    ]
    cells = [r_column(values, 5) for values in (cps, relative, crossed, spread)]
    cells.insert(1, [str(count) for count in splits])
    values = {"cells": cells, "rate": rate, "rate_text": r_column([rate], 5)[0], "cps": cps}
    values |= {"relative": relative, "crossed": crossed, "spread": spread}
    values |= {"least": least, "chosen": chosen, "pruned": kept, "limit": bound, "sizes": leaves}
    return parts, values
