"""Tries a question as it is read, so that a fault stops the run before anything is drawn."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from treedrill.authoring import Stream
from treedrill.document.nodes import Picture
from treedrill.document.pictures import load_picture
from treedrill.errors import InputError, require_text
from treedrill.questions.asks import Choosing, Working
from treedrill.questions.prepared import Prepared
from treedrill.questions.question import Question
from treedrill.questions.rounding import rounds_otherwise, stated_places
from treedrill.questions.varying import MAX_TRIED, Values
from treedrill.record import held_key

# Every set of values is tried if there are no more than this.
TRIED = 1000
_LONGEST_LIST = 200


def vetted(question: Question, place: str, folder: Path, pictures: dict[str, Picture]) -> Question:
    """With its numbers' forms settled, and its pictures read from `folder` into `pictures`."""
    keys: dict[str, str] = {}

    def picture(name: str) -> Picture:
        if name not in keys:
            found = load_picture(folder, name)
            keys[name] = held_key(found.data)
            pictures[keys[name]] = found
        return pictures[keys[name]]

    require_text(question.title + question.topic, place)
    prepared = Prepared(question, place, picture)
    tried = [prepared.values(drawn) for drawn in _samples(prepared)]
    forms = [_settle(asked, question.question, tried) for asked in prepared.asked]
    texts = [text for text in prepared.texts() if text.blanks]
    unseen = {(name, values[name]) for values in tried for name in prepared.space.textual}
    for number, values in enumerate(tried):
        prepared.parts(values)
        for text in texts:
            text.filled(values)
        # Numbers cannot spoil the Markdown, but words can.
        if not number or not unseen.isdisjoint(values.items()):
            unseen.difference_update(values.items())
            _word(prepared, values)
    _require_shown(prepared)
    if question.part:
        parts = (replace(part, **form) for part, form in zip(question.part, forms, strict=True))
        return replace(question, part=tuple(parts), pictures=keys)
    return replace(question, **forms[0], pictures=keys)


def _require_shown(prepared: Prepared) -> None:
    """Nobody can work out an answer from a value that the paper does not show."""
    texts = [prepared.stem, *prepared.prompts.values()]
    for asked in prepared.asked:
        texts += asked.choices.values() if isinstance(asked, Choosing) else ()
    shown = {name for text in texts for name in text.names}
    worked = [asked for asked in prepared.asked if isinstance(asked, Working)]
    for asked in reversed(worked):
        shown |= asked.answer.names if asked.name in shown else set()
    known = prepared.space.drawn_for(shown)
    for asked in worked:
        for name in sorted(prepared.space.drawn_for(asked.answer.names) - known):
            raise InputError(
                f"{asked.place}: the answer depends on {name}, which the question never shows. "
                f"Write {{{{{name}}}}}, in double braces, where its value belongs."
            )


def _samples(prepared: Prepared) -> Iterator[Values]:
    """All the sets of values, or else a sample, and then single values that it missed."""
    space = prepared.space
    sample = list(islice(space.shuffled(Stream("vetting")), TRIED))
    if not sample:
        tried = "no" if space.size <= MAX_TRIED else f"none of {MAX_TRIED:,} sets of"
        raise InputError(f"{prepared.place}, conditions: {tried} values in vary meet them all.")
    yield from sample
    seen = {item for drawn in sample for item in drawn.items()}
    rows = (row for column in space.columns for row in _worth_trying(column.rows))
    for row in (row for row in rows if len(sample) == TRIED and not seen.issuperset(row.items())):
        others = ({**drawn, **row} for drawn in sample[:20])
        yield from islice((each for each in others if space.completed(each) is not None), 1)


def _worth_trying(rows: Sequence[Values]) -> Sequence[Values]:
    return rows if len(rows) <= _LONGEST_LIST else (rows[0], rows[-1])


def _settle(asked: object, scene: str, tried: list[Values]) -> dict[str, int | None]:
    if not isinstance(asked, Working):
        return {}
    if asked.ask.places is None:
        words = f"{scene}\n\n{asked.ask.question}"
        stated = stated_places(words)
        asked.places = max(map(asked.places_needed, tried)) if stated is None else stated
        if stated is None and asked.places and rounds_otherwise(words):
            raise InputError(
                f"{asked.place}: a number is marked to decimal places, but this asks for another "
                "rounding. Leave those words out, or give places and a tolerance that allow for it."
            )
    return {"places": asked.places, "percent": asked.in_percent(tried)}


def _word(prepared: Prepared, values: Values) -> None:
    for text in prepared.texts():
        text.at(values)
    for asked in prepared.asked:
        if isinstance(asked, Choosing):
            asked.require_apart_as_printed(values)
