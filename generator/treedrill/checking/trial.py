"""One draw under test, and what is measured on it."""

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
from treedrill.authoring.colleague import WRONG_LINE
from treedrill.bank.catalogue import DIFFICULTIES, Difficulty, Style, describe
from treedrill.bank.search import named_banks
from treedrill.checking.explanations import arithmetic_faults
from treedrill.checking.guessing import chances, seen, strategy_costs
from treedrill.checking.hints import hint_faults
from treedrill.checking.keys import key_faults
from treedrill.checking.learner import Looks, looks
from treedrill.checking.proofreading import proofread
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import Paper, draw_paper
from treedrill.dealing.problem import denominator
from treedrill.dealing.storing import solve_again
from treedrill.quizzes.quiz import Entry, Quiz, read_conventions
from treedrill.trees.exact import approximate, exact
from treedrill.wording.worded import WordedProblem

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
# Givens that the dealing adds to those of the type.
_NOT_DRAWN = ("conventions", "colleague")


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
    """`guesses` holds each blind strategy's chance on a five-choice problem.

    `givens` counts the numbers and labels that were drawn; `work` is the type's own count.
    """

    plan: Plan
    faults: list[str] = field(default_factory=list)
    letter: str = ""
    guesses: dict[str, float] = field(default_factory=dict)
    looks: Looks = ()
    question: str = ""
    prompt: str = ""
    named: int | None = None
    givens: int = 0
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
        conventions = CONVENTIONS[(turn + cell) % len(CONVENTIONS)]
        # Not versions of one seed, which all ask the same question.
        yield Plan(type_id, *cells[cell], style, conventions, f"{seed}-{index}", 1)


def run_trial(plan: Plan) -> Trial:
    trial, start = Trial(plan), time.process_time()
    try:
        paper = draw_paper(plan.deal())
        worded = paper.worded().problems[0]
        trial.seconds = time.process_time() - start
        trial.faults += proofread(worded)
        trial.faults += [*arithmetic_faults(worded), *hint_faults(worded)]
        _measure(trial, paper, worded)
        stored = msgspec.json.decode(msgspec.json.encode(worded.stored), type=record.Problem)
        solve_again(stored, "the record")
    except Exception as error:
        trial.faults.append(f"{type(error).__name__}: {error}")
    return trial


def _measure(trial: Trial, paper: Paper, worded: WordedProblem) -> None:
    stored, script = paper.stored.problems[0], paper.scripts[0]
    trial.draws, trial.work = paper.draws, dict(script.solution.work)
    if describe(stored.type).starts_from == "bank":
        content: list[object] = [*sorted(script.givens.marks())]
    else:
        drawn = {name: value for name, value in stored.givens.items() if name not in _NOT_DRAWN}
        content, trial.givens = list(_numbers(drawn)), _count(drawn)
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
        guess(trial, part)
        # Its formulas, and the story's names in emphasis or code, change from draw to draw.
        words = (node for node in worded.parts[0].prompt if isinstance(node, str))
        trial.question, trial.prompt = part.name, "".join(words)
        # A sound line is neither a named mistake nor a made-up slip.
        if part.name != WRONG_LINE:
            trial.named = sum(bool(choice.mistake) for choice in part.choices)


def guess(trial: Trial, part: record.ChoicePart) -> None:
    key = [choice.label for choice in part.choices].index(part.answer)
    shown = [seen(choice.text) for choice in part.choices]
    costs = strategy_costs(shown)
    guesses = {f"always {c.label}": float(c.label == part.answer) for c in part.choices}
    values = [choice.value for choice in shown if choice.value is not None]
    if len(values) == len(shown):
        guesses |= {f"rank {k}": float(v == values[key]) for k, v in enumerate(sorted(values), 1)}
    trial.letter, trial.looks = part.answer, looks(shown, costs)
    trial.guesses = guesses | chances(costs, key)


def _count(givens: Any, listed: bool = False) -> int:
    """How many numbers, and labels in lists, some givens hold."""
    if isinstance(givens, dict):
        return sum(map(_count, givens.values()))
    if isinstance(givens, list | tuple):
        return sum(_count(item, listed=True) for item in givens)
    return listed or type(givens) is int or bool(_RATIONAL.fullmatch(str(givens)))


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
