"""Canvas's QTI 1.2: a quiz with a question group for each pool, and an item for each part."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from lxml import etree

from treedrill import record
from treedrill.errors import InputError
from treedrill.lms.items import (
    Item,
    centre_and_margin,
    decimal,
    identifier,
    one_for_each_part,
    say,
    takes_several,
    words,
)
from treedrill.lms.markup import Styled, xml_text
from treedrill.lms.package import document, fragment, maker, manifest, resource, write_zip
from treedrill.lms.pools import PLACE, Pool, images_of, spliced
from treedrill.marking import intervals
from treedrill.questions.question import OWN
from treedrill.wording.worded import WordedPart

items = one_for_each_part
# Items have no namespace of their own: they take that of the quiz that they are put in.
E = maker()
_QTI = maker("http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
_QUIZ = maker("http://canvas.instructure.com/xsd/cccv1p0")
_IMAGES = "%24IMS-CC-FILEBASE%24/images/"
_RESPONSE = "response1"
# Canvas rounds what is typed to so many decimals, and replaces a longer question by an error.
_PLACES = 4
_LONGEST = 16_384
# It refuses to save an edit if a comment passes 5,120 characters; its editor adds a few.
_LONGEST_COMMENT = 4900
# The room that Canvas's own address of an image may take.
_ADDRESS = 200


def item_xml(item: Item, folder: Path) -> tuple[str, bytes, list[str]]:
    (part,), writer = item.parts, Styled(folder, _IMAGES)
    text = writer.write(say("question", item))
    _check_fits(item, _length(text))
    lead, general = _comments(item, writer)
    feedback = {"general_fb": general}
    conditions, scoring = [_showing("general_fb", E.other())], []
    if item.essay:
        kind, response = "essay_question", _box()
    elif part.choices:
        kind = "multiple_answers_question" if takes_several(part) else "multiple_choice_question"
        response = _choices(part, writer)
        for n, choice in enumerate(part.choices):
            if choice.feedback:
                why = say("labelled", choice.label, choice.feedback)
                feedback[f"{_label(n)}_fb"] = writer.write(why)
                conditions.append(_showing(f"{_label(n)}_fb", _test("varequal", _label(n))))
        scoring = [_scoring(_right_choices(part))]
    else:
        kind, response = "numerical_question", _box(fibtype="Decimal")
        scoring = [_scoring(test) for test in _ranges(part)]
    conditions += scoring
    if lead:
        feedback |= {"correct_fb": lead, "general_incorrect_fb": lead}
        for condition in scoring:
            condition.append(E.displayfeedback(feedbacktype="Response", linkrefid="correct_fb"))
        conditions.append(_showing("general_incorrect_fb", E.other()))
    fields = {"question_type": kind, "points_possible": decimal(item.points)}
    score = E.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    element = E.item(
        E.itemmetadata(
            E.qtimetadata(
                *(E.qtimetadatafield(E.fieldlabel(k), E.fieldentry(v)) for k, v in fields.items())
            )
        ),
        E.presentation(_material(text), response),
        E.resprocessing(E.outcomes(score), *conditions),
        *(
            E.itemfeedback(E.flow_mat(_material(html)), ident=name)
            for name, html in feedback.items()
        ),
        title=item.title,
    )
    element.set("ident", ident := identifier(fragment(element)))
    return ident, fragment(element), writer.images


def _length(html: str) -> int:
    """As Canvas will store it, with its own address for each image."""
    return len(html) + _ADDRESS * html.count(_IMAGES)


def _comments(item: Item, writer: Styled) -> tuple[str, str]:
    """The solution as two comments: one for both verdicts, if needed, and the general one below.

    An essay has no verdict. What neither comment can hold is left to the printed solutions.
    """
    pieces = [writer.write([node]) for node in say("solution", item)]
    pieces.append(writer.write(say("mistakes", item.parts[0])))
    if _length("".join(pieces)) <= _LONGEST_COMMENT:
        return "", "".join(pieces)
    cut = 0 if item.essay else _fitting(pieces, _LONGEST_COMMENT)
    lead, rest = "".join(pieces[:cut]), pieces[cut:]
    if _length("".join(rest)) > _LONGEST_COMMENT:
        note = writer.write(say("cut_short", item))
        rest = [*rest[: _fitting(rest, _LONGEST_COMMENT - len(note))], note]
    return lead, "".join(rest)


def _fitting(pieces: Sequence[str], room: int) -> int:
    """How many of the first pieces fit."""
    return bisect_right(list(accumulate(map(_length, pieces))), room)


def _check_fits(item: Item, length: int) -> None:
    stored = item.parts[0].stored
    problem = item.problem.stored
    name = problem.title if problem.type == OWN else problem.type
    place = f"canvas.zip, version {item.version}, problem {stored.id} ({name})"
    if length > _LONGEST:
        raise InputError(
            f"{place}: Canvas takes a question of at most {_LONGEST:,} characters, and this one "
            f"has {length:,}. Use shorter names or an easier problem."
        )
    if isinstance(stored, record.NumberPart) and stored.places > _PLACES:
        raise InputError(
            f"{place}: the answer needs {stored.places} decimals, and Canvas keeps {_PLACES} of "
            "what is typed. Ask it as a choice, or in other units."
        )


def _material(html: str) -> Any:
    return E.material(E.mattext(html, texttype="text/html"))


def _box(**kind: str) -> Any:
    box = E.render_fib(E.response_label(ident="answer1"), **kind)
    return E.response_str(box, ident=_RESPONSE, rcardinality="Single")


def _label(position: int) -> str:
    """Digits only, since the importer sorts feedback by the words in its identifier."""
    return str(1001 + position)


def _choices(part: WordedPart, writer: Styled) -> Any:
    labels = (
        E.response_label(
            _material(writer.write(say("labelled", choice.label, choice.html))),
            ident=_label(n),
        )
        for n, choice in enumerate(part.choices)
    )
    cardinality = "Multiple" if takes_several(part) else "Single"
    return E.response_lid(E.render_choice(*labels), ident=_RESPONSE, rcardinality=cardinality)


def _right_choices(part: WordedPart) -> Any:
    tests = [(_test("varequal", _label(n)), choice.right) for n, choice in enumerate(part.choices)]
    if not takes_several(part):
        return next(test for test, right in tests if right)
    return E("and", *(test if right else E("not", test) for test, right in tests))


def _ranges(part: WordedPart) -> Iterator[Any]:
    """Never a mistake's range: Canvas counts every numeric answer that it imports as right."""
    assert isinstance(part.stored, record.NumberPart)
    for interval in intervals(part.stored).accepted:
        centre, margin = centre_and_margin(interval)
        low, high = (decimal(Fraction(centre) + side * Fraction(margin)) for side in (-1, 1))
        ends = E("and", _test("vargte", low), _test("varlte", high))
        yield E("or", _test("varequal", centre), ends)


def _test(name: str, value: str) -> Any:
    return E(name, value, respident=_RESPONSE)


def _showing(feedback: str, test: Any) -> Any:
    show = E.displayfeedback(feedbacktype="Response", linkrefid=feedback)
    return E.respcondition(E.conditionvar(test), show, {"continue": "Yes"})


def _scoring(test: Any) -> Any:
    score = E.setvar("100", action="Set", varname="SCORE")
    return E.respcondition(E.conditionvar(test), score, {"continue": "No"})


def write(path: Path, heading: record.Heading, pools: Sequence[Pool], folder: Path) -> None:
    title, images = xml_text(heading.title), images_of(pools)
    ident = identifier(title, *(item.ident for pool in pools for item in pool.items))
    groups = (_group(pool, f"{ident}-{n}") for n, pool in enumerate(pools, 1))
    root = _QTI.section(*groups, ident="root_section")
    outline = _QTI.questestinterop(_QTI.assessment(root, ident=ident, title=title))
    settings = _QUIZ.quiz(
        _QUIZ.title(title),
        _QUIZ.description(Styled(folder, _IMAGES).write(say("instructions", heading))),
        _QUIZ.shuffle_answers("false"),
        _QUIZ.quiz_type("assignment"),
        _QUIZ.points_possible(decimal(sum(pool.points for pool in pools))),
        _QUIZ.allowed_attempts("1"),
        # The solutions would otherwise reach the first student to finish, and then the class.
        _QUIZ.hide_results("always"),
        _QUIZ.show_correct_answers("true"),
        _QUIZ.available("false"),
        identifier=ident,
    )
    quiz, meta = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    meta_kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = [
        resource(ident, "imsqti_xmlv1p2", [quiz], [f"{ident}-meta"]),
        resource(f"{ident}-meta", meta_kind, [meta]),
        *(resource(name, "webcontent", [f"images/{name}"]) for name in images),
    ]
    documents = [
        ("imsmanifest.xml", [manifest(ident, "IMS Content", "1.1.3", resources)]),
        (quiz, spliced(document(outline), pools)),
        (meta, [document(settings)]),
    ]
    figures = ((f"images/{name}", [(folder / name).read_bytes()]) for name in images)
    write_zip(path, chain(documents, figures))


def _group(pool: Pool, ident: str) -> Any:
    points = _QTI.selection_extension(_QTI.points_per_item(decimal(pool.points)))
    one = _QTI.selection_ordering(_QTI.selection(_QTI.selection_number("1"), points))
    return _QTI.section(one, etree.Comment(PLACE), ident=ident, title=str(words().pool(pool)))
