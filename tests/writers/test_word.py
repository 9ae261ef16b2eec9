import io
from pathlib import Path

import docx
import pytest

from treedrill.bank.catalogue import type_files
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.document import Diagram, Formula, Table, parse
from treedrill.document.nodes import descendants
from treedrill.pages import Page, solutions_page
from treedrill.quizzes.quiz import quiz_from
from treedrill.record import Heading, Layout
from treedrill.writers import document


def opened(page):
    return docx.Document(io.BytesIO(document(page, "docx")))


@pytest.mark.parametrize("every", [6, pytest.param(1, marks=pytest.mark.slow)])
def test_solutions_keep_every_display_table_and_figure(every):
    entries = [{"type": name, "style": "free"} for name in list(type_files())[::every]]
    paper = draw_paper(Deal(quiz_from({"problem": entries}), "word", 1)).worded()
    page = solutions_page(paper, Heading("Quiz"), Layout())
    nodes, body = list(descendants(page.tree)), opened(page).element
    displays = [node for node in nodes if isinstance(node, Formula) and node.display]
    assert len(body.xpath("//m:oMathPara")) == len(displays) > 0
    tables = body.xpath("//w:tbl[w:tblPr/w:tblBorders]")
    assert len(tables) == sum(isinstance(node, Table) for node in nodes) > 0
    assert body.xpath("//wp:docPr/@descr") == [n.alt for n in nodes if isinstance(n, Diagram)]


def test_text_stays_text_and_a_table_is_a_table():
    body = parse(
        "<h1>&lt;w:p&gt; &amp; $x$</h1><ol type='I'><li>a</li><li><em>b</em></li></ol>"
        "<table><thead><tr><th colspan='2'>h</th></tr></thead>"
        "<tbody><tr><td>1</td><td>2</td></tr></tbody></table>"
    )
    made = opened(Page("T", "F", Layout(paper="a4"), body))
    assert [each.text for each in made.paragraphs[:3]] == ["<w:p> & $x$", "I.\ta", "II.\tb"]
    assert [[cell.text for cell in row.cells] for row in made.tables[0].rows] == [
        ["h", "h"],
        ["1", "2"],
    ]
    assert round(made.sections[0].page_height.mm) == 297


def test_a_paper_has_no_answer_and_the_same_bytes_from_its_record(run):
    run("quiz", "--type", "sse-split", "--style", "free", "--format", "docx", "--out", "q")
    run("key", "q", "--format", "docx", "--out", "k")
    assert Path("q/papers/01.docx").read_bytes() == Path("k/papers/01.docx").read_bytes()
    paper, solutions = (
        " ".join(each.text for each in docx.Document(f"q/{name}/01.docx").paragraphs)
        for name in ("papers", "solutions")
    )
    assert "Answer." in solutions and "Answer." not in paper and "Problem 4" in paper


def test_without_the_extra_the_run_says_what_to_install(run, monkeypatch):
    monkeypatch.setattr("treedrill.writers.find_spec", lambda name: None)
    said = run("quiz", "--format", "docx", "--jobs", 1, "--out", "q", code=2)
    assert "[word]" in said and not Path("q/record.json").exists()
