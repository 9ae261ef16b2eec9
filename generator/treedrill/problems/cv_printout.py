"""The output of R's `cv.tree` with `prune.misclass`: which size to keep, and what it costs."""

from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    require,
    wrong_line,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.hidden import (
    Fit,
    Hidden,
    Rows,
    class_deviance,
    draw_hidden,
    grow,
    losses,
    pruned,
)
from treedrill.problems.shared.posing import Builders, posed
from treedrill.trees.exact import ratio

Ask = Literal["size", "rate", "at-k", "training", "wrong-line"]
FOLDS = 5
# The `tree` package makes a split only if it removes this share of the root's deviance.
_MINDEV = 0.01


class Level(BaseLevel, frozen=True):
    asks: tuple[Ask, ...]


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


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    rows = rng.choice([125, 200, 250])
    events = rng.integer(rows * 35 // 100, rows * 48 // 100)
    data = draw_hidden(rng, rows, events, effects=6, noise=1.5)
    root = _grown(data, data.everything)
    sizes, k = _sequence(root)
    require(6 <= len(sizes) <= 8, "six to eight subtrees")
    require(all(100 % price.q == 0 for price in k), "prices that R prints in full")
    dev = [0] * len(sizes)
    for fold in range(FOLDS):
        held = data.rows(range(fold, rows, FOLDS))
        fit = _grown(data, data.everything ^ held)
        lost = losses(data, fit, held)
        for place, price in enumerate([-1.0, *map(float, k)]):
            dev[place] += int(sum(lost[leaf] for leaf in pruned(fit, price)))
    require(min(dev) < min(dev[0], dev[-2], dev[-1]), "a best size between the extremes")
    low, high = rng.choice([(a, b) for a, b in pairwise([*k, k[-1]]) if b - a > 1] or [(0, 0)])
    require(high, "room for a price between two of the printed ones")
    price = ratio(rng.integer(int(2 * low) + 1, int(2 * high) - 1), 2)
    s, counts = data.scenario, (events, rows - events)
    story = s.outcome.levels[:2], s.story, s.nouns
    return Given(tuple(sizes), tuple(dev), tuple(k), counts, price, *story, draw_ask(settings))


def _grown(data: Hidden, rows: Rows) -> Fit:
    """The tree that R's `tree` grows with its default settings."""
    root = grow(data, rows, deviance=True)
    least = _MINDEV * class_deviance(root.n, root.total)
    for node in root.walk():
        if node.gain <= least:
            node.children = ()
    return root


def _sequence(root: Fit) -> tuple[list[int], list[Rational]]:
    """The sizes of weakest-link pruning by errors, and the price that brings in each new one."""

    def strength(node: Fit, leaves: list[Fit]) -> Rational | None:
        below = [leaf for leaf in leaves if leaf.rows & node.rows]
        saved = node.errors - sum(leaf.errors for leaf in below)
        return ratio(saved, len(below) - 1) if len(below) > 1 else None

    leaves, splits = pruned(root, -1), [node for node in root.walk() if node.children]
    sizes, prices = [len(leaves)], list[Rational]()
    while len(leaves) > 1:
        prices.append(min(s for node in splits if (s := strength(node, leaves)) is not None))
        leaves = pruned(root, float(prices[-1]))
        sizes.append(len(leaves))
    return sizes, prices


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

    def sized(name: str, answer: int, mistakes: dict[str, list[int]]) -> Number:
        return Number(name, answer, mistakes, 0, among=sizes, low=1)

    best_size = sized(
        "size",
        size,
        {
            "largest-tree": [sizes[0]],
            "tie-to-larger": [sizes[dev.index(lowest)]],
            "read-backward": [sizes[-1 - best]],
            "k-zero": [s for s, price in zip(sizes[1:], k, strict=True) if price == 0],
            "next-entry": [s for s in sizes[max(best - 1, 0) : best + 2] if s != size],
            "position": [best + 1],
            "splits-counted": [size - 1],
            "dev-reported": [lowest],
        },
    )
    rates = {
        "over-root": ratio(lowest, dev[-1]),
        "whole-tree": ratio(dev[0], rows),
        "over-fold": ratio(lowest * FOLDS, rows),
        "over-training": ratio(lowest * FOLDS, rows * (FOLDS - 1)),
        "over-freedom": ratio(lowest, rows - size),
        "per-fold": ratio(lowest, rows * FOLDS),
        "size-used": ratio(size, rows),
    }
    fits = {
        "one-leaf-each": root - sum(k[best:]),
        "dev-used": lowest,
        "errors-saved": root - training[best],
        "other-subtree": [training[best - 1], training[best + 1]] if best else training[1],
        "larger-class": training[best] + max(given.counts) - root,
    }
    rate = Number("rate", ratio(lowest, rows), rates, 3, high=1)
    fitted = Number("training", training[best], fits, 0)
    lines = [
        rate,
        fitted,
        Number(
            "training-rate",
            training[best] / rows,
            {"over-root-errors": training[best] / root},
            3,
            follows={"training": lambda errors: errors / rows},
        ),
        Number(
            "gap",
            (lowest - training[best]) / rows,
            {"backward": (training[best] - lowest) / rows},
            3,
            low=None,
            follows={("rate", "training-rate"): lambda held, own: held - own},
        ),
    ]
    by_size = {s: ratio(errors, rows) for s, errors in zip(sizes, dev, strict=True)}
    near = {
        "next-price": list(sizes[reached + 1 : reached + 2]),
        "one-behind": list(sizes[max(reached - 1, 0) : reached]),
        "best-size": [size],
        "largest-tree": [sizes[0]],
        "splits-counted": [sizes[reached] - 1],
    }
    builders: Builders = {
        "size": lambda: best_size,
        "rate": lambda: replace(rate, follows={"size": by_size}),
        "at-k": lambda: sized("at-k", sizes[reached], near),
        "training": lambda: replace(
            fitted, follows={"size": dict(zip(sizes, training, strict=True))}
        ),
        "wrong-line": lambda: wrong_line(given, lines),
    }
    parts, single = posed(builders, ["size", "rate", "at-k"], given.ask)
    counts = {"rows": rows, "folds": FOLDS, "best": best, "reached": reached, "root": root}
    values = {**counts, "training": training, "lines": lines, "printout": _printout(given)}
    return Solution(parts, single, values, work={"subtrees": len(sizes)})


def _printout(given: Given) -> dict[str, str]:
    """R gives a vector's entries the same decimals and width."""
    places = next(p for p in range(7) if p == 6 or all((k * 10**p).q == 1 for k in given.k))
    k = ["-Inf", *(f"{float(price):.{places}f}" for price in given.k)]
    vectors = {"size": list(map(str, given.sizes)), "dev": list(map(str, given.dev)), "k": k}
    return {
        name: " ".join(text.rjust(max(map(len, texts))) for text in texts)
        for name, texts in vectors.items()
    }
