from fractions import Fraction
from math import ceil, comb, exp, log
from statistics import mean

from tests.oracles.basics import fractions


def chance_out(n, draws):
    """From the distribution of the number of different rows, built up draw by draw."""
    different = [1.0] + [0.0] * n
    for _ in range(draws):
        different = [0.0] + [
            different[k] * k / n + different[k - 1] * (n - k + 1) / n for k in range(1, n + 1)
        ]
    return 1 - sum(k * chance for k, chance in enumerate(different)) / n


def with_chance(givens, out):
    n, trees, risk = givens["rows"], givens["trees"], Fraction(givens.get("risk", 1))
    ways = [comb(trees, k) * out**k * (1 - out) ** (trees - k) for k in range(trees + 1)]
    return {
        "chance": out,
        "distinct": n - n * out,
        "trees": trees * out,
        "covered": sum(ways[1:]),
        "enough": ceil(log(risk / n) / log(1 - out) + 1e-12) if out else 0,
        "ways": ways,
    }


def voters(givens, drawn=(False,)):
    """For each row, the predictions of the trees that left it out, or that have `drawn` it."""
    return [
        [p for p, s in zip(fractions(each), givens["samples"], strict=True) if (row in s) in drawn]
        for row, each in enumerate(givens["predictions"])
    ]


def scored(givens, votes, loss=lambda y, values: (y - mean(values)) ** 2):
    y, row = fractions(givens["y"]), givens.get("row", 0)
    losses = [loss(*pair) for pair in zip(y, votes, strict=True)]
    missed = [k + 1 for k, values in enumerate(votes) if abs(mean(values) - y[k]) > 0.5]
    return {
        "prediction": mean(votes[row]),
        "square": losses[row],
        "rest": sum(losses) - losses[row],
        "mse": mean(losses),
        "vote": str(round(mean(votes[row]))),
        "missed": missed,
        "error-rate": Fraction(len(missed), len(y)),
    }


def with_added(givens, combine, drawn=(False,)):
    """`combine` gives the row's votes from its old ones and the new tree's."""
    votes, row = voters(givens), givens.get("row", 0)
    votes[row] = combine(voters(givens, drawn)[row], Fraction(givens.get("added", 0)))
    return scored(givens, votes)


def answers(givens):
    if "y" not in givens:
        return with_chance(givens, chance_out(givens["rows"], givens.get("draws", givens["rows"])))
    found, whole = scored(givens, voters(givens)), scored(givens, voters(givens, (False, True)))
    flattered = [row for row in found["missed"] if row not in whole["missed"]]
    lists = {"missed": found["missed"], "flattered": flattered}
    found["added"] = with_added(givens, lambda old, new: [*old, new])["mse"]
    return found | {name: ",".join(map(str, rows)) for name, rows in lists.items()}


def mistakes(givens):
    n, right = givens["rows"], answers(givens)
    if "y" not in givens:
        chances = {"limit-used": exp(-1), "in-for-out": 1 - right["chance"], "one-third": 1 / 3}
        chances |= {"full-sample": chance_out(n, n), "one-draw": chance_out(n, 1)}
        chances["no-replacement"] = (n - givens.get("draws", n)) / n
        draws = givens.get("draws", n)
        chances |= {"one-draw-short": chance_out(n, draws - 1)}
        ways = {name: with_chance(givens, out) for name, out in chances.items()}
    else:
        out = voters(givens)
        ways = {
            "all-trees": scored(givens, voters(givens, (False, True))),
            "in-bag-trees": scored(givens, voters(givens, (True,))),
            "one-tree": scored(givens, [values[:1] for values in out]),
            "not-squared": scored(givens, out, lambda y, values: abs(y - mean(values))),
            "errors-before-averaging": scored(
                givens, out, lambda y, v: mean((y - p) ** 2 for p in v)
            ),
        }
    found = {
        part: {name: way[part] for name, way in ways.items()}
        for part in right
        if part not in ("flattered", "added")
    }
    if "y" not in givens:
        never, one, *_, always = right["ways"]
        found["covered"] |= {"some-in-bag": 1 - always, "never-for-some": never}
        found["covered"] |= {"one-sample": right["chance"], "exactly-one": one}
        found["enough"]["one-row"] = with_chance(givens | {"rows": 1}, right["chance"])["enough"]
        found["enough"]["just-short"] = right["enough"] - 1
        found["distinct"]["drawn-once"] = n * comb(draws, 1) * (n - 1) ** (draws - 1) / n**draws
        return found
    found["prediction"]["divided-by-all"] = sum(out[givens.get("row", 0)]) / givens["trees"]
    row = givens.get("row", 0)
    more = [[*out[:row], [*out[row], p], *out[row + 1 :]] for p in voters(givens, (True,))[row]]
    for part in ("prediction", "mse"):
        found[part]["tree-too-many"] = [scored(givens, votes)[part] for votes in more]
    found["prediction"]["response-averaged"] = mean([Fraction(givens["y"][row]), *out[row]])
    squares = right["square"] + right["rest"]
    found["mse"] |= {"divided-by-trees": squares / givens["trees"], "not-divided": squares}
    found["mse"]["one-row-fewer"] = squares / (n - 1)
    new, alone = with_added(givens, lambda old, p: [*old, p]), with_added(givens, lambda _, p: [p])
    found["added"] = {
        "new-tree-as-half": with_added(givens, lambda old, p: [mean(old), p])["mse"],
        "new-tree-only": alone["mse"],
        "new-tree-ignored": right["mse"],
        "all-trees-for-row": with_added(givens, lambda old, p: [*old, p], (False, True))["mse"],
        "new-error-appended": (squares + alone["square"]) / (n + 1),
        "old-error-kept": (squares + new["square"]) / n,
        "one-row-only": new["square"],
        "divided-by-trees": (new["square"] + new["rest"]) / (givens["trees"] + 1),
    }
    found["error-rate"] |= {
        "any-tree-wrong": scored(givens, out, lambda y, values: int(set(values) != {y}))["mse"],
        "every-tree-wrong": scored(givens, out, lambda y, values: int(y not in values))["mse"],
        "right-rows": 1 - right["error-rate"],
    }
    return found
