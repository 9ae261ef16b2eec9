from fractions import Fraction

from tests.oracles.basics import cells, class_counts, convention, impurity, sse
from tests.oracles.given_trees import reached, rows_of


def answers(givens):
    sample, tree = givens["sample"], givens["tree"]
    y, groups = cells(sample["response"]), {}
    for row, response in zip(rows_of(sample["predictors"]), y, strict=True):
        groups.setdefault(reached(tree, row)[1], []).append(response)
    leaves = [groups[way] for way in sorted(groups, reverse=True)]
    own, measure = leaves[givens.get("leaf", 1) - 1], givens.get("measure", "prediction")
    if measure == "prediction":
        new = groups[reached(tree, rows_of(givens["new"])[0])[1]]
        return {"leaf-mean": sum(own) / len(own), "prediction": sum(new) / len(new)}
    if measure == "squared-error":
        per = len(y) if convention(givens, "score") == "mse" else 1
        return {"leaf-mean": sum(own) / len(own), "squared-error": sum(map(sse, leaves)) / per}

    def mix(labels):
        return impurity(measure, class_counts(labels), convention(givens, "log"))

    per = len(y) if convention(givens, "weights") == "share" else 1
    weights = [1 if givens.get("summed") else Fraction(len(leaf), per) for leaf in leaves]
    return {
        "leaf-impurity": mix(own),
        "impurity": sum(w * mix(leaf) for w, leaf in zip(weights, leaves, strict=True)),
        "errors": sum(len(leaf) - max(class_counts(leaf)) for leaf in leaves),
    }
