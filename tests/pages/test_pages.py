import re
from base64 import b64decode
from io import BytesIO

import pytest
from fontTools.ttLib import TTFont
from markupsafe import Markup

from tests.pages import sample
from treedrill import record
from treedrill.document import parse, to_text
from treedrill.pages import Page, key_page, paper_page, practice_page, solutions_page, web
from treedrill.pages.fitting import choice_columns
from treedrill.pages.fonts import COMMON_MATHS, COMMON_TEXT, FACES, MATHS
from treedrill.pages.key import printed_number
from treedrill.record import Layout


def test_a_paper_has_its_furniture_and_nothing_that_gives_an_answer_away():
    page = paper_page(sample.paper(student="Ada"), sample.HEADING, Layout(answer_grid=True))
    text = to_text(page.body)
    for wanted in ("STAT 301", "Quiz 3", "Show your work.", "Ada", sample.CODE, "13.5 points"):
        assert wanted in text
    assert text.count("A row goes left if x ≤ t.") == 1
    assert "1a | 1b | 2a | 2b | 3a | 3b" in text
    source = re.sub("base64,[^)]*", "", web(page))
    assert not re.search(r"SECRET|10\.67|77\.25", source)


def test_the_right_choice_is_marked_up_like_the_others():
    body = paper_page(sample.paper(1), sample.HEADING, Layout()).body
    body = str(body)
    choices = re.findall(r'<li><span class="label">\([A-E]\).*?</li>', body)
    assert len(choices) == 5
    assert len({re.sub(r"[A-E\d]", "", choice) for choice in choices}) == 1


def test_solutions_stand_alone():
    text = to_text(solutions_page(sample.paper(1), sample.HEADING, Layout()).body)
    for wanted in ("Start1", "Which?", "(B) 101.5", "32/3 ≈ 10.67", "77.25 SECRETslip"):
        assert wanted in text
    named = set(re.findall(r"SECRET(\w+)", text))
    assert named == {"title", "step", "model", "rubric", "slip", "whyA", "whyC", "whyD", "whyE"}


def test_a_practice_sheet_runs_from_notes_to_problems_to_solutions():
    notes = [parse("<h2>Lesson</h2>")]
    page = practice_page(sample.paper(2), sample.HEADING, Layout(), "s7", "treedrill x", notes)
    text = to_text(page.body)
    marks = ("Seed s7", "treedrill x", "Lesson", "End2", "10.67", "Solutions", "SECRETstep")
    assert sorted(marks, key=text.index) == list(marks)


def version(number, parts, student=""):
    problems = [sample.stored(parts)]
    return record.Version(version=number, code=f"{number}-A3AA", student=student, problems=problems)


def key(*versions):
    return to_text(key_page(versions, sample.HEADING, Layout()).body)


def test_a_key_of_choices_has_a_row_for_each_version():
    first = version(1, [sample.choice_part("1", "C"), sample.choice_part("2", "AD")], "Ada")
    text = key(first, version(2, [sample.choice_part("1", "E"), sample.choice_part("2")], "Bo"))
    assert "1-A3AA | Ada | C | A + D\n2-A3AA | Bo | E | B" in text


def test_a_key_of_numbers_has_a_labelled_table_for_each_version():
    share = sample.number_part("1a", "75/2", 37.5, percent=True, tolerance=0, places=1)
    tied = sample.number_part("1b", "-5/2", -2.5, [record.Number("857/200", 4.285)])
    text = key(version(1, [share, tied, sample.number_part("2")]), version(2, [share]))
    assert text.endswith(
        "Paper 1-A3AA\nQuestion | Answer | Accept | Points\n1a | 37.5% |  | 2\n"
        "1b | −2.5 or 857/200 ≈ 4.29 | −2.51 to −2.49, or 4.28 to 4.29 | 2\n"
        "2 | 32/3 ≈ 10.67 | 10.66 to 10.67 | 2\n"
        "Paper 2-A3AA\nQuestion | Answer | Points\n1a | 37.5% | 2"
    )


@pytest.mark.parametrize(
    ("choice", "usual", "large"),
    [
        ("1,210.67", 5, 3),
        ("Between 2.5 and 4.5", 3, 2),
        ("A whole sentence that needs a line of its own, or nearly.", 1, 1),
        ("<table></table>", 1, 1),
        (sample.figure(), 3, 2),
    ],
    ids=lambda value: str(value)[:12],
)
def test_choices_share_a_row_when_they_fit(choice, usual, large):
    assert choice_columns([parse(choice)] * 5, Layout()) == usual
    assert choice_columns([parse(choice)] * 5, Layout(large_print=True)) == large


def test_a_web_page_embeds_only_the_fonts_that_it_uses():
    def families(body):
        html = web(Page("t", "f", Layout(), Markup(body)))
        return set(re.findall(r'@font-face \{ font-family: "([^"]+)"', html))

    assert families("<p>a</p>") == {"STIX Two Text"}
    assert families("<tex>x</tex><pre>a</pre>") == {"STIX Two Text", "STIX Two Math", "Inconsolata"}


@pytest.mark.parametrize(
    "face", [face for face in FACES if "Tall" not in face.name], ids=lambda face: face.name
)
def test_a_fonts_small_cut_has_every_common_character(face):
    whole, cut = (TTFont(face.web_font(name)).getBestCmap().keys() for name in ("", "small"))
    assert whole & set(map(ord, COMMON_MATHS if face is MATHS else COMMON_TEXT)) <= cut < whole


@pytest.mark.parametrize(
    ("body", "footer", "wanted"),
    [
        (r"<p>a <tex>\bar y \le x^2</tex></p>", "f", ""),
        ("<p>Łukasz</p>", "f", "Ł"),
        ("<p>a</p>", "Ørsted", "Ø"),
        (r"<tex>\text{Ørsted}</tex>", "f", "Ø"),
        (r"<tex>\Omega \to \infty</tex>", "f", "Ω∞"),
    ],
)
def test_a_web_page_is_small_unless_it_needs_a_rare_character(body, footer, wanted):
    html = web(Page("t", footer, Layout(), Markup(body)))
    fonts = [TTFont(BytesIO(b64decode(data))) for data in re.findall("base64,([^)]*)", html)]
    assert all(any(ord(one) in font.getBestCmap() for font in fonts) for one in wanted)
    assert wanted or len(html) < 85_000


def test_a_footer_cannot_leave_its_style_sheet():
    assert web(Page("t", '"}</style><script>', Layout(), Markup())).count("</style>") == 1


def test_a_percentage_in_the_key_has_no_bare_fraction():
    number = record.Number("81/4", 20.25)
    marking = {"answer": number, "accepted": [number], "tolerance": 0.1, "mistakes": []}
    part = record.NumberPart(id="1", name="share", points=1, places=1, percent=True, **marking)
    assert printed_number(number, part) == "20.3%"
