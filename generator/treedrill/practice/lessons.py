"""A short lesson on each topic, with a worked example that is drawn for the sheet."""

from collections.abc import Sequence

from jinja2.environment import TemplateModule
from msgspec import Struct

from treedrill.bank.catalogue import topics
from treedrill.bank.search import template_folders
from treedrill.document import Fragment, parse, to_text
from treedrill.practice.spares import Stock, marks
from treedrill.quizzes.quiz import Entry, check_entry
from treedrill.wording.environment import environment, render


class Lesson(Struct, frozen=True):
    """`marks` are those of its example."""

    topic: str
    title: str
    html: Fragment
    marks: frozenset[str]


def lessons(stock: Stock) -> list[Lesson]:
    """Those of `templates/lessons/TOPIC.html`, by the `place` that each one sets."""
    files = {path.stem for at in template_folders() for path in (at / "lessons").glob("*.html")}
    taught = sorted(files & topics().keys())
    taught.sort(key=lambda topic: getattr(_module(topic), "place", len(files)))
    return [_lesson(topic, stock) for topic in taught]


def avoiding(taught: Sequence[Lesson], stock: Stock) -> list[Lesson]:
    """With another example in place of any that `stock` has given out."""
    return [_lesson(each.topic, stock) if each.marks & stock.used else each for each in taught]


def _module(topic: str) -> TemplateModule:
    return environment().get_template(f"lessons/{topic}.html").module


def _lesson(topic: str, stock: Stock) -> Lesson:
    """Its `example` is `TYPE` or `TYPE:CASE`; without one, the topic's first type serves."""
    text, named = parse(str(_module(topic))), getattr(_module(topic), "example", "")
    type_id, case = named.partition(":")[::2] if named else topics()[topic][0]
    entry = Entry(type=type_id, case=case, difficulty="easy", style="free", id=f"lesson {topic}")
    check_entry(entry, f"lessons/{topic}.html, example")
    paper = stock.draw(entry, made_up=True)
    example = render("practice/example.html", problem=paper.worded().problems[0]) if paper else ()
    return Lesson(
        topic,
        to_text(text.children[:1]).partition("\n")[0],
        Fragment([*text, *example]),
        marks(paper) if paper else frozenset(),
    )
