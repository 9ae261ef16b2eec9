"""The output of R's `cv.tree` with `prune.misclass`: which size to keep, and what it costs."""

from dataclasses import replace
from itertools import accumulate, pairwise
from math import ceil
from typing import Any, Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    carried,
    require,
)
from treedrill.authoring.parts import Follows
from treedrill.problems.shared.hidden import (
    Fit,
    Points,
    Rows,
    class_deviance,
    draw_hidden,
    grow,
    leaves_of,
    misclassified,
)
from treedrill.problems.shared.listings import r_column
from treedrill.trees.exact import exact, ratio

Ask = Literal["size", "rate", "at-k", "training", "wrong-line"]

FOLDS = 5
_USUAL = ("size", "rate", "at-k")
# The `tree` package makes a split only if it removes this share of the root's deviance.
_MINDEV = 0.01


class Given(Givens, frozen=True):
    """`sizes` fall to 1. `k` lacks R's first entry, -Inf. `price` is a value of k to prune at."""

    sizes: tuple[int, ...]
    dev: tuple[int, ...]
    k: tuple[Rational, ...]
    counts: tuple[int, int]
    price: Rational
    classes: tuple[str, ...] = ("yes", "no")
    story: str = ""
    nouns: str = "observations"
    ask: Ask = "size"


def draw(rng: Stream, settings: Settings[BaseLevel]) -> Given:
    ask, rows = settings.ask(usual=_USUAL), rng.choice([200, 250])
    events = rng.integer(rows * 35 // 100, rows * 48 // 100)
    data = draw_hidden(rng, rows, events, effects=12, noise=2.5)
    data.strict = True
    steps = _sequence(_grown(data, data.everything))
    require(6 <= len(steps) <= 8, "six to eight subtrees")
    sizes, k = [len(leaves) for _, leaves in steps], [ratio(*price) for price, _ in steps[1:]]
    require(all(100 % price.q == 0 for price in k), "prices that R prints in full")
    dev = [0] * len(sizes)
    for held in data.folds(FOLDS):
        own = _sequence(_grown(data, data.everything ^ held))
        for place, ((errors, removed), _) in enumerate(steps):
            *_, leaves = (each for (a, b), each in own if a * removed <= errors * b)
            dev[place] += misclassified(data, leaves, held)
    require(min(dev) < min(dev[-2:]), "a best subtree with several splits")
    # Else the unpruned tree would give the right rate.
    clear = min(dev) < dev[0] or (settings.style == "choice" and ask != "rate")
    require(clear and min(dev) in dev[1:], "a best subtree that is pruned")
    # Two parts of one problem should not have the same answer.
    spans = zip(pairwise(k), dev[1:], strict=False)
    low, high = rng.choice([s for s, e in spans if e > min(dev) or settings.style == "choice"])
    # The roundest price between the two.
    grid = next(q for q in (2, 4, 10, 100, 1000) if int(q * low) + 1 < q * high)
    price = ratio(rng.integer(int(grid * low) + 1, ceil(grid * high) - 1), grid)
    s, counts = data.scenario, (events, rows - events)
    story = s.outcome.levels[:2], s.story, s.nouns
    return Given(tuple(sizes), tuple(dev), tuple(k), counts, price, *story, ask)


def _grown(data: Points, rows: Rows) -> Fit:
    """The tree that R's `tree` grows with its default settings, up to ties.

    R labels a tied leaf by one of the first training rows, so it agrees if class 0's rows come
    first. Its rounding error decides between tied splits.
    """
    return grow(data, rows, min_gain=_MINDEV * class_deviance(*data.tally(rows)), deviance=True)


def _sequence(root: Fit) -> list[tuple[tuple[int, int], list[Fit]]]:
    """Prunes by weakest links. A subtree has its price, as errors over leaves, and its leaves."""
    links: dict[Fit, tuple[int, int]] = {}

    def branch(node: Fit) -> tuple[int, int]:
        if not node.children:
            return node.errors, 1
        (a, m), (b, n) = map(branch, node.children)
        links[node] = node.errors - a - b, m + n - 1
        return a + b, m + n

    steps = [((-1, 1), leaves_of(root))]
    while root.children:
        links.clear()
        branch(root)
        errors, removed = min(links.values(), key=lambda link: link[0] / link[1])
        for node, (a, b) in links.items():
            if a * removed == errors * b:
                node.children = ()
        steps.append(((errors, removed), leaves_of(root)))
    return steps


def solve(given: Given) -> Solution:
    sizes, dev, k, rows = given.sizes, given.dev, given.k, sum(given.counts)
    require(len(sizes) == len(dev) == len(k) + 1 and sizes[-1] == 1, "a sequence down to the root")
    require(given.price not in k, "a price that is not one of the printed ones")
    best = max(place for place, errors in enumerate(dev) if errors == min(dev))
    require(best < len(k), "a best subtree that has a split")
    size, lowest, root = sizes[best], dev[best], min(given.counts)
    # At its price, a subtree ties with the next larger: each leaf removed adds that many errors.
    rises = [price * (a - b) for price, (a, b) in zip(k, pairwise(sizes), strict=True)]
    training = [root - saved for saved in accumulate(reversed(rises), initial=0)][::-1]
    reached = len([price for price in k if price < given.price])

    beside = [at for at in (best - 1, best + 1) if at >= 0]
    penalty = k[best - 1] * size if best else 0

    def sized(name: str, at: int, own: dict[str, Any]) -> Number:
        misread = {
            "largest-tree": sizes[0],
            "splits-counted": sizes[at] - 1,
            "read-backward": sizes[-1 - at],
            "position": at + 1,
        }
        unprinted = [n for n in range(sizes[0]) if n not in sizes]
        return Number(name, sizes[at], own | misread, 0, among=sizes, low=1, ruled_out=unprinted)

    def rate() -> Number:
        counted = {
            "whole-tree": dev[0],
            "next-entry": [dev[at] for at in beside],
            "penalty-removed": lowest - penalty,
            "penalty-added": lowest + penalty,
            "errors-saved": dev[-1] - lowest,
        }
        mistakes = carried(counted, lambda errors: exact(errors) / rows) | {
            "over-training": ratio(lowest * FOLDS, rows * (FOLDS - 1)),
            "over-root": ratio(lowest, dev[-1]),
            "over-fold": ratio(lowest * FOLDS, rows),
        }
        among = [ratio(errors, rows) for errors in range(2 * lowest // 3, 3 * lowest // 2)]
        return Number("rate", ratio(lowest, rows), mistakes, 3, among=among, low=among[0], high=1)

    def fitted() -> Number:
        mistakes = {
            "dev-used": lowest,
            "one-leaf-each": root - sum(k[best:]),
            "other-subtree": [training[at] for at in beside],
            "whole-tree-errors": training[0],
            "penalty-removed": lowest - penalty,
            "last-step-only": training[-2],
            "errors-saved": root - training[best],
            "larger-class": training[best] + max(given.counts) - root,
        }
        return Number("training", training[best], mistakes, 0)

    own_rate, gap = training[best] / rows, (lowest - training[best]) / rows

    def colleague() -> list[Number]:
        share = {"over-root-errors": training[best] / root}
        after: Follows = {("rate", "training-rate"): lambda held, own: held - own}
        last = [
            Number("training-rate", own_rate, share, 3, follows={"training": lambda e: e / rows}),
            Number("gap", gap, {"backward": -gap}, 3, low=None, follows=after),
        ]
        return [rate(), fitted(), *last]

    chosen = {
        "tie-to-larger": sizes[dev.index(lowest)],
        "next-entry": [sizes[at] for at in beside],
        "k-zero": [s for s, price in zip(sizes[1:], k, strict=True) if price == 0],
    }
    near = {
        "next-price": sizes[reached + 1 : reached + 2],
        "one-behind": sizes[max(reached - 1, 0) : reached],
        "best-size": size,
        "k-as-size": min(sizes, key=lambda s: (abs(s - given.price), s)),
    }
    rates = {s: ratio(errors, rows) for s, errors in zip(sizes, dev, strict=True)}
    by_size = dict(zip(sizes, training, strict=True))
    parts = {
        "size": lambda: sized("size", best, chosen),
        "rate": lambda: replace(rate(), follows={"size": rates}),
        "at-k": lambda: sized("at-k", reached, near),
        "training": lambda: replace(fitted(), follows={"size": by_size}),
    }
    values: dict[str, Any] = {"rows": rows, "folds": FOLDS, "best": best, "reached": reached}
    values |= {"training": training, "rate": rates[size], "own_rate": own_rate, "gap": gap}
    values |= {"root": root, "printout": _printout(given)}
    work = {"subtrees": len(sizes)}
    return Solution.posed(given, parts, values, work=work, usual=_USUAL, lines=colleague)


def _printout(given: Given) -> dict[str, str]:
    """R gives a vector's entries the same decimals and width."""
    k = ["-Inf", *r_column(given.k, 7)]
    vectors = {"size": list(map(str, given.sizes)), "dev": list(map(str, given.dev)), "k": k}
    return {
        name: " ".join(text.rjust(max(map(len, texts))) for text in texts)
        for name, texts in vectors.items()
    }
