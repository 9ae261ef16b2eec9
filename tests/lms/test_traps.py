"""What an importer would get wrong, given the chance."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from lxml import etree, html
from markupsafe import Markup, escape
from PIL import Image, ImageOps

from tests.lms.readers import READERS
from treedrill import record
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.document import Step, parse
from treedrill.errors import InputError
from treedrill.lms.images import image_file
from treedrill.lms.mathjax import formula
from treedrill.quizzes.quiz import quiz_from
from treedrill.wording.worded import WordedChoice
from treedrill.writers.export import join_items, write_items

NAMES = [r"<b>\(x\)#$&_{}", "{1:SA:=a}", "$$y$$ ~ {#1 \\"]
each_system = pytest.mark.parametrize("system", READERS)


def exported(folder, system, change, title="Quiz", instructions="", alone=False, **fields):
    """A free-response sse-split, after `change` has been made to its first part."""
    paper = draw_paper(
        Deal(quiz_from({"problem": [{"type": "sse-split", "style": "free"}]}), "", 1)
    )
    worded = paper.worded()
    (problem,) = worded.problems
    others = () if alone else problem.parts[1:]
    problem = replace(problem, parts=(change(problem.parts[0]), *others), **fields)
    write_items(replace(worded, problems=(problem,)), [system], folder, "record.json")
    join_items([1], record.Heading(title, "", instructions), [system], folder)
    return READERS[system](folder)


def with_key(*exact, places=2, tolerance=0.01):
    numbers = [record.Number(text, float(text)) for text in exact]
    key = {"answer": numbers[0], "accepted": numbers, "places": places, "mistakes": []}
    return lambda part: replace(
        part, stored=msgspec.structs.replace(part.stored, tolerance=tolerance, **key), mistakes=()
    )


def seen(markup):
    return html.fromstring(f"<div>{markup}</div>").text_content()


@each_system
@pytest.mark.parametrize(
    ("change", "right", "wrong"),
    [
        (with_key("0"), "0 -0.01 0.01", "0.011 -0.02"),
        (with_key("0", places=0, tolerance=0.0), "0 0.0", "0.01 1"),
        (with_key("2.5", "-11.7"), "2.49 2.51 -11.71 -11.69", "0 2.52 -11.72 11.7"),
        (with_key("0.3", tolerance=0.1), "0.2 0.4", "0.1999 0.4001"),
        (with_key("123456789.01"), "123456789 123456789.02", "123456789.03"),
    ],
)
def test_zero_ties_and_edges(tmp_path, system, change, right, wrong):
    box = exported(tmp_path, system, change)[0].questions[0].boxes[0]
    assert {box.mark(typed)[0] for typed in right.split()} == {1}
    assert {box.mark(typed)[0] for typed in wrong.split()} == {0}


def test_moodle_shows_the_answer_as_it_was_asked_for(tmp_path):
    (question,) = exported(tmp_path, "moodle", with_key("-10.6651234"))[0].questions
    assert question.boxes[0].key == "-10.67"
    assert "(a) Answer." in " ".join(seen(question.solution).split())


@pytest.mark.parametrize(("system", "part_marks"), [("moodle", 0.5), ("canvas", 0.5), ("qti21", 0)])
@pytest.mark.parametrize("alone", [True, False])
def test_select_all(tmp_path, system, part_marks, alone):
    def change(part):
        choices = [record.Choice(label, label, None, None) for label in "ABCD"]
        stored = record.ChoicePart(
            id="1a", name="n", points=1, answer="AC", choices=choices, select_all=True
        )
        worded = tuple(WordedChoice(x, parse(x), x in "AC", parse("")) for x in "ABCD")
        return replace(part, stored=stored, choices=worded, mistakes=())

    box = exported(tmp_path, system, change, alone=alone)[0].questions[0].boxes[0]
    marks = [box.mark(letters)[0] for letters in ("AC", "A", "ACD", "ABCD", "B")]
    assert marks == [1, part_marks, part_marks, 0, 0]


@pytest.mark.parametrize(("paragraphs", "whole"), [(14, True), (40, False)])
def test_a_long_solution_still_lets_canvas_save_an_edit(tmp_path, paragraphs, whole):
    html = parse("".join(f"<p>Line {n}. {'word ' * 80}</p>" for n in range(paragraphs)))
    steps = (Step(parse("Working"), html),)
    (question,) = exported(tmp_path, "canvas", lambda part: part, steps=steps)[0].questions
    shown = [int(n) for n in re.findall(r"Line (\d+)", question.solution)]
    assert shown == list(range(len(shown))) and len(shown) >= 14
    assert (len(shown) == paragraphs) == whole == ("too long" not in question.solution)


def test_canvas_refuses_what_it_would_spoil(tmp_path):
    with pytest.raises(InputError, match=r"problem 1a \(sse-split\): the answer needs 5 decimals"):
        exported(tmp_path, "canvas", with_key("0.00004", places=5, tolerance=1e-5))
    with pytest.raises(InputError, match="at most 16,384 characters"):
        exported(tmp_path, "canvas", lambda part: replace(part, prompt=Markup("long " * 3300)))


@pytest.mark.parametrize("name", NAMES)
def test_feedback_comes_out_of_a_cloze_field_as_it_went_in(tmp_path, name):
    feedback = parse(Markup(r"<tex>\frac{1}{2} &lt; \{3\}</tex> ") + escape(name))

    def change(part):
        return replace(part, mistakes=tuple(replace(m, feedback=feedback) for m in part.mistakes))

    paper = draw_paper(
        Deal(quiz_from({"problem": [{"type": "sse-split", "style": "free"}]}), "", 1)
    )
    mistake = paper.stored.problems[0].parts[0].mistakes[0].number.value
    (question,) = exported(tmp_path, "moodle", change)[0].questions
    assert len(question.boxes) == len(paper.stored.problems[0].parts)
    shown = seen(question.boxes[0].mark(str(mistake))[1]).replace("\u2060", "")
    assert shown == "1/2 < {3} " + name


@pytest.mark.parametrize("name", NAMES)
def test_a_columns_name_stays_text(run, name):
    with Path("data.csv").open("w", newline="") as file:
        rows = ([n * 7 % 41, n * n % 23] for n in range(40))
        csv.writer(file).writerows([[f"{name}x", name], *rows])
    data = ("--data", "data.csv", "--response", name, "--type", "sse-split", "--count", 1)
    run("quiz", *data, "--seed", 1, "--style", "free", "--format", ",".join(READERS), "--out", "o")
    for system, read in READERS.items():
        questions = [question for group in read(Path("o")) for question in group.questions]
        assert sum(len(question.boxes) for question in questions) == 4
        for question in questions:
            text = seen(question.text)
            assert name in text.replace("\u2060", ""), system
            assert not re.search(r"<b>\\\(|\$\$|\{1:SA|\{#1", text + seen(question.solution))
            assert not re.search(r"<b>|\{[^}]*<[^}]*\}", question.text + question.solution)


@each_system
def test_a_title_stays_text(tmp_path, system):
    groups = exported(tmp_path, system, lambda part: part, "A/B <!--items-->\x01", "<i>\x01")
    assert len(groups[0].questions) == 1
    if system == "moodle":
        assert groups[0].title == "top/A//B <!--items-->/Problem 1 (6 points)"


@pytest.mark.parametrize(
    ("tex", "written"),
    [
        ("-1{,}250.5", "−1,250.5"),
        (r"x < \text{left}", r"\(x &lt; \text{left}\)"),
        (r"\text{1:SA:=a}", r"\({\text{1}{:}\text{SA}{:}\text{=a}}\)"),
        (r"y_\text{a\_b\textbackslash{})}", r"\(y_{\text{a}\_\text{b}\backslash \text{)}}\)"),
    ],
)
def test_formulas_for_mathjax(tex, written):
    assert formula(tex, False) == written


def test_a_long_display_is_cut_only_outside_brackets():
    term = r"\left(\frac{1 + 2}{3} + \frac{4}{5}\right)^2"
    pieces = re.findall(r"\\\(\\displaystyle (.*?)\\\)", formula(f"S = {term} + {term} = 7", True))
    assert pieces == ["S ", f"{{}}= {term} ", f"{{}}+ {term} ", "{}= 7"]


def test_a_script_that_our_font_lacks_is_left_to_the_browser(tmp_path):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><text>{}</text></svg>'
    assert image_file(*parse(svg.format("Muñoz")), tmp_path, raster=True).endswith(".png")
    name = image_file(*parse(svg.format("価格")), tmp_path, raster=True)
    assert etree.parse(tmp_path / name).getroot()[0].text == "価格"


def test_a_png_shows_its_label_on_white_at_one_and_a_half_times_the_size(tmp_path):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="20" font-size="14" '
        'font-family="STIX Two Text, serif"><text x="40" y="15">a"#\\b</text></svg>'
    )
    with Image.open(tmp_path / image_file(*parse(svg), tmp_path, raster=True)) as image:
        assert image.size == (120, 30)
        assert image.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
        left, _, right, _ = ImageOps.invert(image.convert("L")).getbbox()
    assert 58 <= left < 64 and right > 95
