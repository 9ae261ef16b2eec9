import json
import subprocess
import sys
from itertools import combinations

import pytest
import zxingcpp
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from pypdf import PdfReader

from tests.scanning.pile import choice, number, printed, quiz, sheet, written
from treedrill.errors import InputError
from treedrill.pdf.engines import ENGINES
from treedrill.record import Student, read_record
from treedrill.scanning import layout
from treedrill.scanning.printing import sheet_files
from treedrill.scanning.sheets import Sheet

PART = st.one_of(
    st.builds(choice, st.just(""), st.sampled_from(["AB", "ABCDE", "ABCDEFGH"]), st.booleans()),
    st.builds(number, st.just(""), st.sampled_from([0.5, -123456.0])),
    st.builds(written, st.just(""), st.sampled_from([0.2, 1, 4 / 3, 2.5, 12, 13, 100])),
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(PART, min_size=1, max_size=50), st.booleans())
def test_every_part_has_a_place_of_its_own(parts, is_named):

    parts = [replace(part, id=str(n)) for n, part in enumerate(parts)]
    pages = layout.pages(quiz(parts).versions[0], is_named)
    placed = [field.part for page in pages for field in page]
    assert sorted(part for part in placed if part != "id") == sorted(part.id for part in parts)
    assert placed.count("id") == (0 if is_named else len(pages))
    for page in pages:
        boxes = [*(field.box for field in page), *layout.CORNERS, layout.QR_CODE]
        assert all(b.x + b.width <= layout.WIDTH and b.y + b.height <= layout.HEIGHT for b in boxes)
        for a, b in combinations(boxes, 2):
            assert (
                min(a.x + a.width, b.x + b.width) <= max(a.x, b.x)
                or min(a.y + a.height, b.y + b.height) <= max(a.y, b.y) + 1e-9
            )


def test_a_sheet_is_the_same_whatever_the_answers_and_the_seed():
    one = sheet_files(quiz([number("1", 3.0)], seed="one"), [(1, None)])
    assert one == sheet_files(quiz([number("1", -104.125)], seed="another"), [(1, None)])


def test_a_long_answer_widens_every_grid_and_one_too_long_is_refused():
    (page,) = layout.pages(quiz([number("1", 3.0), number("2", -123456.0)]).versions[0], True)
    assert [len(field.form.cells) for field in page] == [12, 12]
    with pytest.raises(InputError, match="longer than"):
        layout.pages(quiz([number("1", 1e50)]).versions[0], True)


def test_sheets_that_were_printed_keep_their_stamps(named, unnamed):
    """If this fails, a pile that is waiting to be scanned can no longer be read."""
    for folder, index, stamp in (
        (named, 1, "TD1:1-K3QF:1:EFW2KS2Z:2:SPJ2"),
        (unnamed, 1, "TD1:1-K3QF:2::0:ROUC"),
    ):
        assert [code.text for code in zxingcpp.read_barcodes(sheet(folder, index).picture)] == [
            stamp
        ]
    version = read_record(unnamed).versions[0]
    assert str(Sheet(version).stamp(1, layout.pages(version, False)[0])) == "TD1:1-K3QF:1::0:SXIO"


@pytest.mark.parametrize(("paper", "size"), [("letter", (612, 792)), ("a4", (595, 842))])
@pytest.mark.parametrize("engine", ENGINES)
def test_the_json_says_where_the_printed_rings_are(tmp_path, paper, size, engine):
    name = 'Łukasz "#emph[x]" <b>'
    printed(
        tmp_path, paper=paper, engine=engine, students=[Student(name, "7", number=1, versions=(1,))]
    )
    (pdf,) = PdfReader(tmp_path / "sheets.pdf").pages
    assert tuple(round(side) for side in pdf.mediabox[2:]) == size
    assert name in pdf.extract_text()
    (described,) = json.loads((tmp_path / "sheets.json").read_text("utf-8"))["pages"]
    assert (described["page"], described["code"], described["student"]) == (1, "1-K3QF", name)
    page = sheet(tmp_path)
    for bubble in described["bubbles"]:
        x, y, r = (bubble[key] * page.scale for key in "xyr")
        assert page.picture[int(y), int(x)] == 255
        for dx, dy in ((r, 0), (-r, 0), (0, r), (0, -r)):
            assert page.picture[int(y + dy), int(x + dx)] < 200


def test_printing_needs_nothing_of_the_extra_and_scanning_names_it(named):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['cv2', 'numpy', 'pypdfium2', 'zxingcpp']))\n"
        "from treedrill.record import read_record\n"
        "from treedrill.scanning.printing import sheet_files\n"
        "from treedrill.cli import main\n"
        "print(*sheet_files(read_record(sys.argv[2]), [(1, None)]))\n"
        "main()"
    )
    command = [sys.executable, "-c", code, "scan", named, "pile.pdf"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "sheets.pdf sheets.json\n")
    assert "pip install '.[scan]'" in done.stderr


@pytest.mark.parametrize(("engine", "font"), [("typst", "STIXTwoText"), ("weasyprint", "STIX-Two")])
def test_the_engine_that_is_asked_for_sets_the_sheets(run, engine, font):
    options = ("--answer-sheet", "--engine", engine, "--format", "json", "--out", "q")
    run("quiz", "--type", "node-impurity", "--count", 1, "--jobs", 1, *options)
    fonts = PdfReader("q/sheets.pdf").pages[0]["/Resources"]["/Font"].values()
    assert fonts and all(font in one["/BaseFont"] for one in fonts)


def test_the_option_is_remembered_and_a_late_student_gets_a_sheet(run, tmp_path):
    def students():
        pages = json.loads((tmp_path / "q/sheets.json").read_text())["pages"]
        assert len(PdfReader(tmp_path / "q/sheets.pdf").pages) == len(pages)
        return [page["student"] for page in pages]

    (tmp_path / "class.csv").write_text("name\nAna\nBo\n")
    options = ("--roster", "class.csv", "--format", "json", "--jobs", 1, "--out", "q")
    run("quiz", "--type", "node-impurity", "--count", 1, *options)
    assert not (tmp_path / "q/sheets.pdf").exists()
    run("key", "q", "--answer-sheet", "--format", "json", "--out", "q")
    assert students() == ["Ana", "Bo"]
    (tmp_path / "class.csv").write_text("name\nAna\nBo\nCy\n")
    run("quiz", *options)
    assert students() == ["Ana", "Bo", "Cy"]
