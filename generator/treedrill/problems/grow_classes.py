"""ID3 or CART past the root, from rows or from counts; new rows; greedy against a forced root."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Givens,
    Later,
    Number,
    Option,
    Settings,
    Solution,
    Stream,
    pick_scenario,
    require,
)
from treedrill.authoring.samples import direction
from treedrill.authoring.scenarios import Category
from treedrill.problems.shared.groups import Group, Line, errors
from treedrill.problems.shared.impurities import Impurity, Measure, Task, is_friendly
from treedrill.problems.shared.impurity_mistakes import decrease_part, split_lines
from treedrill.trees.exact import approximate

_USUAL = ("root", "next-gain", "new-rows")
_TRIES = 60
_SOME_GAIN = 0.02


class Level(BaseLevel, frozen=True):
    rows: int


class Given(Givens, frozen=True):
    """`line` picks a child of the root, `new` holds rows to classify, and `forced` is a root."""

    names: tuple[str, ...]
    lines: tuple[Line, ...]
    new: tuple[tuple[str, ...], ...]
    line: int
    forced: int
    criterion: Impurity = "gini"
    task: Task = Task()
    ask: str = "next-gain"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    ask = settings.ask(["second-splits"] if settings.style == "free" else [], _USUAL)
    counted = settings.case == "counts"
    by_entropy = settings.steady("ask").fork("criterion").chance(1 / 3) and not settings.islr_only
    criterion: Impurity = (
        "entropy" if settings.case == "id3" or (counted and by_entropy) else "gini"
    )
    scenario, _ = pick_scenario(rng)
    require(len(scenario.categories) >= 3, "a scenario with three categories")
    categories = rng.sample(scenario.categories, 3)
    levels = [rng.sample(category.levels, 2) for category in categories]
    if settings.case == "id3" and settings.difficulty != "easy":
        wide = max(range(3), key=lambda k: len(categories[k].levels))
        levels[wide] = list(categories[wide].levels[:3])
    cells = list(product(*map(sorted, levels)))
    forced, forced_wins = rng.integer(0, 2), settings.steady("winner").chance(0.5)
    names, classes = tuple(c.name for c in categories), scenario.outcome.levels[:2]

    def suits(top: Group) -> bool:
        if top.best in (None, forced) or not top.has_winner or not top.is_clear(top.best):
            return False
        if ask == "second-splits":
            return any(map(_needs_working, top.children(top.best).values()))
        if ask != "forced-root":
            return True
        greedy, other = (errors(top.tree(k, names, classes)) for k in (top.best, forced))
        return (other < greedy) == forced_wins and top.is_clear(forced)

    # A quarter of the cells are kept for new rows, whose classes then cannot be looked up.
    used = len(cells) * 3 // 4 if ask == "new-rows" or settings.style == "free" else len(cells)
    size = 0 if counted else settings.level.rows
    tables = (_lines(rng, rng.sample(cells, used), size) for _ in range(_TRIES))
    full = (t for t in tables if all(len(_seen(t, k)) == len(levels[k]) for k in range(3)))
    grown = (Group(t, (0, 1, 2), Measure(criterion)) for t in full)
    top = require(next(filter(suits, grown), None), "a clear best split in every node")
    # Mirroring a predictor's levels changes no gain, and gives it the effect that the story has.
    lines = list(top.lines)
    for at, category in enumerate(categories):
        if _trend(lines, at, category) < 0:
            lines = [_renamed(line, at, sorted(levels[at], key=category.effect)) for line in lines]
            require(_trend(lines, at, category) >= 0, "effects that suit the story")
    top = replace(top, lines=sorted(lines, key=lambda line: line.levels) if counted else lines)
    assert top.best is not None
    mixed = [c for c in top.children(top.best).values() if c.best is not None]
    require(mixed, "a tree that grows past its root")
    child = rng.choice(mixed)
    split = child.split(child.best or 0)
    if ask in ("next-gain", "wrong-line") or settings.style == "free":
        require(sum(child.counts) > 5 and is_friendly(split.decrease), "a friendly gain")
        require(any(not node.pure for node in split.children), "a gain that takes some work")
        whole = top.split(child.best or 0).decrease_estimate
        require(0.005 < whole != split.decrease_estimate, "some gain on the whole table too")
    split.require_steps(decrease=True)
    line = top.lines.index(child.lines[0])
    # Take rows that the table lacks, and then those on which the most mistakes differ.
    ways, known = _predictions(top, top.best, cells).values(), {line.levels for line in lines}
    order = sorted(rng.shuffled(range(len(cells))), key=lambda k: cells[k] in known)
    unseen = order[: len(cells) - len(known)]
    picks = [(*order[:2], k) for k in unseen[2:] or order[2:]]
    picked = max(picks, key=lambda rows: len({tuple(way[k] for k in rows) for way in ways}))
    new = tuple(cells[k] for k in rng.shuffled(picked))
    return Given(names, tuple(top.lines), new, line, forced, criterion, Task.of(scenario), ask)


def _seen(lines: Sequence[Line], predictor: int) -> set[str]:
    return {line.levels[predictor] for line in lines}


def _trend(lines: Sequence[Line], at: int, category: Category) -> int:
    rows = [(line, k) for line in lines for k in (0, 1) for _ in range(line.counts[k])]
    return direction([category.effect(line.levels[at]) for line, _ in rows], [-k for _, k in rows])


def _renamed(line: Line, at: int, rising: list[str]) -> Line:
    mirrored = rising[-1 - rising.index(line.levels[at])]
    return Line((*line.levels[:at], mirrored, *line.levels[at + 1 :]), line.counts)


def _needs_working(node: Group) -> bool:
    """Whether no candidate can be seen at a glance to sort the classes perfectly, or not at all."""
    if node.best is None:
        return False
    splits = [node.split(k) for k in node.spare]
    return all(split.errors > 0 and approximate(split.decrease) > _SOME_GAIN for split in splits)


def _lines(rng: Stream, cells: list[tuple[str, ...]], rows: int) -> list[Line]:
    """So many single rows or, for 0, several rows in every cell. Each cell leans to one class."""
    chances = {cell: rng.choice([0.12, 0.88]) for cell in cells}
    sizes = [(cell, rng.integer(2, 6)) for cell in cells]
    if rows:
        sizes = [(cell, 1) for cell in rng.sample(cells * 3, rows)]
    events = [sum(rng.chance(chances[cell]) for _ in range(n)) for cell, n in sizes]
    return [Line(cell, (k, n - k)) for (cell, n), k in zip(sizes, events, strict=True)]


def solve(given: Given) -> Solution:
    names, classes = given.names, given.task.classes
    rows = [*given.new, *(line.levels for line in given.lines)]
    require(len(names) == 3 and {len(row) for row in rows} == {3}, "three predictors")
    require(given.line in range(len(given.lines)) and given.forced in range(3), "a line and a root")
    seen = [_seen(given.lines, k) for k in range(3)]
    require(all(row[k] in seen[k] for row in given.new for k in range(3)), "known levels")
    top = Group(given.lines, (0, 1, 2), Measure(given.criterion, given.conventions.log))
    root = top.best
    require(root is not None and top.has_winner and top.is_clear(root), "no ties")
    assert root is not None
    children, tree = top.children(root), top.tree(root, names, classes)
    level = given.lines[given.line].levels[root]
    second = children[level].best
    require(second is not None, "a line in a child that is split again")
    assert second is not None
    split, forced = children[level].split(second), top.tree(given.forced, names, classes)
    new = [dict(zip(names, row, strict=True)) for row in given.new]

    values: dict[str, Any] = {"top": top, "root": root, "level": level, "second": second}

    def next_gain() -> Number:
        other = next(k for k in children[level].spare if k != second)
        first = {
            "all-rows-used": top.split(second).decrease,
            "root-as-parent": abs(top.split(root).parent.impurity - split.score),
            "other-predictor": children[level].split(other).decrease or None,
        }
        below = {k: top.children(k)[given.lines[given.line].levels[k]] for k in top.spare}
        after = Later(
            lambda: {
                str(k): c.split(c.best).decrease for k, c in below.items() if c.best is not None
            }
        )
        return replace(decrease_part("next-gain", split, first), follows={"root": after})

    def colleague() -> list[Number]:
        require(len(split.children) == 2, "a second split with two children")
        return split_lines(split)

    def forced_root() -> Choice:
        require(given.forced != root and top.is_clear(given.forced), "another root, and no ties")
        key = errors(tree), errors(forced)
        # Five of six pairs leave every greedy count a rival, so both trees must be grown.
        pairs = product(_block(key[0], 2), _block(key[1], 3))
        return Choice.of("forced-root", pairs, key, key=lambda p: f"{p[0]}-{p[1]}", weight=2)

    def new_rows() -> Choice:
        others = (k for k in top.spare if k != root and top.is_clear(k))
        after = {str(k): ",".join(map(top.tree(k, names, classes).predict, new)) for k in others}
        causes: dict[tuple[str, ...], str] = {}
        for name, way in _predictions(top, root, given.new).items():
            causes.setdefault(tuple(classes[k] for k in way), name)
        values["causes"], right = causes, tuple(map(tree.predict, new))
        every = dict.fromkeys([*causes, *product(classes, repeat=len(new))])
        part = Choice.of("new-rows", every, right, causes.get, ",".join)
        return replace(part, follows={"root": after})

    roots = [Option(str(k), name, k == root) for k, name in enumerate(names)]
    parts: Builders = {
        "root": Choice("root", roots, fixed=True, room=6),
        "next-gain": next_gain,
        "new-rows": new_rows,
        "second-splits": lambda: _second_splits(top, root),
        "forced-root": forced_root,
    }
    values |= {"split": split, "tree": tree, "forced": forced, "new": new, "errors": errors}
    values["two_way"] = all(len(levels) == 2 for levels in seen)
    conventions = ["gini"] if given.criterion == "gini" else ["entropy", "gain"]
    work = {"predictors": len(names)}
    return Solution.posed(given, parts, values, conventions, work, usual=_USUAL, lines=colleague)


def _predictions(top: Group, root: int, new: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    """The place of each new row's class: rightly, and under each mistake, the likeliest first."""

    def majority(row: Sequence[str], *predictors: int | None) -> int:
        group = top
        for k in (root, *predictors):
            group = group if k is None else group.children(k).get(row[k], group)
        return group.counts.index(max(group.counts))

    spare = [k for k in top.spare if k != root]
    best = [top.children(root)[row[root]].best for row in new]
    worse = [k if k is None else sum(spare) - k for k in best]
    second = max(spare, key=lambda k: approximate(top.split(k).decrease))
    return {
        "right": list(map(majority, new, best)),
        "ranked-once": [majority(row, second) for row in new],
        "stopped-early": [majority(row) for row in new],
        "smaller-gain": list(map(majority, new, worse)),
        "grown-deeper": list(map(majority, new, best, worse)),
    }


def _second_splits(top: Group, root: int) -> Choice:
    children = top.children(root).values()
    right = tuple(child.best for child in children)
    ways = product(*([*child.spare, None] for child in children))

    def mistake(way: tuple[int | None, ...]) -> str:
        differ = [(ours, best) for ours, best in zip(way, right, strict=True) if ours != best]
        if any(ours is None for ours, _ in differ):
            return "mixed-leaf"
        return "pure-split" if any(best is None for _, best in differ) else "smaller-gain"

    # The likeliest mistake is the wrong predictor, not a wrong leaf.
    offered = sorted(
        (w for w in ways if set(w) != {None}), key=lambda w: mistake(w) != "smaller-gain"
    )
    return Choice.of("second-splits", offered, right, mistake, lambda way: ",".join(map(str, way)))


def _block(count: int, size: int) -> range:
    """Neighboring counts that include this one, which is as often at an end as in the middle."""
    return range(count - count % size, count - count % size + size)
