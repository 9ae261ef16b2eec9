from itertools import pairwise
from statistics import mean, pstdev, stdev, variance

from tests.oracles.basics import fractions


def read(givens):
    """Each size's folds and mean error, the best size, and each size's standard error."""
    sizes = givens["sizes"]
    folds = dict(zip(sizes, map(fractions, givens.get("folds", ())), strict=False))
    means = [mean(row) for row in folds.values()] or fractions(givens["errors"])
    errors = dict(zip(sizes, means, strict=True))
    best = min(errors, key=errors.get)
    spreads = dict(zip(sizes, fractions(givens.get("spreads", ())), strict=False))
    if held_out := fractions(givens.get("best_folds", ())):
        spreads[best] = stdev(map(float, held_out)) / len(held_out) ** 0.5
    return folds, errors, best, spreads


def answers(givens):
    folds, errors, best, spreads = read(givens)
    rival = givens.get("rival", best)
    if folds:
        needed = errors[best] * len(folds[best]) - sum(folds[rival][:-1])
        return {"best-size": best, "best-error": errors[best], "needed-fold": needed}
    limit = errors[best] + spreads[best]
    found = {
        "best-size": best,
        "limit": limit,
        "one-se-size": min(size for size in errors if errors[size] <= limit),
        "needed-se": min(errors[size] for size in errors if size <= rival) - errors[best],
    }
    kept = found["one-se-size"]
    true = {
        "too-small": errors[rival] > limit and kept > rival,
        "chosen": rival == kept,
        "between": kept < rival < best,
        "lowest": rival == best and kept < rival,
        "too-large": rival > best,
    }
    found["verdict"] = " and ".join(name for name, holds in true.items() if holds)
    if held_out := fractions(givens.get("best_folds", ())):
        found["squares"] = variance(held_out) * (len(held_out) - 1)
        found |= {"deviation": stdev(map(float, held_out)), "spread": spreads[best]}
    return found


def mistakes(givens):
    return fold_mistakes(givens) if "folds" in givens else rule_mistakes(givens)


def misread_curve(errors):
    rises = [a for a, b in pairwise(errors) if errors[b] > errors[a]]
    second = sorted(errors.values())[1]
    return {"first-dip": rises[:1], "runner-up": [s for s in errors if errors[s] == second]}


def fold_mistakes(givens):
    folds, errors, best, _ = read(givens)
    lucky, rival = min(folds, key=lambda size: min(folds[size])), givens.get("rival", best)
    columns = [
        dict(zip(folds, column, strict=True)) for column in zip(*folds.values(), strict=True)
    ]
    entry, fall = folds[rival][-1], folds[rival][-1] - answers(givens)["needed-fold"]
    return {
        "best-size": {
            "lowest-entry": lucky,
            "largest-tree": max(folds),
            "one-fold": [min(column, key=column.get) for column in columns],
            "smallest-tree": min(folds),
            **misread_curve(errors),
        },
        "best-error": {
            "lowest-entry": min(folds[lucky]),
            "fold-minima": mean(min(column.values()) for column in columns),
            "lowest-entry-row": errors[lucky],
            "fold-averaged": min(mean(column.values()) for column in columns),
            "best-entry": min(folds[best]),
            "largest-tree": errors[max(folds)],
            "runner-up": min(errors[size] for size in errors if size != best),
            "all-averaged": mean(error for row in folds.values() for error in row),
        },
        "needed-fold": {
            "mean-gap": entry - (errors[rival] - errors[best]),
            "entry-matched": folds[best][-1],
            "mean-matched": errors[best],
            "runner-up-matched": sorted(map(sum, folds.values()))[1] - sum(folds[rival][:-1]),
            "lowest-matched": min(columns[-1].values()),
            "other-fold": [error - fall for error in folds[rival][:-1]],
            "gap-added": entry + fall,
            "wrong-row": folds[best][-1] - fall,
            "fall-only": fall,
        },
    }


def rule_mistakes(givens):
    _, errors, best, spreads = read(givens)
    sizes, least, se, chosen = (
        list(errors),
        errors[best],
        spreads[best],
        answers(givens)["one-se-size"],
    )

    def within(allowance):
        return [size for size in sizes if errors[size] <= least + allowance + 1e-9]

    def before(size):
        return max((other for other in sizes if other < size), default=size)

    own = spreads if "spreads" in givens else {}
    rule = {
        "minimum-kept": best,
        "largest-within": max(within(se)),
        "first-outside": before(chosen),
        "next-smaller": before(best),
        "two-errors": min(within(2 * se)),
        "bars-overlap": min(s for s in sizes if errors[s] - own.get(s, 0) <= least + se),
        "smallest-tree": min(sizes),
    }
    limit = {"subtracted": least - se, "two-errors": least + 2 * se}
    found = {"one-se-size": rule, "limit": limit}
    if training := dict(zip(sizes, fractions(givens.get("training", ())), strict=False)):
        found["best-size"] = {
            "training-minimum": max(sizes),
            "rule-applied": chosen,
            **misread_curve(errors),
            "steepest-fall": max(sizes[1:], key=lambda size: errors[before(size)] - errors[size]),
            "smallest-gap": min(sizes, key=lambda size: errors[size] - training[size]),
        }
    if rival := givens.get("rival"):
        neighbors = before(rival), min(size for size in sizes if size > rival)
        found["needed-se"] = {
            "from-limit": errors[rival] - (least + se),
            "from-chosen": errors[rival] - errors[chosen],
            "bars-overlap": errors[rival] - own.get(rival, 0) - least,
            "bar-halved": (errors[rival] - least) / 2,
            "own-se-added": errors[rival] + own.get(rival, 0) - least,
            "wrong-size": [errors[size] - least for size in neighbors],
        }
    if folds := [float(error) for error in fractions(givens.get("best_folds", ()))]:
        k, s = len(folds), stdev(folds)
        rule["deviation-used"] = min(within(s))
        limit["deviation-used"], limit["divided-by-folds"] = least + s, least + s / k
        limit["population-variance"] = least + pstdev(folds) / k**0.5
        limit["root-left-out"] = least + variance(folds) / k
        found["squares"] = {
            "absolute-deviations": sum(abs(error - least) for error in folds),
            "squares-averaged": pstdev(folds) ** 2,
        }
        found["deviation"] = {
            "population-variance": pstdev(folds),
            "variance-kept": variance(folds),
        }
        found["spread"] = {"divided-by-folds": s / k, "root-of-one-less": s / (k - 1) ** 0.5}
    return found
