"""Runs the trials of some types, and gathers their figures and failures."""

from collections.abc import Iterator, Mapping, Sequence
from shlex import quote

from msgspec import Struct

from treedrill.bank.catalogue import DIFFICULTIES, describe
from treedrill.bank.search import named_banks
from treedrill.checking import measures
from treedrill.checking.measures import Figures, Learned, figures, grouped
from treedrill.checking.own import own_trials
from treedrill.checking.questions import (
    DEEP,
    LEAST_DEEP,
    LEAST_QUESTIONS,
    Questions,
    count_questions,
)
from treedrill.checking.trial import Trial, plans, run_trial
from treedrill.quizzes.quiz import Quiz
from treedrill.workers import run_all

# Trials that are held in memory at once.
_BATCH = 40_000


class Failure(Struct):
    place: str
    fault: str
    command: str


class Cell(Struct):
    case: str
    difficulty: str
    figures: Figures


class TypeReport(Struct):
    id: str
    figures: Figures
    difficulties: dict[str, Figures]
    cells: list[Cell]
    questions: Questions | None
    learned: Learned | None
    failures: list[Failure]
    notes: list[str]


class Depth(Struct):
    """The questions of the computed types, and how many of those types are `deep`."""

    types: int
    questions: int
    by_difficulty: dict[str, int]
    deep: int


class Report(Struct):
    """`named` is the share of wrong choices that are named mistakes, over all these types."""

    seed: str
    types: list[TypeReport]
    named: float
    depth: Depth
    failures: list[Failure]


def check_types(
    type_ids: Sequence[str],
    draws: int,
    seed: str,
    jobs: int,
    whole: bool,
    quizzes: Mapping[str, Quiz] | None = None,
) -> Report:
    """With `whole`, these are all the types, and together they must reach the targets.

    The own questions of `quizzes` are checked too. Each is under the argument that named it.
    """
    banks = "".join(f" --bank {quote(str(bank))}" for bank in named_banks())
    options = f"--draws {draws} --seed {quote(seed)}{banks}"
    reports = []
    step = max(1, _BATCH // draws)
    for start in range(0, len(type_ids), step):
        batch = [plan for id in type_ids[start : start + step] for plan in plans(id, draws, seed)]
        trials = run_all(run_trial, batch, jobs if len(batch) > 200 else 1, "Draws")
        for type_id, own in grouped(trials, lambda trial: trial.plan.type).items():
            reports.append(type_report(type_id, own, f"treedrill check {type_id} {options}"))
    shares = [report.figures.named for report in reports if report.figures.named is not None]
    for source, quiz in (quizzes or {}).items():
        command = f"treedrill check {quote(source)} {options}"
        reports += (_own_report(quiz, name, draws, seed, command) for name in quiz.questions)
    failures = [failure for report in reports for failure in report.failures]
    shares = shares or [each.figures.named for each in reports if each.figures.named is not None]
    named = sum(shares) / max(len(shares), 1)
    depth = _depth([report.questions for report in reports if report.questions])
    for fault in missed_targets(named, depth, draws) if whole else ():
        failures.append(Failure("all types", fault, f"treedrill check {options}"))
    return Report(seed, reports, named, depth, failures)


def _own_report(quiz: Quiz, name: str, draws: int, seed: str, command: str) -> TypeReport:
    trials, notes = own_trials(quiz, name, draws, seed)
    places = (n for n, entry in enumerate(quiz.problem, 1) if entry.case == name and not entry.id)
    label = next((f"problem {number}" for number in places), name)
    failures = [Failure(label, each.fault, command) for each in _draw_failures(trials)]
    return TypeReport(label, figures(trials), {}, [], None, None, failures, notes)


def _depth(types: Sequence[Questions]) -> Depth:
    return Depth(
        len(types),
        sum(len(asks.names) for asks in types),
        {d: sum(len(asks.by_difficulty[d]) for asks in types) for d in DIFFICULTIES},
        sum(asks.new_when_hard >= DEEP for asks in types),
    )


def missed_targets(named: float, depth: Depth, draws: int) -> Iterator[str]:
    if named < measures.LEAST_NAMED:
        yield f"only {named:.0%} of wrong choices are named mistakes"
    # A short run may not meet every question.
    if draws >= measures.FULL and depth.questions < LEAST_QUESTIONS:
        yield f"only {depth.questions} different questions are asked, of {LEAST_QUESTIONS}"
    if draws >= measures.FULL and depth.deep < LEAST_DEEP * depth.types:
        yield f"only {depth.deep} of {depth.types} types ask something new when hard"


def type_report(type_id: str, trials: Sequence[Trial], command: str) -> TypeReport:
    kind, whole, asks = describe(type_id), figures(trials), count_questions(trials)
    failures = _draw_failures(trials)
    sound = [trial for trial in trials if trial.draws]
    levels = grouped(sound, lambda trial: trial.plan.difficulty)
    cells = grouped(sound, lambda trial: (trial.plan.case, trial.plan.difficulty))
    report = TypeReport(
        type_id,
        whole,
        {difficulty: figures(own) for difficulty, own in levels.items()},
        [Cell(*cell, figures(own)) for cell, own in cells.items()],
        None if kind.starts_from == "bank" else asks,
        measures.learn(trials),
        failures,
        [],
    )
    faults = [
        ("", fault)
        for fault in (
            *measures.guessing_faults(whole),
            *measures.learning_faults(report.learned, whole.five_choice),
            *measures.rise_faults(kind, sound, asks),
        )
    ]
    for difficulty, own in levels.items():
        faults += (
            (f", {difficulty}", f)
            for f in measures.guessing_faults(report.difficulties[difficulty])
        )
        faults += ((f", {difficulty}", f) for f in measures.difficulty_faults(kind, own))
    for cell in report.cells if len(kind.cases) > 1 else ():
        faults += (
            (f", {cell.case}, {cell.difficulty}", f) for f in measures.guessing_faults(cell.figures)
        )
    failures += (Failure(type_id + place, fault, command) for place, fault in faults)
    if whole.named is not None and whole.named < measures.LEAST_NAMED:
        report.notes.append(f"{whole.named:.0%} of its wrong choices are named mistakes.")
    if kind.few or kind.starts_from == "bank":
        count = len({trial.numbers for trial in sound})
        report.notes.append(f"{count:,} different problems were drawn. {kind.few}".strip())
    return report


def _draw_failures(trials: Sequence[Trial]) -> list[Failure]:
    """The first draw with each kind of fault, and how many share it."""
    kinds: dict[str, list[tuple[Trial, str]]] = {}
    for trial in trials:
        for fault in trial.faults:
            kind = "".join(sign for sign in fault.partition("“")[0] if not sign.isdigit())
            kinds.setdefault(kind, []).append((trial, fault))
    return [
        Failure(
            f"{trial.plan.type}, {trial.plan.case}, {trial.plan.difficulty}",
            fault + (f" (and {len(others)} more like it)" if others else ""),
            trial.plan.command(),
        )
        for (trial, fault), *others in kinds.values()
    ]
