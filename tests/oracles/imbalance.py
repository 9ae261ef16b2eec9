"""Spells the counts out as rows of (is rare, is flagged), and counts those."""

from fractions import Fraction

CELLS = {"caught": (1, 1), "missed": (1, 0), "false_alarms": (0, 1), "cleared": (0, 0)}


def rows(slices):
    return [row for counts in slices for cell, row in CELLS.items() for _ in range(counts[cell])]


def percent(facts):
    return Fraction(100 * sum(facts), len(facts))


def accuracy(pairs):
    return percent([rare == flagged for rare, flagged in pairs])


def recall(pairs):
    return percent([flagged for rare, flagged in pairs if rare])


def answers(givens):
    new = rows(givens["slices"])
    old = rows(givens.get("old", ())) or new
    baseline = max(accuracy([(rare, always) for rare, _ in new]) for always in (0, 1))
    return {
        "baseline": baseline,
        "gain": accuracy(new) - baseline,
        "recall": recall(new),
        "accuracy-gained": abs(accuracy(new) - accuracy(old)),
        "recall-lost": abs(recall(new) - recall(old)),
        "frequency": percent([rare for rare, _ in new]),
        "worst-recall": min(recall(rows([counts])) for counts in givens["slices"]),
    }
