from fractions import Fraction

from tests.oracles.basics import lowest, partitions, x_and_y
from tests.oracles.impurities import node, node_mistakes, score, split_mistakes
from tests.oracles.scales import new_values
from tests.oracles.searches import in_order


def counted(x, y, min_leaf=1):
    """Each threshold, with its children's class counts."""
    return {
        t: [[labels.count(name) for name in sorted(set(y))] for labels in groups]
        for t, groups in partitions(x, y, min_leaf).items()
    }


class Search:
    def __init__(self, givens):
        self.givens, self.criterion = givens, givens.get("criterion", "gini")
        self.x, self.y = x_and_y(givens["sample"])
        self.z = new_values(givens, self.x) if "transform" in givens else self.x
        self.splits = counted(self.z, self.y)
        self.best = self.winner(self.score)
        self.named = self.splits.get(Fraction(givens.get("threshold", 0)), self.splits[self.best])
        self.parent = [sum(counts) for counts in zip(*self.named, strict=True)]
        self.lines = {"parent": self.parent, "left": self.named[0], "right": self.named[1]}
        smallest = min(map(sum, self.splits[self.best]))
        self.allowed = counted(self.z, self.y, smallest + 1)

    def score(self, children):
        return score(self.givens, self.criterion, children)

    def winner(self, cost, splits=None):
        return min(lowest({t: cost(children) for t, children in (splits or self.splits).items()}))

    def joined(self, rightly=True):
        row, label = self.givens["joins"]
        children = [list(counts) for counts in self.splits[self.best]]
        children[(self.z[row] > self.best) == rightly][sorted(set(self.y)).index(label)] += 1
        return children


def answers(givens):
    s = Search(givens)
    scores = {t: s.score(children) for t, children in s.splits.items()}
    return {
        **{line: node(givens, s.criterion, counts) for line, counts in s.lines.items()},
        "score": s.score(s.named),
        "weighted": s.score(s.named),
        "decrease": s.score([s.parent]) - s.score(s.named),
        "best-threshold": lowest(scores),
        "best-score": min(scores.values()),
        "best-decrease": s.score([s.parent]) - min(scores.values()),
        "limited": min(map(s.score, s.allowed.values()), default=None),
        "added-row": s.score(s.joined()) if "joins" in givens else None,
    }


def mistakes(givens):
    s = Search(givens)

    def slips(children):
        return split_mistakes(givens, s.criterion, children)[0]

    def lowest_score(x, y):
        return min(map(s.score, counted(x, y).values()))

    best, places = s.splits[s.best], range(len(s.y))
    losers = {t: cs for t, cs in s.splits.items() if s.score(cs) > s.score(best) + 1e-9}
    second = s.winner(s.score, losers)
    found = {
        **{line: node_mistakes(givens, s.criterion, counts) for line, counts in s.lines.items()},
        "score": slips(s.named),
        "weighted": slips(s.named),
        "decrease": split_mistakes(givens, s.criterion, s.named)[1],
        "best-decrease": split_mistakes(givens, s.criterion, best)[1]
        | {"runner-up": s.score([s.parent]) - s.score(s.splits[second])},
        "best-threshold": {
            "old-threshold-kept": s.winner(s.score, counted(s.x, s.y)),
            "unweighted-mean": s.winner(lambda children: slips(children)["unweighted-mean"]),
            "weights-swapped": s.winner(lambda children: slips(children)["weights-swapped"]),
            "purest-child": s.winner(lambda cs: min(node(givens, s.criterion, c) for c in cs)),
            "largest-impurity": lowest({t: -s.score(children) for t, children in s.splits.items()}),
            "runner-up": second,
            "even-halves": s.winner(lambda children: max(map(sum, children))),
        },
        "best-score": slips(best)
        | {
            "transform-ignored": lowest_score(s.x, s.y),
            "cut-inside-tie": lowest_score(places, in_order(s.z, s.y)[1]),
            "rows-unsorted": lowest_score(places, s.y),
            "unweighted-search": min(slips(each)["unweighted-mean"] for each in s.splits.values()),
            "not-the-best": list(map(s.score, s.splits.values())),
            "runner-up": s.score(s.splits[second]),
            "largest-impurity": max(map(s.score, s.splits.values())),
        },
    }
    if s.allowed:
        found["limited"] = slips(s.allowed[s.winner(s.score, s.allowed)]) | {
            "min-leaf-ignored": s.score(best),
            "not-the-best": list(map(s.score, s.allowed.values())),
        }
    if "joins" in givens:
        found["added-row"] = slips(s.joined()) | {
            "row-ignored": s.score(best),
            "wrong-leaf": s.score(s.joined(rightly=False)),
        }
    return found
