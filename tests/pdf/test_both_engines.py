import shutil
import subprocess
from dataclasses import replace
from io import BytesIO

import pikepdf
import pytest
from markupsafe import Markup

from tests.pages import sample
from tests.pdf.reading import places, reader, squeezed, tags, texts
from treedrill.document import parse
from treedrill.errors import InputError
from treedrill.pages import Page, paper_page, practice_page, solutions_page
from treedrill.pdf import ENGINES, key_pdf, merge, pdf
from treedrill.record import Heading, Layout, Version
from treedrill.wording.numbers import tex


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def paper(engine):
    return pdf(paper_page(sample.paper(5, "Zoë Nguyễn"), sample.HEADING, Layout()), engine)


@pytest.fixture(scope="module")
def solutions(engine):
    return pdf(solutions_page(sample.paper(1), sample.HEADING, Layout()), engine)


def page(body, **layout):
    return Page("Title", "Foot", Layout(**layout), Markup(body))


def test_every_page_has_the_code_and_its_number(paper):
    pages = texts(paper)
    assert len(pages) > 1 and "ZoëNguyễn" in pages[0]
    for number, text in enumerate(pages, 1):
        assert sample.CODE in text and f"Page{number}of{len(pages)}" in text


def test_no_question_breaks_across_pages(paper):
    for n in range(1, 6):
        assert any(f"Problem{n}" in text and f"End{n}" in text for text in texts(paper))


def test_a_question_longer_than_a_page_loses_nothing(engine):
    long = paper_page(sample.paper(2, room=14), sample.HEADING, Layout(large_print=True))
    found = places(pdf(long, engine))
    assert all(any(f"End{n}" in text for text, _, _ in found) for n in (1, 2))
    assert all(0 < y < 1 for _, _, y in found)


def test_no_answer_is_in_a_paper_its_tags_or_its_metadata(paper):
    read = reader(paper)
    hidden = [str(tag.get("/Alt")) + str(tag.get("/T")) for tag in tags(paper)]
    metadata = [str(read.metadata), str(read.outline), str(read.xmp_metadata.stream.get_data())]
    everything = "".join([*texts(paper), *hidden, *metadata])
    assert "102.5" in everything
    assert not any(secret in everything for secret in ("SECRET", "10.67", "77.25"))


def test_the_answers_and_the_working_are_in_the_solutions(solutions):
    text = "".join(texts(solutions))
    for wanted in ("(B)101.5", "32/3≈10.67", "5+3", "6.5", "SECRETrubric", "SECRETwhyD", "Age"):
        assert wanted in text
    assert "<" not in text


def test_a_pdf_is_tagged_and_its_figures_have_alt_text(solutions):
    assert b"pdfuaid" in reader(solutions).xmp_metadata.stream.get_data()
    found = list(tags(solutions))
    assert {"/H1", "/H2", "/P", "/Table", "/TD"} <= {tag["/S"] for tag in found}
    assert [tag["/Alt"] for tag in found if tag["/S"] == "/Figure"] == ["A square"]


def test_practice_solutions_start_on_a_later_page(engine):
    sheet = practice_page(sample.paper(1), sample.HEADING, Layout(), "seven", "treedrill practice")
    first, *later = texts(pdf(sheet, engine))
    assert "End1" in first and "seedseven" in first and "10.67" not in first
    assert "10.67" in later[0]


def test_the_same_page_gives_the_same_bytes_whatever_came_before(engine, solutions):
    pdf(page("<h1>Other</h1><p>QZ <em>jx</em> <code>k</code></p>"), engine)
    again = pdf(solutions_page(sample.paper(1), sample.HEADING, Layout()), engine)
    assert again == solutions
    assert not {"/CreationDate", "/ModDate"} & set(reader(again).metadata)


@pytest.mark.parametrize(("size", "points"), [("letter", (612, 792)), ("a4", (595, 842))])
def test_the_size_of_paper(engine, size, points):
    box = reader(pdf(page("<p>a</p>", paper=size), engine)).pages[0].mediabox
    assert (round(box.width), round(box.height)) == points


def test_large_print_is_larger(engine):
    def line_pitch(large):
        found = places(pdf(page("<p>One<br/>Two</p>", large_print=large), engine))
        heights = {text: y for text, _, y in found}
        return heights["One"] - heights["Two"]

    assert line_pitch(True) / line_pitch(False) == pytest.approx(16 / 11, rel=0.01)


def test_users_text_stays_text(engine):
    text = sample.AWKWARD
    stem = Markup("<p><tex>{}</tex></p><pre>{}</pre>").format(tex(text), text)
    problem = replace(sample.problem(1), stem=parse(stem + sample.figure(text, text[:12])))
    worded = replace(sample.paper(0, student=text), problems=(problem,))
    document = pdf(paper_page(worded, Heading(text, text, text), Layout()), engine)
    # The course, title, name, instructions, formula, printout and footer.
    assert texts(document)[0].count(squeezed(text)) == 7
    assert reader(document).metadata.title == f"{text}, {sample.CODE}"


@pytest.mark.parametrize("engine", ["typst", pytest.param("weasyprint", marks=pytest.mark.slow)])
def test_wide_and_tall_things_stay_on_the_page(engine):
    cells = "".join(f"<td>1,234.{n}</td>" for n in range(20))
    rows = "".join(f"<tr><td>Row{n}.</td></tr>" for n in range(70))
    body = (
        f"<table><tbody><tr>{cells}</tr></tbody></table><pre>{'x' * 150}\n{' ' * 150}y</pre>"
        f"<table><thead><tr><th>Head</th></tr></thead><tbody>{rows}</tbody></table>"
    ) + str(sample.figure(label="Foot", height=3000))
    document = pdf(page(body), engine)
    assert all(0 < x < 0.9 and 0 < y < 1 for _, x, y in places(document))
    assert all(f"Row{n}." in "".join(texts(document)) for n in range(70))
    assert all("Head" in text for text in texts(document) if "Row" in text)


def test_a_column_that_cannot_wrap_keeps_its_room(engine):
    cells = "<td>Indivisibilities</td>" + f"<td>{'12, ' * 30}</td>" * 6
    found = places(pdf(page(f"<table><tr>{cells}</tr></table>", large_print=True), engine))
    margin = 25 / 215.9
    assert next(x for text, x, _ in found if text.startswith("Indiv")) >= margin


def has_font(language):
    command = ["fc-list", f":lang={language}"]
    return shutil.which("fc-list") and subprocess.run(command, capture_output=True).stdout


@pytest.mark.parametrize(("language", "name"), [("zh", "王小明"), ("ko", "김민준"), ("hi", "कमल")])
def test_a_name_prints_in_any_script_that_the_machine_has(engine, language, name):
    if not has_font(language):
        pytest.skip(f"no font for {language}")
    body = f"<p>{name}</p>" + str(sample.figure(label=name))
    assert texts(pdf(page(body), engine))[0].count(name) == 2


@pytest.mark.parametrize(
    "body", ["<p>A\u0378</p>", sample.figure(label="A\u0378")], ids=["p", "svg"]
)
def test_a_missing_glyph_is_an_error(engine, body):
    with pytest.raises(InputError, match=r"no font on this machine.*U\+0378"):
        pdf(page(body), engine)


def test_a_figure_that_cannot_be_drawn_is_an_error(engine):
    broken = str(sample.figure()).replace("</svg>", "<g></svg>")
    with pytest.raises(InputError, match="Title"):
        pdf(page(broken), engine)


def test_a_page_reads_no_file(engine, tmp_path):
    (path := tmp_path / "a.svg").write_text(str(sample.figure())[8:-9])
    with pytest.raises(InputError, match="Title"):
        pdf(page(f'<p><img alt="a" src="{path.as_uri()}"/></p>'), engine)


@pytest.mark.parametrize("at_once", [1, 2, 40])
def test_merged_papers_start_on_fresh_sheets(engine, at_once, monkeypatch):
    monkeypatch.setattr("treedrill.pdf.merging._AT_ONCE", at_once)

    def of(pages):
        return pdf(
            page("".join(f'<section class="new-page">P{n}</section>' for n in pages)), engine
        )

    documents = [("Zoë", of([1])), ("two", of([2, 3])), ("three", of([4]))]
    merged = merge(documents)
    assert [text[:2] for text in texts(merged)] == ["P1", "", "P2", "P3", "P4"]
    read = reader(merged)
    marks = [(mark.title, read.get_destination_page_number(mark)) for mark in read.outline]
    assert marks == [("Zoë", 0), ("two", 2), ("three", 4)]
    assert merge(documents) == merged


def test_a_merged_file_is_sound_and_loses_nothing(paper, solutions):
    title = "(1 0 R) \\ )"
    merged = merge(iter([(title, solutions), ("王", paper)]))
    with pikepdf.open(BytesIO(merged), attempt_recovery=False) as opened:
        assert opened.check_pdf_syntax() == []
    assert list(filter(None, texts(merged))) == texts(solutions) + texts(paper)
    assert [mark.title for mark in reader(merged).outline] == [title, "王"]


def test_a_long_key_is_set_in_volumes_and_a_short_one_keeps_its_tags(engine, monkeypatch):
    monkeypatch.setattr("treedrill.pages.key._MOST_CELLS", 9)
    problems = [sample.stored([sample.choice_part("1", "C")])]
    versions = [
        Version(version=n, code=f"{n}-A3AA", student="", problems=problems) for n in (1, 2, 3, 4)
    ]
    first, _, last = texts(key_pdf(versions, sample.HEADING, Layout(), engine))
    assert "1-A3AAC2-A3AAC" in first and "Papers1to2" in first and "3-A3AAC4-A3AAC" in last
    assert any(tags(key_pdf(versions[:3], sample.HEADING, Layout(), engine)))


def test_a_question_that_cannot_share_the_first_page_leaves_a_cover(engine):
    document = pdf(paper_page(sample.paper(2, room=10), sample.HEADING, Layout()), engine)
    cover, first, second = texts(document)
    assert "ProblemPointsScore14.524.5Total9" in cover and "Start1" not in cover
    assert "Start1" in first and "End1" in first and "End2" in second


def test_rough_working_gives_way_so_that_two_questions_share_a_page(engine):
    def five_choice(number):
        problem = sample.problem(number)
        parts = (replace(problem.parts[0], room=10),)
        return replace(
            problem, stem=parse(str(problem.stem) + sample.figure(height=130)), parts=parts
        )

    worded = replace(sample.paper(0), problems=tuple(map(five_choice, range(1, 6))))
    pages = texts(pdf(paper_page(worded, sample.HEADING, Layout()), engine))
    assert sorted(text.count("Start") for text in pages) == [1, 2, 2]
