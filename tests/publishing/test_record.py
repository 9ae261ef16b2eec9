"""A record is never lost or changed, and brings back what was printed."""

import csv
import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

QUIZ = ("quiz", "--type", "sse-split", "--type", "concept", "--count", 2, "--jobs", 1)
HTML = (*QUIZ, "--format", "html")


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def record(folder):
    return json.loads(Path(folder, "record.json").read_bytes())


def test_only_and_key_give_the_version_of_the_full_run(run):
    run(*HTML, "--seed", "s", "--versions", 20, "--out", "all")
    run(*HTML, "--seed", "s", "--only", 17, "--out", "one")
    run("key", "all/record.json", "--only", 17, "--format", "html", "--out", "again")
    assert record("one")["versions"] == record("again")["versions"]
    assert record("one")["versions"] == [record("all")["versions"][16]]
    for name in ("papers/17.html", "solutions/17.html"):
        assert files("one")[name] == files("all")[name] == files("again")[name]


def test_bytes_do_not_depend_on_the_hash_seed_or_the_workers(tmp_path):
    for jobs in "12":
        formats = "pdf,html,moodle,canvas,qti21"
        command = f"quiz --seed s --versions 4 --engine typst --format {formats} --jobs {jobs}"
        subprocess.run(
            [sys.executable, "-m", "treedrill", *command.split(), "--out", tmp_path / jobs],
            env=os.environ | {"PYTHONHASHSEED": jobs},
            check=True,
        )
    assert files(tmp_path / "1") == files(tmp_path / "2")
    assert {"key.csv", "key.pdf", "papers.pdf", "solutions/04.pdf"} < files(tmp_path / "1").keys()


def test_json_writes_only_the_record_with_a_long_seed(run):
    run(*QUIZ, "--format", "json")
    assert [name for name in files("output/quiz-1") if name[0] != "."] == ["record.json"]
    assert len(record("output/quiz-1")["seed"]) >= 20


def test_the_key_table_matches_the_record(run):
    run(*HTML, "--seed", "s", "--style", "free", "--versions", 2, "--out", "q")
    with Path("q/key.csv").open(encoding="utf-8-sig") as file:
        key = {(row["code"], row["part"]): row["answer"] for row in csv.DictReader(file)}
    parts = {
        (version["code"], part["id"]): part["answer"]
        for version in record("q")["versions"]
        for problem in version["problems"]
        for part in problem["parts"]
    }
    assert key.keys() == parts.keys()
    for place, answer in parts.items():
        if isinstance(answer, str):
            assert key[place] == answer
        else:
            assert float(key[place]) == pytest.approx(answer["value"], abs=0.0051)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("--seed", "other"), "another seed"),
        (("--difficulty", "hard"), "settings: 'difficulty' is"),
    ],
)
def test_a_run_that_would_change_the_record_is_refused(run, change, cause):
    run(*HTML, "--seed", "s", "--versions", 2, "--out", "q")
    before = files("q")
    assert cause in run(*HTML, *change, "--out", "q", code=2)
    assert "another record" in run("practice", "--format", "json", "--out", "q", code=2)
    assert files("q") == before


def test_a_shorter_run_drops_no_version(run):
    run(*HTML, "--versions", 3, "--out", "q")
    before = files("q")
    run(*HTML, "--versions", 1, "--out", "q")
    run("key", "q/record.json", "--only", 2, "--format", "html", "--out", "q")
    assert files("q") == before


def test_a_late_student_and_a_makeup_change_no_other_paper(run):
    Path("class.csv").write_text("name\nStudent B\nStudent C\n")
    run(*HTML, "--roster", "class.csv", "--out", "q")
    before, first = files("q"), record("q")["versions"]
    Path("class.csv").write_text("name\nStudent A\nstudent b\nStudent C\n")
    run("quiz", "--roster", "class.csv", "--format", "html", "--jobs", 1, "--out", "q")
    run("quiz", "--makeup", "Student C", "--format", "html", "--out", "q")
    versions = record("q")["versions"]
    assert versions[:2] == first
    assert [version["student"][-1] for version in versions] == list("BCAC")
    assert all(files("q")[name] == before[name] for name in before if "/" in name)
    given = [problem["givens"] for version in versions[:3] for problem in version["problems"]]
    assert not any(problem["givens"] in given for problem in versions[3]["problems"])


def test_a_makeup_draws_a_pinned_problem_anew(run):
    Path("q.toml").write_text('[[problem]]\ntype = "concept"\nsame = true\n')
    run("quiz", "q.toml", "--versions", 2, "--jobs", 1, "--format", "json", "--out", "q")
    run("quiz", "--makeup", 2, "--format", "json", "--out", "q")
    one, two, makeup = (version["problems"][0]["givens"] for version in record("q")["versions"])
    assert one == two != makeup


@pytest.mark.parametrize("edit", ["answer", "givens"])
def test_a_stored_answer_that_the_givens_do_not_give_is_reported(run, edit):
    run(*QUIZ, "--seed", "s", "--style", "free", "--format", "json", "--out", "q")
    stored = record("q")
    problem = stored["versions"][0]["problems"][0]
    if edit == "answer":
        problem["parts"][0]["answer"]["value"] += 1
    else:
        problem["givens"]["sample"]["response"]["values"][0] += 100
    Path("q/record.json").write_text(json.dumps(stored))
    assert "version 1, problem 1" in run("key", "q/record.json", "--format", "html", code=2)


@pytest.mark.parametrize("full_at", range(1, 11))
def test_a_full_disk_leaves_the_folder_as_it_was(run, monkeypatch, full_at):
    run(*HTML, "--out", "q")
    before, opened, real_open = files("q"), [], Path.open

    def open_until_full(path, mode="r", *more, **options):
        file = real_open(path, mode, *more, **options)
        opened.extend([path] * (mode == "wb"))
        if mode == "wb" and len(opened) == full_at:
            file.write(b"half")
            file.close()
            raise OSError(errno.ENOSPC, "No space left on device")
        return file

    monkeypatch.setattr(Path, "open", open_until_full)
    assert "No space left" in run(*HTML, "--versions", 2, "--out", "q", code=2)
    assert files("q") == before


@pytest.mark.skipif(os.name != "posix", reason="signals to a process group")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_folder_as_it_was(run, stop):
    run(*HTML, "--out", "q")
    before = files("q")
    command = "quiz --versions 3000 --jobs 2 --format html --out q"
    with subprocess.Popen(
        [sys.executable, "-m", "treedrill", *command.split()],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(Path("q").glob(".*/files/papers/09.html")):
            time.sleep(0.02)
        os.killpg(process.pid, stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert files("q") == before


def test_many_papers_are_merged_apart_into_the_same_file(run, monkeypatch):
    options = ("--seed", "s", "--versions", 2, "--engine", "typst")
    run(*QUIZ, *options, "--out", "here")
    monkeypatch.setattr("treedrill.publishing.folder._MANY_PAPERS", 1)
    run(*QUIZ, *options, "--jobs", 2, "--out", "apart")
    assert files("here") == files("apart")


def test_answers_typed_into_the_blank_sheet_are_kept(run):
    run(*HTML, "--out", "q")
    run(*HTML, "--versions", 2, "--out", "q")
    sheet = Path("q/responses-blank.csv")
    assert len(sheet.read_text().splitlines()) == 3
    sheet.write_text(typed := sheet.read_text().replace(",,\n", ",A,C\n", 1))
    for versions in (3, 4):
        run(*HTML, "--versions", versions, "--out", "q")
    assert sheet.read_text() == typed
    assert sorted(path.name for path in Path("q").glob("resp*")) == [
        "responses-blank-2.csv",
        "responses-blank.csv",
    ]
    assert len(Path("q/responses-blank-2.csv").read_text().splitlines()) == 5


def test_a_student_whom_only_leaves_out_is_named(run):
    Path("class.csv").write_text("name\nStudent A\nStudent B\n")
    assert "Student B (version 2)" in run(*HTML, "--roster", "class.csv", "--only", 1, "--out", "q")
    assert "without" not in run(*HTML, "--roster", "class.csv", "--only", 2, "--out", "q")


def test_a_roster_in_a_mistyped_folder_says_which_quiz_it_starts(run):
    Path("class.csv").write_text("name\nStudent A\n")
    late = ("quiz", "--roster", "class.csv", "--format", "json", "--out", "midtrem")
    assert "starts the quiz 'lessons'" in run(*late)
    assert "starts" not in run(*late)


def test_a_record_of_a_banks_type_prints_without_the_bank(run):
    run("new", "type", "leaf-mean")
    run("quiz", "--bank", "bank", "--type", "leaf-mean", "--format", "html", "--out", "q")
    run("key", "q", "--format", "html", "--out", "k")
    assert files("k") == files("q")
    assert "--bank DIR" in run("key", "q", "--format", "moodle", code=2)
