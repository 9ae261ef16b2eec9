"""A short lesson on each topic, with a worked example that is drawn for the sheet."""

from msgspec import Struct

from treedrill.bank.catalogue import topics
from treedrill.bank.search import template_folders
from treedrill.document import Fragment, parse, to_text
from treedrill.practice.spares import Stock
from treedrill.quizzes.quiz import Entry, check_entry
from treedrill.wording.environment import environment, render


class Lesson(Struct, frozen=True):
    topic: str
    title: str
    html: Fragment


def lessons(stock: Stock) -> list[Lesson]:
    """Those of `templates/lessons/TOPIC.html`, by the `place` that each one sets."""
    files = {path.stem for at in template_folders() for path in (at / "lessons").glob("*.html")}
    modules = {
        topic: environment().get_template(f"lessons/{topic}.html").module
        for topic in sorted(files & topics().keys())
    }
    found = []
    for topic in sorted(modules, key=lambda topic: getattr(modules[topic], "place", len(files))):
        text = parse(str(modules[topic]))
        example = _example(topic, getattr(modules[topic], "example", ""), stock)
        found.append(
            Lesson(
                topic, to_text(text.children[:1]).partition("\n")[0], Fragment([*text, *example])
            )
        )
    return found


def _example(topic: str, named: str, stock: Stock) -> Fragment:
    """`named` is `TYPE` or `TYPE:CASE`; without it, the topic's first type serves."""
    type_id, case = named.partition(":")[::2] if named else topics()[topic][0]
    entry = Entry(type=type_id, case=case, difficulty="easy", style="free", id=f"lesson {topic}")
    check_entry(entry, f"lessons/{topic}.html, example")
    paper = stock.draw(entry, made_up=True)
    return (
        render("practice/example.html", problem=paper.worded().problems[0]) if paper else Fragment()
    )
