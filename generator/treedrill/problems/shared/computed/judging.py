"""Computed statements on validation and leakage."""

from fractions import Fraction

from treedrill.authoring import Stream
from treedrill.problems.shared.computed.forms import (
    ONE_STEP,
    SEVERAL_STEPS,
    Form,
    Worked,
    decimal,
    listed,
)


def sensitivity(rng: Stream) -> Worked:
    found, missed = rng.composition(rng.choice([20, 25, 40, 50]), 2, least=4)
    alarms = rng.integer(5, 40)
    return Worked(
        f"A tree flags {found} fraudulent claims and {alarms} honest ones, and misses {missed} "
        "fraudulent claims. To the nearest percent, its sensitivity (recall) for fraud is",
        f"It catches {found} of the {found + missed} frauds, which is",
        Fraction(100 * found, found + missed),
        [Fraction(100 * found, found + alarms), Fraction(100 * missed, found + missed)],
        unit="%",
        places=0,
    )


def fold_training_size(rng: Stream) -> Worked:
    folds, held = rng.choice([4, 5, 6, 10]), 10 * rng.integer(3, 20)
    rows = folds * held
    return Worked(
        f"In {folds}-fold cross-validation on {rows:,} observations with equal folds, the number "
        "of observations that each tree is grown on is",
        f"One fold of {held} is held out, which leaves {rows:,} − {held} =",
        rows - held,
        [held, rows - folds, rows - 2 * held],
    )


def flagged_positives(rng: Stream) -> Worked:
    positives, negatives = 20 * rng.integer(1, 5), 100 * rng.integer(3, 9)
    caught, cleared = 5 * rng.integer(12, 19), 5 * rng.integer(14, 19)
    found, alarms = positives * caught // 100, negatives * (100 - cleared) // 100
    return Worked(
        f"On {positives} positive and {negatives} negative cases, a tree has a sensitivity of "
        f"{caught}% and a specificity of {cleared}%. To the nearest percent, the share of its "
        "flagged cases that are positive is",
        f"It flags {found} positives and {alarms} negatives, and {found} of {found + alarms} is",
        Fraction(100 * found, found + alarms),
        [Fraction(100 * alarms, found + alarms), Fraction(100 * found, positives + alarms)],
        unit="%",
        places=0,
    )


def overall_error(rng: Stream) -> Worked:
    a, b = (100 * size for size in rng.composition(10, 2))
    first, second = (2 * rate for rate in rng.sample(range(2, 20), 2))
    return Worked(
        f"A tree has an error rate of {first}% on {a} urban policies, and of {second}% on {b} "
        "rural ones. Its error rate on all of them together is",
        f"It makes {a * first // 100} + {b * second // 100} errors on {a + b:,} policies, which is",
        Fraction(a * first + b * second, a + b),
        [Fraction(first + second, 2), Fraction(b * first + a * second, a + b)],
        unit="%",
    )


def usable_events(rng: Stream) -> Worked:
    days = sorted(rng.sample(range(1, 30), 5))
    lag, now = rng.integer(3, 9), rng.integer(14, 28)
    recorded = [day + lag for day in days]
    usable = sum(day <= now for day in recorded)
    return Worked(
        f"Events happen on days {listed(days)}, and each is recorded {lag} days later. For a "
        f"prediction made at the end of day {now}, the number of them that can be used is",
        f"They are recorded on days {listed(recorded)}, so the number on record in time is",
        usable,
        [sum(day <= now for day in days)],
    )


def leaking_days(rng: Stream) -> Worked:
    start, before, after = rng.integer(2, 20), rng.integer(4, 20), rng.integer(4, 20)
    now = start + before
    return Worked(
        f"A feature totals a customer’s spending from day {start} through day {now + after}, "
        f"recorded as it happens. For a prediction made at the end of day {now}, the number of "
        "days in that total that leak is",
        f"The days after the prediction leak, and they number {now + after} − {now} =",
        after,
        [before + 1, after + 1, before + after + 1],
    )


def closed_windows(rng: Stream) -> Worked:
    each, months, window = 10 * rng.integer(2, 9), rng.integer(15, 36), rng.choice([3, 6, 9, 12])
    closed = months - window + 1
    return Worked(
        f"A lender issues {each} loans on the first day of each month for {months} months, and "
        f"the data end with the last day of the last month. The label is default within {window} "
        "months. The number of loans whose whole label window has been observed is",
        f"The loans of the last {window - 1} months have open windows, which leaves {each} × "
        f"{closed} =",
        each * closed,
        [each * months, each * window, each * (closed - 1)],
    )


def twin_in_training(rng: Stream) -> Worked:
    rows, held = rng.integer(2, 4), Fraction(rng.integer(2, 10), 20)
    return Worked(
        f"Each patient has {rows} rows, and each row is put in the test set independently with "
        f"probability {decimal(held)}. To three decimal places, the chance that a given test "
        "row’s patient also appears in training is",
        "The patient is absent from training only if every other row is in the test set too, so "
        f"the chance is 1 − {' × '.join([decimal(held)] * (rows - 1))}, or",
        1 - held ** (rows - 1),
        [1 - held**rows, (1 - held) ** (rows - 1)],
        places=3,
    )


FORMS = (
    Form(sensitivity, "validation", ONE_STEP, ("precision-recall", "confusion-cells")),
    Form(fold_training_size, "validation", ONE_STEP, ("fold-mechanics",)),
    Form(flagged_positives, "validation", SEVERAL_STEPS, ("precision-recall", "prevalence")),
    Form(overall_error, "validation", SEVERAL_STEPS, ("slices",)),
    Form(usable_events, "leakage", ONE_STEP, ("recording-time", "availability"), beyond_islr=True),
    Form(leaking_days, "leakage", ONE_STEP, ("window-overlap", "availability"), beyond_islr=True),
    Form(closed_windows, "leakage", SEVERAL_STEPS, ("label-window",), beyond_islr=True),
    Form(twin_in_training, "leakage", SEVERAL_STEPS, ("grouped-rows",), beyond_islr=True),
)
