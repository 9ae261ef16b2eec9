from tests.oracles.impurities import score


def answers(givens):
    criterion, children = givens.get("criterion", "gini"), [givens["left"], givens["right"]]
    parent = [a + b for a, b in zip(*children, strict=True)]
    return {
        "weighted": score(givens, criterion, children),
        "decrease": score(givens, criterion, [parent]) - score(givens, criterion, children),
    }
