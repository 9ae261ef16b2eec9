import json
import re
import shlex
import subprocess
import sys
import webbrowser
from html import unescape
from pathlib import Path

import pytest
from lxml import html
from pypdf import PdfReader

from tests.practice.student import Sheet
from treedrill.authoring.written import Concept, stock
from treedrill.bank.catalogue import describe
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.document import Element, Fragment, parse
from treedrill.pages import Page
from treedrill.practice.lessons import avoiding, lessons
from treedrill.practice.plain import plainer
from treedrill.practice.spares import Stock, draw_spares, marks, spare_piles
from treedrill.quizzes.quiz import load_quiz, quiz_from
from treedrill.record import Layout


def with_spares(problems, pool):
    deal = Deal(quiz_from({"problem": problems}), "spares", 1, practice=True)
    paper = draw_paper(deal)
    piles = spare_piles(deal, paper, pool)
    spares = [one for pile in piles for one in draw_spares(Stock(deal, marks(paper)), pile)]
    return paper.stored.problems, [(n, spare.stored.problems[0]) for n, spare in spares]


def test_a_finite_bank_is_shared_out_once():
    firsts, spares = with_spares([{"type": "concept", "case": "pruning", "count": 2}], 40)
    ids = [p.givens["concept"]["id"] for p in [*firsts, *(spare for _, spare in spares)]]
    assert sorted(ids) == sorted(item.id for item in stock(Concept, "pruning", True))
    numbers = [number for number, _ in spares]
    assert abs(numbers.count(1) - numbers.count(2)) <= 1


def test_a_spare_is_like_its_problem_and_a_larger_pool_only_adds():
    problems = [{"topic": "transforms", "style": "free", "points": 9}, {"type": "statements"}]
    firsts, spares = with_spares(problems, 3)
    assert len(spares) == 6 and spares[::3] == with_spares(problems, 1)[1]
    for number, spare in spares:
        first = firsts[number - 1]
        assert (spare.type, spare.topic, spare.style) == (first.type, first.topic, first.style)
        assert sum(p.points for p in spare.parts) == sum(p.points for p in first.parts)


def test_the_default_sheet_is_small_and_has_every_lesson(tmp_path):
    sheet = Sheet(tmp_path, load_quiz())
    assert sheet.path.stat().st_size < 1_000_000
    ids = [card["id"] for card in sheet.data["cards"]]
    assert len(set(ids)) == len(ids) > 5 * len(sheet.problems)
    contents = sheet.contents()
    assert all("Worked example" in contents[f"lesson {t}"] for t in describe("concept").cases)


def test_no_lesson_works_a_problem_of_the_sheet():
    deal = Deal(load_quiz(), "s", 1, practice=True)
    first, *rest = early = lessons(Stock(deal, frozenset()))
    other, *kept = avoiding(early, Stock(deal, first.marks))
    assert kept == rest and other.topic == first.topic
    assert other.marks and other.marks.isdisjoint(first.marks) and other.html != first.html


def test_a_long_sheet_is_small_and_still_readable(long):
    assert long.path.stat().st_size < 3_000_000
    solutions = html.fromstring(long.html).find_class("solution")
    assert len(solutions) == len(long.problems) == 300
    assert all(each.findall("h3") for each in solutions)
    assert len(html.fromstring(long.html).find_class("answers")[0]) == len(solutions)


def test_a_plainer_sheet_gives_up_the_least_first():
    figure = '<figure><svg width="9" height="9" aria-label="A &lt; tree"></svg></figure>'
    stem = parse(f"<p>Stem <tex>x &lt; 2^2</tex></p>{figure}")
    working = parse(f'Step{figure}<h3>Wrong</h3><ol class="mistakes"><li>Slip</li></ol>')
    question = Element("section", [*stem], {"class": "question"})
    solution = Element("section", [*working], {"class": "solution"})
    versions = list(plainer(Page("", "", Layout(), Fragment([question, solution]))))
    assert [(v.count("<svg"), "Slip" in v) for v in versions] == [(2, True), (1, False), (0, False)]
    assert all(v.count("Stem x &lt; 2²") == 1 and "Step" in v for v in versions)
    assert versions[-1].count("A &lt; tree") == 2


def test_the_printed_command_makes_the_same_bytes(run):
    options = ["--type", "concept", "--pool", 0, "--notes", "--paper", "a4", "--large-print"]
    run("practice", *options, "--seed", "it's <b>", "--format", "html", "--out", "a")
    page = Path("a/practice.html").read_text("utf-8")
    (command,) = set(map(unescape, re.findall("<code>(treedrill practice.*?)</code>", page)))
    run(*shlex.split(command)[1:], "--format", "html", "--out", "b")
    assert Path("b/practice.html").read_text("utf-8") == page


@pytest.mark.slow
def test_two_processes_write_the_same_bytes_as_one(run):
    for jobs in (1, 2):
        options = ["--type", "concept", "--type", "node-impurity", "--count", 4, "--seed", 4]
        run("practice", *options, "--jobs", jobs, "--out", jobs)
    for name in ("practice.html", "practice.pdf"):
        assert Path("1", name).read_bytes() == Path("2", name).read_bytes()


def test_notes_put_the_sheets_lessons_in_front_of_the_pdf(run):
    options = ["--type", "sse-split", "--count", 1, "--engine", "typst", "--format", "pdf"]
    run("practice", *options, "--seed", 1, "--notes", "--out", "a")
    text = " ".join(page.extract_text() for page in PdfReader("a/practice.pdf").pages)
    places = [text.index(words) for words in ("Choosing a split", "Worked example", "Problem 1")]
    assert places == sorted(places) and "Random forests" not in text


def test_practice_imports_neither_publishing_nor_multiprocessing(tmp_path):
    script = f"""
import sys
sys.modules["multiprocessing"] = sys.modules["treedrill.publishing"] = None
from treedrill import make_practice, quiz_from
quiz = quiz_from({{"problem": [{{"type": "concept"}}]}})
make_practice(quiz, {str(tmp_path)!r}, formats=["html", "json"], pool=0)"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert (tmp_path / "record.json").is_file()


def test_open_shows_the_page(run, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    output = run("practice", "--count", 1, "--pool", 0, "--format", "json,html", "--open")
    assert opened == [Path("output/practice-1/practice.html").resolve().as_uri()]
    assert "No browser was found" in output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--pool 51", "0 to 50 spares"),
        ("--pool 7 --count 300", "0 to 6 spares"),
        ("--pool -1", "--pool"),
        ("--open --format json", "add html or pdf"),
    ],
)
def test_bad_options_write_nothing(run, options, message):
    assert message in run("practice", *options.split(), "--out", "a", code=2)
    assert not Path("a").exists()


def test_a_practice_sheet_never_shows_an_exams_own_numbers(run):
    Path("exam.toml").write_text(
        '[[problem]]\ntype = "node-impurity"\ncase = "gini"\ngivens = { counts = [613, 417] }\n'
        '[[problem]]\ntype = "sse-split"\nsame = true\n'
    )
    givens = {}
    for command in ("quiz", "practice"):
        run(command, "exam.toml", "--seed", "s", "--format", "json", "--out", command)
        (version,) = json.loads(Path(command, "record.json").read_bytes())["versions"]
        givens[command] = [problem["givens"] for problem in version["problems"]]
    assert givens["quiz"][0]["counts"] == [613, 417] != givens["practice"][0]["counts"]
    assert givens["quiz"][1] != givens["practice"][1]
