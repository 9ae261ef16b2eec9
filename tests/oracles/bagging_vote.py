from fractions import Fraction
from statistics import mean, median

from tests.oracles.basics import fractions


def read(givens):
    return fractions(givens["probabilities"]), Fraction(givens.get("cutoff", "1/2"))


def payoff(givens, p):
    gain, loss = givens.get("payoffs", (0, 0))
    return loss + p * (gain - loss)


def last_cutoff(shares, votes):
    return max(c for c in shares if sum(p >= c for p in shares) >= votes)


def answers(givens):
    shares, cutoff = read(givens)
    ayes, noes = sum(p > cutoff for p in shares), sum(p <= cutoff for p in shares)
    vote = "tied" if ayes == noes else "first" if ayes > noes else "second"
    side = "first" if mean(shares) > cutoff else "second"
    return {
        "votes": ayes,
        "average": mean(shares),
        "verdicts": f"{vote}-{side}",
        "payoff": payoff(givens, mean(shares)),
        "tipping": cutoff + sum(cutoff - p for p in shares),
        "majority-limit": last_cutoff(shares, (len(shares) + 1) / 2),
    }


def mistakes(givens):
    shares, cutoff = read(givens)
    n, sizes = len(shares), givens.get("sizes", [1] * len(shares))
    stated = givens.get("with_vote") or givens.get("ask") not in ("average", "payoff")
    edge = cutoff if stated else 0.5
    ayes, noes = [p for p in shares if p > edge], [p for p in shares if p <= edge]
    averages = {
        "leaves-pooled": sum(p * size for p, size in zip(shares, sizes, strict=True)) / sum(sizes),
        "vote-share": len(ayes) / n,
        "median": median(shares),
        "winners-averaged": mean(ayes if len(ayes) > len(noes) else noes),
        "other-class": mean(1 - p for p in shares),
        "last-tree-missed": mean([*shares[:-1], 0]),
        "ayes-only": mean(p if p > edge else 0 for p in shares),
        "sides-averaged": mean([mean(ayes or [0]), mean(noes or [0])]),
        "larger-shares": mean(0.5 + abs(p - 0.5) for p in shares),
    }
    misread = [mean([*shares[:k], 1 - shares[k], *shares[k + 1 :]]) for k in range(n)]
    gain, loss = givens.get("payoffs", (0, 0))
    short = sum(cutoff - p for p in shares)
    return {
        "votes": {
            "cutoff-ignored": sum(p > 0.5 for p in shares),
            "other-class": sum(p < cutoff for p in shares),
        },
        "average": averages | {"column-misread": misread},
        "payoff": {name: payoff(givens, p) for name, p in averages.items()}
        | {"loss-ignored": gain * mean(shares), "loss-in-full": gain * mean(shares) + loss}
        | {"loss-added": payoff({"payoffs": (gain, -loss)}, mean(shares))}
        | {"column-misread": [payoff(givens, p) for p in misread]},
        "tipping": {
            "new-tree-as-half": cutoff + short / n,
            "gap-only": abs(short),
            "tree-missed": [(n + 1) * cutoff - sum(shares[:k] + shares[k + 1 :]) for k in range(n)],
            "tree-twice": [(n + 1) * cutoff - sum([*shares, p]) for p in shares],
            "gap-reversed": cutoff - short,
        },
        "majority-limit": {
            "tie-for-majority": last_cutoff(shares, n / 2),
            "average-for-limit": mean(shares),
            "every-tree-needed": last_cutoff(shares, n),
            "one-tree-enough": last_cutoff(shares, 1),
            "vote-to-spare": [last_cutoff(shares, k) for k in range(n // 2 + 2, n + 1)],
            "votes-short": [last_cutoff(shares, k) for k in range(1, n // 2 + 1)],
        },
    }
