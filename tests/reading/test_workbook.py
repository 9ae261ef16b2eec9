import zipfile
from fractions import Fraction as F

import openpyxl
import pytest
import xlwt

from treedrill.errors import InputError
from treedrill.reading import Reading, read_sheet

ROWS = [["x", "y"], [0.1, "a"], [0.1 + 0.2, True], [1.234, None]]


def workbook(tmp_path, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    change(book)
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def rewritten(path, members):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()} | members
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, content in members.items():
            new.writestr(name, content)
    return path


def sheet_xml(rows):
    return {"xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>"}


def test_decimals_are_exact_and_cells_keep_their_place(tmp_path):
    def change(book):
        book.active.move_range("A1:B4", rows=2, cols=1)
        book.active["A1"] = "Title"
        book.active["XFD1048576"].number_format = "0.00"
        book.create_sheet("Notes", 0)["A1"] = "See the next sheet"

    sheet = read_sheet(workbook(tmp_path, change))
    assert sheet.column("x").values() == [F(1, 10), F(3, 10), F(1234, 1000)]
    assert sheet.column("y").values() == ["a", "TRUE", None]
    assert sheet.column("x").place(0).endswith("row 4, column B (x)")


def test_a_percentage_is_read_as_it_is_shown(tmp_path):
    def change(book):
        book.active["A2"].number_format = "0%"
        book.active["A3"].number_format = "0.0%"
        book.active["A4"].number_format = '0"%"'

    assert read_sheet(workbook(tmp_path, change)).column("x").cells == ("10%", "30%", "1.234")


def test_a_spreadsheet_error_is_named(tmp_path):
    path = workbook(tmp_path, lambda book: book.active.cell(3, 1, "#DIV/0!"))
    with pytest.raises(InputError, match=r"row 3, column A.*#DIV/0!"):
        read_sheet(path).column("x").values()


def test_two_tables_need_a_name_that_only_one_has(tmp_path):
    def change(book):
        other = book.create_sheet("Other")
        other.append(["u", "v"])
        other.append([1, 2])

    path = workbook(tmp_path, change)
    assert read_sheet(path, ["v"]).column("v").values() == [2]
    with pytest.raises(InputError, match=r"several sheets hold a table \(Sheet, Other\)"):
        read_sheet(path)


@pytest.mark.parametrize(
    ("cell", "message"), [("A1048576", "rows"), ("XFD2", "columns"), ("ALL200000", "cells")]
)
def test_a_sparse_sheet_is_refused(tmp_path, cell, message):
    with pytest.raises(InputError, match=f"{message}, and the limit"):
        read_sheet(workbook(tmp_path, lambda book: book.active.__setitem__(cell, 1)))


def test_a_sparse_sheet_whose_cells_have_no_address_is_refused(tmp_path):
    rows = '<row><c><v>1</v></c></row><row r="900000"><c><v>1</v></c></row>'
    with pytest.raises(InputError, match="900,000 rows"):
        read_sheet(rewritten(workbook(tmp_path), sheet_xml(rows)))


def test_bombs_are_refused(tmp_path):
    with pytest.raises(InputError, match="unpacks to 101 MB"):
        read_sheet(rewritten(workbook(tmp_path), {"xl/styles.xml": bytes(101_000_000)}))
    rows = "".join(f'<row><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 200))
    strings = {"xl/sharedStrings.xml": f"<sst><si><t>{'a' * 10**6}</t></si></sst>"}
    with pytest.raises(InputError, match="text is past the limit"):
        read_sheet(rewritten(workbook(tmp_path), sheet_xml(rows) | strings))


def test_a_cut_off_workbook_is_refused(tmp_path):
    path = workbook(tmp_path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        read_sheet(path)


def test_a_sheet_can_be_named(tmp_path):
    def change(book):
        other = book.create_sheet("Other")
        for row in (["x", "y"], [1, 2]):
            other.append(row)

    path = workbook(tmp_path, change)
    assert read_sheet(path, reading=Reading(sheet="other")).column("y").values() == [2]
    with pytest.raises(InputError, match="Did you mean 'Other'"):
        read_sheet(path, reading=Reading(sheet="Others"))


def test_a_formula_that_was_never_worked_out_is_no_blank(tmp_path):
    with pytest.raises(InputError, match="cell A3: a formula has no stored value"):
        read_sheet(workbook(tmp_path, lambda book: book.active.cell(3, 1, "=1+1")))


def ods(tmp_path, repeats):
    text = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="0.1"/>'
    rows = [(1, text), (repeats, number), (10**6, "<table:table-cell/>")]
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{n}">{cell}</table:table-row>'
        for n, cell in rows
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{table}</table:table>')
    return tmp_path / "t.ods"


def test_ods(tmp_path):
    assert read_sheet(ods(tmp_path, 2)).column("x").values() == [F(1, 10)] * 2
    with pytest.raises(InputError, match="1,000,001 rows"):
        read_sheet(ods(tmp_path, 10**6))


def test_xls(tmp_path):
    book = xlwt.Workbook()
    tab = book.add_sheet("Data")
    for number, row in enumerate(ROWS, start=2):
        for index, value in enumerate(row):
            tab.write(number, index, value)
    book.save(tmp_path / "t.xls")
    sheet = read_sheet(tmp_path / "t.xls")
    assert sheet.column("x").values() == [F(1, 10), F(3, 10), F(1234, 1000)]
    assert (sheet.column("y").values(), sheet.rows) == (["a", "TRUE", None], (4, 5, 6))
