"""Read sizes, deviances and error rates from the printouts of R's `tree` and `rpart`."""

from msgspec.structs import replace

from treedrill.authoring import BaseLevel, Data, Givens, Number, Settings, Solution, Stream, require
from treedrill.problems.shared.cp_tables import CpTable, draw_cp_table, solve_cp_table
from treedrill.problems.shared.listings import Line, draw_listing, r_column
from treedrill.trees.exact import mean, ratio, total

_LEAST_ROWS = 5


class Level(BaseLevel, frozen=True):
    size: int


class Decision(Data, frozen=True):
    """The `actor` will take the `action` for each of the `nouns` predicted to be the `event`."""

    actor: str
    action: str
    event: str
    nouns: str


class Given(Givens, frozen=True):
    """A listing in `lines`, whose node `cut` is to be pruned, or else a `table`.

    `classes` are in R's order. `ask` names the five-choice part. `hides` lets a table hide a CP.
    """

    lines: tuple[Line, ...] = ()
    cut: int = 1
    table: CpTable | None = None
    response: str = "the response"
    classes: tuple[str, ...] = ()
    story: str = ""
    ask: str = "mean-deviance"
    decision: Decision | None = None
    hides: bool = True


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    size, labelled = settings.level.size, settings.case != "tree-regression"
    free, hard = settings.style == "free", settings.difficulty == "hard"
    ask = settings.ask(usual=["mean-deviance", "pruned-deviance", "error-rate"])
    # Hard free response has one more part: the hidden mean or CP, or else the rows acted on.
    if free and hard and labelled:
        ask = "cp" if settings.case == "rpart-cp" else "flagged"
    if settings.case == "rpart-cp":
        asked = [ask, "cv-rate", "one-se", "pruned"] if free else [ask]
        table, scenario = draw_cp_table(rng, max(size, _LEAST_ROWS), asked)
        told = Given(table=table, hides=hard or not free)
    else:
        lines, scenario = draw_listing(rng, size, labelled)
        ends = [line for line in lines if all(x.number != 2 * line.number for x in lines)]
        average = total(line.deviance for line in ends) / (lines[0].rows - size)
        require((2000 * average).q > 1 or (1000 * average).q == 1, "no rounding on the half")
        told = Given(lines, rng.choice([line.number // 2 for line in lines if line.number > 3]))
    if ask == "flagged":
        s, event = scenario, scenario.outcome.levels[0]
        told = replace(told, decision=Decision(s.actor, s.action(labelled), event, s.nouns))
    response = scenario.outcome.name if labelled else scenario.response.name
    classes = tuple(sorted(scenario.outcome.levels[:2])) if labelled else ()
    story = scenario.opening(labelled)
    return replace(told, response=response, classes=classes, story=story, ask=ask)


def solve(given: Given) -> Solution:
    require(bool(given.table) != bool(given.lines), "either a listing or a table")
    parts, values = solve_cp_table(given.table) if given.table else _solve_listing(given)
    parts = [part for part in parts if given.hides or part.name != "cp"]
    size = len(given.table.splits) if given.table else len(given.lines) // 2 + 1
    return Solution.posed(given, parts, values, work={"size": size})


def _solve_listing(given: Given) -> tuple[list[Number], dict[str, object]]:
    lines, root = given.lines, given.lines[0]
    nodes = {line.number: line for line in lines}
    leaves = [line for line in lines if 2 * line.number not in nodes]
    require(2 * given.cut in nodes, "a node to prune that is not a leaf")
    require(sum(leaf.rows for leaf in leaves) == root.rows, "leaves that hold all the rows")
    gone = [line for line in lines if _is_below(line.number, given.cut)]
    below = [line for line in gone if line in leaves]
    size, rows, cut = len(leaves), root.rows, nodes[given.cut]
    deviance, removed = (total(leaf.deviance for leaf in group) for group in (leaves, below))
    every = total(line.deviance for line in lines)
    children = nodes[2 * given.cut].deviance + nodes[2 * given.cut + 1].deviance
    counts = {"all-nodes": len(lines), "splits-counted": size - 1, "last-number": max(nodes)}
    means = {
        "divided-by-rows": deviance / rows,
        "divided-by-rows-less-one": deviance / (rows - 1),
        "nodes-subtracted": deviance / (rows - len(lines)),
        "splits-subtracted": deviance / (rows - size + 1),
        "one-more-subtracted": deviance / (rows - size - 1),
        "leaves-added": deviance / (rows + size),
        "root-deviance": root.deviance / (rows - size),
        "deviance-removed": (root.deviance - deviance) / (rows - size),
        "inner-nodes-added": every / (rows - size),
        "leaf-left-out": (deviance - leaves[-1].deviance) / (rows - size),
        "leaf-averages": mean(leaf.deviance / leaf.rows for leaf in leaves),
    }
    totals = {
        "leaves-kept": deviance + cut.deviance,
        "branch-dropped": deviance - removed,
        "not-pruned": deviance,
        "increase-only": cut.deviance - removed,
        "node-only": cut.deviance,
        "own-split-only": deviance + cut.deviance - children,
        "root-deviance": root.deviance,
        "first-leaf-only": deviance - below[0].deviance + cut.deviance,
        "inner-nodes-added": every - total(line.deviance for line in gone),
    }
    parts = [
        Number("leaves", size, counts, places=0, room=1),
        Number(
            "mean-deviance",
            deviance / (rows - size),
            means,
            places=3,
            # The likeliest mistake is close to the answer, so a far choice would be no choice.
            among=[deviance / (rows - k) for k in range(-2 * size, 4 * size) if k < rows],
            low=deviance / (rows + 2 * size),
            high=deviance / max(rows - 4 * size, 1),
            weight=2,
            follows={"leaves": lambda count: deviance / (rows - count)},
        ),
        Number("pruned-deviance", deviance - removed + cut.deviance, totals, weight=2),
    ]
    values: dict[str, object] = {"leaves": leaves, "below": below, "cut": cut, "deviance": deviance}
    if given.decision:
        part, values["flagged"] = _flagged(lines, leaves, given.classes.index(given.decision.event))
        parts.append(part)
    if given.ask == "hidden-mean":
        values["family"] = family = cut, nodes[2 * given.cut], nodes[2 * given.cut + 1]
        parts.append(_hidden_mean(*family))
    if given.classes:
        parts.insert(2, _error_rate(lines, leaves))
        shares = r_column([ratio(count, line.rows) for line in lines for count in line.counts], 4)
        fits = [
            (given.classes[line.counts.index(max(line.counts))], shares[2 * k : 2 * k + 2])
            for k, line in enumerate(lines)
        ]
    else:
        fits = [(text, []) for text in r_column([line.mean for line in lines], 4)]
    return parts, values | {"fits": fits, "deviances": r_column([x.deviance for x in lines], 4)}


def _hidden_mean(parent: Line, left: Line, right: Line) -> Number:
    """The right child's mean, from those of its parent and its sibling."""
    whole, known = parent.rows * parent.mean, left.rows * left.mean
    require(left.rows != right.rows, "children of different sizes")
    mistakes = {
        "equal-children": 2 * parent.mean - left.mean,
        "sizes-swapped": (whole - right.rows * left.mean) / left.rows,
        "divided-by-parent": (whole - known) / parent.rows,
        "divided-by-sibling": (whole - known) / left.rows,
        "parent-kept": parent.mean,
        "weighted-with-parent": (whole + known) / (parent.rows + left.rows),
        "means-subtracted": abs(parent.mean - left.mean),
        "deviance-per-row": right.deviance / right.rows,
    }
    return Number("hidden-mean", (whole - known) / right.rows, mistakes, places=1)


def _flagged(lines: tuple[Line, ...], leaves: list[Line], event: int) -> tuple[Number, list[Line]]:
    """The training rows on which the tree leads to action, and the leaves that hold them."""
    predicting = [line for line in lines if 2 * line.counts[event] > line.rows]
    flagged = [line for line in predicting if line in leaves]
    require(1 < len(flagged) < len(leaves), "several leaves, but not all, that lead to action")
    rows = [line.rows for line in flagged]
    mistakes = {
        "events-only": sum(line.counts[event] for line in flagged),
        "all-events": lines[0].counts[event],
        "inner-nodes-counted": sum(line.rows for line in predicting),
        "other-class": lines[0].rows - sum(rows),
        "largest-leaf": max(rows),
        "missed-added": sum(rows) + sum(x.counts[event] for x in leaves if x not in flagged),
    }
    return Number("flagged", sum(rows), mistakes, places=0, high=lines[0].rows), flagged


def _is_below(number: int, ancestor: int) -> bool:
    return number // 2 == ancestor or (number > ancestor and _is_below(number // 2, ancestor))


def _error_rate(lines: tuple[Line, ...], leaves: list[Line]) -> Number:
    rows = lines[0].rows
    rate = ratio(sum(leaf.errors for leaf in leaves), rows)
    mistakes = {
        "unweighted-leaves": mean(ratio(leaf.errors, leaf.rows) for leaf in leaves),
        "root-error": ratio(lines[0].errors, rows),
        "first-split-only": ratio(sum(x.errors for x in lines if x.number in (2, 3)), rows),
        "inner-nodes-counted": ratio(sum(line.errors for line in lines[1:]), rows),
        "worst-leaf": ratio(max(leaf.errors for leaf in leaves), rows),
        "accuracy": 1 - rate,
        "degrees-of-freedom": rate * rows / (rows - len(leaves)),
        "one-class": [
            ratio(sum(leaf.counts[k] for leaf in leaves if leaf.counts[k] < leaf.rows / 2), rows)
            for k in (0, 1)
        ],
        "leaf-left-out": rate - ratio(leaves[-1].errors, rows),
    }
    return Number("error-rate", rate, mistakes, places=3, high=1, weight=2)
