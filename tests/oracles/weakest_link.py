"""Follows the lower envelope of every pruning's cost line, and never looks for a link."""

from tests.oracles.prunings import numbered, risks


def answers(givens):
    risk = risks(givens)
    _, children = numbered(givens)

    def crossing(large, small):
        return (risk[small] - risk[large]) / (len(large) - len(small))

    whole = tree = max(risk, key=len)
    steps = []
    while len(tree) > 1:
        smaller = [other for other in risk if len(other) < len(tree)]
        alpha, size, tree = min((crossing(tree, t), len(t), t) for t in smaller)
        steps.append((alpha, size))
    branch = [givens.get("node", 1)]
    for node in branch:
        branch += children[node]
    alpha, size = steps[givens.get("steps", 2) - 1]
    return {
        "link": crossing(whole, whole - set(branch) | {branch[0]}),
        "first-alpha": steps[0][0],
        "later-alpha": alpha,
        "leaves": size,
    }
