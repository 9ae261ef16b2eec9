from fractions import Fraction

from tests.oracles.basics import cells, lowest
from tests.oracles.impurities import score, split_mistakes

MISWEIGHTED = ("unweighted-mean", "unweighted-sum", "weights-swapped")


def counted(givens, row=None, label=None):
    """Each candidate's class counts, with one row's class changed if that is asked for."""
    y = list(givens["sample"]["response"]["labels"])
    classes, found = sorted(set(y)), {}
    if row is not None:
        y[row] = label or next(name for name in classes if name != y[row])
    for letter, cut in zip("PQRSTU", givens["cuts"], strict=False):
        x = cells(givens["sample"]["predictors"][cut["predictor"]])
        rows = list(zip((value > Fraction(cut["threshold"]) for value in x), y, strict=True))
        found[letter] = [[rows.count((side, name)) for name in classes] for side in (False, True)]
    return found


def scores(givens, *change):
    criterion = givens.get("criterion", "gini")
    return {k: score(givens, criterion, split) for k, split in counted(givens, *change).items()}


def answers(givens):
    before, after = scores(givens), scores(givens, givens["row"], givens["label"])
    (old,), (new,) = lowest(before), lowest(after)

    def could_be(choice):
        (root,) = lowest(scores(givens, int(choice["text"].split()[-1]) - 1))
        return (root != old) == (givens["case"] == "flips")

    return {
        **after,
        "before": before[old],
        "after": after[new],
        "roots": old + new,
        "lead": sorted(after.values())[1] - after[new],
        "which-row": could_be,
    }


def mistakes(givens):
    change = givens["row"], givens["label"]
    before, after = scores(givens), scores(givens, *change)
    (old,), (new, second, *_) = lowest(before), sorted(after, key=after.get)

    def slips(letter, *change):
        criterion = givens.get("criterion", "gini")
        return split_mistakes(givens, criterion, counted(givens, *change)[letter])[0]

    root, rival = slips(new, *change), slips(second, *change)
    return {
        **{k: {**slips(k, *change), "change-ignored": before[k]} for k in after},
        "before": {**slips(old), "largest-impurity": max(before.values())},
        "after": root
        | {
            "root-kept": after[old],
            "change-ignored": before[old],
            "largest-impurity": max(after.values()),
        },
        "lead": {
            "change-ignored": sorted(before.values())[1] - before[old],
            **{name: abs(rival[name] - root[name]) for name in MISWEIGHTED},
            "rival-not-updated": abs(before[second] - after[new]),
            "worst-for-second": max(after.values()) - after[new],
            "own-change": abs(after[new] - before[new]),
            "parent-for-second": root["children-pooled"] - after[new],
        },
    }
