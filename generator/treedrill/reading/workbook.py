"""xlsx, xls and ods. The library fills a sheet's whole rectangle, so its size is checked first."""

import datetime
import io
import posixpath
import re
import zipfile
import zlib
from decimal import Decimal
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from treedrill.errors import InputError, unknown
from treedrill.reading import limits
from treedrill.reading.cells import Grid, StoredDate, StoredNumber, column_letters, tidy

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,200}+(?<!/)>(?!</)""")
_UNPLACED_CELL = re.compile(rb"""[<:]c(?=[\s>])(?![^<>]{0,200}?\sr=["'][A-Za-z]+\d+["'])""")
_CELL_TAG = re.compile(rb"[<:]c\s([^<>]{0,200})>")
_UNWORKED = re.compile(
    rb"""<c\s(?![^<>]{0,200}t=["']str)[^<>]{0,200}?r=["'](\w+)[^<>]{0,200}>"""
    rb"""<f[^<>]{0,200}>[^<>]*+(?:</f>)?(?:<v\s*/>|<v></v>)?</c>"""
)
_ODS_ROW_OR_CELL = re.compile(rb"<table:(?:covered-)?table-(row|cell)\b([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")
_MAX_TAGS = 1_000_000
_BUILT_IN_PERCENT = {"9", "10"}
_DAMAGE = (
    CalamineError,
    ElementTree.ParseError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    OverflowError,
    RuntimeError,
    ValueError,
)


def read_workbook(source: str, content: bytes, wanted: str) -> list[Grid]:
    """A grid for the wanted sheet or, if that is "", for each visible one."""
    try:
        sheets, styles = _checked(source, content) if content.startswith(b"PK") else ({}, set())
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tabs = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted:
            tabs = [tab for tab in book.sheet_names if tab.casefold() == wanted.casefold()]
            if not tabs:
                raise unknown("sheet", wanted, book.sheet_names, source)
        return [_grid(source, book, tab, sheets.get(tab, b""), styles) for tab in tabs]
    except _DAMAGE as error:
        raise InputError(
            f"{source}: the workbook is damaged or has a password ({error}). Save it again."
        ) from error


def _checked(source: str, content: bytes) -> tuple[dict[str, bytes], set[bytes]]:
    """Refuses an archive past the limits. Of an xlsx, gives each sheet and the percent styles."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if (size := sum(item.file_size for item in archive.infolist())) > limits.UNPACKED_BYTES:
        raise InputError(
            f"{source}: the workbook unpacks to {size // 10**6:,} MB, and the limit is "
            f"{limits.UNPACKED_BYTES // 10**6} MB."
        )
    if b"spreadsheet" in _member(archive, "mimetype"):
        _check_ods(source, _member(archive, "content.xml"))
        return {}, set()
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(f"{source}: not a workbook. Save it as xlsx, ods or CSV.")
    sheets = _sheet_xml(archive)
    limits.check_size(source, cells=sum(_area(source, xml) for xml in sheets.values()))
    _check_shared_text(source, _member(archive, "xl/sharedStrings.xml"), b"".join(sheets.values()))
    return sheets, _percent_styles(_member(archive, "xl/styles.xml"))


def _check_ods(source: str, xml: bytes) -> None:
    """One tag can stand for a million rows or cells."""
    for sheet in re.split(rb"<table:table[\s>]", xml):
        row = column = height = width = 0
        for kind, attributes in map(re.Match.groups, _ODS_ROW_OR_CELL.finditer(sheet)):
            count = int(repeat[1]) if (repeat := _ODS_REPEAT.search(attributes)) else 1
            row, column = (row + count, 0) if kind == b"row" else (row, column + count)
            if b"value" in attributes:
                height, width = row, max(width, column)
        limits.check_size(source, height, width)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        return b""
    with archive.open(name) as file:
        # Asking for a length keeps a member that lies about its size from being unpacked whole.
        return file.read(archive.getinfo(name).file_size + 1)


def _tree(xml: bytes) -> ElementTree.Element:
    """A list of sheets or of styles."""
    if xml.count(b"<") > _MAX_TAGS:
        raise ValueError(f"its styles or sheets have over {_MAX_TAGS:,} tags")
    return ElementTree.fromstring(xml)


def _sheet_xml(archive: zipfile.ZipFile) -> dict[str, bytes]:
    links = _tree(_member(archive, "xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    sheets = {}
    for sheet in _tree(_member(archive, "xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = {key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]
        name = posixpath.join("/xl", targets.pop(link)).lstrip("/")
        sheets[sheet.attrib["name"]] = _member(archive, archive.getinfo(name).filename)
    return sheets


def _area(source: str, xml: bytes) -> int:
    """The cells of the rectangle from A1 to the last value; formatting alone does not count."""
    limits.check_size(source, rows=min(xml.count(b"</row>"), xml.count(b"</v>")))
    height, columns = 0, set()
    for letters, row in map(re.Match.groups, _FILLED_CELL.finditer(xml)):
        columns.add(letters)
        height = max(height, int(row))
    last = max((letters.upper() for letters in columns), key=lambda x: (len(x), x), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    if _UNPLACED_CELL.search(xml):
        rows = re.split(rb"[<:]row[\s>]", xml)
        numbers = re.findall(rb"""\sr\s*=\s*["'][A-Za-z]*(\d+)""", xml)
        height = max([len(rows), *map(int, numbers)])
        width += max(len(_UNPLACED_CELL.findall(row)) for row in rows)
    limits.check_size(source, height, width)
    return height * width


def _check_shared_text(source: str, strings: bytes, sheets: bytes) -> None:
    """A text is stored once, but unpacked again for each cell that shows it."""
    sizes = [len(text) for text in re.split(rb"<(?:\w+:)?si[\s>/]", strings)[1:]]
    if max(sizes, default=0) * sheets.count(b"v>") <= limits.UNPACKED_BYTES:
        return
    uses = re.finditer(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d+)""", sheets)
    if sum(sizes[int(use[1])] for use in uses) > limits.UNPACKED_BYTES:
        raise InputError(
            f"{source}: the cells' text is past the limit of {limits.UNPACKED_BYTES // 10**6} MB."
        )


def _percent_styles(xml: bytes) -> set[bytes]:
    """A spreadsheet stores a typed 37.5% as 0.375, and only the cell's style remembers."""
    if not xml:
        return set()
    styles = _tree(xml)
    formats = _BUILT_IN_PERCENT | {
        form.attrib["numFmtId"]
        for form in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", form.get("formatCode", ""))
    }
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % index for index, style in cell_styles if style.get("numFmtId") in formats}


def _cells_in(styles: set[bytes], xml: bytes) -> set[str]:
    if not styles:
        return set()
    tags = (dict(re.findall(rb"""(\w+)=["'](\w*)""", tag[1])) for tag in _CELL_TAG.finditer(xml))
    return {tag.get(b"r", b"").decode() for tag in tags if tag.get(b"s", b"0") in styles}


def _grid(source: str, book: CalamineWorkbook, tab: str, xml: bytes, styles: set[bytes]) -> Grid:
    if b"<f" in xml and (unworked := _UNWORKED.search(xml)):
        raise InputError(
            f"{source}, sheet {tab}, cell {unworked[1].decode()}: a formula has no stored value. "
            "Open the workbook in a spreadsheet program, and save it."
        )
    sheet = book.get_sheet_by_name(tab, load_merged_cells=False)
    limits.check_size(source, *(last + 1 for last in sheet.end or ()))
    percents = _cells_in(styles, xml)
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_text(value) for value in row] for row in values]
    for number, row in enumerate(rows if percents else [], start=1):
        for index, cell in enumerate(row):
            if isinstance(cell, StoredNumber) and f"{column_letters(index)}{number}" in percents:
                row[index] = StoredNumber(f"{Decimal(cell).scaleb(2):f}%")
    return Grid(source, rows, tab=tab)


def _text(value: object) -> str:
    if isinstance(value, str):
        return tidy(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # Spreadsheets keep 15 significant digits; the rest is binary noise.
        return StoredNumber(f"{value:.15g}")
    if isinstance(value, CellError):
        return value.value
    return StoredDate(value.isoformat() if isinstance(value, datetime.date) else value)
