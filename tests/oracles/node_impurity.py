from tests.oracles.impurities import node, node_mistakes


def nodes(givens):
    after = list(givens["counts"])
    after[givens.get("joined", 0)] += givens.get("joining", 0)
    return {"impurity": givens["counts"], "after": after}


def answers(givens):
    return {part: node(givens, givens["case"], counts) for part, counts in nodes(givens).items()}


def mistakes(givens):
    found = {part: node_mistakes(givens, givens["case"], c) for part, c in nodes(givens).items()}
    found["after"]["new-rows-ignored"] = node(givens, givens["case"], givens["counts"])
    return found
