"""Moodle XML: a category for each pool, and a cloze question for a problem with several parts."""

from base64 import b64encode
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from pathlib import Path
from typing import Any

from lxml import etree

from treedrill import record
from treedrill.document import Fragment, to_text
from treedrill.lms.items import (
    FIELD,
    Item,
    as_asked,
    centre_and_margin,
    decimal,
    essays_apart,
    say,
    takes_several,
    words,
)
from treedrill.lms.markup import Styled, xml_text
from treedrill.lms.package import document, fragment, maker
from treedrill.lms.pools import PLACE, Pool, spliced
from treedrill.marking import intervals
from treedrill.wording.worded import WordedPart

items = essays_apart
E = maker()
_IMAGES = "@@PLUGINFILE@@/"
_LONGEST_NAME = 255
# Moodle takes only the percentages of its own list, which have so many decimals.
_SHARE_PLACES = 5


def item_xml(item: Item, folder: Path) -> tuple[str, bytes, list[str]]:
    def field(name: str, neutral: Fragment, **attributes: str) -> Any:
        writer = Styled(folder, _IMAGES)
        return _field(name, writer.write(neutral), writer, **attributes)

    part, writer = item.parts[0], Styled(folder, _IMAGES)
    cloze = len(item.parts) > 1
    neutral = say("cloze", item) if cloze else say("question", item)
    text = writer.write(neutral)
    details = []
    if cloze:
        kind, text = "cloze", _with_fields(text, item.parts, writer)
    elif item.essay:
        kind = "essay"
        details = [
            E.responseformat("editor"),
            # A sketch can be handed in as a photograph, with no text.
            E.responserequired("0"),
            E.responsefieldlines("10"),
            E.attachments("1"),
            E.attachmentsrequired("0"),
            field("graderinfo", say("answer", part)),
        ]
    elif part.choices:
        kind = "multichoice"
        single = "false" if takes_several(part) else "true"
        details = [E.single(single), E.shuffleanswers("false"), E.answernumbering("ABCD")]
        for choice in part.choices:
            details.append(field("answer", choice.html, fraction=_share(part, choice.right)))
            details[-1].append(field("feedback", choice.feedback))
    else:
        kind = "numerical"
        details = [
            E.answer(E.text(centre), E.tolerance(margin), field("feedback", why), fraction=share)
            for share, centre, margin, why in _numbers(part)
        ]
        details += [E.answer(E.text("*"), E.tolerance("0"), fraction="0"), E.showunits("3")]
    question = E.question(
        E.name(E.text(item.title)),
        _field("questiontext", text, writer),
        field("generalfeedback", say("solution", item)),
        E.defaultgrade(decimal(item.points)),
        *details,
        type=kind,
    )
    return item.title, fragment(question), []


def _share(part: WordedPart, right: bool) -> str:
    """A choice's percentage. Among several, a wrong one cancels a right one, as in Canvas."""
    if not takes_several(part):
        return "100" if right else "0"
    each = round(100 / sum(choice.right for choice in part.choices), _SHARE_PLACES)
    return decimal(each if right else -each)


def _field(name: str, html: str, writer: Styled, **attributes: str) -> Any:
    """Moodle keeps an image only for the field that it stands beside."""
    files = (
        E.file(
            b64encode((writer.folder / image).read_bytes()).decode(),
            name=image,
            path="/",
            encoding="base64",
        )
        for image in writer.images
    )
    # Outside CDATA, Moodle's parser drops a space that stands alone between two entities.
    return E(name, E.text(etree.CDATA(html)), *files, format="html", **attributes)


def _numbers(part: WordedPart) -> list[tuple[str, str, str, Fragment]]:
    """Percentage, centre, margin and feedback. The first match counts, as in `grade`.

    Moodle shows the first right answer in full, so that one is the answer as it was asked for.
    """
    assert isinstance(part.stored, record.NumberPart)
    bounds = intervals(part.stored)
    right = [(as_asked(part.stored), "0"), *map(centre_and_margin, bounds.accepted)]
    return [("100", *each, Fragment()) for each in dict.fromkeys(right)] + [
        ("0", *centre_and_margin(interval), mistake.feedback)
        for (_, interval), mistake in zip(bounds.mistakes, part.mistakes, strict=True)
    ]


def _with_fields(text: str, parts: Sequence[WordedPart], writer: Styled) -> str:
    """Weights are whole numbers, in the ratio of the points."""
    points = [Fraction(str(part.stored.points)) for part in parts]
    scale = lcm(*(each.denominator for each in points))
    head, *tails = text.split(FIELD)
    answers: list[tuple[bool, Fragment, Fragment]]
    for part, each, tail in zip(parts, points, tails, strict=True):
        if part.choices:
            kind = "MULTIRESPONSE" if takes_several(part) else "MULTICHOICE_V"
            answers = [
                (choice.right, say("cloze_choice", part, choice), choice.feedback)
                for choice in part.choices
            ]
        else:
            kind = "NUMERICAL"
            answers = [
                (share == "100", Fragment([f"{c}:{m}"]), why) for share, c, m, why in _numbers(part)
            ]
        alternatives = "~".join(
            ("=" if right else "%0%")
            + "#".join(_escaped(writer.write(html)) for html in (answer, _plain(why)) if html)
            for right, answer, why in answers
        )
        head += f"{{{each * scale}:{kind}:{alternatives}}}{tail}"
    return head


def _plain(feedback: Fragment) -> Fragment:
    """A field's feedback shows in a pop-up, where MathJax never runs."""
    return Fragment([" ".join(to_text(feedback).split())]) if feedback else feedback


def _escaped(html: str) -> str:
    """In a field, Moodle decodes entities once and then unescapes } and #; ~ has no escape."""
    html = html.replace("~", "&#126;").replace("&", "&amp;")
    return html.replace("}", r"\}").replace("#", r"\#")


def write(path: Path, heading: record.Heading, pools: Sequence[Pool], folder: Path) -> None:
    # A doubled slash is a slash in a category's name.
    title = xml_text(heading.title)[:_LONGEST_NAME].strip("/ ").replace("/", "//")
    # With "$course$/" in front, Moodle 5 would put the questions in a system bank.
    top = f"top/{title}".rstrip("/")
    quiz = E.quiz()
    for pool in pools:
        name = words().pool(pool, len(str(pools[-1].problem)))
        quiz.append(E.question(E.category(E.text(f"{top}/{name}")), type="category"))
        quiz.append(etree.Comment(PLACE))
    with path.open("wb") as file:
        file.writelines(spliced(document(quiz), pools))
