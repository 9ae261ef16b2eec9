from tests.oracles.impurities import node, node_mistakes, score, split_mistakes


def nodes(givens):
    left, right = givens["left"], givens["right"]
    parent = [a + b for a, b in zip(left, right, strict=True)]
    return {"left": left, "right": right, "parent": parent}


def answers(givens):
    criterion, children = givens.get("criterion", "gini"), [givens["left"], givens["right"]]
    weighted = score(givens, criterion, children)
    return {
        **{line: node(givens, criterion, counts) for line, counts in nodes(givens).items()},
        "weighted": weighted,
        "decrease": score(givens, criterion, [nodes(givens)["parent"]]) - weighted,
    }


def mistakes(givens):
    criterion = givens.get("criterion", "gini")
    weighted, decrease = split_mistakes(givens, criterion, [givens["left"], givens["right"]])
    lines = {line: node_mistakes(givens, criterion, c) for line, c in nodes(givens).items()}
    return {**lines, "weighted": weighted, "decrease": decrease}
