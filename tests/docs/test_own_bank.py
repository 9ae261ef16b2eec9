import csv
import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from statistics import mean

import msgspec
import pytest

from tests.docs.manual import blocks, follow, save
from tests.pdf.reading import squeezed, texts
from treedrill.record import Record, record_bytes

PLANT = "open('ran', 'w')"


def read(path):
    return Path(path).read_text(encoding="utf-8-sig")


def write_tutorial_files(run):
    run("new", "type", "leaf-mean", "--out", "course")
    for name, _, content in blocks("own-types.md"):
        if name:
            save(name, content)


def test_the_tutorial(run):
    assert len(list(follow("own-types.md", run))) == 5
    paper = "".join(texts(Path("week3/papers/02.pdf").read_bytes()))
    assert squeezed("Department of Statistics") in paper
    assert squeezed("Week 3") in paper
    assert "What does the leaf" in read("week3-online/moodle.xml")

    options = ("--type", "sse-split", "--style", "free", "--count", 1, "--format", "html")
    run("quiz", *options, "--bank", "course", "--out", "ours")
    run("quiz", *options, "--out", "bundled")
    for page in ("papers/01.html", "solutions/01.html"):
        assert "How low can one split" in read(f"ours/{page}")
        assert "How low can one split" not in read(f"bundled/{page}")
    assert "<table" in read("ours/papers/01.html")


def test_the_tutorials_statement_and_scenario_are_drawn(run):
    write_tutorial_files(run)
    options = ("--bank", "course", "--difficulty", "easy", "--format", "json", "--jobs", 1)
    run("quiz", "week3", *options, "--versions", 60, "--out", "q")
    assert "one training row predicts" in read("q/record.json")
    assert "A librarian" in read("q/record.json")


def test_the_starter_is_short_and_gets_every_output_and_grading(run):
    run("new", "type", "leaf-mean")
    files = [path for path in Path("bank").rglob("*") if path.is_file()]
    assert len(files) == 3
    assert sum(len(read(path).splitlines()) for path in files) < 60

    entry = '[[problem]]\ntype = "leaf-mean"\n'
    save("q.toml", f'{entry}style = "free"\n{entry}')
    formats = "pdf,html,moodle,canvas,qti21"
    run("quiz", "q.toml", "--bank", "bank", "--format", formats, "--out", "q")
    step = "Average the leaf"
    assert squeezed(step) in "".join(texts(Path("q/solutions/01.pdf").read_bytes()))
    assert step in read("q/solutions/01.html")
    assert step in read("q/moodle.xml")
    for name in ("canvas", "qti21"):
        with zipfile.ZipFile(f"q/{name}.zip") as archive:
            assert any(step.encode() in archive.read(member) for member in archive.namelist())

    (version,) = json.loads(read("q/record.json"))["versions"]
    free, choice = version["problems"]
    answer = mean(free["givens"]["sample"]["response"]["values"][: free["givens"]["left"]])
    wrong = next(each for each in choice["parts"][0]["choices"] if each["mistake"])
    save("r.csv", f"student,code,1,2\nA,{version['code']},{answer:.2f},{wrong['label']}\n")
    run("grade", "q/record.json", "r.csv", "--out", "marks")
    (row,) = csv.DictReader(read("marks/scores.csv").splitlines())
    assert (row["points"], row["out_of"]) == ("6", "8")
    assert wrong["feedback"] in read("marks/feedback/A.html")


def test_hidden_files_in_a_bank_are_passed_over_and_capital_extensions_read(run):
    save("bank/quizzes/._mine.toml", "\0\5")
    save("bank/quizzes/mine.TOML", 'title = "Mine"\n[[problem]]\ntype = "concept"')
    assert "Mine" in run("list", "--bank", "bank")


def installed(*words):
    """Runs a command with the working folder on the path, as site-packages is."""
    env = {**os.environ, "PYTHONPATH": str(Path.cwd())}
    command = [sys.executable, "-m", "treedrill", *words]
    return subprocess.run(command, env=env, capture_output=True, text=True)


def test_an_installed_bank_loads_and_a_broken_one_is_named(run):
    write_tutorial_files(run)
    ((group, points),) = tomllib.loads(read("pyproject.toml"))["project"]["entry-points"].items()
    save("course_bank-1.0.dist-info/METADATA", "Name: course-bank\nVersion: 1.0\n")
    lines = "".join(f"{name} = {package}\n" for name, package in points.items())
    save("course_bank-1.0.dist-info/entry_points.txt", f"[{group}]\n{lines}")
    result = installed("quiz", "week3", "--format", "html", "--out", "q")
    assert result.returncode == 0, result.stderr
    assert "Department of Statistics" in read("q/papers/01.html")

    Path("course").rename("gone")
    result = installed("list")
    assert result.returncode == 2
    assert "The installed bank 'course' cannot be loaded" in result.stderr


@pytest.fixture
def planted(run):
    """A bank in the working folder, beside the quiz, whose code leaves a file if it runs."""
    run("new", "type", "planted", "--out", ".")
    save("types/planted.py", f"{read('types/planted.py')}\n{PLANT}.close()\n")
    yield
    assert not Path("ran").exists()
    run("check", "planted", "--bank", ".", "--draws", 1)
    assert Path("ran").exists()


@pytest.mark.parametrize(
    ("quiz", "message"),
    [
        ('[[problem]]\ntype = "planted"', "unknown problem type"),
        ('[[problem]]\ntype = "./types/planted"', "unknown problem type"),
        ('bank = "."\n[[problem]]\ntype = "planted"', "unknown key 'bank'"),
        (
            f'[[problem]]\ntype = "rescaled-split"\n[problem.givens]\ntransform = "{PLANT}"\n'
            'sample.predictors = [{ name = "x", values = [1, 4, 9, 16] }]\n'
            'sample.response = { name = "y", values = [0, 4, 8, 8] }',
            "'open' is not understood",
        ),
    ],
)
def test_a_quiz_file_loads_no_code(run, planted, quiz, message):
    save("q.toml", quiz)
    assert message in run("quiz", "q.toml", "--format", "html", code=2)


def test_a_record_loads_no_code(run, planted):
    title = "{{ 6 * 7 }} {% include 'problems/planted.html' %}"
    save("q.toml", f'title = "{title}"\n[[problem]]\ntype = "sse-split"\nstyle = "free"')
    run("quiz", "q.toml", "--format", "json", "--out", ".")
    run("key", "record.json", "--format", "html", "--out", "k")
    assert "{{ 6 * 7 }} {% include" in read("k/papers/01.html")

    for change, message in [
        (lambda problem: problem.update(type="planted", bank="."), "is not bundled"),
        (lambda problem: problem["givens"].update(threshold=PLANT), "expected a number"),
        (lambda problem: problem["parts"][0]["answer"].update(exact=PLANT), "was edited"),
    ]:
        # With no words, its givens are solved again. Anyone can seal a record.
        record = json.loads(read("record.json"))
        del record["versions"][0]["words"]
        change(record["versions"][0]["problems"][0])
        sealed = record_bytes(msgspec.json.decode(json.dumps(record), type=Record))
        save("edited.json", json.dumps(json.loads(sealed) | {"bank": "."}))
        assert message in run("key", "edited.json", "--format", "html", code=2)
        save("r.csv", read("k/responses-blank.csv").replace("\n,", "\nA,").replace(",,", ",1,", 1))
        run("grade", "edited.json", "r.csv", "--format", "json")


def test_a_fault_in_any_overridden_page_is_a_message(run):
    save("mine/templates/pages/key.html", "<h1>Key</h1>\n{{ tables[0] }}")
    said = run("quiz", "--type", "concept", "--bank", "mine", "--format", "html", code=2)
    assert "key.html, line 2: UndefinedError" in said
