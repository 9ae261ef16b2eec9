"""Spells the counts out as rows of (is rare, is flagged), and counts those."""

from fractions import Fraction

CELLS = {"caught": (1, 1), "missed": (1, 0), "false_alarms": (0, 1), "cleared": (0, 0)}
HIT, MISS, ALARM, _ = CELLS.values()
HALF = Fraction(1, 2)


def rows(slices):
    return [row for counts in slices for cell, row in CELLS.items() for _ in range(counts[cell])]


def percent(facts):
    return Fraction(100 * sum(facts), len(facts))


def accuracy(pairs):
    return percent([rare == flagged for rare, flagged in pairs])


def recall(pairs):
    return percent([flagged for rare, flagged in pairs if rare])


def precision(pairs):
    return percent([rare for rare, flagged in pairs if flagged])


def specificity(pairs):
    return percent([not flagged for rare, flagged in pairs if not rare])


def mixed(givens, on_rare, on_common):
    """The mean over a hundred rows, of which `target` are rare."""
    rare = givens.get("target", 0)
    return sum([on_rare] * rare + [on_common] * (100 - rare)) / 100


def gaps(givens):
    """For each slice, the least change in the number caught that reaches the target."""
    return [
        next(
            k
            for k in range(-500, 500)
            if 100 * (s["caught"] + k) >= givens.get("target", 0) * (s["caught"] + s["missed"])
        )
        for s in givens["slices"]
    ]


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
        "precision": precision(new),
        "shifted": mixed(givens, recall(new), specificity(new)),
        "shortfall": sum(max(gap, 0) for gap in gaps(givens)),
        "break-even": Fraction(
            old.count(ALARM) - new.count(ALARM), new.count(MISS) - old.count(MISS) or 1
        ),
    }


def recall_mistakes(pairs):
    return {
        "precision": precision(pairs),
        "miss-rate": percent([not flagged for rare, flagged in pairs if rare]),
        "accuracy-for-recall": accuracy(pairs),
        "common-recall": specificity(pairs),
        "over-all-rows": percent([pair == HIT for pair in pairs]),
        "alarms-in-divisor": percent([pair == HIT for pair in pairs if any(pair)]),
    }


def mistakes(givens):
    new, right = rows(givens["slices"]), answers(givens)
    slices, base = [rows([counts]) for counts in givens["slices"]], right["baseline"]
    hits, misses, alarms, cleared = map(new.count, CELLS.values())
    unflagged, worst = percent([not flagged for _, flagged in new]), min(slices, key=recall)
    target, rare, n = givens.get("target", 0), hits + misses, len(new)
    weak = [each for each in slices if recall(each) < target]

    def lacking_for_the_best(each):
        return (max(map(recall, slices)) - recall(each)) * sum(rare for rare, _ in each) / 100

    found = {
        "recall": recall_mistakes(new)
        | {"slices-averaged": sum(map(recall, slices)) / len(slices)},
        "baseline": {
            "coin-toss": 50,
            "predicted-share": unflagged,
            "cleared-only": 100 * cleared / n,
            "rare-share": 100 * rare / n,
            "tree-accuracy": accuracy(new),
            "common-recall": specificity(new),
            "unflagged-only": accuracy([pair for pair in new if not pair[1]]),
            "random-guess": 100 * ((rare / n) ** 2 + (1 - rare / n) ** 2),
            "odds": 100 * (1 - rare / (n - rare)),
        },
        "gain": {
            "sign-reversed": base - accuracy(new),
            "cleared-only": accuracy(new) - 100 * cleared / n,
            "predicted-share": accuracy(new) - unflagged,
            "misses-for-alarms": 100 * (hits - misses) / n,
            "misses-for-caught": 100 * (misses + cleared) / n - base,
            "one-slice": [100 * (s.count(HIT) - s.count(ALARM)) / n for s in slices],
            "errors-only": accuracy(new) - 100,
            "common-recall": specificity(new) - base,
        },
        "frequency": {"flagged-share": 100 - unflagged},
        "worst-recall": {
            **recall_mistakes(worst),
            "precision": min(map(precision, slices)),
            "lowest-accuracy": recall(min(slices, key=accuracy)),
            "fewest-caught": recall(min(slices, key=lambda each: each.count(HIT))),
            "other-slice": list(map(recall, slices)),
            "slices-pooled": recall(new),
            "over-all-rare": 100 * worst.count(HIT) / rare,
        },
        "precision": {
            "errors-all-alarms": precision([ALARM if pair == MISS else pair for pair in new]),
            "recall-for-precision": recall(new),
            "alarm-share": 100 * alarms / (hits + alarms),
            "rare-over-flagged": precision([HIT if pair == MISS else pair for pair in new]),
            "misses-as-caught": 100 * misses / (misses + alarms),
            "accuracy-of-common": 100 * hits / (hits + (n - rare) * (misses + alarms) / n),
            "caught-over-errors": 100 * hits / (misses + alarms),
        },
        "shifted": {
            "accuracy-kept": accuracy(new),
            "precision": mixed(givens, precision(new), specificity(new)),
            "shares-swapped": mixed(givens, specificity(new), recall(new)),
            "recalls-averaged": mixed({"target": 50}, recall(new), specificity(new)),
            "common-all-right": mixed(givens, recall(new), 100),
            "accuracy-of-common": mixed(givens, recall(new), accuracy(new)),
            "new-baseline": mixed(givens, 0, 100),
        },
        "shortfall": {
            "surplus-counted": target * rare / 100 - hits,
            "one-slice-only": max(gaps(givens)),
            "slice-missed": [right["shortfall"] - gap for gap in gaps(givens)],
            "misses-at-target": target * sum(each.count(MISS) for each in weak) / 100,
            "points-for-counts": int(target * len(weak) - sum(map(recall, weak)) + HALF),
            "all-to-the-best": int(sum(map(lacking_for_the_best, weak)) + HALF),
            "total-for-further": sum(target * (s.count(HIT) + s.count(MISS)) / 100 for s in weak),
            "every-miss": sum(each.count(MISS) for each in weak),
        },
    }
    if old := rows(givens.get("old", ())):
        fewer, spared = old.count(HIT) - hits, old.count(ALARM) - alarms
        before, after = recall_mistakes(old), recall_mistakes(new)
        found["accuracy-gained"] = {
            "alarms-only": 100 * spared / n,
            "over-baseline": accuracy(new) - base,
        }
        found["recall-lost"] = {
            **{name: abs(before[name] - after[name]) for name in before},
            "relative-change": 100 * (1 - recall(new) / recall(old)),
            "over-new-recall": 100 * (recall(old) / recall(new) - 1),
            "over-missed": 100 * fewer / misses,
            "count-for-rate": fewer,
            "new-recall": recall(new),
            "miss-rate": after["miss-rate"],
        }
        found["break-even"] = {
            "ratio-inverted": fewer / spared,
            "one-tree-balanced": [t.count(ALARM) / t.count(MISS) for t in (old, new)],
            "net-errors": (accuracy(new) - accuracy(old)) * n / 100 / fewer,
            "new-alarms-only": alarms / fewer,
            "all-misses": spared / misses,
            "old-alarms-only": old.count(ALARM) / fewer,
            "class-ratio": (n - rare) / rare,
            "rates-for-counts": (spared / (n - rare)) / (fewer / rare),
        }
    return found
