"""What a quiz file's keys do to the paper, and how each engine fills its pages."""

from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from tests.pages import sample
from tests.pdf.reading import places, reader, texts
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.dealing.records import new_record
from treedrill.document import parse, to_text
from treedrill.errors import InputError
from treedrill.pages import key_page, paper_page, solutions_page
from treedrill.pdf import ENGINES, pdf
from treedrill.quizzes.quiz import load_quiz, quiz_from
from treedrill.record import Heading, Layout, Section

each_engine = pytest.mark.parametrize("engine", ENGINES)
EXAM = """
date = 2027-03-04
time_allowed = 90
student_id = true
shuffle = true
[[section]]
title = "Second"
instructions = "Write <clearly>."
[[problem]]
section = "First"
type = "node-impurity"
count = 2
[[problem]]
type = "read-tree"
[[problem]]
section = "Second"
type = "sse-split"
count = 2
"""


def printed(quiz, version=1, seed="paper"):
    record, paper = new_record(quiz, seed), draw_paper(Deal(quiz, seed, version))
    return paper.stored, paper_page(paper.worded(), record.heading, record.layout)


def test_the_heading_and_the_sections_of_an_exam(tmp_path):
    (path := tmp_path / "exam.toml").write_text(EXAM)
    for version in (1, 2, 3):
        stored, page = printed(load_quiz(path), version)
        assert [problem.type for problem in stored.problems[3:]] == ["sse-split"] * 2
    text = to_text(page.tree)
    marks = ["March 4, 2027 · Time allowed: 90 minutes", "Name\nID\n", "First\nProblem 1 "]
    marks += ["Problem 3 ", "Second\nWrite <clearly>.\nProblem 4 "]
    assert sorted(marks, key=text.index) == marks


@pytest.mark.parametrize(
    ("named", "described", "message"),
    [
        (["A", "B", "A"], [], "problem 3: the problems of 'A' must stand together"),
        (["A", "", ""], ["B"], "no problem is in the section 'B'"),
        (["A", "", ""], ["A", "A"], "2 sections have the title 'A'"),
    ],
)
def test_a_slip_in_the_sections_is_named(named, described, message):
    problems = [{"type": "read-tree", "section": title} for title in named]
    with pytest.raises(InputError, match=message):
        quiz_from({"problem": problems, "section": [{"title": title} for title in described]})


@each_engine
def test_a_logo_and_a_formula_sheet_come_back_from_the_record_alone(run, engine):
    Image.new("RGB", (400, 100), "navy").save("crest.png")
    keys = "logo = 'crest.png'\nformula_sheet = '**Gini:** $1 - \\sum p^2$'\n"
    Path("exam.toml").write_text(f"{keys}[[problem]]\ntype = 'node-impurity'")
    run("quiz", "exam.toml", "--out", "q", "--jobs", 1, "--engine", engine)
    Path("crest.png").unlink()
    run("key", "q/record.json", "--out", "k", "--jobs", 1, "--engine", engine)
    document = Path("k/papers/01.pdf").read_bytes()
    assert document == Path("q/papers/01.pdf").read_bytes()
    assert len(reader(document).pages[0].images) == 1
    assert texts(document)[-1].startswith("FormulasheetGini:1−∑p2")
    assert Path("q/record.json").read_text().count("image/png") == 1


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("logo", "none.png", "quiz, logo: none.png: there is no such picture"),
        ("formula_sheet", "a\n\n$x^$", "quiz, formula_sheet, line 3: cannot set"),
        ("formula_sheet", "sheet.md", "give the text itself"),
    ],
)
def test_a_bad_logo_or_formula_sheet_is_refused_with_the_quiz(key, value, message):
    with pytest.raises(InputError, match=message):
        quiz_from({key: value, "problem": [{"type": "read-tree"}]})


def test_a_closed_book_leaves_the_definitions_to_the_solutions():
    layout = Layout(closed_book=True)
    assert "goes left" not in to_text(paper_page(sample.paper(1), sample.HEADING, layout).tree)
    assert "goes left" in to_text(solutions_page(sample.paper(1), sample.HEADING, layout).tree)


def test_every_page_of_a_draft_says_so():
    layout, (stored, _) = Layout(draft=True), printed(quiz_from({"problem": [{"type": "concept"}]}))
    pages = [make(sample.paper(3), sample.HEADING, layout) for make in (paper_page, solutions_page)]
    for page in [*pages, key_page([stored], sample.HEADING, layout)]:
        assert all("DRAFT" in text for text in texts(pdf(page)))


@each_engine
def test_one_problem_to_a_page_after_a_cover(engine):
    page = paper_page(sample.paper(3), sample.HEADING, Layout(spacing="one-per-page"))
    cover, *pages = texts(pdf(page, engine))
    assert "Total13.5" in cover and "Start" not in cover
    assert [(f"Start{n}" in text, f"End{n}" in text) for n, text in enumerate(pages, 1)] == [
        (True, True)
    ] * 3


@each_engine
def test_a_compact_paper_has_no_room_and_no_cover(engine):
    page = paper_page(sample.paper(6, room=16), sample.HEADING, Layout(spacing="compact"))
    pages = texts(pdf(page, engine))
    assert len(pages) == 2 and "Total" not in pages[0]


@each_engine
def test_the_rooms_take_all_that_the_page_has_to_spare(engine):
    found = places(pdf(paper_page(sample.paper(1), sample.HEADING, Layout()), engine))
    ask, below = (
        next(y for text, _, y in found if word in text) for word in ("Calculate.", "End1")
    )
    foot = 24 / 279.4
    assert ask - below > 0.15
    # Both parts ask for two lines, and one has an answer line as well.
    assert ask - below == pytest.approx(below - foot, abs=0.06)


@each_engine
@pytest.mark.parametrize("lines", [8, 14, 20])
def test_choices_stay_with_their_figure_and_no_page_is_blank(engine, lines):
    problem = sample.problem(1)
    stem = parse("<p>Words.</p>" * lines + str(sample.figure(label="Plot", height=150)))
    problem = replace(problem, stem=stem, parts=(replace(problem.parts[0], room=12),))
    paper = replace(sample.paper(0), problems=(problem,))
    pages = texts(pdf(paper_page(paper, sample.HEADING, Layout(large_print=True)), engine))
    assert all(word in pages[-1] for word in ("Plot", "Which?", "104.5"))


@each_engine
def test_a_tall_grid_of_choices_starts_under_its_stem(engine):
    problem = sample.problem(1)
    choices = [
        replace(choice, html=parse(sample.figure(label=f"Plot{choice.label}", height=190)))
        for choice in problem.parts[0].choices
    ]
    problem = replace(problem, parts=(replace(problem.parts[0], choices=tuple(choices)),))
    paper = replace(sample.paper(0), problems=(problem,))
    pages = texts(pdf(paper_page(paper, sample.HEADING, Layout(large_print=True)), engine))
    assert all(word in pages[-2] for word in ("Start1", "Thechoicesare(A)to(E).", "PlotA"))
    assert "PlotE" in pages[-1]


@each_engine
def test_a_section_above_a_full_page_leaves_no_heading_or_answer_line_alone(engine):
    problem = sample.problem(1)
    problem = replace(problem, stem=parse("<p>Words.</p>" * 26), parts=problem.parts[1:2])
    heading = Heading("Quiz", sections=[Section("Part B", 1, "Read this.\n\nAnd this.")])
    paper = replace(sample.paper(0), problems=(problem,))
    *_, first, last = texts(pdf(paper_page(paper, heading, Layout()), engine))
    assert "PartB" in first and "Words" in first
    assert "Calculate" in last and "Answer" in last


@each_engine
@pytest.mark.parametrize("paragraphs", [14, 17, 20])
def test_each_answer_line_of_a_long_problem_is_on_the_page_of_its_prompt(engine, paragraphs):
    problem = sample.problem(1)
    parts = tuple(replace(problem.parts[1], letter=letter, room=4) for letter in "abcdefghijkl")
    problem = replace(problem, stem=parse("<p>Words.</p>" * paragraphs), parts=parts)
    paper = replace(sample.paper(0), problems=(problem,))
    pages = texts(pdf(paper_page(paper, sample.HEADING, Layout()), engine))
    assert sum(page.count("Calculate") for page in pages) == len(parts)
    assert [page.count("Answer") for page in pages] == [page.count("Calculate") for page in pages]


def long_problem(paragraphs, parts):
    """The pages that hold its parts, in Typst. A cover comes before them."""
    problem = sample.problem(1)
    parts = tuple(replace(problem.parts[1], letter=letter, room=4) for letter in parts)
    problem = replace(problem, stem=parse("<p>Words.</p>" * paragraphs), parts=parts)
    paper = replace(sample.paper(0), problems=(problem,))
    pages = texts(pdf(paper_page(paper, sample.HEADING, Layout()), "typst"))
    return [page for page in pages if "Calculate" in page or "Answer" in page]


@pytest.mark.parametrize("paragraphs", range(2, 34, 2))
def test_no_part_of_a_long_problem_is_alone_on_a_page_without_the_stem(paragraphs):
    for page in long_problem(paragraphs, "abcdefgh"):
        assert page.count("Calculate") == page.count("Answer")
        assert page.count("Calculate") > 1 or "Words" in page


def test_rooms_give_way_to_keep_a_problem_on_one_page():
    # With full rooms, it is a few lines longer than a page.
    assert len(long_problem(10, "abcd")) == 1


@each_engine
def test_a_figure_stays_with_its_words_if_a_long_table_follows(engine):
    rows = "<tr><td>Row</td></tr>" * 12
    stem = f"<p>Words.</p>{sample.figure(label='Plot', height=220)}<table>{rows}</table>"
    paper = replace(sample.paper(0), problems=(replace(sample.problem(1), stem=parse(stem)),))
    pages = texts(pdf(paper_page(paper, sample.HEADING, Layout(large_print=True)), engine))
    assert any("Words" in text and "Plot" in text for text in pages)


@each_engine
def test_an_answer_grid_is_never_split(engine):
    heading = Heading("Quiz", instructions="A rule.\n\n" * 24)
    page = paper_page(sample.paper(12, room=0), heading, Layout(answer_grid=True))
    (grid,) = [text for text in texts(pdf(page, engine)) if "1a1b" in text]
    assert "12a12b" in grid
