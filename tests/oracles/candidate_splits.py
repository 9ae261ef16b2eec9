from tests.oracles.basics import x_and_y
from tests.oracles.scales import left_rows, lists, new_values


def answers(givens):
    x, _ = x_and_y(givens["sample"])
    z = new_values(givens, x) if "transform" in givens else x
    least = givens.get("min_leaf", 1)
    old, new = (
        [t for t, left in left_rows(values).items() if least <= len(left) <= len(x) - least]
        for values in (x, z)
    )
    return {"count": len(new), "lowest": min(old), "highest": max(new), "thresholds": lists(new)}
