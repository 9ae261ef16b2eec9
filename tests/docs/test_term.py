import csv
import json
import re
from pathlib import Path

from tests.docs.manual import follow, text
from tests.pdf.reading import texts


def versions(folder="midterm"):
    return json.loads(Path(folder, "record.json").read_bytes())["versions"]


def with_real_codes(name, content):
    if name != "responses.csv":
        return content
    blank = Path("midterm/responses-blank.csv").read_text(encoding="utf-8")
    content = re.sub(r"(\d)-\w{4}", lambda code: versions()[int(code[1]) - 1]["code"], content)
    for typed, empty in zip(content.splitlines(), blank.splitlines(), strict=True):
        assert typed.startswith(empty.rstrip(","))
    return content


def scores(folder):
    with Path(folder, "scores.csv").open(encoding="utf-8-sig") as file:
        return {row["student"][-1]: row for row in csv.DictReader(file)}


def test_the_term(run):
    for command in follow("term.md", run, with_real_codes):
        if "midterm.toml --roster" in command:
            first = versions()
            printed = {path: path.read_bytes() for path in Path("midterm/papers").iterdir()}

    for path in re.findall(r"`((?:midterm|marks)/[\w./-]+)`", text("term.md")):
        assert Path(path).is_file()
    assert [version["student"][-1] for version in versions()] == list("ABCDB")
    assert versions()[:3] == first
    assert all(path.read_bytes() == content for path, content in printed.items())
    *usual, makeup = ([problem["givens"] for problem in v["problems"]] for v in versions())
    assert not any(givens in paper for givens in makeup for paper in usual)

    assert Path("again/papers/01.pdf").read_bytes() == Path("midterm/papers/01.pdf").read_bytes()
    large = Path("large/papers/03.pdf").read_bytes()
    assert large != Path("midterm/papers/03.pdf").read_bytes()
    assert first[2]["code"] in texts(large)[0]

    assert {name: row["out_of"] for name, row in scores("marks").items()} == dict.fromkeys(
        "ABCD", "10"
    )
    assert scores("marks")["B"]["code"] == versions()[4]["code"]
    assert [cell for name, cell in scores("marks")["A"].items() if "Problem 2" in name] == ["2"]
    assert {"moodle.xml", "canvas.zip"} <= {path.name for path in Path("online").iterdir()}
    assert Path("revision/practice.html").is_file()


def test_a_corrected_title_stays_corrected_on_a_later_paper(run):
    for title in ("Midtrem", "Midterm"):
        Path("q.toml").write_text(f'title = "{title}"\n[[problem]]\ntype = "node-impurity"')
        run("quiz", "q.toml", "--format", "json", "--out", "q")
    run("quiz", "--makeup", 1, "--format", "html", "--out", "q")
    assert "<h1>Midterm</h1>" in Path("q/papers/02.html").read_text(encoding="utf-8")
