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
from treedrill.trees.ensembles import votes_above
from treedrill.trees.exact import compare, mean, ordered, ratio, total

# A verdict is 1 for the first class, -1 for the second, and 0 for a tied vote.
_VERDICTS = {1: "first", -1: "second", 0: "tied"}


class Level(BaseLevel, frozen=True):
    """`cutoffs` are percentages. With `leaf_sizes`, leaves give counts and not probabilities."""

    trees: int
    cutoffs: tuple[int, ...]
    leaf_sizes: tuple[int, ...] = ()


class Given(Givens, frozen=True):
    """Each tree's probability of the first class; with `sizes`, printed as counts in its leaf."""

    story: str
    noun: str
    classes: tuple[str, str]
    probabilities: tuple[Rational, ...]
    cutoff: Rational = Rational(1, 2)
    sizes: tuple[int, ...] = ()
    ask: str = "verdicts"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    side = settings.steady("side").choice([1, -1])
    cutoff = settings.steady("cutoff").choice(level.cutoffs)
    lead = {"agree": side * rng.integer(1, 2), "disagree": -side, "tied-vote": 0}[case]
    votes = level.trees // 2 + lead
    sizes, percents = [], []
    for above in rng.shuffled([True] * votes + [False] * (level.trees - votes)):
        sizes.append(rng.choice(level.leaf_sizes or (100,)))
        step = 100 // sizes[-1]
        possible = [p for p in range(step, 100, step) if (p > cutoff if above else p < cutoff)]
        # To outweigh a majority, the minority must be the surer of the two.
        tries = [rng.choice(possible) for _ in range(3 if case == "disagree" else 1)]
        percents.append(max(tries) if side > 0 else min(tries))
    require(side * (sum(percents) - cutoff * level.trees) >= 2 * level.trees, "a clear average")
    require(10 * sum(percents) % level.trees == 0, "an average that ends")
    scenario, _ = pick_scenario(rng)
    return Given(
        scenario.story,
        scenario.noun,
        (scenario.outcome.levels[0], scenario.outcome.levels[1]),
        tuple(ratio(percent, 100) for percent in percents),
        ratio(cutoff, 100),
        tuple(sizes) if level.leaf_sizes else (),
        settings.steady("ask").choice(["verdicts"] * 2 + ["average"] * bool(level.leaf_sizes)),
    )


def solve(given: Given) -> Solution:
    shares, cutoff, trees = given.probabilities, given.cutoff, len(given.probabilities)
    average, votes = mean(shares), votes_above(shares, cutoff)
    require(cutoff not in (*shares, average), "no probability on the cutoff")
    require(len(given.sizes) in (0, trees), "a leaf size for each tree")
    counts = [share * size for share, size in zip(shares, given.sizes, strict=False)]
    require(all(count.is_Integer for count in counts), "whole counts in the leaves")
    by_vote, by_average = compare(2 * votes, trees), compare(average, cutoff)
    voters = [[p for p in shares if (p > cutoff) == above] for above in (True, False)]

    def verdicts(vote: int, side: int) -> Option:
        mistake = None
        if (vote, side) == (by_average, by_vote) and vote != side:
            mistake = "methods-swapped"
        elif vote != by_vote:
            mistake = "average-for-vote" if vote == side == by_average else "votes-miscounted"
        elif side != by_average:
            mistake = "vote-for-average" if side == vote else "average-misjudged"
        return Option(f"{_VERDICTS[vote]}-{_VERDICTS[side]}", (vote, side), not mistake, mistake)

    parts: list[Number | Choice] = [
        Number(
            "votes",
            votes,
            {"cutoff-ignored": votes_above(shares, ratio(1, 2)), "other-class": trees - votes},
            places=0,
            high=trees,
            room=1,
        ),
        Number(
            "average",
            average,
            {
                "leaves-pooled": total(counts) / sum(given.sizes) if counts else None,
                "vote-share": ratio(votes, trees),
                "one-side-averaged": [mean(group) for group in voters if group],
                "median": mean(ordered(shares)[(trees - 1) // 2 : trees // 2 + 1]),
                "other-class": 1 - average,
                "tree-dropped": [(total(shares) - shares[-1]) / trees],
                "one-tree-fewer": total(shares) / (trees - 1) if trees > 1 else None,
            },
            places=3,
            high=1,
        ),
        Choice("verdicts", [verdicts(vote, side) for vote in _VERDICTS for side in (1, -1)]),
    ]
    values = {"votes": votes, "average": average, "sum": total(shares), "counts": counts}
    values |= {"by_vote": by_vote, "by_average": by_average, "trees": trees}
    values["margins"] = [total(abs(p - cutoff) for p in group) for group in voters]
    return Solution(parts, named(parts, given.ask), values, work={"trees": trees})
