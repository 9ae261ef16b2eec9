"""Times whole processes: wall time, CPU time and peak memory. Needs Linux or macOS.

    python -m benchmarks.run                            class sets
    python -m benchmarks.run --peer "Rscript run.R"     the same, beside a peer
    python -m benchmarks.run --suite wide               every command
    python -m benchmarks.run --suite scale              100 and 1,000 versions
    python -m benchmarks.run --suite rows               solve on 10,000 and 100,000 rows

The peer's command gets three more arguments: a format, the number of versions and a folder.
"""

import argparse
import csv
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

QUIZ = Path(__file__).with_name("quiz.toml")
TREEDRILL = [str(Path(sys.executable).with_name("treedrill"))]
WRITTEN = "Written (MB)"
# What is made: our options, the peer's format, and the number of versions.
CLASS_SETS = {
    "30 versions, HTML": ("--format html", "html", 30),
    "30 versions, Moodle": ("--format moodle", "moodle", 30),
    "30 versions, Canvas": ("--format canvas", "canvas", 30),
    "30 versions, QTI 2.1": ("--format qti21", "qti21", 30),
    "30 papers and solutions, Typst": ("--engine typst", "pdf", 30),
    "30 papers and solutions, WeasyPrint": ("--engine weasyprint", "pdf", 30),
    "1 paper and solution, Typst": ("--engine typst", "pdf", 1),
}


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest single process; `written` is in megabytes too."""

    wall: float
    cpu: float
    megabytes: float
    written: float

    def cells(self) -> list[str]:
        return [f"{self.wall:.2f}", f"{self.cpu:.2f}", f"{self.megabytes:.0f}"]


def timed(command: Sequence[str]) -> Cost:
    """Run in an empty folder, so that nothing is kept between runs."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        written = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(
                f"{shlex.join(command)} failed:\n{log.read()[-2000:].decode(errors='replace')}"
            )
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, written / 1e6)


def middle(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def quiz(options: str, versions: int) -> list[str]:
    """A new seed every time, so that no figure rests on one lucky draw."""
    return [*TREEDRILL, "quiz", str(QUIZ), "--versions", str(versions), *options.split()]


def class_sets(peer: list[str], repeat: int) -> Iterator[list[str]]:
    ours = ["Wall (s)", "CPU (s)", "Peak (MB)"]
    beside = [*(f"Peer: {name}" for name in ours), "Times as fast"] if peer else []
    yield ["Work", *ours, *beside]
    theirs: dict[tuple[str, int], Cost] = {}
    for name, (options, form, versions) in CLASS_SETS.items():
        own, other = [], []
        for _ in range(repeat):
            own.append(timed(quiz(options, versions)))
            if peer and (form, versions) not in theirs:
                other.append(timed([*peer, form, str(versions), "out"]))
        row = [name, *middle(own).cells()]
        if peer:
            if other:
                theirs[form, versions] = middle(other)
            cost = theirs[form, versions]
            row += [*cost.cells(), f"{cost.wall / middle(own).wall:.1f}"]
        yield row


def scale(peer: list[str], repeat: int) -> Iterator[list[str]]:
    yield ["Options", "100 versions (s)", "1,000 versions (s)", "Growth", "Peak (MB)", WRITTEN]
    for options in dict.fromkeys(options for options, _, _ in CLASS_SETS.values()):
        # Short runs go on both sides of a long one, since the machine's speed drifts meanwhile.
        sizes = [100, 100, 1000, 100, 100] * repeat
        costs = [(size, timed(quiz(options, size))) for size in sizes]
        few, many = (middle([cost for size, cost in costs if size == n]) for n in (100, 1000))
        yield [*growth(options, few, many), f"{many.written:.0f}"]


def wide(peer: list[str], repeat: int) -> Iterator[list[str]]:
    yield ["Command", "Wall (s)", "CPU (s)", "Peak (MB)", WRITTEN]
    with tempfile.TemporaryDirectory() as name:
        inputs = Path(name)
        apart(write_inputs, inputs)
        for line in (
            "--help",
            "list",
            "practice",
            "practice --engine weasyprint",
            "practice --format html",
            "practice --count 300 --format html",
            "quiz --versions 30 --format json",
            "quiz --versions 30 --format docx",
            "quiz --versions 30 --format html --answer-sheet",
            "quiz --versions 30 --data @1000.csv --response y --format html",
            "key @record.json --only 17",
            "key @record.json --format html",
            "grade @record.json @responses.csv",
            "grade @record.json @responses.csv --format pdf",
            "new quiz midterm",
            "check sse-split",
            "check --draws 200",
            "solve @1000.csv --response y --depth 3",
            "solve @1000.csv --response y --depth 3 --format pdf",
            "solve @100000.csv --response y --depth 3",
            "solve @100000.csv --response y --depth 3 --format json",
            "solve @100000.csv --response y --depth 3 --transform a=sqrt(a)",
        ):
            words = [str(inputs / w[1:]) if w[0] == "@" else w for w in line.split()]
            cost = middle([timed([*TREEDRILL, *words]) for _ in range(repeat)])
            yield [f"`{line.replace('@', '')}`", *cost.cells(), f"{cost.written:.1f}"]


def rows(peer: list[str], repeat: int) -> Iterator[list[str]]:
    yield ["Criterion", "10,000 rows (s)", "100,000 rows (s)", "Growth", "Peak (MB)"]
    with tempfile.TemporaryDirectory() as name:
        apart(write_tables, Path(name))
        for criterion in ("sse", "gini", "entropy", "error"):
            response = "y" if criterion == "sse" else "High=y>50"
            options = ["--response", response, "--criterion", criterion, "--depth", "3"]
            commands = ([*TREEDRILL, "solve", f"{name}/{n}.csv", *options] for n in (10**4, 10**5))
            yield growth(criterion, *(middle([timed(c) for _ in range(repeat)]) for c in commands))


def growth(name: str, few: Cost, many: Cost) -> list[str]:
    times = (few.wall, many.wall, many.wall / few.wall)
    return [f"`{name}`", *(f"{time:.1f}" for time in times), many.cells()[2]]


def apart(write: Callable[[Path], None], folder: Path) -> None:
    """In another process, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, folder).result()


def write_tables(folder: Path) -> None:
    """Three predictors, whose values nearly all differ, and a response."""
    rng = random.Random(1)
    for count in (1000, 10_000, 100_000):
        xs = (
            [round(rng.uniform(0, 100), len(str(count)) - 2) for _ in "abc"] for _ in range(count)
        )
        table = ([*x, round(x[0] / 2 + 30 * (x[1] > 40) + rng.gauss(0, 9), 1)] for x in xs)
        write_csv(folder / f"{count}.csv", [["a", "b", "c", "y"], *table])


def write_inputs(folder: Path) -> None:
    """The tables, and a record and responses for 1,000 students."""
    write_tables(folder)
    rng = random.Random(1)
    timed(quiz(f"--format json --out {folder}", 1000))
    versions = json.loads((folder / "record.json").read_bytes())["versions"]
    answers = (
        [f"Student {v['version']}", v["code"], *rng.choices("ABCDE", k=10)] for v in versions
    )
    write_csv(folder / "responses.csv", [["student", "code", *range(1, 11)], *answers])


def write_csv(path: Path, rows: Sequence[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def main() -> None:
    suites = {"class-sets": class_sets, "wide": wide, "scale": scale, "rows": rows}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--suite", choices=suites, default="class-sets")
    parser.add_argument("--peer", type=shlex.split, default=[], help="give its paths in full")
    parser.add_argument("--repeat", type=int, default=3, help="runs to take the median of")
    arguments = parser.parse_args()
    for place, row in enumerate(suites[arguments.suite](arguments.peer, arguments.repeat)):
        print(f"| {' | '.join(row)} |", flush=True)
        if place == 0:
            print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
