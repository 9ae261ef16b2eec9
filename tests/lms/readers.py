"""Reads each export back, and marks an answer by the rule of the LMS that imports it.

The rules follow the importers' source: for Moodle, question/type/multianswer and numerical; for
Canvas, gems/plugins/qti_exporter and its numerical question; for QTI 2.1, the specification.
"""

import re
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from html import unescape
from zipfile import ZipFile

from lxml import etree


@dataclass
class Box:
    """One answer. `mark` gives the share of `weight` earned, and the feedback."""

    kind: str
    weight: float
    mark: Callable[[str], tuple[float, str]] | None = None
    choices: list[str] = field(default_factory=list)
    key: str = ""


@dataclass
class Question:
    title: str
    text: str
    solution: str
    boxes: list[Box]
    ident: str = ""
    images: dict[str, bytes] = field(default_factory=dict)


@dataclass
class Group:
    title: str
    points: float
    questions: list[Question] = field(default_factory=list)


def bare(xml):
    root = etree.fromstring(xml)
    for element in root.iter("{*}*"):
        element.tag = etree.QName(element).localname
    return root


def sources(html):
    return re.findall(r'<img[^>]* src="([^"]*)"', html)


# A field ends at the first } with no backslash before it, and likewise ~ and # divide it.
CLOZE = re.compile(r"\{(\d*):([A-Z_]+):(.+?)(?<!\\)\}", re.S)


def moodle(folder):
    groups = []
    # Moodle's parser drops white space that stands alone between entities, except in CDATA.
    pieces = re.split(
        r"(<!\[CDATA\[.*?\]\]>)", (folder / "moodle.xml").read_text("utf-8"), flags=re.S
    )
    pieces[::2] = [re.sub(r"(&\w+;)\s+(?=&\w+;)", r"\1", piece) for piece in pieces[::2]]
    for question in etree.fromstring("".join(pieces).encode()):
        kind = question.get("type")
        if kind == "category":
            name = question.findtext("category/text")
            groups.append(Group(name, float(re.search(r"\(([\d.]+) points?\)$", name)[1])))
            continue
        images = {}
        for text in question.iter("text"):
            files = {f.get("name"): b64decode(f.text) for f in text.getparent().findall("file")}
            assert {f"@@PLUGINFILE@@/{name}" for name in files} == set(sources(text.text or ""))
            images |= files
        text = question.findtext("questiontext/text")
        if kind == "cloze":
            boxes = [_cloze_box(*found) for found in CLOZE.findall(text)]
            text = CLOZE.sub("{#}", text)
        else:
            assert question.findtext("shuffleanswers", "false") == "false"
            answers = [
                (
                    float(answer.get("fraction")) / 100,
                    answer.findtext("text"),
                    answer.findtext("tolerance"),
                    answer.findtext("feedback/text", ""),
                )
                for answer in question.findall("answer")
            ]
            boxes = [_moodle_box(kind, float(question.findtext("defaultgrade")), answers)]
        title, solution = (question.findtext(f"{tag}/text") for tag in ("name", "generalfeedback"))
        groups[-1].questions.append(Question(title, text, solution, boxes, images=images))
    return groups


def _cloze_box(weight, kind, body):
    answers = []
    for alternative in re.split(r"(?<!\\)~", body):
        share, rest = re.fullmatch(r"(=|%0%)(.*)", alternative, re.S).groups()
        answer, feedback = (
            unescape(piece).replace(r"\}", "}").replace(r"\#", "#")
            for piece in [*re.split(r"(?<!\\)#", rest, maxsplit=1), ""][:2]
        )
        assert not sources(answer + feedback), "a field has no files"
        answer, margin = answer.split(":") if kind == "NUMERICAL" else (answer, None)
        answers.append((float(share == "="), answer, margin, feedback))
    kinds = {"NUMERICAL": "numerical", "MULTICHOICE_V": "multichoice"}
    if kind == "MULTIRESPONSE":
        each = 1 / sum(share for share, *_ in answers)
        answers = [(each if share else -each, *rest) for share, *rest in answers]
        return _moodle_box("multichoice", int(weight), answers)
    return _moodle_box(kinds[kind], int(weight), answers)


def _moodle_box(kind, weight, answers):
    def choose(letters):
        chosen = [answers["ABCDEFGH".index(letter)] for letter in letters]
        return round(max(0, sum(each[0] for each in chosen)), 5), "".join(
            each[3] for each in chosen
        )

    def compare(typed):
        for share, answer, margin, feedback in answers:
            if answer == "*":
                return share, feedback
            centre, margin = float(answer), float(margin)
            margin += 1e-14 * max(margin, abs(centre), 1e-14)
            if centre - margin <= float(typed) <= centre + margin:
                return share, feedback
        return 0, ""

    if kind == "multichoice":
        return Box("choice", weight, choose, [answer[1] for answer in answers])
    return (
        Box("text", weight)
        if kind == "essay"
        else Box("number", weight, compare, key=answers[0][1])
    )


def canvas(folder):
    with ZipFile(folder / "canvas.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = bare(files.pop("imsmanifest.xml"))
    assert set(manifest.xpath("//file/@href")) == set(files)
    quiz = bare(files[manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href")])
    groups = []
    for section in quiz.findall("assessment/section/section"):
        assert section.findtext(".//selection_number") == "1"
        questions = [_canvas_question(item, files) for item in section.findall("item")]
        points = float(section.findtext(".//points_per_item"))
        groups.append(Group(section.get("title"), points, questions))
    return groups


def _canvas_question(item, files):
    about = {entry[0].text: entry[1].text for entry in item.iter("qtimetadatafield")}
    notes = {note.get("ident"): note.findtext(".//mattext") for note in item.iter("itemfeedback")}
    labels = item.findall(".//render_choice/response_label")

    def choose(letter):
        ident, feedback = labels["ABCDEFGH".index(letter)].get("ident"), ""
        assert not re.search("wrong|correct|solution|general|all", ident, re.I)
        for rule in item.iter("respcondition"):
            if rule.findtext("conditionvar/varequal") == ident:
                if rule.get("continue") == "No":
                    return float(rule.findtext("setvar")) / 100, feedback
                feedback = notes[rule.find("displayfeedback").get("linkrefid")]
        return 0, feedback

    def choose_several(letters):
        right = item.xpath(".//respcondition[setvar]/conditionvar/and/varequal/text()")
        idents = [labels["ABCDEFGH".index(letter)].get("ident") for letter in letters]
        return round(max(0, sum(1 if i in right else -1 for i in idents) / len(right)), 5), ""

    def compare(typed):
        """Every range counts as right, whatever its score."""
        value = Decimal(typed).quantize(Decimal("0.0001"), ROUND_HALF_UP)
        for answer in item.iter("or"):
            centre = Decimal(answer.findtext("varequal"))
            if abs(value - centre) <= Decimal(answer.findtext("and/varlte")) - centre:
                return 1, ""
        return 0, ""

    points = float(about["points_possible"])
    choices = [label.findtext(".//mattext") for label in labels]
    box = {
        "multiple_choice_question": Box("choice", points, choose, choices),
        "multiple_answers_question": Box("choice", points, choose_several, choices),
        "numerical_question": Box("number", points, compare),
        "essay_question": Box("text", points),
    }[about["question_type"]]
    used = sources("".join(text.text for text in item.iter("mattext")))
    images = {name: files[name.removeprefix("%24IMS-CC-FILEBASE%24/")] for name in used}
    text = item.findtext("presentation/material/mattext")
    assert max(map(len, notes.values())) <= 5120, "Canvas would refuse to save an edit"
    assert notes.get("correct_fb") == notes.get("general_incorrect_fb")
    solution = notes.get("correct_fb", "") + notes["general_fb"]
    return Question(item.get("title"), text, solution, [box], item.get("ident"), images)


def qti21(folder):
    with ZipFile(folder / "qti21.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert set(bare(files.pop("imsmanifest.xml")).xpath("//file/@href")) == set(files)
    test = bare(files["test.xml"])
    for part in test.iter("testPart"):
        # Otherwise a player hides the feedback, or lets it be used for a second attempt.
        control = part.find("itemSessionControl")
        assert part.get("submissionMode") == "individual"
        assert (control.get("showFeedback"), control.get("maxAttempts")) == ("true", "1")
    groups = []
    for section in test.iter("assessmentSection"):
        assert section.find("selection").get("select") == "1"
        worth, questions = set(), []
        for reference in section.findall("assessmentItemRef"):
            item = bare(files[reference.get("href")])
            most = float(item.find("*[@identifier='SCORE']").get("normalMaximum"))
            worth.add(round(most * float(reference.find("weight").get("value")), 6))
            questions.append(_qti_question(item, most, files))
        (points,) = worth
        groups.append(Group(section.get("title"), points, questions))
    return groups


def _xml(element):
    return etree.tostring(element, encoding="unicode")


def _qti_question(item, most, files):
    def mark(name, kind, weight, typed):
        response = {f"{name}_{letter}" for letter in typed} if kind == "choice" else typed
        score, feedback = _process(item, {name: response})
        return score / weight, feedback

    boxes = []
    for place in item.xpath("//*[@responseIdentifier]"):
        name = place.get("responseIdentifier")
        if place.tag == "extendedTextInteraction":
            boxes.append(Box("text", most))
            continue
        kind = "choice" if place.tag == "choiceInteraction" else "number"
        keys = _correct(item, name)
        weight, _ = _process(item, {name: keys if kind == "choice" else keys.pop()})
        boxes.append(Box(kind, weight, partial(mark, name, kind, weight), list(map(_xml, place))))
    images = {name: files[name] for name in item.xpath("//img/@src")}
    text, solution = _xml(item.find("itemBody")), _xml(item.find("*[@identifier='WORKING']"))
    return Question(item.get("title"), text, solution, boxes, item.get("identifier"), images)


def _correct(item, name):
    return set(item.xpath(f"*[@identifier='{name}']/correctResponse/value/text()"))


def _process(item, variables):
    """Runs responseProcessing. Choices are a set. A response that is not given matches nothing."""

    def value(node):
        operands = [value(child) for child in node]
        match node.tag:
            case "baseValue":
                return float(node.text) if node.get("baseType") == "float" else node.text
            case "variable":
                return variables.get(node.get("identifier"))
            case "sum":
                return sum(operands)
            case "multiple":
                return [*(operands[0] or ()), operands[1]]
            case "correct":
                return _correct(item, node.get("identifier"))
            case "member":
                return operands[0] in (operands[1] or ())
            case "match":
                first, second = ({x} if isinstance(x, str) else x for x in operands)
                return first == second
        assert (node.tag, node.get("toleranceMode")) == ("equal", "absolute")
        (x, y), (below, above) = operands, map(float, node.get("tolerance").split())
        return y is not None and x - below <= float(y) <= x + above

    def follow(rules):
        for rule in rules:
            if rule.tag == "setOutcomeValue":
                variables[rule.get("identifier")] = value(rule[0])
            else:
                follow(next((branch[1:] for branch in rule if value(branch[0])), ()))

    follow(item.find("responseProcessing"))
    shown = [name for name in variables["FEEDBACK"] if name != "WORKING"]
    notes = (item.find(f"modalFeedback[@identifier='{name}']") for name in shown)
    return variables["SCORE"], "".join(map(_xml, notes))


READERS = {"moodle": moodle, "canvas": canvas, "qti21": qti21}
