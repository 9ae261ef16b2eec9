"""One problem as the practice page shows it, with all that is needed to mark it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import msgspec
from markupsafe import Markup
from msgspec import Struct

from treedrill import record
from treedrill.bank.catalogue import describe, type_files
from treedrill.dealing.paper import Paper
from treedrill.document import Formula, Fragment
from treedrill.marking import Interval, intervals
from treedrill.marking.rule import in_percent
from treedrill.pages.browser import Web
from treedrill.practice.spares import bank_case
from treedrill.practice.theorem import across, bar_top, plots, up
from treedrill.wording.environment import environment
from treedrill.wording.script import ProblemScript
from treedrill.wording.worded import WordedPaper, WordedProblem

MINUTES = {"easy": 3, "medium": 6, "hard": 10}
MINUTES_ON_IDEAS = 2


class Card(Struct, frozen=True):
    """`about` is what the script knows of it before it is unpacked."""

    about: dict[str, Any]
    html: str
    marks: frozenset[str]


def sheet_cards(paper: Paper, worded: WordedPaper, writer: Web) -> list[Card]:
    pairs = zip(worded.problems, paper.scripts, strict=True)
    return [_card(problem, script, problem.number, writer) for problem, script in pairs]


def spare_cards(spares: Sequence[tuple[int, Paper]], writer: Web) -> list[Card]:
    """Each spare comes with the number of its problem."""
    return [
        _card(one.worded().problems[0], one.scripts[0], number, writer) for number, one in spares
    ]


def _card(problem: WordedProblem, script: ProblemScript, number: int, writer: Web) -> Card:
    stored, sweep = problem.stored, script.solution.sweep
    conventions = script.givens.conventions
    rules = list(map(rule, stored.parts))
    about = {
        "id": _identity(stored, rules),
        "number": number,
        "kind": ":".join(filter(None, (stored.type, bank_case(stored)))),
        "title": stored.title,
        "heading": problem.title,
        "topic": stored.topic,
        "difficulty": stored.difficulty,
        "style": stored.style,
        "points": problem.points,
        "parts": len(stored.parts),
        "minutes": minutes(stored.type, stored.difficulty),
    }

    def show(piece: Fragment | str, after: str = "") -> Markup:
        return Markup(writer.write([piece, after] if isinstance(piece, str) else [*piece, after]))

    html = (
        environment()
        .get_template("practice/card.html")
        .render(
            problem=problem,
            show=show,
            formula=lambda tex: show(Fragment([Formula(tex)])),
            rules=rules,
            sweep=sweep,
            plots=plots(sweep, conventions) if sweep else [],
            conventions=conventions,
            across=across,
            up=up,
            bar_top=bar_top,
        )
    )
    return Card(about, html, script.givens.marks())


def minutes(type_id: str, difficulty: str) -> int:
    """The time that a mock exam offers for a problem."""
    on_ideas = type_id in type_files() and describe(type_id).starts_from == "bank"
    return MINUTES_ON_IDEAS if on_ideas else MINUTES[difficulty]


def _identity(problem: record.Problem, rules: Sequence[dict[str, Any]]) -> str:
    """Stored answers are kept under this, so it changes whenever they would no longer fit."""
    parts = [(part.name, each) for part, each in zip(problem.parts, rules, strict=True)]
    content = msgspec.json.encode((problem.type, problem.givens, parts), order="sorted")
    return sha256(content).hexdigest()[:12]


def rule(part: record.Part) -> dict[str, Any]:
    """What the script compares an answer with: a letter, or the intervals that `grade` uses."""
    if isinstance(part, record.ChoicePart):
        mistakes = {choice.label: choice.mistake for choice in part.choices}
        several = {"several": True} if part.select_all else {}
        return {"kind": "choice", "answer": part.answer, "choices": mistakes, **several}
    if isinstance(part, record.TextPart):
        return {"kind": "text"}
    bounds = intervals(part)
    return {
        "kind": "number",
        "percent": in_percent(part),
        "accepted": [_ends(interval) for interval in bounds.accepted],
        "mistakes": [[mistake.name, _ends(interval)] for mistake, interval in bounds.mistakes],
    }


def _ends(interval: Interval) -> list[str]:
    return [f"{end.numerator}/{end.denominator}" for end in (interval.low, interval.high)]
