from fractions import Fraction
from itertools import product
from statistics import mean

from tests.oracles.probed import forks, goes_yes, misrouted, predict, predictions, rows_of


def at(givens, key):
    model = givens["model"]
    return predictions(model, [Fraction(givens[key])] * len(rows_of(model)))


def open_leaves(givens, key):
    """By trying every side of every threshold, lowest first. No two leaves predict alike."""
    model = givens["model"]
    tried = {name: [-1e9] for name in rows_of(model)[0]}
    for fork in forks(model["fork"]):
        if "yes" in fork:
            tried[fork["predictor"]].append(Fraction(fork.get("threshold", 0)) + 1e-6)
    tried[model["predictor"]] = [Fraction(givens[key])]
    rows = (dict(zip(tried, row, strict=True)) for row in product(*tried.values()))
    return list(dict.fromkeys(predict(model["fork"], row) for row in rows))


def answers(givens):
    before, after = at(givens, "first"), at(givens, "second")
    found = {
        "dependence": mean(before),
        "start": mean(before),
        "total": sum(after),
        "end": mean(after),
        "change": mean(after) - mean(before),
        "difference": mean(after) - mean(before),
        "one-row": max(abs(p - q) for p, q in zip(before, after, strict=True)),
    }
    if givens.get("ask") == "share":
        yes, no = open_leaves(givens, "first")
        sets = ([yes] * k + [no] * (100 - k) for k in range(100))
        found["share"] = next(s.count(yes) for s in sets if mean(s) == reported(givens)) / 100
    return found


def reported(givens):
    return Fraction(givens.get("reported", 0))


def summaries(givens, key):
    model = givens["model"]
    name, rows, value = model["predictor"], rows_of(model), Fraction(givens[key])
    own = [fork for fork in forks(model["fork"]) if fork.get("predictor") == name]
    alike = [r for r in rows if all(goes_yes(f, r) == goes_yes(f, {name: value}) for f in own)]
    means = {column: mean(row[column] for row in rows) for column in rows[0]}
    return {
        "leaves-averaged": mean(open_leaves(givens, key)),
        "at-means": predict(model["fork"], {**means, name: value}),
        **({"matching-rows": mean(predict(model["fork"], r) for r in alike)} if alike else {}),
    }


def mistakes(givens):
    model, right = givens["model"], answers(givens)
    before, after, own = at(givens, "first"), at(givens, "second"), predictions(model)
    leaves = [Fraction(f.get("value", 0)) for f in forks(model["fork"]) if "yes" not in f]
    start, end = summaries(givens, "first"), summaries(givens, "second")
    moves = [q - p for p, q in zip(before, after, strict=True) if p != q]
    dependence = {**start, "not-set": mean(own), "all-leaves": mean(leaves)}
    lost, later = (misrouted(model, [Fraction(givens[k])] * len(own)) for k in ("first", "second"))
    cuts = [
        Fraction(f.get("threshold", 0))
        for f in forks(model["fork"])
        if f.get("predictor") == model["predictor"]
    ]
    curve = [
        mean(predictions(model, [value] * len(own))) for value in [-1e9, *(c + 1e-6 for c in cuts)]
    ]
    dependence["wrong-side"] = curve
    dependence["row-misrouted"] = list(map(mean, lost))
    found = {
        "dependence": dependence,
        "start": dependence,
        "total": {"not-set": sum(own), "row-misrouted": list(map(sum, later))},
        "end": {"one-fewer": sum(after) / (len(after) - 1)},
        "difference": {"backward": mean(before) - mean(after)},
        "change": {
            **{name: end[name] - start[name] for name in start if name in end},
            "wrong-side": [v - mean(before) for v in curve] + [mean(after) - v for v in curve],
            "moved-only": mean(moves),
            "from-unchanged": mean(after) - mean(own),
            "row-misrouted": [mean(each) - mean(before) for each in later],
            "move-missed": [sum(moves[:k] + moves[k + 1 :]) / len(own) for k in range(len(moves))],
        },
        "one-row": {
            "mean-change": abs(right["change"]),
            "across-rows": max(max(after) - min(before), max(before) - min(after)),
            "smaller-move": [abs(move) for move in moves],
            "all-leaves-apart": max(leaves) - min(leaves),
            "other-leaves": [p - q for p, q in product(leaves, leaves)],
        },
    }
    if "share" in right:
        (yes, no), value = open_leaves(givens, "first"), reported(givens)
        astray = [(a, b) for a, b in product(leaves, leaves) if a != b and (a == yes) != (b == no)]
        found["share"] = {
            "over-sum": value / (yes + no),
            "other-side": 1 - right["share"],
            "odds": (value - no) / (yes - value),
            "wrong-leaf": [(value - b) / (a - b) for a, b in astray],
            "wrong-leaf-and-side": [(value - a) / (b - a) for a, b in astray],
            "over-leaf": abs(value - no) / max(yes, no),
            "other-leaf-ignored": value / yes if yes else None,
        }
    return found
