from statistics import mean, stdev

from tests.oracles.basics import fractions


def answers(givens):
    folds = [fractions(row) for row in givens.get("folds", ())]
    means = [mean(row) for row in folds] or fractions(givens["errors"])
    errors = dict(zip(givens["sizes"], means, strict=True))
    best = min(errors, key=errors.get)
    if folds:
        return {"best-size": best, "best-error": errors[best]}
    if held_out := fractions(givens.get("best_folds", ())):
        spread = stdev(map(float, held_out)) / len(held_out) ** 0.5
    else:
        spread = fractions(givens["spreads"])[givens["sizes"].index(best)]
    limit = errors[best] + spread
    chosen = min(size for size in errors if errors[size] <= limit)
    return {"best-size": best, "limit": limit, "one-se-size": chosen}
