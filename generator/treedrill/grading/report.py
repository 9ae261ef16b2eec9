"""The class report, which opens with what needs a decision."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from treedrill.grading.analysis import MIN_CASE, MIN_VERSION, ProblemAnalysis
from treedrill.grading.concerns import LOW_DISCRIMINATION, STATEMENTS, Concern
from treedrill.grading.feedback import key_in_words
from treedrill.grading.grades import Grades
from treedrill.grading.questions import questions
from treedrill.grading.scoring import meant, percent
from treedrill.maths.digits import plain_decimal
from treedrill.pages import Page
from treedrill.pages.fitting import choice_columns
from treedrill.wording.environment import render
from treedrill.wording.worded import WordedProblem

_MISTAKES_SHOWN = 10
_VERSIONS_SHOWN = 30


@dataclass(frozen=True)
class _Flag:
    """A problem in doubt, one paper's question for it, what is doubted there, and its keys."""

    problem: ProblemAnalysis
    code: str
    question: WordedProblem
    concerns: list[Concern]
    keys: dict[str, str]


@dataclass
class _Mistake:
    """One mistake, in however many parts and problems it can be made."""

    name: str
    feedback: str
    places: set[tuple[int, str]] = field(default_factory=set)
    students: set[str] = field(default_factory=set)
    asked: set[str] = field(default_factory=set)


def report_page(grades: Grades, command: Sequence[str]) -> Page:
    """`command` is the words that grade these responses into this folder again."""
    analysis = grades.analysis
    # Tenths of the points, with full marks in the top one.
    tenths = Counter(min(int(script.share * 10), 9) for script in grades.scripts if script.sat)
    plotted = [p for p in analysis.problems if p.figures.discrimination is not None]
    versions = analysis.versions
    if len(versions) > _VERSIONS_SHOWN:
        tested = (group for group in versions if group.p is not None)
        versions = sorted(tested, key=lambda group: group.p or 0)[:_VERSIONS_SHOWN]
    mistakes = _mistakes(grades)[:_MISTAKES_SHOWN]
    body = render(
        "grading/report.html",
        grades=grades,
        analysis=analysis,
        flags=_flags(grades),
        command=lambda option, values: shlex.join(
            [*command, *(w for v in values for w in (option, v))]
        ),
        tenths=[tenths[tenth] for tenth in range(10)],
        numbers={problem.slot: problem.number for problem in analysis.problems},
        plotted=plotted,
        plotted_earned=[100 * problem.figures.difficulty for problem in plotted],
        mistakes=mistakes,
        versions=versions,
        version_means=[100 * group.mean for group in versions],
        version_texts=[
            f"{percent(group.mean)} of the points, n = {group.students}" for group in versions
        ],
        versions_marked=[at for at, group in enumerate(versions) if group.stands_out],
        low_discrimination=LOW_DISCRIMINATION,
        smallest_version=MIN_VERSION,
        smallest_case=MIN_CASE,
        columns=partial(choice_columns, layout=grades.layout),
        percent=percent,
        correlation=_correlation,
    )
    title = f"{grades.heading.title}: class report"
    return Page(title, title, grades.layout, body)


def _correlation(value: float | None) -> str:
    return "–" if value is None else plain_decimal(meant(value), 2)


def _flags(grades: Grades) -> list[_Flag]:
    versions = {version.version: version for version in grades.record.versions}
    worded = cache(lambda number: questions(versions[number], grades.record.held))
    problems = {problem.slot: problem for problem in grades.analysis.problems}
    shown: dict[tuple[str, int, int], list[Concern]] = defaultdict(list)
    # A problem's question is shown once, unless another paper's is needed to see the fault.
    places: dict[str, tuple[int, int]] = {}
    general = ("discrimination", "mistake", "key")
    for concern in sorted(grades.analysis.concerns, key=lambda concern: concern.kind in general):
        own = concern.version, concern.number
        first = places.setdefault(concern.slot, own)
        shown[concern.slot, *(first if concern.kind in general else own)].append(concern)
    marked = {script.version: script.answers for script in grades.scripts}
    flags = [
        _Flag(
            problems[slot],
            versions[version].code,
            worded(version)[number - 1],
            found,
            {answer.item.part.id: key_in_words(answer.item) for answer in marked[version]},
        )
        for (slot, version, number), found in shown.items()
    ]
    return sorted(flags, key=lambda flag: flag.problem.number)


def _mistakes(grades: Grades) -> list[_Mistake]:
    """The commonest first. Mistakes with one name in one type, or with one feedback, are one."""
    numbers = {problem.slot: problem.number for problem in grades.analysis.problems}
    by_type: dict[tuple[str, str], _Mistake] = {}
    by_words: dict[str, _Mistake] = {}
    for count in grades.analysis.mistakes:
        if count.type != STATEMENTS:
            alike = by_words.get(count.feedback, _Mistake(count.name, count.feedback))
            mistake = by_type.setdefault((count.type, count.name), alike)
            by_words.setdefault(count.feedback or count.name, mistake)
            mistake.places.add((numbers[count.slot], f"{numbers[count.slot]}{count.letter}"))
    for script in (script for script in grades.scripts if script.sat):
        for answer in (answer for answer in script.answers if answer.worth):
            for name in answer.item.mistakes:
                if known := by_type.get((answer.item.problem.type, name)):
                    known.asked.add(script.student)
                    known.students.update([script.student] if name == answer.mistake else [])
    distinct = {id(mistake): mistake for mistake in by_type.values()}.values()
    return sorted(distinct, key=lambda mistake: (-len(mistake.students), len(mistake.asked)))
