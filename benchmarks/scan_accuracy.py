"""Counts the misreads and doubts of `treedrill scan` on simulated sheets.

    python -m benchmarks.scan_accuracy --sheets 1000 --seed 7 --devices held-out

A cell is clean if it was answered in the ordinary way, and skipped if it was left blank. The rest
are spoiled on purpose. A misread is a cell with no doubt that is not what was meant, such as a mark
that was read as blank. The held-out devices come with held-out kinds of mark.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks import scan_devices
from benchmarks import scan_sheets as simulated
from benchmarks.scan_sheets import Hand, Page
from treedrill.publishing.runs import make_quiz
from treedrill.quizzes.quiz import load_quiz
from treedrill.record import read_record
from treedrill.scanning.pages import Scanned, Span, read_span
from treedrill.scanning.sheets import Sheets

QUIZ = Path(__file__).with_name("scan_quiz.toml")
# Each kind of cell, and the column for those of them that were doubted.
DOUBTED = {"Clean": "Clean, doubted", "Skipped": "Skipped, asked", "Spoiled": "Spoiled, doubted"}
COLUMNS = ("Sheets", "Unreadable", *(name for pair in DOUBTED.items() for name in pair), "Misread")


def any_answer(page: Page, part: str, rng: Generator) -> str:
    values = [bubble["value"] for bubble in page.parts[part]]
    if part == "id":
        return str(rng.integers(10**7, 10**9))
    if "column" in page.parts[part][0]:
        top, bottom = rng.integers(1, 400, 2)
        forms = (f"{top}", f"{top / bottom:.3f}", f"-{top / 10}", f"{top}/{bottom}", f".{top}")
        return forms[rng.integers(len(forms))]
    return str(rng.choice(values))


def filled(
    page: Page, hand: Hand, rng: Generator, held_out: bool
) -> Iterator[tuple[str, str, str]]:
    """Answers a page. Gives each part, what was meant, and how it was spoiled if it was."""
    grader = simulated.any_hand(rng, held_out)
    every_flaw = simulated.FLAWS + (simulated.HELD_OUT_FLAWS if held_out else ())
    for part, bubbles in page.parts.items():
        answer, chance = any_answer(page, part, rng), rng.random()
        is_grid = "column" in bubbles[0]
        if not is_grid and not answer.isalpha():
            page.answer(part, answer, grader)
            yield part, answer, ""
        elif chance < 0.08 and part != "id":
            yield part, "", ""
        elif chance < 0.16 and not hand.cuttings:
            flaws = [flaw for flaw in every_flaw if is_grid or flaw != "only-written"]
            flaw = flaws[rng.integers(len(flaws))]
            page.spoil(part, answer, flaw, hand)
            yield part, answer, flaw
        else:
            page.answer(part, answer, hand)
            yield part, answer, ""


def trial(
    folder: Path,
    devices: dict[str, scan_devices.Device],
    count: int,
    seed: int,
    keep: Path | None,
    marks: list[Path],
) -> dict[str, Counter[str]]:
    printed, sheets = simulated.Printed(folder), Sheets(read_record(folder / "record.json"))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for n in range(count):
        rng = np.random.default_rng([seed, n])
        name = list(devices)[n % len(devices)]
        device, held_out = devices[name], name in scan_devices.HELD_OUT
        hand = simulated.any_hand(rng, held_out)
        if marks:
            writer = marks[n // len(devices) % len(marks)]
            name, hand = f"{writer.name}, {name}", Hand(cuttings=tuple(sorted(writer.iterdir())))
        page = printed.page(int(rng.integers(len(printed.pages))), rng)
        meant = list(filled(page, hand, rng, held_out))
        path = folder / "scan.tif"
        picture = scan_devices.captured(page.picture, device, rng)
        cv2.imwrite(str(path), picture, [cv2.IMWRITE_TIFF_COMPRESSION, 1])
        (read,) = read_span(sheets, folder, Span(path, range(1), 1))
        tally, faults = counts[name], []
        tally["Sheets"] += 1
        if not isinstance(read, Scanned):
            tally["Unreadable"] += 1
            faults.append(f"unreadable: {read.why}")
        for part, answer, flaw in meant if isinstance(read, Scanned) else ():
            assert isinstance(read, Scanned)
            value, doubt = read.readings[part]
            kind = "Spoiled" if flaw else "Clean" if answer else "Skipped"
            misread = not doubt and (value != answer or flaw in simulated.MEANINGLESS)
            tally.update({kind: 1, DOUBTED[kind]: bool(doubt), "Misread": misread})
            if misread or (doubt and kind == "Clean"):
                fault = doubt or "MISREAD"
                faults.append(f"{part}: {flaw or 'clean'} {answer!r} read as {value!r}. {fault}")
        if keep and faults:
            keep.mkdir(exist_ok=True)
            cv2.imwrite(str(keep / f"{n}.png"), picture)
            print(*(f"{n} {name} {hand.style} {hand.darkness:.2f} {f}" for f in faults), sep="\n")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--sheets", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    groups = {"tuned": scan_devices.DEVICES, "held-out": scan_devices.HELD_OUT}
    groups |= {
        name: {name: one} for name, one in (scan_devices.DEVICES | scan_devices.HELD_OUT).items()
    }
    parser.add_argument("--devices", choices=groups, default="tuned")
    parser.add_argument("--keep", type=Path, help="a folder for the sheets with a fault")
    parser.add_argument("--marks", type=Path, help="real marks: a folder of PNGs for each writer")
    given = parser.parse_args()
    marks = sorted(given.marks.iterdir()) if given.marks else []
    cv2.setNumThreads(1)
    devices = groups[given.devices]
    with tempfile.TemporaryDirectory() as name:
        quiz, seed = load_quiz(str(QUIZ)), str(given.seed)
        make_quiz(quiz, name, seed=seed, versions=6, formats=["json"], tell=lambda note: None)
        counts = trial(Path(name), devices, given.sheets, given.seed, given.keep, marks)
    print(f"| Device | {' | '.join(COLUMNS)} |\n|---{'|---' * len(COLUMNS)}|")
    for device, tally in [*counts.items(), ("all", sum(counts.values(), Counter()))]:
        print(f"| {device} | {' | '.join(f'{tally[column]:,}' for column in COLUMNS)} |")


if __name__ == "__main__":
    main()
