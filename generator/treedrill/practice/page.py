"""practice.html: the printed sheet for any browser, and packed cards for its script."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256

import msgspec
from markupsafe import Markup

from treedrill.pages import Page
from treedrill.pages.page import document
from treedrill.practice.cards import Card
from treedrill.practice.lessons import Lesson
from treedrill.practice.packing import BATCH, Packable, packed, sections, unmarked
from treedrill.practice.plain import plainer
from treedrill.practice.scripts import joined
from treedrill.record import Heading
from treedrill.wording.environment import environment, source

# A file that would be larger has its readable sheet set more plainly.
BUDGET_BYTES = 2_950_000
# The fonts, the styles, the script and the screens.
_FRAME_BYTES = 290_000


def interactive_page(
    sheet: Page,
    heading: Heading,
    cards: Sequence[Card],
    lessons: Sequence[Lesson],
    command: str,
    settings: str,
) -> str:
    """`cards` start with the problems of `sheet`, and end with their spares.

    `command` makes the sheet again; `settings` are the options that any other must repeat.
    """

    def fits(readable: str, data: str) -> bool:
        return _FRAME_BYTES + len(readable.encode()) + len(data) <= BUDGET_BYTES

    writer = Packable(sheet.layout)
    contents = {card.about["id"]: writer.write(card.html) for card in cards}
    contents |= {f"lesson {lesson.topic}": writer.write(lesson.html) for lesson in lessons}
    readable = unmarked(marked := writer.write(sheet.tree))
    data = _data(cards, lessons, settings, contents, ()) if fits(readable, "") else None
    if data is None or not fits(readable, data):
        data = _data(cards, lessons, settings, contents, sections(marked))
        for readable in plainer(sheet):
            if fits(readable, data):
                break
    script = Markup(joined("practice/practice.js"))
    body = (
        environment()
        .get_template("practice/page.html")
        .render(
            heading=heading,
            command=command,
            data=Markup(data),
            script=script,
            readable=Markup(readable),
        )
    )
    css = writer.stylesheet() + source("practice/practice.css")
    return document(sheet, Markup(body), css, b64encode(sha256(script.encode()).digest()).decode())


def _data(
    cards: Sequence[Card],
    lessons: Sequence[Lesson],
    settings: str,
    contents: Mapping[str, str],
    printed: Sequence[str],
) -> str:
    """The script's JSON. `printed` holds the sheet's sections, if the readable one won't print."""
    ids = [card.about["id"] for card in cards]
    problems = sum(not card.spare for card in cards)
    order = sorted(range(len(cards)), key=lambda k: cards[k].about["kind"])
    batch_of = {k: place // BATCH for place, k in enumerate(order)}
    batches: list[dict[str, str]] = [{} for _ in range(0, len(cards), BATCH)]
    for k, batch in batch_of.items():
        batches[batch][ids[k]] = contents[ids[k]]
    # In one batch with its own card, a section costs almost nothing.
    for index, section in enumerate(printed):
        batches[batch_of[(index - 1) % problems]][f"print {index}"] = section
    batches.append({key: html for key, html in contents.items() if key.startswith("lesson ")})
    data = {
        "id": sha256(" ".join(ids[:problems]).encode()).hexdigest()[:16],
        "cards": [
            card.about | {"spare": card.spare, "batch": batch_of[k]} for k, card in enumerate(cards)
        ],
        "lessons": {lesson.topic: lesson.title for lesson in lessons},
        "settings": settings,
        "sections": len(printed),
        "batches": [packed(batch) for batch in batches],
    }
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")
