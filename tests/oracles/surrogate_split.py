"""Works on one row at a time: each is a pair of its answer and the main split's side."""

from fractions import Fraction


def rows_of(candidate):
    return [
        (answer, side)
        for answer in ("yes", "no")
        for side, count in zip("LR", candidate[answer], strict=True)
        for _ in range(count)
    ]


def agreeing(rows, sends):
    return [(answer, side) for answer, side in rows if sends[answer] == side]


def direction(rows):
    ways = [{"yes": "L", "no": "R"}, {"yes": "R", "no": "L"}]
    return max(ways, key=lambda sends: len(agreeing(rows, sends)))


def answers(givens):
    tables = [rows_of(candidate) for candidate in givens["candidates"]]
    counts = [len(agreeing(rows, direction(rows))) for rows in tables]
    sides = [side for _, side in tables[0]]
    larger = max("LR", key=sides.count)
    n, baseline, count = len(sides), sides.count(larger), counts[givens["asked"]]
    kept = sorted((k for k in range(3) if counts[k] > baseline), key=lambda k: -counts[k])
    routes = [
        [*(direction(tables[k])[row[k]] for k in kept if row[k] != "missing"), larger][0]
        for row in givens["new"]
    ]
    adjusted = 1 - Fraction(n - count, n - baseline)
    return {
        "agreement": Fraction(count, n),
        "ranking": "".join(str(k + 1) for k in kept),
        "route": "".join(routes),
        "count": count,
        "baseline": baseline,
        "gained": count - baseline,
        "scaled": adjusted,
        "adjusted": adjusted,
    }


def mistakes(givens):
    right, rows = answers(givens), rows_of(givens["candidates"][givens["asked"]])
    n, count, baseline, gained = len(rows), right["count"], right["baseline"], right["gained"]
    same = agreeing(rows, direction(rows))

    def within(value):
        return sum(value in row for row in same) / sum(value in row for row in rows)

    def measured_from(start):
        return (count - start) / (n - start)

    cells = [sum(side in row for row in same) for side in "LR"]
    scales = {
        "over-all-rows": gained / n,
        "larger-answer": measured_from(max(sum(a in row for row in rows) for a in ("yes", "no"))),
        "other-candidate": [answers(givens | {"asked": k})["adjusted"] for k in range(3)],
        "share-left-wrong": 1 - right["adjusted"],
        "over-larger": gained / baseline,
        "not-adjusted": count / n,
        "over-agreeing": gained / count,
        "against-half": measured_from(n / 2),
        "against-smaller": measured_from(n - baseline),
    }
    return {
        "agreement": {
            "one-side": [within("L"), within("R")],
            "one-answer": [within("yes"), within("no")],
            "wrong-direction": 1 - count / n,
            "one-cell": [cell / n for cell in cells],
            "larger-child": baseline / n,
        },
        "count": {
            "wrong-direction": n - count,
            "one-cell": cells,
            "yes-counted": sum("yes" in row for row in rows),
        },
        "baseline": {"smaller-child": n - baseline},
        "gained": {"left-wrong": n - count},
        "scaled": scales,
        "adjusted": scales,
    }
