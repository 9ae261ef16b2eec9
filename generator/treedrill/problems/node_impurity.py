"""The Gini impurity, entropy or error rate of one node: found, compared, bounded or undone."""

from collections.abc import Callable
from dataclasses import replace as amended
from fractions import Fraction
from typing import Literal, cast

from msgspec.structs import replace

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    require,
    retried,
)
from treedrill.problems.shared.impurities import (
    PLACES,
    CountedNode,
    Measure,
    Task,
    added,
    draw_task,
    needs_rounding_alike,
    require_steps,
)
from treedrill.problems.shared.impurity_mistakes import node_part
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import ratio, rounded

Ask = Literal["impurity", "purer", "after", "ceiling", "missing"]


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    classes: int


class Given(Givens, frozen=True):
    """The case is the criterion. `joining` more rows come, of class `joined` unless the ceiling
    is asked. `others` are nodes to compare. If counts are missing, only the first is shown."""

    counts: tuple[int, ...]
    task: Task = Task()
    joining: int = 0
    joined: int = 0
    ask: Ask = "impurity"
    others: tuple[tuple[int, ...], ...] = ()


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, m = settings.level, Measure(cast(Criterion, settings.case), settings.conventions.log)
    one_step = m.criterion == "error" and settings.difficulty != "easy"
    ask = settings.ask(["impurity"] if one_step else [])
    grows = ask in ("after", "ceiling") or (ask, settings.style) == ("impurity", "free")

    def attempt() -> Given:
        rows, classes = rng.choice(level.rows), level.classes
        given = Given(counts := tuple(rng.composition(rows, classes)), ask=ask)
        require(counts.count(max(counts)) == 1, "one largest class")
        require(ask != "purer" or _top_share(counts) < 0.75, "room for a purer node")
        if (ask, m.criterion, classes) == ("impurity", "gini", 2):
            require(_top_share(counts) > 0.65, "a Gini impurity that is well below its peak")
        nodes = [m.node(counts)]
        if grows:
            totals = [total for total in level.rows if rows + 1 < total <= 2 * rows]
            joining = rng.choice(require(totals, "room for more rows")) - rows
            given = replace(given, joining=joining, joined=rng.integer(0, classes - 1))
            after = m.node(_after(given))
            nodes = [*nodes, after] if settings.style == "free" else [after]
            trap = m.node(_to_class(given, min) if ask == "ceiling" else counts)
            require(abs(after.estimate - trap.estimate) > 0.005, "new rows whose classes matter")
            require(ask != "ceiling" or max(after.counts) - min(after.counts) > 2, "unequal counts")
        for node in nodes:
            fits = m.criterion == "entropy" or needs_rounding_alike(node.impurity, 270)
            require(fits, "tidy counts")
            require_steps(node.carried, node.estimate)
        return given

    given = retried(attempt, 100)
    if ask == "purer":
        place = settings.steady("key").integer(0, 4)
        given = replace(given, others=_others(rng, given.counts, place))
    return replace(given, task=draw_task(rng, level.classes)[0])


def _top_share(counts: tuple[int, ...]) -> Fraction:
    return Fraction(max(counts), sum(counts))


def _others(rng: Stream, counts: tuple[int, ...], place: int) -> tuple[tuple[int, ...], ...]:
    """Five nodes of about the same mix, of which only the one at `place` is purer."""
    # Every count has two digits, or the purer node would be the shortest choice.
    sizes = (rng.integer(30, 80) for _ in range(60))
    nodes = [(first, size - first) for size in sizes for first in [rng.integer(10, size - 10)]]
    share = max(counts) / sum(counts)
    gaps = {node: max(node) / sum(node) - share for node in nodes if node != counts}
    purer = [node for node, gap in gaps.items() if 0.02 < gap < 0.1]
    rest = [node for node, gap in gaps.items() if gap == 0 or -0.15 < gap < -0.02][:4]
    require(purer and len(rest) == 4, "nodes of about the same mix")
    return (*rest[:place], purer[0], *rest[place:])


def _after(given: Given) -> tuple[int, ...]:
    if given.ask != "ceiling":
        return added(given.counts, given.joined, given.joining)
    counts = list(given.counts)
    for _ in range(given.joining):
        counts[counts.index(min(counts))] += 1
    return tuple(counts)


def _to_class(given: Given, pick: Callable[[tuple[int, ...]], int]) -> tuple[int, ...]:
    """The counts, if all the new rows go to the class whose count is picked."""
    return added(given.counts, given.counts.index(pick(given.counts)), given.joining)


def solve(given: Given) -> Solution:
    counts = given.counts
    require(len(counts) == len(given.task.classes) > 1, "a count for each of two or more classes")
    require(min(counts) >= 0 < sum(counts) and given.joining >= 0, "rows in the node")
    require(0 <= given.joined < len(counts), "joining rows of one of its classes")
    require(given.joining or given.ask not in ("after", "ceiling"), "rows that join the node")
    m = Measure(cast(Criterion, given.case), given.conventions.log)
    node, after = m.node(counts), m.node(_after(given))
    values: dict[str, object] = {"node": node, "after": after, "even": m.node([1] * len(counts))}
    # Σp² is the key's complement, so the error rate and its complement are offered too.
    likeliest = 3 if m.criterion == "gini" and len(counts) > 2 else 1
    parts: list[Part] = [amended(node_part("impurity", node), likeliest=likeliest)]
    if given.ask == "missing":
        parts = [_missing(node, values)]
    elif given.ask == "purer":
        parts.append(_purer(node, [m.node(other) for other in given.others]))
        values["shares"] = [ratio(max(each), sum(each)) for each in (counts, *given.others)]
    elif given.ask == "ceiling":
        ways = {
            "all-to-smallest": _to_class(given, min),
            "spread-evenly": [len(counts) * count + given.joining for count in counts],
            "all-to-largest": _to_class(given, max),
            "equal-shares": [1] * len(counts),
            "new-rows-ignored": counts,
        }
        part = node_part("ceiling", after, {k: m.node(v).impurity for k, v in ways.items()})
        # Any of the tied classes may take the odd rows, so the first class has no one count.
        mistakes = {k: v for k, v in part.mistakes.items() if k != "first-class-predicted"}
        parts.append(amended(part, mistakes=mistakes))
    elif given.joining:
        others = [added(counts, k, given.joining) for k in range(len(counts)) if k != given.joined]
        replaced = added(after.counts, given.joined, -counts[given.joined])
        slips = {
            "new-rows-ignored": node.impurity,
            "wrong-class-joined": [m.node(other).impurity for other in others],
            "count-replaced": m.node(replaced).impurity,
        }
        parts.append(node_part("after", after, slips))
    parts.append(Explain("range", room=3))
    work = {"classes": len(counts)}
    return Solution.posed(given, parts, values | {"m": m}, [m.criterion], work)


def _purer(node: CountedNode, others: list[CountedNode]) -> Choice:
    require(all(len(n.counts) == 2 and n.n for n in (node, *others)), "nodes of two classes")
    options = []
    for k, other in enumerate(others):
        gap = _top_share(other.counts) - _top_share(node.counts)
        by_counts = other.errors < node.errors or max(other.counts) > max(node.counts)
        mistake = "same-shares" if not gap else "counts-compared" if by_counts else "more-mixed"
        options.append((k, other.counts, None if gap > 0 else mistake))
    return Choice.judged("purer", options, fixed=True)


def _missing(node: CountedNode, values: dict[str, object]) -> Number:
    """The smaller of the last two counts, from the node's size and impurity."""
    require(len(node.counts) == 3, "three classes")
    known, (fewer, more) = node.counts[0], sorted(node.counts[1:])
    rest, shown = fewer + more, rounded(node.impurity, PLACES)
    trials = [node.measure.node((known, k, rest - k)) for k in range(rest // 2 + 1)]
    fitting = [trial for trial in trials if rounded(trial.impurity, PLACES) == shown]
    require(len(fitting) == 1 and 0 < fewer < more, "counts that the impurity settles")
    values |= {"fewer": fewer, "more": more, "rest": rest, "gap": more - fewer}
    values |= {"squares": fewer**2 + more**2, "trials": trials[fewer - 1 : fewer + 2]}
    outside = rounded(node.n * shown, 0)
    mistakes = {
        "read-as-error": outside - known,
        "read-as-share": outside,
        "gap-for-count": more - fewer,
        "rest-halved": rest // 2,
        "share-of-rest": rounded(rest * shown, 0),
    }
    return Number("missing", fewer, mistakes, places=0, low=1, high=rest // 2, weight=2, room=5)
