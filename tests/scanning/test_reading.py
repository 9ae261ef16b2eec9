"""What is read from one page, against what the simulated student meant."""

import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from benchmarks import scan_devices
from benchmarks.scan_accuracy import trial
from benchmarks.scan_sheets import Hand
from tests.scanning.pile import PEN, STUDENTS, choice, number, printed, rows, saved, sheet, written
from treedrill.pdf.engines import ENGINES

ANSWERS = {"1": "C", "2": "B", "3": "H", "4": "ACD", "5": "1.33", "6": "20+3+0.5", "7": "-32/3"}
READ = ANSWERS | {"6": "23.5", "7": "'-32/3", "8": ""}


@pytest.fixture
def read(run, named):
    def read(picture, name="scan.tif", folder=named, **options):
        run("scan", folder, saved(name, picture, **options), "--out", "read")
        (row,) = rows("read/responses.csv")
        return {part: cell for part, cell in row.items() if part.isdigit()}

    return read


@pytest.mark.parametrize("style", ["fill", "scribble", "tick", "cross"])
@pytest.mark.parametrize("device", ["scanner", "copier", "phone"])
def test_each_hand_on_each_device(read, named, style, device):
    page = sheet(named, 0, ANSWERS, Hand(style, wobble=0.3))
    cells = read(scan_devices.captured(page.picture, scan_devices.DEVICES[device], page.rng))
    # Only in black and white might the blank be a light mark.
    assert cells == READ | {"8": "??" if device == "copier" else ""}
    assert Path("read/review.html").read_text("utf-8").count(" data-blank>") == (device == "copier")


@pytest.mark.parametrize(
    "flaw",
    ["faint", "doubled", "half-erased", "crossed-out", "only-written", "circled", "overruled"],
)
def test_a_flawed_answer_is_a_doubt_and_spoils_no_other(read, named, flaw):
    page = sheet(named, 0, {part: ANSWERS[part] for part in "234567"})
    page.spoil("1", "C", flaw, PEN)
    page.spoil("8", "12.5", flaw, PEN)
    assert read(page) == READ | {"1": "" if flaw == "only-written" else "??", "8": "??"}


@pytest.mark.parametrize(
    ("part", "marks"), [("7", "1.2.3"), ("7", "4/0"), ("7", "-"), ("5", "1+0.5")]
)
def test_clear_marks_that_make_no_answer_are_a_doubt(read, named, part, marks):
    assert read(sheet(named, 0, {part: marks}))[part] == "??"


def test_a_number_may_start_in_any_column_but_has_no_gap(read, named):
    page = sheet(named)
    for part, columns in (("7", (3, 4)), ("8", (3, 5))):
        for bubble in page.parts[part]:
            if bubble["value"] == "6" and bubble["column"] in columns:
                page.mark(bubble, PEN)
    assert [*map(read(page).get, "78")] == ["66", "??"]


def test_a_well_erased_mark_beside_a_new_one_is_passed_over(read, named):
    page = sheet(named, 0, ANSWERS)
    page.answer("1", "A", Hand(darkness=0.11))
    # Under select-all no other mark replaces it.
    page.answer("4", "B", Hand(darkness=0.11))
    assert read(page) == READ | {"4": "??"}


@pytest.mark.parametrize("shade", [255, 120, 0])
def test_a_covered_bubble_is_not_blank(read, named, shade):
    page = sheet(named, 0, ANSWERS)
    (bubble,) = page.bubbles("3", "H")
    x, y = (round(bubble[key] * page.scale) for key in "xy")
    cv2.circle(page.picture, (x + 15, y), 45, shade, -1)
    assert read(page)["3"] == "??"


def test_a_feeders_streak_is_no_answer(read, named):
    page = sheet(named, 0, {"7": "1"}, Hand("cross"))
    x = round(page.bubbles("1", "B")[0]["x"] * page.scale)
    page.picture[:, x - 1 : x + 2] = 0
    assert [*map(read(page).get, "1234")] == ["??"] * 4


@pytest.mark.parametrize("corner", range(4))
def test_any_one_corner_may_be_torn_off(read, named, corner):
    turned = np.rot90(sheet(named, 0, ANSWERS).picture, corner).copy()
    cv2.fillPoly(turned, [np.array([(0, 0), (330, 0), (0, 330)])], 0)
    assert read(turned) == READ


@pytest.mark.parametrize("engine", ENGINES)
def test_an_a4_sheet_shrunk_to_fit_at_150_dpi(read, tmp_path, engine):
    folder = printed(tmp_path / "a4", paper="a4", engine=engine)
    page = sheet(folder, 0, ANSWERS | {"id": "0071"})
    assert read(scan_devices.turned(page.picture, 4, 0.8, 150), folder=folder) == READ
    assert rows("read/responses.csv")[0]["id"] == "0071"


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *(("a.pdf", "L"), ("a.pdf", "1"), ("a.jpg", "RGB"), ("a.png", "LA"), ("a.png", "I;16")),
        *(("a.tif", "1"), pytest.param("a.heic", "RGB", marks=pytest.mark.slow)),
    ],
)
def test_each_kind_of_file(run, named, name, mode):
    pillow_heif.register_heif_opener()
    gray = sheet(named, 0, ANSWERS).picture
    if mode == "I;16":
        picture = Image.fromarray(gray.astype(np.uint16) * 257)
    elif mode == "LA":
        picture = Image.fromarray(np.dstack([np.zeros_like(gray), 255 - gray]))
    else:
        picture = Image.fromarray(gray).convert(mode, dither=Image.Dither.NONE)
    picture.save(name)
    run("scan", named, name, "--out", "read")
    expected = READ | {"8": "??" if mode == "1" else ""}
    assert rows("read/responses.csv")[0].items() >= expected.items()


@pytest.mark.parametrize("white", [160, 225])
def test_light_pencil_that_a_scan_drops_is_not_a_blank(read, named, white):
    page = sheet(named, 0, {part: ANSWERS[part] for part in "34567"})
    page.answer("1", "C", Hand(darkness=0.1))
    whitened = np.where(page.picture > white, 255, page.picture).astype(np.uint8)
    assert read(whitened) == READ | {"1": "??", "2": "??", "8": "??"}


def test_a_printers_dots_do_not_vouch_for_a_black_and_white_scan(read, named):
    picture = sheet(named, 0, ANSWERS).picture
    dots = np.indices(picture.shape).sum(axis=0) % 3 + np.indices(picture.shape)[0] % 3 == 0
    assert read(np.where(picture > np.where(dots, 240, 128), 255, 0).astype(np.uint8))["8"] == "??"


def test_a_mark_paler_than_the_squares_is_not_a_blank(read, named):
    page = sheet(named, 0, {part: ANSWERS[part] for part in "34567"})
    page.answer("1", "C", Hand("tick", darkness=0.12))
    page.answer("4", "B", Hand("tick", darkness=0.12))
    assert read(page) == READ | {"1": "??", "2": "", "4": "??"}


def test_a_light_line_crosses_out_a_light_fill(read, named):
    pencil = Hand(darkness=0.45)
    page = sheet(named, 0, {part: ANSWERS[part] for part in "234567"}, pencil)
    page.spoil("1", "C", "crossed-out", pencil)
    assert read(cv2.GaussianBlur(page.picture, (0, 0), 1.2)) == READ | {"1": "??"}


def test_a_line_through_a_fill_is_seen_among_a_grids_rings(read, named):
    page = sheet(named, 0, ANSWERS | {"8": "145"})
    x, y = (page.bubbles("8", "14")[1][key] for key in "xy")
    # At this slope it runs along the rings on either side.
    ends = (np.array([(x - 10.3, y - 3.8), (x + 10.3, y + 3.8)]) * page.scale).astype(np.int32)
    cv2.polylines(page.picture, [ends], False, 40, 2)
    assert read(page) == READ | {"8": "??"}


def test_a_half_erased_fill_is_a_doubt_where_a_scan_darkens_the_grays(read, named):
    page = sheet(named, 0, {part: ANSWERS[part] for part in "234567"})
    page.spoil("1", "C", "half-erased", PEN)
    assert read((255 * (page.picture / 255) ** 2.5).astype(np.uint8)) == READ | {"1": "??"}


def test_a_sheet_whose_every_bubble_is_filled(read, tmp_path):
    folder = printed(tmp_path / "one", parts=[choice("1", "AB", True)], students=STUDENTS[:1])
    assert read(sheet(folder, 0, {"1": "AB"}), folder=folder) == {"1": "AB"}


def test_a_cross_on_a_letter_is_not_a_blank(read, named):
    page = sheet(named, 0, {part: ANSWERS[part] for part in "234567"})
    (bubble,) = page.bubbles("1", "C")
    page.mark({"x": bubble["x"] - 10.5, "y": bubble["y"], "r": 4}, Hand("cross", wobble=0))
    assert read(page) == READ | {"1": "??"}


@pytest.mark.parametrize("side", [13_000, 60_000])
def test_an_oversized_picture_is_refused_from_its_header(run, named, side):
    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    Path("huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT") + chunk(b"IEND"))
    said = run("scan", named, "huge.png", "--out", "read", code=2)
    assert "huge.png: it is past the limit of 150 million pixels" in said
    assert not Path("read").exists()


@pytest.mark.slow
def test_a_simulated_pile_has_no_misread_and_few_doubts(tmp_path):
    # No select-all, where the simulator's doubled mark would be a sound answer.
    parts = [*map(choice, "123456"), *map(number, "789"), written("10", 2.5)]
    counts = trial(printed(tmp_path, parts=parts), scan_devices.DEVICES, 52, 11, None, []).values()
    total = {name: sum(tally[name] for tally in counts) for name in set().union(*counts)}
    assert not total.get("Misread") and not total.get("Unreadable")
    assert total["Clean, doubted"] < 0.01 * total["Clean"]
