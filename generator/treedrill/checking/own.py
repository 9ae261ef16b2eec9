"""Tests an instructor's own question: its keys, its printed arithmetic, and how far it varies."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from treedrill import record
from treedrill.authoring import Number, Stream
from treedrill.checking import measures
from treedrill.checking.explanations import arithmetic_faults
from treedrill.checking.keys import key_faults
from treedrill.checking.trial import Plan, Trial, guess
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.dealing.tolerance import tolerance
from treedrill.dealing.wrong import named_mistakes
from treedrill.errors import InputError
from treedrill.questions.kind import prepare
from treedrill.questions.prepared import Prepared
from treedrill.questions.question import OWN
from treedrill.questions.varying import when
from treedrill.quizzes.quiz import Entry, Quiz
from treedrill.trees.exact import approximate

# Formulas are worked out for this many sets of values to each draw, since that is quick.
_SETS_TO_A_DRAW = 10
# Enough for a question in which only the choices change.
_FIXED_DRAWS = 20
_COMMON = 0.5


def own_trials(quiz: Quiz, name: str, draws: int, seed: str) -> tuple[list[Trial], list[str]]:
    """Its trials, in the style that the quiz gives it, and notes on what may be poor in it."""
    prepared = prepare(name, quiz.questions[name], quiz.pictures)
    entry = next((each for each in quiz.problem if each.case == name), Entry())
    alone = replace(quiz, problem=(Entry(type=OWN, case=name, style=entry.style),), section=())
    count = draws if prepared.space.size > 1 else min(draws, _FIXED_DRAWS)
    plans = (Plan(OWN, name, quiz.difficulty, quiz.style, "ml", seed, n + 1) for n in range(count))
    trials = [_trial(alone, plan) for plan in plans]
    try:
        notes = list(_notes(prepared, quiz.tolerance, _SETS_TO_A_DRAW * draws, seed))
    except InputError as error:
        trials[0].faults.append(str(error))
        notes = []
    # A note and no failure: with few sets of values, some strategy will suit them by chance.
    if guessed := next(measures.guessing_faults(measures.figures(trials)), None):
        notes.append(f"{guessed[0].upper()}{guessed[1:]}. More mistakes, on both sides, may help.")
    return trials, notes


def _trial(quiz: Quiz, plan: Plan) -> Trial:
    trial, start = Trial(plan), time.process_time()
    try:
        paper = draw_paper(Deal(quiz, plan.seed, plan.version, alike=True))
    except InputError as error:
        trial.faults.append(str(error))
        return trial
    (worded,), (script,) = paper.worded().problems, paper.scripts
    trial.seconds, trial.draws = time.process_time() - start, paper.draws
    values = worded.stored.givens["values"]
    trial.numbers, trial.givens = repr(values).encode(), len(values)
    faults = list(arithmetic_faults(worded))
    for stored, part in zip(worded.stored.parts, script.parts, strict=True):
        faults += key_faults(stored, part)
        if isinstance(part, Number):
            trial.answers.append(round(approximate(part.answer), 9))
            if isinstance(stored, record.ChoicePart) and not trial.letter:
                guess(trial, stored)
                trial.named = sum(bool(choice.mistake) for choice in stored.choices)
    trial.faults += faults
    return trial


def _notes(prepared: Prepared, margin: float | None, most: int, seed: str) -> Iterator[str]:
    answers: dict[str, Counter[float]] = {}
    hidden: dict[str, str] = {}
    sets = list(islice(prepared.space.shuffled(Stream(seed), most), most))
    for drawn in sets:
        values = prepared.values(drawn)
        for text in prepared.texts():
            text.filled(values)
        for part in (part for part in prepared.parts(values) if isinstance(part, Number)):
            answer = round(approximate(part.answer), part.places)
            answers.setdefault(part.name, Counter())[answer] += 1
            apart = {wrong.mistake for wrong in named_mistakes(part, tolerance(part, margin))}
            for mistake in (name for name in part.mistakes if name not in apart):
                hidden.setdefault(mistake, when(drawn))
    if prepared.space.size > most:
        yield f"{most:,} of its {prepared.space.size:,} sets of values were tried."
    elif prepared.space.size > 1:
        yield f"It has {len(sets):,} sets of values, and all were tried."
    for mistake, example in hidden.items():
        yield f"The mistake '{mistake}' is too near the answer, or another mistake{example}."
    for counts in answers.values() if len(sets) > 2 else ():
        ((answer, times),) = counts.most_common(1)
        if times > _COMMON * len(sets):
            yield f"One answer, {answer:g}, is right for {times / len(sets):.0%} of the sets."
