"""practice.html: the printed sheet for any browser, and packed cards for its script."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256

import msgspec
from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from treedrill.dealing.paper import Paper
from treedrill.pages import Page
from treedrill.pages.page import document
from treedrill.practice.cards import Card, sheet_cards, spare_cards
from treedrill.practice.lessons import Lesson
from treedrill.practice.packing import BATCH, Packable, packed, sections, unmarked
from treedrill.practice.plain import plainer
from treedrill.practice.scripts import joined
from treedrill.record import Heading, Layout
from treedrill.wording.environment import environment, source
from treedrill.wording.worded import WordedPaper

# A file that would be larger has its readable sheet set more plainly.
BUDGET_BYTES = 2_950_000
# The fonts, the styles, the script and the screens.
_FRAME_BYTES = 290_000


class Spares(Struct, frozen=True):
    """One pile's cards, packed in whichever process drew them, and the markup that they use."""

    batches: list[tuple[list[Card], str]]
    markup: set[str]


def packed_spares(spares: Sequence[tuple[int, Paper]], layout: Layout) -> Spares:
    writer = Packable(layout)
    cards = spare_cards(spares, writer)
    batches = [cards[at : at + BATCH] for at in range(0, len(cards), BATCH)]
    return Spares(
        [
            ([replace(card, html="") for card in batch], packed(_contents(batch)))
            for batch in batches
        ],
        writer.markup,
    )


class Interactive:
    """The page. All that needs no spares is written at once, while they are still being drawn."""

    def __init__(
        self, sheet: Page, paper: Paper, worded: WordedPaper, lessons: Sequence[Lesson]
    ) -> None:
        self._sheet, self._writer = sheet, Packable(sheet.layout)
        self._cards = sheet_cards(paper, worded, self._writer)
        self._marked = self._writer.write(sheet.tree)
        self._worked = frozenset[str]().union(*(lesson.marks for lesson in lessons))
        self._titles = {lesson.topic: lesson.title for lesson in lessons}
        self._lessons = packed(
            {f"lesson {lesson.topic}": self._writer.write(lesson.html) for lesson in lessons}
        )

    def html(self, heading: Heading, spares: Sequence[Spares], command: str, settings: str) -> str:
        """A spare is left out if a lesson has worked it.

        `command` makes the sheet again; `settings` are the options that any other must repeat.
        """

        def fits(readable: str, data: str) -> bool:
            return _FRAME_BYTES + len(readable.encode()) + len(data) <= BUDGET_BYTES

        self._writer.markup.update(*(pile.markup for pile in spares))
        batches = [
            ([card for card in cards if card.marks.isdisjoint(self._worked)], batch)
            for pile in spares
            for cards, batch in pile.batches
        ]
        readable = unmarked(self._marked)
        data = self._data(batches, settings, ()) if fits(readable, "") else None
        if data is None or not fits(readable, data):
            data = self._data(batches, settings, sections(self._marked))
            for readable in plainer(self._sheet):
                if fits(readable, data):
                    break
        script = Markup(joined("practice/practice.js"))
        frame = environment().get_template("practice/page.html")
        trusted = {"data": Markup(data), "script": script, "readable": Markup(readable)}
        body = Markup(frame.render(heading=heading, command=command, **trusted))
        css = self._writer.stylesheet() + source("practice/practice.css")
        return document(
            self._sheet, body, css, b64encode(sha256(script.encode()).digest()).decode()
        )

    def _data(
        self, spares: Sequence[tuple[list[Card], str]], settings: str, printed: Sequence[str]
    ) -> str:
        """The script's JSON. `printed` has the sections, if the readable sheet won't print."""
        ids = [card.about["id"] for card in self._cards]
        order = sorted(self._cards, key=lambda card: card.about["kind"])
        batch_of = {card.about["id"]: place // BATCH for place, card in enumerate(order)}
        batches = [_contents(order[at : at + BATCH]) for at in range(0, len(order), BATCH)]
        # In one batch with its own card, a section costs almost nothing.
        for index, section in enumerate(printed):
            batches[batch_of[ids[(index - 1) % len(ids)]]][f"print {index}"] = section
        listed = [
            card.about | {"spare": False, "batch": batch_of[card.about["id"]]}
            for card in self._cards
        ]
        for batch, (cards, _) in enumerate(spares, len(batches)):
            listed += [card.about | {"spare": True, "batch": batch} for card in cards]
        data = {
            "id": sha256(" ".join(ids).encode()).hexdigest()[:16],
            "cards": listed,
            "lessons": self._titles,
            "settings": settings,
            "sections": len(printed),
            "batches": [*map(packed, batches), *(batch for _, batch in spares), self._lessons],
        }
        return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _contents(cards: Sequence[Card]) -> dict[str, str]:
    return {card.about["id"]: card.html for card in cards}
