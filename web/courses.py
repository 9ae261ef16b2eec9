"""The courses that a site offers, and the quizzes behind them, with all that is secret left out."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.bank.catalogue import describe, topics
from treedrill.errors import InputError
from treedrill.practice.cards import minutes
from treedrill.practice.engine import Published
from treedrill.questions.question import OWN
from treedrill.questions.reading import own_topics
from treedrill.quizzes.practicing import for_practice
from treedrill.quizzes.quiz import DEFAULT_QUIZ, Entry, Quiz, candidates, load_quiz, slots
from treedrill.quizzes.selection import selected

USUAL_COURSES = ("srm", "ml-midterm")
# The course that has every topic, under the default conventions.
EVERYTHING = "all"
_BUNDLED = {path.stem: path for path in sorted((PROBLEM_BANK / "quizzes").glob("*.toml"))}


class Wish(Struct, frozen=True, omit_defaults=True):
    """What to ask the engine for. A skill also has the `kind` of its problems, and a `title`."""

    quiz: str
    entry: Entry
    minutes: int
    kind: str = ""
    title: str = ""


class Course(Struct, frozen=True):
    """`mix` has a wish for each problem of its quiz, and `skills` those of each topic."""

    name: str
    title: str
    style: str
    islr: bool
    mix: list[Wish]
    skills: dict[str, list[Wish]]


def publish(sources: Sequence[str]) -> tuple[list[Course], dict[str, Published]]:
    """The courses; and the quizzes, as NAME and, for a course's topics, as NAME/TOPIC.

    Of a bank's quizzes, only those that are named as courses are published.
    """
    quizzes = {name: _public(load_quiz(path), name) for name, path in _BUNDLED.items()}
    courses: list[Course] = []
    for source in sources:
        name = Path(source).stem.lower()
        if name in (EVERYTHING, *(course.name for course in courses)):
            raise InputError(f"--course {source}: another course has the name '{name}'.")
        quiz = load_quiz(_BUNDLED[source] if sources is USUAL_COURSES else source)
        if quiz.data:
            raise InputError(
                f"--course {source}: the site would publish its [data]. Use a copy without that."
            )
        argument = Path(source).name
        quizzes[name] = _public(quiz, argument, tell=True)
        courses.append(_course(name, quiz, [argument], quizzes))
    options = [word for topic in topics() for word in ("--topic", topic)]
    quizzes[EVERYTHING] = _public(selected(None, topics=list(topics())), *options)
    everything = _course(EVERYTHING, Quiz(), [], quizzes)
    # One skill of each topic in turn.
    turns = [(k, skill) for among in everything.skills.values() for k, skill in enumerate(among)]
    mix = [skill for _, skill in sorted(turns, key=lambda pair: pair[0])]
    return [*courses, replace(everything, title="Every topic", mix=mix)], quizzes


def _public(quiz: Quiz, *arguments: str, tell: bool = False) -> Published:
    """Without an exam's own questions and numbers, or what only its paper prints."""
    if quiz.questions:
        # A sheet may show an unmarked question with spare numbers. The site would hold them all.
        marked = {
            name: replace(question, practice=bool(question.practice))
            for name, question in quiz.questions.items()
        }
        quiz = replace(quiz, questions=marked)
        quiz = for_practice(quiz, lambda note: tell and print(note, file=sys.stderr))
    shown = {key for question in quiz.questions.values() for key in question.pictures.values()}
    bare = replace(
        quiz,
        problem=tuple(replace(entry, givens=None) for entry in quiz.problem),
        pictures={key: picture for key, picture in quiz.pictures.items() if key in shown},
        logo="",
        formula_sheet="",
    )
    return Published(bare, arguments)


def _course(name: str, quiz: Quiz, arguments: list[str], quizzes: dict[str, Published]) -> Course:
    """Adds the quiz of each of its topics to `quizzes`."""
    # A topic starts with what the default sheet teaches, and then with what the course asks.
    usual = (entry.type for entry in (*quizzes[DEFAULT_QUIZ].quiz.problem, *quiz.problem))
    worked = [each for each in dict.fromkeys(usual) if each not in ("statements", "concept")]
    places = {type_id: place for place, type_id in enumerate(worked)}
    skills = {}
    for topic in dict.fromkeys([*topics(), *own_topics()]):
        # A topic that has only exam questions has no practice.
        with suppress(InputError):
            one = _public(selected(quiz, topics=[topic]), *arguments, "--topic", topic)
            quizzes[f"{name}/{topic}"] = one
            found = _skills(f"{name}/{topic}", one.quiz, topic)
            skills[topic] = sorted(found, key=lambda skill: places.get(skill.entry.type, inf))
    mix = []
    for slot in slots(quizzes[name].quiz):
        entry = Entry(
            type=slot.entry.type,
            topic=slot.entry.topic,
            case=slot.entry.case,
            difficulty=slot.difficulty,
            style=slot.entry.style,
            points=slot.entry.points,
        )
        mix.append(Wish(name, entry, minutes(entry.type, slot.difficulty)))
    taught = {topic: among for topic, among in skills.items() if among}
    return Course(name, quiz.title, quiz.style, quiz.syllabus == "islr", mix, taught)


def _skills(key: str, quiz: Quiz, topic: str) -> list[Wish]:
    skills = []
    for type_id, case in candidates(quiz, Entry(topic=topic)):
        about = quiz.questions[case].description if type_id == OWN else describe(type_id)
        # Written items are skills of their own topics, but for those that mix several.
        if about.starts_from == "bank" and not case and (case := "mixed") not in about.cases:
            continue
        if quiz.syllabus == "islr" and set([case] if case else about.cases) <= {*about.beyond_islr}:
            continue
        title = quiz.questions[case].label if type_id == OWN else about.title
        kind = ":".join(filter(None, (type_id, case)))
        entry = Entry(type=type_id, case=case)
        skills.append(Wish(key, entry, minutes(type_id, quiz.difficulty), kind, title))
    return skills
