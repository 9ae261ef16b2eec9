from tests.oracles.basics import lowest, sse_scores, x_and_y
from tests.oracles.scales import left_rows, lists, new_values


def divisions(values):
    rows = frozenset(range(len(values)))
    return {frozenset({left, rows - left}) for left in left_rows(values).values()}


def answers(givens):
    x, y = x_and_y(givens["sample"])
    z = new_values(givens, x)
    steps = {
        (b > d) - (b < d)
        for a, b in zip(x, z, strict=True)
        for c, d in zip(x, z, strict=True)
        if a > c
    }
    order = "keeps" if steps == {1} else "reverses" if steps == {-1} else "breaks"
    old, new = sse_scores(givens, x, y), sse_scores(givens, z, y)
    (before,), (after,) = lowest(old), lowest(new)
    assert {
        "better": new[after] < old[before],
        "worse": new[after] > old[before],
        "same-best": new[after] == old[before] and order == "breaks",
        "merged-values": 0 in steps,
        "decreasing": order == "reverses",
        "monotone-on-data": order == "keeps",
    }[givens["case"]]
    one, other = (z, x) if givens.get("count") == "gained" else (x, z)
    return {
        "order": order,
        "count": len(divisions(one) - divisions(other)),
        "new-score": new[after],
        "left-child": lists(sorted(x[row] for row in left_rows(z)[after])),
    }
