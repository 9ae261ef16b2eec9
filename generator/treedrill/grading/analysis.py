"""Item analysis: how hard each problem was, whom it told apart, and what went wrong."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from treedrill.grading.concerns import Concern, concerns
from treedrill.grading.fairness import Group, compare_groups
from treedrill.grading.scheme import Places, Scheme
from treedrill.grading.scoring import Answer, Script

# Below these sizes a correlation, or the normal approximation to a group's mean, says little.
MIN_CLASS = 5
MIN_VERSION = 5
MIN_CASE = 10


@dataclass(frozen=True)
class Figures:
    """`difficulty` is the mean share of the points earned, so higher is easier.

    `discrimination` is the correlation of that share with the share earned on the other problems.
    """

    students: int
    difficulty: float
    discrimination: float | None


@dataclass(frozen=True)
class PartAnalysis:
    """`letter` is the part's on the first paper that has it, and "" if it stands alone."""

    name: str
    letter: str
    place: str
    figures: Figures
    blank: int


@dataclass(frozen=True)
class ProblemAnalysis:
    """`number` is the problem's number on the first paper, and `place` is what --drop takes."""

    slot: str
    number: int
    place: str
    titles: list[str]
    figures: Figures
    parts: list[PartAnalysis]


@dataclass(frozen=True)
class MistakeCount:
    """`students` made the mistake, of the `asked` whose question could show it."""

    slot: str
    type: str
    part: str
    letter: str
    place: str
    name: str
    feedback: str
    students: int
    asked: int


@dataclass(frozen=True)
class Analysis:
    """Of the students who sat the quiz. Scores are shares of the points, from 0 to 1."""

    students: int
    mean: float
    median: float
    deviation: float | None
    problems: list[ProblemAnalysis]
    mistakes: list[MistakeCount]
    versions: list[Group]
    cases: list[Group]
    concerns: list[Concern]


def analyse(scripts: Sequence[Script], scheme: Scheme) -> Analysis:
    sat = [script for script in scripts if script.sat]
    shares = [float(script.share) for script in sat]
    places = Places(scheme)
    by_version = defaultdict(list)
    for script in sorted(sat, key=lambda script: script.version):
        by_version[script.code].append(float(script.share))
    problems = _problems(sat, places)
    return Analysis(
        len(sat),
        statistics.fmean(shares),
        statistics.median(shares),
        statistics.stdev(shares) if len(sat) > 1 else None,
        problems,
        _mistakes(sat, places),
        compare_groups({None: by_version}, MIN_VERSION),
        compare_groups(_by_case(sat), MIN_CASE),
        concerns(sat, {each.slot: each.figures.discrimination for each in problems}, places),
    )


def _problems(sat: list[Script], places: Places) -> list[ProblemAnalysis]:
    # For each slot and each part, pairs of the share earned on it and on the other problems.
    pairs: dict[object, list[tuple[float, float]]] = defaultdict(list)
    answers: dict[str, dict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for script in sat:
        rest = {}
        for slot, (earned, possible) in script.by_problem.items():
            others = script.out_of - possible
            rest[slot] = float((script.earned - earned) / others) if others else 0.0
            pairs[slot].append((float(earned / possible), rest[slot]))
        for answer in script.answers:
            if worth := answer.worth:
                slot, name = answer.item.identity
                pairs[slot, name].append((float(answer.points / worth), rest[slot]))
                answers[slot][name].append(answer)
    return [
        ProblemAnalysis(
            slot,
            number,
            places.of_problem(slot),
            sorted({a.item.problem.title for given in answers[slot].values() for a in given}),
            _figures(pairs[slot]),
            [
                PartAnalysis(
                    name,
                    places.letter(slot, name),
                    places.of_part(slot, name),
                    _figures(pairs[slot, name]),
                    sum(answer.verdict == "blank" for answer in answers[slot][name]),
                )
                for name in places.parts(slot)
                if name in answers[slot]
            ],
        )
        for number, slot in enumerate(places.slots(), start=1)
        if slot in answers
    ]


def _figures(pairs: list[tuple[float, float]]) -> Figures:
    own, rest = zip(*pairs, strict=True)
    varied = len(pairs) >= MIN_CLASS and len(set(own)) > 1 and len(set(rest)) > 1
    correlation = statistics.correlation(own, rest) if varied else None
    return Figures(len(own), statistics.fmean(own), correlation)


def _mistakes(sat: list[Script], places: Places) -> list[MistakeCount]:
    asked: Counter[tuple[str, str, str, str]] = Counter()
    made: dict[tuple[str, str, str, str], Counter[str]] = defaultdict(Counter)
    for answer in (answer for script in sat for answer in script.answers if answer.worth):
        key = answer.item.problem.slot, answer.item.problem.type, answer.item.part.name
        asked.update((*key, name) for name in answer.item.mistakes)
        if answer.mistake:
            made[*key, answer.mistake][answer.feedback] += 1
    counts = (
        MistakeCount(
            slot,
            type,
            part,
            places.letter(slot, part),
            places.of_part(slot, part),
            name,
            min(wordings, key=lambda text: (-wordings[text], text)),
            wordings.total(),
            asked[slot, type, part, name],
        )
        for (slot, type, part, name), wordings in sorted(made.items())
    )
    return sorted(counts, key=lambda count: -count.students)


def _by_case(sat: list[Script]) -> dict[str | None, dict[str, list[float]]]:
    shares: dict[str | None, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for script in sat:
        problems = {answer.item.problem.slot: answer.item.problem for answer in script.answers}
        for slot, (earned, possible) in script.by_problem.items():
            case = f"{problems[slot].type}, {problems[slot].case}"
            shares[slot][case].append(float(earned / possible))
    return {slot: dict(sorted(cases.items())) for slot, cases in shares.items() if len(cases) > 1}
