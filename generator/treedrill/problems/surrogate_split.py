"""Surrogate splits: how well they copy the main split, and where they send an incomplete row."""

from collections.abc import Sequence
from itertools import permutations, product
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Data,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    require,
)
from treedrill.authoring.scenarios import Variable, scenarios
from treedrill.problems.shared.given_trees import below
from treedrill.problems.shared.outcomes import one_of
from treedrill.trees.exact import ratio

Ask = Literal["agreement", "ranking", "adjusted", "route", "wrong-line"]

Answer = Literal["yes", "no", "missing"]
_ANSWERS: tuple[Answer, ...] = ("yes", "no")


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]


class Candidate(Data, frozen=True):
    """`yes` and `no` count the rows with that answer that the main split sent left and right."""

    question: str
    yes: tuple[int, int]
    no: tuple[int, int]

    @property
    def straight(self) -> int:
        """The rows that agree if yes goes left."""
        return self.yes[0] + self.no[1]

    @property
    def crossed(self) -> int:
        return self.yes[1] + self.no[0]

    @property
    def agreeing(self) -> int:
        return max(self.straight, self.crossed)


class Given(Givens, frozen=True):
    """`asked` is a candidate's place. Each of `new` holds a row's answers to the candidates."""

    main: str
    candidates: tuple[Candidate, ...]
    asked: int
    new: tuple[tuple[Answer, ...], ...]
    story: str = ""
    nouns: str = "observations"
    ask: Ask = "agreement"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    rows, ask = rng.choice(settings.level.rows), settings.ask(usual=["adjusted"])
    fitting = [s for s in scenarios() if s.rows[0] <= rows <= s.rows[1]]
    pairs = [(s, variable) for s in fitting for variable in s.predictors if variable.proxies]
    scenario, variable = rng.choice(require(pairs, "a predictor with proxies"))
    relation = "≤" if below(settings.conventions) == "<=" else "<"
    main = _question(rng, variable, relation)
    larger = rng.integer(rows * 56 // 100, rows * 68 // 100)
    left, right = rng.shuffled([larger, rows - larger])
    # With one surrogate, two of the new rows would always go the same way.
    kept = settings.steady("kept").integer(2 if ask == "route" else 1, 3)
    agreeing = rng.sample(range(larger + 2, rows * 9 // 10), kept)
    agreeing += rng.sample(range(rows // 2 + 1, larger), min(3 - kept, larger - rows // 2 - 1))
    require(len(agreeing) == 3, "room for candidates that are not kept")
    candidates = []
    for proxy, count in zip(rng.sample(variable.proxies, 3), rng.shuffled(agreeing), strict=True):
        strays = round((rows - count) * left / rows * rng.integer(60, 130) / 100)
        others = rows - count - strays
        require(0 < strays < left and 0 < others < right, "rows in every cell")
        yes, no = [(left - strays, others), (strays, right - others)][
            :: 1 if proxy.trend > 0 else -1
        ]
        candidates.append(Candidate(_question(rng, proxy, relation), yes, no))
    # A modest surrogate's adjusted agreement has room for mistakes on both sides.
    most = (rows + larger) // 2 if ask == "adjusted" else rows
    able = [k for k, each in enumerate(candidates) if larger < each.agreeing <= most]
    asked = rng.choice(require(able, "a modest surrogate"))
    require(ask != "route" or any(c.crossed > larger for c in candidates), "one to turn around")
    adjusted = ratio(candidates[asked].agreeing - larger, rows - larger)
    require(adjusted.q > 5 and 100 % adjusted.q, "an adjusted agreement that has to be rounded")
    require(1000 * candidates[asked].agreeing % rows, "an agreement that has to be rounded")
    # One new row can answer the best candidate, one only the other two, and one only the worst.
    ranked = sorted(candidates, key=lambda each: -each.agreeing)
    new = tuple(
        tuple("missing" if c in ranked[:lacks] else rng.choice(_ANSWERS) for c in candidates)
        for lacks in rng.shuffled(range(3))
    )
    return Given(main, tuple(candidates), asked, new, scenario.story, scenario.nouns, ask)


def _question(rng: Stream, variable: Variable, relation: str) -> str:
    threshold = variable.value(rng.integer(variable.size // 3, 2 * variable.size // 3))
    unit = f" ({variable.unit})" if variable.unit else ""
    value = f"{float(threshold):g}".replace("-", "−")
    return f"{variable.name}{unit}\u00a0{relation}\u00a0{value}"


def solve(given: Given) -> Solution:
    each, it = given.candidates, given.candidates[given.asked]
    sides = {(c.yes[0] + c.no[0], c.yes[1] + c.no[1]) for c in each}
    require(len(sides) == 1 and len(each) == 3, "three candidates that count the same rows")
    ((left, right),) = sides
    n, larger, count = left + right, max(left, right), it.agreeing
    require(len({n / 2, larger, *(c.agreeing for c in each)}) == 5, "counts that do not tie")
    ranked = sorted(range(3), key=lambda k: -each[k].agreeing)
    kept = [k for k in ranked if each[k].agreeing > larger]
    require(given.asked in kept, "a question on a surrogate that is kept")
    unreversed = [k for k in ranked if each[k].straight > larger]
    to_left, to_right = (it.yes, it.no) if it.straight == count else (it.no, it.yes)
    counts = {
        "wrong-direction": n - count,
        "one-cell": [to_left[0], to_right[1]],
        "yes-counted": sum(it.yes),
    }

    def routes(order: Sequence[int], reverse: bool = True, rest: bool = left > right) -> str:
        """A letter for the side that each new row takes."""

        def goes_left(row: Sequence[Answer]) -> bool:
            k = next((k for k in order if row[k] != "missing"), None)
            if k is None:
                return rest
            return (row[k] == "yes") != (reverse and each[k].crossed > each[k].straight)

        return "".join("L" if goes_left(row) else "R" for row in given.new)

    shares = {
        "one-side": [ratio(to_left[0], left), ratio(to_right[1], right)],
        "wrong-direction": ratio(n - count, n),
        "one-answer": [ratio(to_left[0], sum(to_left)), ratio(to_right[1], sum(to_right))],
        "one-cell": [ratio(to_left[0], n), ratio(to_right[1], n)],
        "larger-child": ratio(larger, n),
    }
    answered = max(sum(it.yes), sum(it.no))
    scales = {
        "over-all-rows": ratio(count - larger, n),
        "larger-answer": ratio(count - answered, n - answered) if answered < n else None,
        "other-candidate": [ratio(each[k].agreeing - larger, n - larger) for k in kept],
        "share-left-wrong": ratio(n - count, n - larger),
        "over-larger": ratio(count - larger, larger),
        "not-adjusted": ratio(count, n),
        "over-agreeing": ratio(count - larger, count),
        "against-half": ratio(2 * count - n, n),
        "against-smaller": ratio(count - n + larger, larger),
    }
    adjusted = ratio(count - larger, n - larger)
    divisors = {name: scales[name] for name in ("over-all-rows", "over-larger")}
    less = {("count", "baseline"): lambda agree, base: agree - base}
    over = {("gained", "baseline"): lambda gained, base: gained / (n - base)}
    lines = [
        Number("count", count, counts, 0),
        Number("baseline", larger, {"smaller-child": n - larger}, 0),
        Number("gained", count - larger, {"left-wrong": n - count}, 0, follows=less),
        Number("scaled", adjusted, divisors, 3, follows=over),
    ]
    parts: Builders = {
        "agreement": lambda: Number("agreement", ratio(count, n), shares, 3, high=1),
        "adjusted": lambda: Number(
            "adjusted",
            adjusted,
            scales,
            3,
            high=1,
            working=lambda r: (r(count / n) - r(larger / n)) / r(1 - larger / n),
            follows={"agreement": lambda share: (n * share - larger) / (n - larger)},
        ),
        "ranking": lambda: _ranking(kept, ranked, unreversed),
        "route": lambda: one_of(
            "route",
            routes(kept),
            {
                "never-reversed": routes(kept, reverse=False),
                "all-kept": routes(ranked),
                "first-answer": routes(range(3), reverse=False),
                "unreversed-and-smaller": routes(kept, reverse=False, rest=left < right),
                "table-order": routes(sorted(kept)),
                "always-larger": routes([]),
                "first-only": routes(kept[:1]),
                "to-smaller": routes(kept, rest=left < right),
            },
            map("".join, product("LR", repeat=len(given.new))),
        ),
    }
    used = [next((k for k in kept if row[k] != "missing"), None) for row in given.new]
    values = {"n": n, "left": left, "right": right, "larger": larger, "kept": kept, "it": it}
    values |= {"share": ratio(count, n), "adjusted": adjusted, "used": used, "sides": routes(kept)}
    values |= {"gained": count - larger, "smaller": n - larger}
    usual, work = ["agreement", "ranking"], {"candidates": len(each)}
    return Solution.posed(given, parts, values, work=work, usual=usual, lines=lines)


def _ranking(kept: Sequence[int], ranked: Sequence[int], unreversed: Sequence[int]) -> Choice:
    def fault(order: list[int]) -> str | None:
        if order == kept:
            return None
        if order == unreversed:
            return "never-reversed"
        if kept[0] not in order:
            return "best-missed"
        if order != [k for k in ranked if k in order]:
            return "order-wrong"
        return "one-dropped" if set(order) < set(kept) else "all-kept"

    orders = [list(order) for size in (1, 2, 3) for order in permutations(range(3), size)]
    orders.sort(key=lambda order: (order != unreversed, order != ranked))
    names = ["".join(str(k + 1) for k in order) for order in orders]
    return Choice.judged("ranking", zip(names, names, map(fault, orders), strict=True))
