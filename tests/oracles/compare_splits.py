from tests.oracles.basics import lowest
from tests.oracles.impurities import score


def answers(givens):
    scores = {
        criterion: {name: score(givens, criterion, givens[name.lower()]) for name in "AB"}
        for criterion in ("gini", "entropy", "error")
    }
    winners = [lowest(each) for each in scores.values()]
    verdict = "".join("=" if len(names) == 2 else min(names) for names in winners)
    return {name: min(each.values()) for name, each in scores.items()} | {"verdict": verdict}
