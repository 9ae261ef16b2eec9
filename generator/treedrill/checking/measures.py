"""What many draws of one type show together: guessing, variety and work."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median
from typing import TypeVar

from msgspec import Struct

from treedrill.bank.catalogue import DIFFICULTIES, Description
from treedrill.checking import learner
from treedrill.checking.questions import DEEP, Questions
from treedrill.checking.trial import Trial

K = TypeVar("K")
FULL = 1000
MOST_GUESSED = 0.30
LEAST_NAMED = 0.75
MOST_COMMON = 0.10
LEAST_DIFFERENT = {"table": 990, "counts": 150}
# χ² with four degrees of freedom passes this once in a million times.
_UNEVEN = 33.4
_WIDEST_DENOMINATORS = 30


class Figures(Struct):
    """The measures of some draws. `different` counts among the first thousand."""

    draws: int
    five_choice: int
    letters: dict[str, int]
    guesses: dict[str, float]
    named: float | None
    different: int
    commonest_answer: float
    givens: tuple[int, int]
    work: dict[str, tuple[int, int]]
    denominators: tuple[int, int]
    rejected: float
    milliseconds: float


def grouped(trials: Sequence[Trial], key: Callable[[Trial], K]) -> dict[K, list[Trial]]:
    groups: dict[K, list[Trial]] = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return groups


class Learned(Struct):
    """What a rule of two `cues` scores on fresh draws, and what a model of all the cues does."""

    cues: list[str]
    rule: float
    model: float


def learn(trials: Sequence[Trial]) -> Learned | None:
    # A random order in which repeats of a problem stand together, so that none is memorized.
    five = sorted((trial for trial in trials if trial.letter), key=lambda trial: trial.numbers)
    draws = [(trial.looks, "ABCDE".index(trial.letter)) for trial in five]
    if not draws:
        return None
    return Learned(
        [f"{'keep' if keep else 'drop'} {cue}" for cue, keep in learner.best_cues(draws)],
        fmean(learner.learned_chances(draws, learner.by_cues)),
        fmean(learner.learned_chances(draws, learner.by_model)),
    )


def learning_faults(found: Learned | None, draws: int) -> Iterator[str]:
    if found and found.rule > _allowed(MOST_GUESSED, draws):
        cues = ", then ".join(found.cues)
        yield f"a guesser learns to score {found.rule:.0%} from the choices alone: {cues}"


def figures(trials: Sequence[Trial]) -> Figures:
    five = [trial for trial in trials if trial.letter]
    strategies = dict.fromkeys(name for trial in five for name in trial.guesses)
    answers = Counter(answer for trial in trials for answer in trial.answers)
    measures = dict.fromkeys(name for trial in trials for name in trial.work)
    work = {name: [t.work[name] for t in trials if name in t.work] for name in measures}
    named = [trial.named for trial in five if trial.named is not None]
    counts = [trial.givens for trial in trials]
    tries = sum(trial.draws for trial in trials)
    return Figures(
        draws=len(trials),
        five_choice=len(five),
        letters={letter: sum(trial.letter == letter for trial in five) for letter in "ABCDE"},
        # Where a strategy does not apply, the guesser picks at random.
        guesses={name: fmean(t.guesses.get(name, 0.2) for t in five) for name in strategies},
        named=fmean(named) / 4 if named else None,
        different=len({trial.numbers for trial in trials[:FULL]}),
        commonest_answer=max(answers.values(), default=0) / max(answers.total(), 1),
        givens=(min(counts), max(counts)),
        work={name: (min(values), max(values)) for name, values in work.items()},
        denominators=_spread([d for trial in trials for d in trial.denominators.values()]),
        rejected=1 - sum(trial.draws > 0 for trial in trials) / tries if tries else 0,
        milliseconds=1000 * median(trial.seconds for trial in trials),
    )


def guessing_faults(found: Figures) -> Iterator[str]:
    if not (n := found.five_choice):
        return
    if sum((count - n / 5) ** 2 / (n / 5) for count in found.letters.values()) > _UNEVEN:
        yield f"the key's letter is not uniform: {found.letters}"
    for strategy, rate in found.guesses.items():
        if rate > _allowed(MOST_GUESSED, n):
            yield f"the blind strategy “{strategy}” scores {rate:.0%} in {n} draws"


def difficulty_faults(kind: Description, trials: Sequence[Trial]) -> Iterator[str]:
    """Variety and work, over all the cases of one difficulty."""
    found, n = figures(trials), min(len(trials), FULL)
    if (least := LEAST_DIFFERENT.get(kind.starts_from)) and not kind.few:
        if n < FULL:
            # What a type that only just passes at full size would give, less room for chance.
            pool = least if least < FULL / 2 else FULL**2 / 2 / (FULL - least)
            least = int(0.97 * pool * (1 - math.exp(-n / pool)) - math.sqrt(n * n / pool) - 1)
        if found.different < least:
            yield f"only {found.different} of {n} draws differ in their numbers"
    answers = sum(len(trial.answers) for trial in trials)
    if answers and found.commonest_answer > _allowed(MOST_COMMON, answers):
        yield f"one answer makes up {found.commonest_answer:.0%} of the answers"
    for name, (low, high) in found.work.items():
        if _uneven(low, high):
            yield f"the work is uneven: {name} run from {low} to {high}"
    yield from _question_faults([trial for trial in trials if trial.question])
    for name in dict.fromkeys(name for trial in trials for name in trial.denominators):
        values = [trial.denominators[name] for trial in trials if name in trial.denominators]
        low, high = _spread(values)
        if len(values) >= 50 and high > _WIDEST_DENOMINATORS * low:
            yield f"the work is uneven: denominators of part {name} run from {low} to {high}"


def _question_faults(trials: Sequence[Trial]) -> Iterator[str]:
    """One question takes the same work, whatever names the type counts it under."""
    for question, own in grouped(trials, lambda trial: trial.question).items():
        if len(names := {", ".join(sorted(trial.work)) for trial in own}) > 1:
            yield f"the work of {question} is counted now as {min(names)}, now as {max(names)}"
        for case, alike in grouped(own, lambda trial: trial.plan.case).items():
            counts = [trial.givens for trial in alike]
            if _uneven(low := min(counts), high := max(counts)):
                yield f"the work is uneven: {case}, {question} has from {low} to {high} givens"


def rise_faults(kind: Description, trials: Sequence[Trial], asks: Questions) -> Iterator[str]:
    """Harder problems take more work, unless they ask for more thought instead."""
    if kind.starts_from == "bank":
        return
    levels = grouped(trials, lambda trial: trial.plan.difficulty)
    work = [_mean_log([trial.givens for trial in levels[d]]) for d in DIFFICULTIES]
    if asks.new_when_hard >= DEEP:
        return
    if len(trials) >= 60 and any(easier >= harder for easier, harder in pairwise(work)):
        yield "the work does not rise with the difficulty, and nor do the questions change"
    easy, hard = ([n for t in levels[d] for n in t.denominators.values()] for d in ("easy", "hard"))
    if min(len(easy), len(hard)) >= 50 and _mean_log(hard) < _mean_log(easy) - math.log(1.5):
        yield "hard problems have smaller denominators than easy ones"


def _uneven(low: int, high: int) -> bool:
    return high - low > max(2, (low + high) / 4)


def _allowed(limit: float, n: int) -> float:
    """The limit itself from a thousand draws up; below that, wider by what chance adds."""
    return limit + 4 * math.sqrt(limit * (1 - limit)) * max(0, n**-0.5 - FULL**-0.5)


def _spread(denominators: Sequence[int]) -> tuple[int, int]:
    """The first and ninth deciles. Past 1,000 it is all calculator work, and counts as that."""
    rising = sorted(min(value, 1000) for value in denominators) or [1]
    return rising[len(rising) // 10], rising[len(rising) * 9 // 10]


def _mean_log(values: Sequence[int]) -> float:
    return fmean(math.log1p(min(value, 1000)) for value in values) if values else 0
