from tests.oracles.given_trees import predicted, rows_of


def answers(givens):
    found = [predicted(givens["tree"], row) for row in rows_of(givens["predictors"])]
    each = dict(zip(("first", "second", "third", "fourth"), found, strict=False))
    numbered = [(value, str(number)) for number, value in enumerate(found, 1)]
    if isinstance(found[0], str):
        return each | {"class": "".join(n for v, n in numbered if v == givens["ask"]) or "none"}
    ranking = "".join(number for _, number in sorted(numbered))
    return each | {"mean": sum(found) / len(found), "ranking": ranking}
