"""QTI 2.1: a test with a section for each pool, and a file for each item."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from lxml import etree

from treedrill import record
from treedrill.document import Fragment
from treedrill.lms.items import (
    Item,
    as_asked,
    centre_and_margin,
    decimal,
    essays_apart,
    identifier,
    say,
    takes_several,
    words,
)
from treedrill.lms.markup import Xhtml, xml_text
from treedrill.lms.package import document, maker, manifest, resource, write_zip
from treedrill.lms.pools import Pool, images_of
from treedrill.marking import Interval, intervals
from treedrill.wording.environment import environment
from treedrill.wording.worded import WordedPart

items = essays_apart
_NAMESPACE = "http://www.imsglobal.org/xsd/imsqti_v2p1"
_STYLE = "item.css"
# Players work in floats, in which 0.3 - 0.1 is not 0.2: the edges need a little room.
_FLOAT_ERROR = 1e-9
E = maker(_NAMESPACE)


def item_xml(item: Item, folder: Path) -> tuple[str, bytes, list[str]]:
    writer = Xhtml(folder)
    writer.raster = True
    body = _content(writer.write(say("interactive", item)))
    declarations, rules, feedback = [], [], {}
    lettered = len(item.parts) > 1
    places = body.findall(f".//{{{_NAMESPACE}}}field")
    for part, place in zip(item.parts, places, strict=True):
        name = f"RESPONSE_{part.letter.upper()}" if lettered else "RESPONSE"
        declarations.append(_declaration(part, name))
        place.getparent().replace(place, _interaction(part, name, writer))
        branches = [(test, _add(part.stored.points)) for test in _right(part, name)]
        for n, (test, why) in enumerate(_wrong(part, name), 1):
            feedback[f"{name}_{n}"] = say("labelled", part.letter if lettered else "", why)
            branches.append((test, _show(f"{name}_{n}")))
        if branches:
            others = (E.responseElseIf(*branch) for branch in branches[1:])
            rules.append(E.responseCondition(E.responseIf(*branches[0]), *others))
    # An essay comes before the marked parts of its problem, so it must not show their working.
    feedback["WORKING"] = say("answer", item.parts[0]) if item.essay else say("solution", item)
    writer.raster = False
    start = [] if item.essay else [E.setOutcomeValue(_float(0), identifier="SCORE")]
    element = E.assessmentItem(
        *declarations,
        *_scores(item.points),
        E.outcomeDeclaration(identifier="FEEDBACK", cardinality="multiple", baseType="identifier"),
        E.stylesheet(href=_STYLE, type="text/css"),
        E.itemBody(body),
        E.responseProcessing(*start, *rules, _show("WORKING")),
        *(
            E.modalFeedback(
                _content(writer.write(neutral)),
                outcomeIdentifier="FEEDBACK",
                identifier=name,
                showHide="show",
            )
            for name, neutral in feedback.items()
        ),
        title=item.title,
        adaptive="false",
        timeDependent="false",
    )
    element.set("identifier", ident := identifier(document(element)))
    return ident, document(element), writer.images


def _content(xhtml: str) -> Any:
    return etree.fromstring(f'<div xmlns="{_NAMESPACE}" class="treedrill">{xhtml}</div>')


def _declaration(part: WordedPart, name: str) -> Any:
    if isinstance(part.stored, record.TextPart):
        return E.responseDeclaration(identifier=name, cardinality="single", baseType="string")
    if isinstance(part.stored, record.ChoicePart):
        kind, keys = "identifier", [f"{name}_{label}" for label in part.stored.answer]
    else:
        kind, keys = "float", [as_asked(part.stored)]
    right = E.correctResponse(*map(E.value, keys))
    cardinality = "multiple" if takes_several(part) else "single"
    return E.responseDeclaration(right, identifier=name, cardinality=cardinality, baseType=kind)


def _interaction(part: WordedPart, name: str, writer: Xhtml) -> Any:
    if isinstance(part.stored, record.TextPart):
        return E.extendedTextInteraction(responseIdentifier=name, expectedLines="10")
    if isinstance(part.stored, record.NumberPart):
        return E.p(E.textEntryInteraction(responseIdentifier=name, expectedLength="12"))
    choices = (
        E.simpleChoice(
            _content(writer.write(say("labelled", choice.label, choice.html))),
            identifier=f"{name}_{choice.label}",
        )
        for choice in part.choices
    )
    most = str(len(part.choices) if takes_several(part) else 1)
    return E.choiceInteraction(*choices, responseIdentifier=name, shuffle="false", maxChoices=most)


def _right(part: WordedPart, name: str) -> list[Any]:
    if isinstance(part.stored, record.NumberPart):
        return [_within(name, interval) for interval in intervals(part.stored).accepted]
    return (
        [E.match(E.variable(identifier=name), E.correct(identifier=name))] if part.choices else []
    )


def _wrong(part: WordedPart, name: str) -> Iterator[tuple[Any, Fragment]]:
    if isinstance(part.stored, record.NumberPart):
        bounds = intervals(part.stored).mistakes
        for (_, interval), mistake in zip(bounds, part.mistakes, strict=True):
            yield _within(name, interval), mistake.feedback
    for choice in part.choices:
        if choice.feedback and not choice.right:
            yield _chosen(part, name, choice.label), choice.feedback


def _chosen(part: WordedPart, name: str, label: str) -> Any:
    choice = E.baseValue(f"{name}_{label}", baseType="identifier")
    return E("member" if takes_several(part) else "match", choice, E.variable(identifier=name))


def _within(name: str, interval: Interval) -> Any:
    centre, margin = centre_and_margin(interval)
    margin = decimal(float(margin) + _FLOAT_ERROR)
    return E.equal(
        E.baseValue(centre, baseType="float"),
        E.variable(identifier=name),
        toleranceMode="absolute",
        tolerance=f"{margin} {margin}",
    )


def _float(value: float) -> Any:
    return E.baseValue(decimal(value), baseType="float")


def _add(points: float) -> Any:
    total = E.sum(E.variable(identifier="SCORE"), _float(points))
    return E.setOutcomeValue(total, identifier="SCORE")


def _show(feedback: str) -> Any:
    added = E.baseValue(feedback, baseType="identifier")
    shown = E.multiple(E.variable(identifier="FEEDBACK"), added)
    return E.setOutcomeValue(shown, identifier="FEEDBACK")


def _scores(points: float) -> list[Any]:
    number = {"cardinality": "single", "baseType": "float"}
    most = decimal(points)
    return [
        E.outcomeDeclaration(
            E.defaultValue(E.value("0")), identifier="SCORE", normalMaximum=most, **number
        ),
        E.outcomeDeclaration(E.defaultValue(E.value(most)), identifier="MAXSCORE", **number),
    ]


def write(path: Path, heading: record.Heading, pools: Sequence[Pool], folder: Path) -> None:
    title, written = xml_text(heading.title), [item for pool in pools for item in pool.items]
    ident = identifier(title, *(item.ident for item in written))
    # A worked solution may give away its problem's written answer, so those are handed in first.
    stages: dict[str, list[Any]] = {"written": [], "marked": []}
    for n, pool in enumerate(pools, 1):
        stages["written" if pool.essay else "marked"].append(_section(pool, f"{ident}-{n}"))
    if instructions := Xhtml(folder).write(say("instructions", heading)):
        first = (stages["written"] or stages["marked"])[0]
        first.insert(1, E.rubricBlock(_content(instructions), view="candidate"))
    total = E.sum(E.testVariables(variableIdentifier="SCORE", weightIdentifier="WEIGHT"))
    test = E.assessmentTest(
        *_scores(sum(pool.points for pool in pools)),
        *(_test_part(name, sections) for name, sections in stages.items() if sections),
        E.outcomeProcessing(E.setOutcomeValue(total, identifier="SCORE")),
        identifier=ident,
        title=title,
    )
    resources = [
        resource(ident, "imsqti_test_xmlv2p1", ["test.xml"], (item.ident for item in written)),
        *(
            resource(item.ident, "imsqti_item_xmlv2p1", [f"{item.ident}.xml", _STYLE, *item.images])
            for item in written
        ),
    ]
    documents = [
        ("imsmanifest.xml", [manifest(ident, "QTIv2.1 Package", "1.0.0", resources)]),
        ("test.xml", [document(test)]),
        (_STYLE, [environment().get_template(f"lms/{_STYLE}").render(words=words()).encode()]),
    ]
    questions = ((f"{item.ident}.xml", [item.xml()]) for item in written)
    figures = ((name, [(folder / name).read_bytes()]) for name in images_of(pools))
    write_zip(path, chain(documents, questions, figures))


def _test_part(name: str, sections: Sequence[Any]) -> Any:
    """Players show feedback only if told to, and some only for items handed in one by one."""
    control = E.itemSessionControl(maxAttempts="1", showFeedback="true", allowReview="true")
    return E.testPart(
        control, *sections, identifier=name, navigationMode="nonlinear", submissionMode="individual"
    )


def _section(pool: Pool, ident: str) -> Any:
    """The weight brings each item to the pool's points."""
    references = (
        E.assessmentItemRef(
            E.weight(identifier="WEIGHT", value=decimal(pool.points / item.points)),
            identifier=item.ident,
            href=f"{item.ident}.xml",
        )
        for item in pool.items
    )
    title = str(words().pool(pool))
    return E.assessmentSection(
        E.selection(select="1"), *references, identifier=ident, title=title, visible="true"
    )
