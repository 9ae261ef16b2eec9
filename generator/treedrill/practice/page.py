"""practice.html: the printed sheet for any browser, and packed cards for its script."""

import re
import zlib
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256

import msgspec
from markupsafe import Markup

from treedrill.maths import to_text, to_web
from treedrill.maths.plain import TEX
from treedrill.pages import Page
from treedrill.pages.browser import stylesheet
from treedrill.pages.fitting import fitted
from treedrill.pages.fonts import FACES
from treedrill.pages.page import document
from treedrill.practice.cards import Card
from treedrill.practice.lessons import Lesson
from treedrill.practice.rendering import render, source
from treedrill.record import Heading

# A file past this size has its readable sheet set more plainly.
BUDGET_BYTES = 2_800_000
# Cards are packed in batches: large enough to compress well, small enough to unpack at once.
_BATCH = 12
_SECTION = re.compile(r'(?=<section class="(?:question|solution)")')
_FIGURE = re.compile(r"<svg\b.*?</svg>", re.S)
_OPTIONAL_TAG = re.compile(r"</(?:td|th|tr|li)>")


def interactive_page(
    sheet: Page,
    heading: Heading,
    stems: Sequence[Markup],
    cards: Sequence[Card],
    lessons: Sequence[Lesson],
    command: str,
    settings: str,
) -> bytes:
    """`cards` start with the problems of `sheet`, whose `stems` are given.

    `command` makes the sheet again; `settings` are the options that any other must repeat.
    """

    def set_for_web(html: str) -> str:
        return str(to_web(fitted(html, sheet.layout)))

    script = source("practice.js")
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    ids = [card.about["id"] for card in cards]
    screens = [set_for_web(card.html) for card in cards]
    notes = {f"lesson {lesson.topic}": set_for_web(lesson.html) for lesson in lessons}
    printed = set_for_web(sheet.body)
    everything = "".join([printed, *screens, *notes.values()])
    css = stylesheet(tuple(face for face in FACES if face.is_used(everything)))
    order = sorted(range(len(cards)), key=lambda k: cards[k].about["kind"])
    batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
    place = {k: batch for batch, members in enumerate(batches) for k in members}

    def file(readable: str, pieces: Sequence[str]) -> bytes:
        bundles = [{ids[k]: screens[k]} for k in range(len(cards))]
        # Beside its own card, a piece of the printed sheet compresses to almost nothing.
        for index, piece in enumerate(pieces):
            bundles[(index - 1) % len(stems)][f"print {index}"] = piece
        packs = [{key: html for k in ks for key, html in bundles[k].items()} for ks in batches]
        data = {
            "id": sha256(" ".join(ids[: len(stems)]).encode()).hexdigest()[:16],
            "cards": [card.about | {"batch": place[k]} for k, card in enumerate(cards)],
            "lessons": {lesson.topic: lesson.title for lesson in lessons},
            "settings": settings,
            "pieces": len(pieces),
            "batches": [_packed(pack) for pack in (*packs, notes)],
        }
        body = render(
            "page",
            heading=heading,
            lessons=lessons,
            command=command,
            data=Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c")),
            script=script,
            readable=Markup(readable),
        )
        return document(sheet, body, css + str(source("practice.css")), script_hash).encode()

    if len(printed) < BUDGET_BYTES and len(whole := file(printed, ())) <= BUDGET_BYTES:
        return whole
    plain = _OPTIONAL_TAG.sub("", set_for_web(_plainly(sheet.body, stems)))
    return file(plain, _SECTION.split(printed))


def _packed(entries: dict[str, str]) -> str:
    return b64encode(zlib.compress(msgspec.json.encode(entries))).decode()


def _plainly(body: str, stems: Sequence[Markup]) -> Markup:
    """Formulas become text. A solution describes its figures, and does not repeat its stem."""
    pieces = _SECTION.split(str(body))
    first = len(pieces) - len(stems)
    for index, stem in enumerate(stems, first) if first > 0 else ():
        piece = pieces[index].replace(stem, "", 1)
        pieces[index] = _FIGURE.sub(lambda found: f"<em>{_text(found[0])}</em>", piece)
    return Markup(TEX.sub(_formula, "".join(pieces)))


def _formula(found: re.Match[str]) -> str:
    return f'<div class="display">{_text(found[0])}</div>' if found[1] else _text(found[0])


def _text(html: str) -> str:
    return str(Markup.escape(to_text(html)))
