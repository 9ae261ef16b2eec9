"""Combine bagged classification trees by majority vote and by average probability."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Givens,
    Later,
    Mistakes,
    Number,
    Option,
    Settings,
    Solution,
    Stream,
    carried,
    require,
)
from treedrill.problems.shared.hidden import Fit, draw_hidden, grow
from treedrill.problems.shared.hidden_ensembles import bootstrap
from treedrill.trees.ensembles import votes_above
from treedrill.trees.exact import Exact, compare, mean, ordered, ratio, total

# A verdict is 1 for the first class, -1 for the second, and 0 for a tied vote.
_VERDICTS = {1: "first", -1: "second", 0: "tied"}
_ROWS = 50
_LEAST_LEAF = 4
# Trees that are grown beyond those printed, so that some set of them suits the case.
_SPARES = 6
_MOST_PURE = 2
# Alone, these questions name no cutoff, and one who counts votes then takes a half.
_NO_CUTOFF = ("average", "payoff")


class Level(BaseLevel, frozen=True):
    """`cutoffs` are percentages. With `counts`, leaves give counts and not probabilities."""

    trees: int
    cutoffs: tuple[int, ...]
    counts: bool = False


class Given(Givens, frozen=True):
    """Each tree's probability of the first class; with `sizes`, printed as counts in its leaf.

    The `actor` may take an `action`, which has one of the `payoffs` for each true class.
    With `with_vote`, the page asks for the vote too, and so states the cutoff.
    """

    story: str
    noun: str
    classes: tuple[str, str]
    probabilities: tuple[Rational, ...]
    cutoff: Rational = Rational(1, 2)
    sizes: tuple[int, ...] = ()
    ask: str = "verdicts"
    with_vote: bool = False
    actor: str = ""
    action: str = ""
    payoffs: tuple[int, int] = (0, 0)


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ask = settings.level, settings.ask()
    side = settings.steady("side").choice([1, -1])
    cutoff = settings.steady("cutoff").choice(level.cutoffs)
    lead = {"agree": side * rng.integer(1, 2), "disagree": -side, "tied-vote": 0}[settings.case]
    votes = {1: level.trees // 2 + lead, -1: level.trees // 2 - lead}
    data = draw_hidden(rng, _ROWS, _ROWS * cutoff // 100, noise=8)
    samples = [bootstrap(rng, data) for _ in range(level.trees + _SPARES)]
    # Small leaves more often hold counts that give a whole percentage. Other shares are rounded.
    trees = [
        grow(sample, leaves=9 if level.counts else 4, min_leaf=_LEAST_LEAF) for sample in samples
    ]
    nodes = (
        f for tree in trees for f in tree.walk() if not level.counts or 100 * f.total % f.n == 0
    )
    percent = {node: round(100 * node.mean) for node in nodes}
    # One more tree can turn only an average that is near the cutoff.
    least, most = (1, 3) if ask == "tipping" else (2, 18 if level.counts else 12)
    # Small leaves give so few shares that the averages that end would keep recurring.
    to_round = level.counts and ask != "payoff"

    def suited(row: int) -> Iterator[list[Fit]]:
        """Sets of the row's leaves that give the vote and the average that are wanted."""
        leaves = [f for tree in trees if (f := tree.leaf(data.x, row)) in percent]
        leaves.sort(key=percent.__getitem__)
        sides = ([f for f in leaves if (percent[f] - cutoff) * vote > 0] for vote in votes)
        for ayes, noes in product(*map(_runs, sides, votes.values())):
            shares = [percent[leaf] for leaf in ayes + noes]
            gap = side * (sum(shares) - cutoff * level.trees)
            varied = len(set(shares)) > 3 and shares.count(0) + shares.count(100) <= _MOST_PURE
            ends = 10 * gap % level.trees == 0
            if varied and least <= gap / level.trees <= most and ends != to_round:
                yield ayes + noes

    def is_clear(leaves: list[Fit]) -> bool:
        """Whether the likeliest mistake leads well away from the answer."""
        shares, last = sorted(percent[leaf] for leaf in leaves), (level.trees - 1) // 2
        if ask == "majority-limit":
            return shares[last + 1] - shares[last] >= 3
        pooled = 100 * sum(leaf.total for leaf in leaves) / sum(leaf.n for leaf in leaves)
        return not level.counts or abs(pooled - sum(shares) / level.trees) >= 0.5

    found = next(filter(is_clear, chain.from_iterable(map(suited, range(_ROWS)))), [])
    require(found, "trees whose vote and average suit the case")
    reached, scenario = rng.shuffled(found), data.scenario
    # In these stories, acting in time gains more than acting needlessly loses.
    loss, gain = sorted(rng.sample(range(20, 200, 10), 2))
    return Given(
        scenario.story,
        scenario.noun,
        (scenario.outcome.levels[0], scenario.outcome.levels[1]),
        tuple(ratio(percent[leaf], 100) for leaf in reached),
        ratio(cutoff, 100),
        tuple(leaf.n for leaf in reached) if level.counts else (),
        ask,
        ask in _NO_CUTOFF and settings.style == "free",
        *((scenario.actor, scenario.action(True), (gain, -loss)) if ask == "payoff" else ()),
    )


def _runs(leaves: list[Fit], length: int) -> list[list[Fit]]:
    return [leaves[start : start + length] for start in range(len(leaves) - length + 1)]


def solve(given: Given) -> Solution:
    shares, cutoff, trees = given.probabilities, given.cutoff, len(given.probabilities)
    whole, average, votes = total(shares), mean(shares), votes_above(shares, cutoff)
    require(cutoff not in (*shares, average), "no probability on the cutoff")
    require(len(given.sizes) in (0, trees), "a leaf size for each tree")
    counts = [share * size for share, size in zip(shares, given.sizes, strict=False)]
    require(all(count.is_Integer for count in counts), "whole counts in the leaves")
    key, falling = (compare(2 * votes, trees), compare(average, cutoff)), ordered(shares)[::-1]
    edge = ratio(1, 2) if given.ask in _NO_CUTOFF and not given.with_vote else cutoff
    ayes, noes = [p for p in shares if p > edge], [p for p in shares if p <= edge]

    def averages() -> Mistakes:
        return {
            "leaves-pooled": total(counts) / sum(given.sizes) if counts else None,
            "vote-share": ratio(len(ayes), trees),
            "median": mean(falling[(trees - 1) // 2 : trees // 2 + 1]),
            "winners-averaged": [mean(side) for side in (ayes, noes) if 2 * len(side) > trees],
            "last-tree-missed": (whole - shares[-1]) / trees,
            "ayes-only": total(ayes) / trees,
            "sides-averaged": (mean(ayes) + mean(noes)) / 2 if ayes and noes else None,
            "larger-shares": mean(max(p, 1 - p) for p in shares),
            "column-misread": [(whole + 1 - 2 * p) / trees for p in shares[: len(counts)]],
            "other-class": 1 - average,
        }

    miscounts = {"cutoff-ignored": votes_above(shares, ratio(1, 2)), "other-class": trees - votes}
    # The vote is only a count, so it is the average that is likelier to be misjudged.
    pairs = sorted(product(_VERDICTS, (1, -1)), key=lambda pair: pair[0] != key[0])
    parts: Builders = {
        "votes": Number("votes", votes, miscounts, places=0, high=trees, room=1),
        "average": Number("average", average, Later(averages), places=3, high=1),
        "verdicts": Choice("verdicts", [_verdicts(pair, key) for pair in pairs]),
        "payoff": lambda: _payoff(average, averages(), *given.payoffs),
        "tipping": lambda: _tipping(shares, cutoff),
        "majority-limit": lambda: _majority_limit(falling),
    }
    values = {"sum": whole, "counts": counts, "falling": falling, "trees": trees, "edge": edge}
    values |= {"by_vote": key[0], "by_average": key[1], "majority": trees // 2 + 1}
    values |= {"lost": -given.payoffs[1], "enlarged": trees + 1, "needed": (trees + 1) * cutoff}
    values["others"] = [size - count for size, count in zip(given.sizes, counts, strict=True)]
    usual = ["votes", "average", "verdicts"]
    return Solution.posed(given, parts, values, work={"trees": trees}, usual=usual)


def _verdicts(pair: tuple[int, int], key: tuple[int, int]) -> Option:
    (vote, side), mistake = pair, None
    if vote != key[0] and side != key[1]:
        mistake = "methods-swapped" if pair == key[::-1] else "both-misjudged"
    elif vote != key[0]:
        mistake = "average-for-vote" if vote == side else "votes-miscounted"
    elif side != key[1]:
        mistake = "vote-for-average" if vote == side else "average-misjudged"
    return Option(f"{_VERDICTS[vote]}-{_VERDICTS[side]}", pair, pair == key, mistake)


def _payoff(average: Exact, averages: Mistakes, gain: int, loss: int) -> Number:
    def payoff(p: Exact) -> Exact:
        return p * gain + (1 - p) * loss

    expected, after = require(payoff(average), "a payoff that decides"), {"average": payoff}
    misaveraged = carried(averages, payoff)
    wrong = {
        "leaves-pooled": misaveraged["leaves-pooled"],
        "loss-ignored": average * gain,
        "loss-in-full": average * gain + loss,
        "loss-added": average * gain - (1 - average) * loss,
        **misaveraged,
    }
    return Number("payoff", expected, wrong, low=loss, high=gain, follows=after)


def _majority_limit(falling: Sequence[Exact]) -> Number:
    """The largest cutoff that more than half of the probabilities reach."""
    last, tied = len(falling) // 2, (len(falling) - 1) // 2
    require(falling.count(falling[last]) == 1, "one tree whose vote decides")
    wrong = {
        "tie-for-majority": falling[tied],
        "average-for-limit": mean(falling),
        "every-tree-needed": falling[-1],
        "one-tree-enough": falling[0],
        "vote-to-spare": falling[last + 1 :][:2],
        "votes-short": falling[:tied][-2:],
    }
    return Number("majority-limit", falling[last], wrong, among=falling, high=1)


def _tipping(shares: Sequence[Exact], cutoff: Exact) -> Number:
    """The probability with which one more tree brings the average to the cutoff."""
    average, trees = mean(shares), len(shares)

    def needed(old: Exact) -> Exact:
        return (trees + 1) * cutoff - trees * old

    require(0 < needed(average) < 1, "an average that one more tree can turn")
    wrong = {
        "new-tree-as-half": 2 * cutoff - average,
        "gap-only": trees * abs(cutoff - average),
        "tree-missed": [needed(average) + p for p in shares],
        "tree-twice": [needed(average) - p for p in shares],
        "gap-reversed": cutoff - trees * (cutoff - average),
    }
    return Number("tipping", needed(average), wrong, high=1, follows={"average": needed})
