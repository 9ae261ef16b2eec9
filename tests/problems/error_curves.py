"""Fits the curves that `ensemble-curves` prints, which take too long to fit in a draw.

`python -m tests.problems.error_curves` writes them to the bank again, in about five minutes.
"""

from itertools import count, islice, pairwise

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from treedrill.bank.bundled import PROBLEM_BANK

SIZES = [1, *range(5, 101, 5)]
TRAINING, TEST = 80, 1000
OF_EACH_KIND = 10


def fit(seed, sparse):
    """The number of predictors, and each test or training MSE in thousandths of y's variance.

    None if boosting does not plainly fall and rise.
    """
    rng, rows = np.random.RandomState(seed), TRAINING + TEST
    if sparse:
        x = rng.normal(size=(rows, 5 * rng.randint(5, 9)))
        signal = (x[:, :3] > 0) @ [2, 1.2, 0.8]
    else:
        signal = rng.normal(size=rows)
        x = signal[:, None] + rng.normal(scale=0.7, size=(rows, rng.randint(20, 36)))
    y = signal + rng.laplace(scale=rng.uniform(0.45, 0.7), size=rows)
    train, test = slice(TRAINING), slice(TRAINING, None)

    def errors(stages, part=test):
        mse = ((np.array(stages) - y[part]) ** 2).mean(axis=1) / y.var()
        return [round(1000 * mse[size - 1]) for size in SIZES]

    def averaged(offered):
        model = RandomForestRegressor(SIZES[-1], max_features=offered, random_state=seed)
        each = [tree.predict(x[test]) for tree in model.fit(x[train], y[train]).estimators_]
        return errors(np.cumsum(each, axis=0) / np.arange(1, len(each) + 1)[:, None])

    rate = rng.choice([0.4, 0.5, 0.6])
    boosted = GradientBoostingRegressor(max_depth=1, learning_rate=rate, random_state=seed)
    boosted.fit(x[train], y[train])
    boosting = errors(list(boosted.staged_predict(x[test])))
    if min(boosting[0], boosting[-1]) < 1.2 * min(boosting):
        return None
    tree = DecisionTreeRegressor(random_state=seed).fit(x[train], y[train])
    return x.shape[1], {
        "bagging": averaged(None),
        "forest": averaged(2),
        "boosting": boosting,
        "tree": errors([tree.predict(x[test])] * SIZES[-1]),
        "training": errors(list(boosted.staged_predict(x[train])), train),
    }


def is_clear(curves, sparse):
    """Whether the curves have their textbook shapes, and end far enough apart to be read."""
    bagging, forest = curves["bagging"], curves["forest"]
    ends, top = sorted(curve[-1] for curve in curves.values()), max(map(max, curves.values()))
    return (
        all(curve[-1] < 1.05 * min(curve) for curve in (bagging, forest))
        and (forest[-1] > bagging[-1]) == sparse
        # A tree with fewer rows, or fewer predictors on offer, does better only by luck.
        and curves["tree"][0] < bagging[0] < forest[0]
        and all(high - low > 0.04 * top for low, high in pairwise(ends))
    )


def tables(sparse):
    for seed in count():
        if (found := fit(seed, sparse)) and is_clear(found[1], sparse):
            predictors, curves = found
            keys = {"seed": seed, "sparse": str(sparse).lower(), "predictors": predictors} | curves
            yield "\n[[fit]]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


if __name__ == "__main__":
    text = f"# Written by tests/problems/error_curves.py.\nsizes = {SIZES}\n"
    for kind in (False, True):
        text += "".join(islice(tables(kind), OF_EACH_KIND))
    (PROBLEM_BANK / "error-curves.toml").write_text(text, encoding="utf-8")
