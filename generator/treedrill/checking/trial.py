"""One draw under test, and what is measured on it."""

import math
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from shlex import quote
from typing import Any

import msgspec

from treedrill import record
from treedrill.authoring import Number
from treedrill.bank.catalogue import DIFFICULTIES, Difficulty, Style, describe
from treedrill.bank.search import named_banks
from treedrill.checking.keys import key_faults
from treedrill.checking.proofreading import proofread
from treedrill.dealing.deal import Deal
from treedrill.dealing.guessing import chances, seen
from treedrill.dealing.paper import Paper, draw_paper
from treedrill.dealing.problem import denominator
from treedrill.dealing.storing import solve_again
from treedrill.quizzes.quiz import Entry, Quiz, read_conventions
from treedrill.trees.exact import approximate, exact

# Draws take turns through these, so that each setting of each convention is tried.
CONVENTIONS = (
    "ml",
    "srm",
    "ml",
    "score=mse,weights=counts,penalty=per-row,pruning_cost=impurity",
    "ml",
    "srm,penalty=cp,boosting_start=mean",
    "ml",
)
_FREE_EVERY = 5
_RATIONAL = re.compile(r"-?\d+(/\d+)?")


@dataclass(frozen=True)
class Plan:
    type: str
    case: str
    difficulty: Difficulty
    style: Style
    conventions: str
    seed: str
    version: int

    def deal(self) -> Deal:
        quiz = Quiz(
            difficulty=self.difficulty,
            style=self.style,
            conventions=read_conventions(self.conventions),
            problem=(Entry(type=self.type, case=self.case),),
        )
        return Deal(quiz, self.seed, self.version)

    def command(self) -> str:
        """The command that prints this very problem."""
        banks = "".join(f" --bank {quote(str(bank))}" for bank in named_banks())
        return (
            f"treedrill quiz --type {self.type}:{self.case} --count 1 "
            f"--difficulty {self.difficulty} --style {self.style} --conventions {self.conventions} "
            f"--seed {quote(self.seed)} --only {self.version} --format html{banks}"
        )


@dataclass
class Trial:
    """`guesses` holds each blind strategy's chance on a five-choice problem."""

    plan: Plan
    faults: list[str] = field(default_factory=list)
    letter: str = ""
    guesses: dict[str, float] = field(default_factory=dict)
    named: int = 0
    numbers: bytes = b""
    answers: list[float] = field(default_factory=list)
    denominators: dict[str, int] = field(default_factory=dict)
    work: Mapping[str, int] = field(default_factory=dict)
    draws: int = 0
    seconds: float = 0


def plans(type_id: str, draws: int, seed: str) -> Iterator[Plan]:
    """Draws in turn over the cases and difficulties. One round in five is free response."""
    kind = describe(type_id)
    cells = [(case, difficulty) for case in kind.cases for difficulty in DIFFICULTIES]
    for index in range(max(draws, 2 * len(cells))):
        turn, cell = divmod(index, len(cells))
        style: Style = "free" if turn % _FREE_EVERY == 1 and not kind.choice_only else "choice"
        batch, version = divmod(turn, 1000)
        conventions = CONVENTIONS[(turn + cell) % len(CONVENTIONS)]
        yield Plan(type_id, *cells[cell], style, conventions, f"{seed}-{batch}", version + 1)


def run_trial(plan: Plan) -> Trial:
    trial, start = Trial(plan), time.process_time()
    try:
        paper = draw_paper(plan.deal())
        worded = paper.worded().problems[0]
        trial.seconds = time.process_time() - start
        trial.faults += proofread(worded)
        _measure(trial, paper)
        stored = msgspec.json.decode(msgspec.json.encode(worded.stored), type=record.Problem)
        solve_again(stored, "the record")
    except Exception as error:
        trial.faults.append(f"{type(error).__name__}: {error}")
    return trial


def _measure(trial: Trial, paper: Paper) -> None:
    stored, script = paper.stored.problems[0], paper.scripts[0]
    trial.draws, trial.work = paper.draws, dict(script.solution.work)
    if describe(stored.type).starts_from == "bank":
        content: list[object] = [*sorted(script.givens.marks())]
    else:
        content = list(_numbers({k: v for k, v in stored.givens.items() if k != "conventions"}))
    trial.numbers = sha256(repr(content).encode()).digest()[:8]
    for part, solved in zip(stored.parts, script.parts, strict=True):
        trial.faults += (f"part {part.name}: {fault}" for fault in key_faults(part, solved))
        if isinstance(solved, Number) and solved.places:
            trial.answers.append(round(approximate(solved.answer), 9))
            if exact(solved.answer).is_Rational:
                trial.denominators[part.name] = denominator([solved])
    if trial.plan.style == "choice":
        (part,) = stored.parts
        if not isinstance(part, record.ChoicePart) or len(part.choices) != 5:
            raise ValueError("a five-choice problem must have five choices")
        trial.letter, trial.guesses = part.answer, _guesses(part)
        trial.named = sum(bool(choice.mistake) for choice in part.choices)


def _guesses(part: record.ChoicePart) -> dict[str, float]:
    key = [choice.label for choice in part.choices].index(part.answer)
    shown = [
        seen(c.text, c.number.value, _denominator(c.number)) if c.number else seen(c.text)
        for c in part.choices
    ]
    guesses = {f"always {c.label}": float(c.label == part.answer) for c in part.choices}
    values = [choice.value for choice in shown if choice.value is not None]
    if len(values) == len(shown):
        guesses |= {f"rank {k}": float(v == values[key]) for k, v in enumerate(sorted(values), 1)}
    for place, choice in enumerate(shown):
        if choice.text.lower().startswith("none of"):
            guesses["none of these"] = float(place == key)
    return guesses | chances(shown, key)


def _denominator(number: record.Number) -> float:
    return (
        int(number.exact.partition("/")[2] or 1) if _RATIONAL.fullmatch(number.exact) else math.inf
    )


def _numbers(givens: Any) -> Iterator[object]:
    """The numbers in some givens, and the pattern of each list of labels, without the story."""
    if isinstance(givens, dict):
        givens = list(givens.values())
    elif isinstance(givens, list | tuple) and all(isinstance(item, str) for item in givens):
        yield [givens.index(item) for item in givens]
    if isinstance(givens, list | tuple):
        for item in givens:
            yield from _numbers(item)
    elif isinstance(givens, int) or _RATIONAL.fullmatch(str(givens)):
        yield givens
