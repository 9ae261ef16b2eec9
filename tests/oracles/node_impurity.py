from tests.oracles.impurities import node


def answers(givens):
    after = list(givens["counts"])
    after[givens.get("joined", 0)] += givens.get("joining", 0)
    return {
        "impurity": node(givens, givens["case"], givens["counts"]),
        "after": node(givens, givens["case"], after),
    }
