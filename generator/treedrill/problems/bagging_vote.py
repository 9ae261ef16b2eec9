"""Combine bagged classification trees by majority vote and by average probability."""

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Number,
    Option,
    Settings,
    Solution,
    Stream,
    named,
    pick_scenario,
    require,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.trees.ensembles import votes_above
from treedrill.trees.exact import Exact, compare, mean, ordered, ratio, total

# A verdict is 1 for the first class, -1 for the second, and 0 for a tied vote.
_VERDICTS = {1: "first", -1: "second", 0: "tied"}


class Level(BaseLevel, frozen=True):
    """`cutoffs` are percentages. With `leaf_sizes`, leaves give counts and not probabilities."""

    trees: int
    cutoffs: tuple[int, ...]
    asks: tuple[str, ...]
    leaf_sizes: tuple[int, ...] = ()


class Given(Givens, frozen=True):
    """Each tree's probability of the first class; with `sizes`, printed as counts in its leaf.

    The `actor` may take an `action`, which has one of the `payoffs` for each true class.
    """

    story: str
    noun: str
    classes: tuple[str, str]
    probabilities: tuple[Rational, ...]
    cutoff: Rational = Rational(1, 2)
    sizes: tuple[int, ...] = ()
    ask: str = "verdicts"
    actor: str = ""
    action: str = ""
    payoffs: tuple[int, int] = (0, 0)


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    side = settings.steady("side").choice([1, -1])
    cutoff = settings.steady("cutoff").choice(level.cutoffs)
    lead = {"agree": side * rng.integer(1, 2), "disagree": -side, "tied-vote": 0}[case]
    votes, rest = level.trees // 2 + lead, level.trees // 2 - lead
    (scenario, _), ask = pick_scenario(rng), draw_ask(settings)
    # One more tree can turn only an average that is near the cutoff.
    aim = level.trees * (cutoff + side * rng.integer(2, 4 if ask == "tipping" else 9))
    sizes = [rng.choice(level.leaf_sizes or (100,)) for _ in range(level.trees)]
    possible = [
        [p for p in range(100 // size, 100, 100 // size) if (p - cutoff) * vote > 0]
        for size, vote in zip(sizes, rng.shuffled([1] * votes + [-1] * rest), strict=True)
    ]
    percents = [rng.choice(each) for each in possible]
    for tree in [*range(level.trees)] * 3:
        wanted, other = aim - sum(percents) + percents[tree], rng.choice(possible[tree])
        if abs(other - wanted) < abs(percents[tree] - wanted):
            percents[tree] = other
    require(side * (sum(percents) - cutoff * level.trees) >= 2 * level.trees, "a clear average")
    require(10 * sum(percents) % level.trees == 0, "an average that ends")
    # In these stories, acting in time gains more than acting needlessly loses.
    loss, gain = sorted(rng.sample(range(20, 100, 10), 2))
    return Given(
        scenario.story,
        scenario.noun,
        (scenario.outcome.levels[0], scenario.outcome.levels[1]),
        tuple(ratio(percent, 100) for percent in percents),
        ratio(cutoff, 100),
        tuple(sizes) if level.leaf_sizes else (),
        ask,
        *((scenario.actor, scenario.action(True), (gain, -loss)) if ask == "payoff" else ()),
    )


def solve(given: Given) -> Solution:
    shares, cutoff, trees = given.probabilities, given.cutoff, len(given.probabilities)
    average, votes = mean(shares), votes_above(shares, cutoff)
    require(cutoff not in (*shares, average), "no probability on the cutoff")
    require(len(given.sizes) in (0, trees), "a leaf size for each tree")
    counts = [share * size for share, size in zip(shares, given.sizes, strict=False)]
    require(all(count.is_Integer for count in counts), "whole counts in the leaves")
    key, falling = (compare(2 * votes, trees), compare(average, cutoff)), ordered(shares)[::-1]
    sides = [[p for p in shares if (p > cutoff) == above] for above in (True, False)]
    averages = {
        "leaves-pooled": total(counts) / sum(given.sizes) if counts else None,
        "vote-share": ratio(votes, trees),
        "median": mean(falling[(trees - 1) // 2 : trees // 2 + 1]),
        "winners-averaged": mean(sides[key[0] < 0]) if key[0] else None,
        "other-class": 1 - average,
    }
    miscounts = {"cutoff-ignored": votes_above(shares, ratio(1, 2)), "other-class": trees - votes}
    verdicts = [_verdicts((vote, side), key) for vote in _VERDICTS for side in (1, -1)]
    parts: list[Number | Choice] = [
        Number("votes", votes, miscounts, places=0, high=trees, room=1),
        Number("average", average, averages, places=3, high=1),
        Choice("verdicts", verdicts),
    ]
    if given.ask == "payoff":
        gain, loss = given.payoffs

        def payoff(p: Exact) -> Exact:
            return p * gain + (1 - p) * loss

        wrong = {name: payoff(p) for name, p in averages.items() if p is not None}
        wrong |= {"loss-ignored": average * gain, "loss-in-full": average * gain + loss}
        require(payoff(average), "a payoff that decides")
        parts.append(
            Number(
                "payoff", payoff(average), wrong, low=loss, high=gain, follows={"average": payoff}
            )
        )
    elif given.ask == "tipping":
        parts.append(_tipping(average, cutoff, trees))
    elif given.ask == "majority-limit":
        require(shares.count(falling[trees // 2]) == 1, "one tree whose vote decides")
        wrong = {"tie-for-majority": falling[(trees - 1) // 2]}
        wrong |= {"every-tree-needed": falling[-1], "one-tree-enough": falling[0]}
        wrong["vote-to-spare"] = falling[min(trees // 2 + 1, trees - 1)]
        parts.append(Number("majority-limit", falling[trees // 2], wrong, among=shares, high=1))
    values = {
        part.name.replace("-", "_"): part.answer for part in parts if isinstance(part, Number)
    }
    values |= {"sum": total(shares), "counts": counts, "falling": falling, "trees": trees}
    values |= {"by_vote": key[0], "by_average": key[1], "majority": trees // 2 + 1}
    values["others"] = [size - count for size, count in zip(given.sizes, counts, strict=True)]
    return Solution(parts, named(parts, given.ask), values, work={"trees": trees})


def _verdicts(pair: tuple[int, int], key: tuple[int, int]) -> Option:
    (vote, side), mistake = pair, None
    if vote != key[0] and side != key[1]:
        mistake = "methods-swapped" if pair == key[::-1] else "both-misjudged"
    elif vote != key[0]:
        mistake = "average-for-vote" if vote == side else "votes-miscounted"
    elif side != key[1]:
        mistake = "vote-for-average" if vote == side else "average-misjudged"
    return Option(f"{_VERDICTS[vote]}-{_VERDICTS[side]}", pair, pair == key, mistake)


def _tipping(average: Exact, cutoff: Exact, trees: int) -> Number:
    """The probability with which one more tree brings the average to the cutoff."""

    def needed(old: Exact) -> Exact:
        return (trees + 1) * cutoff - trees * old

    require(0 < needed(average) < 1, "an average that one more tree can turn")
    wrong = {
        "new-tree-as-half": 2 * cutoff - average,
        "gap-only": trees * abs(cutoff - average),
        "one-tree-too-many": cutoff + (trees + 1) * (cutoff - average),
        "gap-reversed": cutoff - trees * (cutoff - average),
        "cutoff-ignored": ratio(trees + 1, 2) - trees * average,
    }
    return Number("tipping", needed(average), wrong, high=1, follows={"average": needed})
