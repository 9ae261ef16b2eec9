"""Times `treedrill scan` as a whole process, on simulated 300 dpi scans.

    python -m benchmarks.scan_speed                          100 and 1,000 pages in one PDF
    python -m benchmarks.scan_speed --pages 100 --kinds pdf,tiff,png --peer "Rscript scan.R"

The peer's command gets one more argument, a number of sheets. It is to print the CPU seconds that
reading so many sheets of its own took, as its last line.
"""

import argparse
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.run import QUIZ, TREEDRILL, timed

if TYPE_CHECKING:
    from PIL import Image

_DPI = 300


def scans(folder: Path, count: int, gray: bool) -> Iterator["Image.Image"]:
    """Filled sheets, each of another student, a little askew."""
    import cv2
    import numpy as np
    from PIL import Image

    from benchmarks import scan_devices
    from benchmarks import scan_sheets as simulated

    cv2.setNumThreads(1)
    printed, rng = simulated.Printed(folder), np.random.default_rng(1)
    grain = rng.normal(0, 2, printed.page(0, rng, _DPI).picture.shape).astype(np.int8)
    for index in range(count):
        page = printed.page(index, rng, _DPI)
        for part in page.parts:
            page.answer(part, str(rng.choice(list("ABCDE"))), simulated.Hand("cross"))
        fed = scan_devices.turned(page.picture, rng.uniform(-1, 1), 1, simulated.DPI)
        toned = cv2.convertScaleAbs(fed, alpha=0.88, beta=20)
        noisy = Image.fromarray(cv2.add(toned, grain, dtype=cv2.CV_8U))
        yield noisy if gray else noisy.convert("1", dither=Image.Dither.NONE)


def write_scans(folder: Path, kind: str, count: int) -> None:
    """A copier's PDF of gray JPEGs, its black-and-white TIFF, or a black-and-white PNG a page."""
    import pikepdf
    from PIL import TiffImagePlugin

    (out := folder / f"{kind}-{count}").mkdir()
    pages = scans(folder, count, gray=kind == "pdf")
    if kind == "png":
        for number, page in enumerate(pages):
            page.save(out / f"{number}.png")
    elif kind == "tiff":
        with TiffImagePlugin.AppendingTiffWriter(out / "pile.tif", new=True) as tiff:
            for page in pages:
                page.save(tiff, "TIFF", compression="group4")
                tiff.newFrame()
    else:
        with pikepdf.new() as pile:
            for page in pages:
                page.save(one := BytesIO(), "PDF", resolution=_DPI, quality=60)
                with pikepdf.open(one) as source:
                    pile.pages.extend(source.pages)
            pile.save(out / "pile.pdf")


@cache
def peer_seconds(peer: tuple[str, ...], count: int) -> float:
    return float(subprocess.check_output([*peer, str(count)], text=True).split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--pages", default="100,1000")
    parser.add_argument("--kinds", default="pdf")
    parser.add_argument("--peer", type=shlex.split, default=[], help="give its paths in full")
    given = parser.parse_args()
    counts = [int(count) for count in given.pages.split(",")]
    names = ["Scans", "Pages", "Wall (s)", "CPU (s)", "Peak (MB)"]
    names += ["Peer: CPU (s)", "Times as fast"] if given.peer else []
    print(f"| {' | '.join(names)} |\n{'|---' * len(names)}|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        roster = (f"Student {n},{n}\n" for n in range(1, max(counts) + 1))
        (folder / "class.csv").write_text("".join(["name,id\n", *roster]))
        options = ["--roster", str(folder / "class.csv"), "--versions", "4", "--answer-sheet"]
        timed([*TREEDRILL, "quiz", str(QUIZ), *options, "--format", "json", "--out", name])
        for kind, count in ((kind, count) for kind in given.kinds.split(",") for count in counts):
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_scans, folder, kind, count).result()
            out = folder / f"read-{kind}-{count}"
            files = [name, str(folder / f"{kind}-{count}"), "--out", str(out)]
            cost = timed([*TREEDRILL, "scan", *files, "--jobs", "1"])
            assert len((out / "responses.csv").read_text().splitlines()) == count + 1
            row = [kind, f"{count:,}", *cost.cells()]
            if given.peer:
                seconds = peer_seconds(tuple(given.peer), count)
                row += [f"{seconds:.1f}", f"{seconds / cost.cpu:.1f}"]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
