"""Read sizes, deviances and error rates from the printouts of R's `tree` and `rpart`."""

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    named,
    pick_scenario,
    require,
)
from treedrill.problems.shared.cp_tables import CpTable, draw_cp_table, solve_cp_table
from treedrill.problems.shared.listings import Line, draw_listing, r_column
from treedrill.trees.exact import mean, ratio, total

_ASKS = {
    "tree-regression": ["mean-deviance", "mean-deviance", "pruned-deviance"],
    "tree-classification": ["mean-deviance", "error-rate", "error-rate", "pruned-deviance"],
    "rpart-cp": ["cp", "cv-rate", "one-se"],
}


class Level(BaseLevel, frozen=True):
    size: int


class Given(Givens, frozen=True):
    """A listing in `lines`, whose node `cut` is to be pruned, or else a `table`.

    `classes` are in R's order. `ask` names the five-choice part.
    """

    lines: tuple[Line, ...] = ()
    cut: int = 1
    table: CpTable | None = None
    response: str = "the response"
    classes: tuple[str, ...] = ()
    story: str = ""
    ask: str = "mean-deviance"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    scenario, _ = pick_scenario(rng)
    size, labelled = settings.level.size, settings.case != "tree-regression"
    ask = settings.steady("ask").choice(_ASKS[settings.case])
    response = scenario.outcome.name if labelled else scenario.response.name
    classes = tuple(sorted(scenario.outcome.levels[:2])) if labelled else ()
    if settings.case == "rpart-cp":
        return Given((), 1, draw_cp_table(rng, size + 1), response, classes, scenario.story, ask)
    lines = draw_listing(rng, scenario, size, labelled)
    cut = rng.choice([line.number // 2 for line in lines if line.number > 3])
    return Given(lines, cut, None, response, classes, scenario.story, ask)


def solve(given: Given) -> Solution:
    require(bool(given.table) != bool(given.lines), "either a listing or a table")
    parts, values = solve_cp_table(given.table) if given.table else _solve_listing(given)
    require(given.ask in [part.name for part in parts], "a part that its printout can answer")
    size = len(given.table.splits) if given.table else len(given.lines) // 2 + 1
    return Solution(parts, named(parts, given.ask), values, work={"size": size})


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
    parts = [
        Number(
            "leaves",
            size,
            {"all-nodes": len(lines), "splits-counted": size - 1, "last-number": max(nodes)},
            places=0,
            room=1,
        ),
        Number(
            "mean-deviance",
            deviance / (rows - size),
            {
                "divided-by-rows": deviance / rows,
                "divided-by-rows-less-one": deviance / (rows - 1),
                "nodes-subtracted": deviance / (rows - len(lines)),
                "splits-subtracted": deviance / (rows - size + 1),
                "root-deviance": root.deviance / (rows - size),
                "deviance-removed": (root.deviance - deviance) / (rows - size),
                "inner-nodes-added": every / (rows - size),
                "leaf-left-out": (deviance - leaves[-1].deviance) / (rows - size),
                "leaf-averages": mean(leaf.deviance / leaf.rows for leaf in leaves),
            },
            places=3,
            weight=2,
        ),
        Number(
            "pruned-deviance",
            deviance - removed + cut.deviance,
            {
                "leaves-kept": deviance + cut.deviance,
                "branch-dropped": deviance - removed,
                "not-pruned": deviance,
                "increase-only": cut.deviance - removed,
                "node-only": cut.deviance,
                "own-split-only": deviance + cut.deviance - children,
                "root-deviance": root.deviance,
                "inner-nodes-added": every - total(line.deviance for line in gone),
            },
        ),
    ]
    values: dict[str, object] = {"leaves": leaves, "below": below, "cut": cut, "deviance": deviance}
    if given.classes:
        parts.insert(2, _error_rate(lines, leaves))
        values["error_rate"] = parts[2].answer
        shares = r_column([ratio(count, line.rows) for line in lines for count in line.counts], 4)
        fits = [
            (given.classes[line.counts.index(max(line.counts))], shares[2 * k : 2 * k + 2])
            for k, line in enumerate(lines)
        ]
    else:
        fits = [(text, []) for text in r_column([line.mean for line in lines], 4)]
    return parts, values | {"fits": fits, "deviances": r_column([x.deviance for x in lines], 4)}


def _is_below(number: int, ancestor: int) -> bool:
    return number // 2 == ancestor or (number > ancestor and _is_below(number // 2, ancestor))


def _error_rate(lines: tuple[Line, ...], leaves: list[Line]) -> Number:
    rows = lines[0].rows
    rate = ratio(sum(min(leaf.counts) for leaf in leaves), rows)
    mistakes = {
        "unweighted-leaves": mean(ratio(min(leaf.counts), leaf.rows) for leaf in leaves),
        "root-error": ratio(min(lines[0].counts), rows),
        "accuracy": 1 - rate,
        "degrees-of-freedom": rate * rows / (rows - len(leaves)),
        "one-class": [
            ratio(sum(leaf.counts[k] for leaf in leaves if leaf.counts[k] < leaf.rows / 2), rows)
            for k in (0, 1)
        ],
        "leaf-left-out": rate - ratio(min(leaves[-1].counts), rows),
    }
    return Number("error-rate", rate, mistakes, places=3, high=1, weight=2)
