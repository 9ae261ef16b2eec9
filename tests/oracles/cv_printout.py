from fractions import Fraction

from tests.oracles.basics import fractions

FOLDS = 5


def training_errors(givens):
    """By size. At its k, a subtree's errors + k × leaves equal those of the next larger one."""
    sizes, found = givens["sizes"], {1: min(givens["counts"])}
    for place, k in reversed(list(enumerate(fractions(givens["k"])))):
        larger, smaller = sizes[place : place + 2]
        found[larger] = found[smaller] + k * smaller - k * larger
    return found


def answers(givens):
    rows, errors = sum(givens["counts"]), training_errors(givens)
    lowest, size = min(zip(givens["dev"], givens["sizes"], strict=True))
    return {
        "size": size,
        "rate": lowest / rows,
        "at-k": min(errors, key=lambda s: errors[s] + Fraction(givens["price"]) * s),
        "training": errors[size],
        "training-rate": errors[size] / rows,
        "gap": lowest / rows - errors[size] / rows,
    }


def mistakes(givens):
    sizes, rows, right = givens["sizes"], sum(givens["counts"]), answers(givens)
    dev = dict(zip(sizes, givens["dev"], strict=True))
    k = dict(zip(sizes[1:], fractions(givens["k"]), strict=True))
    size, errors, price = right["size"], training_errors(givens), Fraction(givens["price"])
    lowest, place = dev[size], sizes.index(size)
    return {
        "size": {
            "largest-tree": max(sizes),
            "tie-to-larger": max(s for s in sizes if dev[s] == lowest),
            "read-backward": sorted(sizes)[place],
            "k-zero": [s for s in k if k[s] == 0],
            "next-entry": [s for at, s in enumerate(sizes) if abs(at - place) == 1],
            "position": place + 1,
            "splits-counted": size - 1,
        },
        "rate": {
            "over-root": lowest / dev[1],
            "whole-tree": dev[max(sizes)] / rows,
            "over-fold": lowest / (rows / FOLDS),
            "over-training": lowest / (rows - rows / FOLDS),
            "next-entry": [dev[s] / rows for at, s in enumerate(sizes) if abs(at - place) == 1],
            "penalty-removed": (lowest - k.get(size, 0) * size) / rows,
            "penalty-added": (lowest + k.get(size, 0) * size) / rows,
            "errors-saved": dev[1] / rows - right["rate"],
        },
        "at-k": {
            "next-price": max((s for s in k if k[s] > price), default=None),
            "one-behind": min((s for s in sizes if s > right["at-k"]), default=None),
            "best-size": size,
            "k-as-size": min(sorted(sizes), key=lambda s: abs(s - price)),
            "read-backward": sorted(sizes)[sizes.index(right["at-k"])],
            "position": sizes.index(right["at-k"]) + 1,
            "largest-tree": max(sizes),
            "splits-counted": right["at-k"] - 1,
        },
        "training": {
            "one-leaf-each": errors[1] - sum(k[s] for s in k if s < size),
            "dev-used": lowest,
            "whole-tree-errors": errors[max(sizes)],
            "penalty-removed": lowest - k.get(size, 0) * size,
            "last-step-only": errors[sizes[-2]],
            "errors-saved": errors[1] - errors[size],
            "other-subtree": [errors[s] for s in sizes[max(place - 1, 0) : place + 2]],
            "larger-class": max(givens["counts"]) - (errors[1] - errors[size]),
        },
        "training-rate": {"over-root-errors": errors[size] / errors[1]},
        "gap": {"backward": -right["gap"]},
    }
