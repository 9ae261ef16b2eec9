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
    Points,
    Rows,
    class_deviance,
    draw_hidden,
    grow,
    leaves_of,
    misclassified,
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
    ask, rows = draw_ask(settings), rng.choice([200, 250])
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
    low, high = rng.choice([(a, b) for a, b in pairwise([*k, k[-1]]) if b - a > 1] or [(0, 0)])
    require(high, "room for a price between two of the printed ones")
    price = ratio(rng.integer(int(2 * low) + 1, int(2 * high) - 1), 2)
    s, counts = data.scenario, (events, rows - events)
    story = s.outcome.levels[:2], s.story, s.nouns
    return Given(tuple(sizes), tuple(dev), tuple(k), counts, price, *story, ask)


def _grown(data: Points, rows: Rows) -> Fit:
    """The tree that R's `tree` grows with its default settings."""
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
