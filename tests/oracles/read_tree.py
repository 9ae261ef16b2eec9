from fractions import Fraction

from tests.oracles.basics import cells
from tests.oracles.given_trees import misreadings, nodes, predicted, rows_of

PLACES = ("first", "second", "third", "fourth")


def changed(givens):
    row = rows_of(givens["predictors"])[0]
    return [row | {column["name"]: cells(column)[0]} for column in givens.get("changes", ())]


def possible(givens, name=None):
    """The predictions, in rising order, with every level or a value near every threshold."""
    name, row = name or givens["changes"][0]["name"], rows_of(givens["predictors"])[0]
    asking = [node for node in nodes(givens["tree"]) if node.get("predictor") == name]
    if isinstance(row[name], str):
        values = [level for node in asking for level in node["levels"]] + ["any other"]
    else:
        values = [
            Fraction(n.get("threshold", 0)) + Fraction(k, 1000) for n in asking for k in (-1, 1)
        ]
    return sorted({predicted(givens["tree"], row | {name: value}) for value in values})


def answers(givens):
    found = [predicted(givens["tree"], row) for row in rows_of(givens["predictors"])]
    after = [predicted(givens["tree"], row) for row in changed(givens)]
    each = dict(zip(PLACES, found, strict=False))
    numbered = [(value, str(number)) for number, value in enumerate(found, 1)]
    if isinstance(found[0], str):
        return each | {
            "class": "".join(n for v, n in numbered if v == givens["ask"]) or "none",
            "lever": lambda choice: after[int(choice["option"])] != found[0],
        }
    each["ranking"] = "".join(number for _, number in sorted(numbered))
    if after:
        return each | {
            "change": after[0] - found[0],
            "spread": possible(givens)[-1] - possible(givens)[0],
        }
    return each | {"mean": sum(found) / len(found)}


def mistakes(givens):
    tree, rows = givens["tree"], rows_of(givens["predictors"])
    right, wrong = [predicted(tree, row) for row in rows], [misreadings(tree, row) for row in rows]
    found = dict(zip(PLACES, wrong, strict=False))
    found["mean"] = {
        name: sum(each[name][0] for each in wrong) / len(rows)
        if name in ("threshold-side", "sides-swapped")
        else [
            (sum(right) - own + v) / len(rows)
            for own, each in zip(right, wrong, strict=True)
            for v in each[name]
        ]
        for name in wrong[0]
    }
    if givens.get("changes"):
        now, new = right[0], misreadings(tree, changed(givens)[0])
        found["change"] = {name: [v - now for v in values] for name, values in new.items()} | {
            "threshold-side": new["threshold-side"][0] - wrong[0]["threshold-side"][0],
            "sign-reversed": -answers(givens)["change"],
        }
        can = possible(givens)
        leaves = [Fraction(node.get("value", 0)) for node in nodes(tree) if "yes" not in node]
        found["spread"] = {
            "every-leaf": max(leaves) - min(leaves),
            "from-present": [can[-1] - now, now - can[0]],
            "other-predictor": [p[-1] - p[0] for name in rows[0] if (p := possible(givens, name))],
            "leaf-overlooked": [can[-2] - can[0], can[-1] - can[1]],
            "leaf-out-of-reach": [max(*can, v) - min(*can, v) for v in leaves if v not in can],
        }
    return found
