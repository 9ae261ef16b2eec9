"""practice.html: the printed sheet for any browser, and packed cards for its script."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256

import msgspec
from markupsafe import Markup

from treedrill.maths import to_web
from treedrill.pages import Page
from treedrill.pages.browser import stylesheet
from treedrill.pages.fitting import fitted
from treedrill.pages.fonts import FACES
from treedrill.pages.page import document
from treedrill.practice.cards import Card
from treedrill.practice.lessons import Lesson
from treedrill.practice.packing import BATCH, packed
from treedrill.practice.plain import SECTION, plainer
from treedrill.practice.rendering import render, source
from treedrill.record import Heading

# A file that would be larger has its readable sheet set more plainly.
BUDGET_BYTES = 2_950_000
# The fonts, the styles, the script and the screens.
_FRAME_BYTES = 290_000
_OPTIONAL_TAG = re.compile(r"</(?:td|th|tr|li)>")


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

    def set_for_web(html: str) -> str:
        return str(to_web(fitted(html, sheet.layout)))

    def fits(readable: str, data: str) -> bool:
        return _FRAME_BYTES + len(readable.encode()) + len(data) <= BUDGET_BYTES

    contents = {card.about["id"]: set_for_web(card.html) for card in cards}
    contents |= {f"lesson {lesson.topic}": set_for_web(lesson.html) for lesson in lessons}
    readable = set_for_web(sheet.body)
    everything = "".join([readable, *contents.values()])
    faces = tuple(face for face in FACES if face.is_used(everything))
    data = _data(cards, lessons, settings, contents, ()) if fits(readable, "") else None
    if data is None or not fits(readable, data):
        data = _data(cards, lessons, settings, contents, SECTION.split(readable))
        for plain in plainer(str(sheet.body), [card.stem for card in cards if not card.spare]):
            readable = _OPTIONAL_TAG.sub("", set_for_web(plain))
            if fits(readable, data):
                break
    script = source("practice.js")
    body = render(
        "page",
        heading=heading,
        lessons=lessons,
        command=command,
        data=Markup(data),
        script=script,
        readable=Markup(readable),
    )
    css = stylesheet(faces) + str(source("practice.css"))
    return document(sheet, body, css, b64encode(sha256(script.encode()).digest()).decode())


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
