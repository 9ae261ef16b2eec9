"""`quiz`, `key` and `grade` in any order on one folder, with a person's edits in between."""

import csv
import os
import re
import shutil
from collections import Counter
from pathlib import Path
from tempfile import mkdtemp

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.pdf.reading import texts
from tests.publishing.folders import files, record, roster, rows, words
from treedrill.cli import cli

NAMES = ["Bo Li", "Ann Lee", "Bo Li", "Cy Fox", "Zoë Ng", "Al Roy", "Di Orr", "Ed Yu"]
CODE = re.compile(r"\d+-[A-Z]\d[A-Z\d][A-Z]")
FOLDER, RECORD, COPY = Path("q"), Path("q/record.json"), Path("copy.json")
ONLY = st.sampled_from([(), (), ("--only", 1), ("--only", 2), ("--only", 4)])
LARGE = st.sampled_from([(), (), ("--large-print",), ("--no-large-print",)])
PICK = st.integers(0, 30)
has_record = precondition(lambda term: RECORD.exists())


class Term(RuleBasedStateMachine):
    def __init__(self, root, formats, done):
        super().__init__()
        os.chdir(mkdtemp(dir=root))
        self.formats, self.done = formats, done
        self.names, self.notice, self.redraw = NAMES[:3], 0, 0
        self.typed, self.issued, self.makeups = [], {}, Counter()

    def run(self, *command):
        """Whether it was done. A refusal must leave every file as it was."""
        before = files(FOLDER)
        words = [str(word) for word in (*command, "--jobs", 1, "--out", FOLDER)]
        result = CliRunner().invoke(cli, words, catch_exceptions=False)
        assert result.exit_code == 0 or (result.exit_code, files(FOLDER)) == (2, before)
        self.done[command[0], result.exit_code] += 1
        return result.exit_code == 0

    def printing(self, pick):
        return "--format", self.formats[pick % len(self.formats)], "--engine", "typst"

    def token(self):
        self.typed.append(f"typed{len(self.typed)}x")
        return self.typed[-1]

    @initialize(share=st.booleans(), draft=st.booleans(), seed=st.sampled_from("abc"))
    def start(self, share, draft, seed):
        self.sharing, self.seed = ("--versions", 2) if share else (), seed
        self.quiz((), (), 0, draft)

    @rule(only=ONLY, large=LARGE, pick=PICK, draft=st.sampled_from([False, False, True]))
    def quiz(self, only, large, pick, draft):
        Path("q.toml").write_text(
            f'instructions = "Notice {self.notice}."\n[[problem]]\ntype = "node-impurity"\n'
            f'redraw = {self.redraw}\n[[problem]]\ntype = "concept"\ncase = "pruning"\n'
        )
        listed = roster(*(f"{name},{100 + n}" for n, name in reversed([*enumerate(self.names)])))
        options = (*listed, *self.sharing, *only, *large, *(["--draft"] if draft else []))
        if not self.run("quiz", "q.toml", "--seed", self.seed, *options, *self.printing(pick)):
            self.redraw = 0
        elif not only:
            assert len(record(FOLDER)["students"]) == len(self.names)

    @rule(pick=PICK)
    def enrol_or_respell(self, pick):
        if pick % 2 and len(self.names) < len(NAMES):
            self.names.append(NAMES[len(self.names)])
        else:
            self.names[pick % len(self.names)] += "e"

    @rule(problems=st.booleans())
    def edit_the_quiz(self, problems):
        self.notice += 1
        self.redraw += problems

    @has_record
    @rule(pick=PICK)
    def makeup(self, pick):
        student = str(100 + pick % len(self.names))
        self.makeups[student] += self.run("quiz", "--makeup", student, *self.printing(pick))

    @rule(only=ONLY, large=LARGE, pick=PICK)
    def key(self, only, large, pick):
        source = COPY if COPY.exists() and (pick % 2 or not RECORD.exists()) else RECORD
        self.run("key", source, *only, *large, *self.printing(pick))

    @has_record
    @rule(drop=st.sampled_from([(), ("--drop", 1)]))
    def grade(self, drop):
        codes = {version["version"]: version["code"] for version in record(FOLDER)["versions"]}
        students = record(FOLDER)["students"]
        lines = (
            f"{each['name']},{each['id']},{codes[each['versions'][-1]]},A,B" for each in students
        )
        Path("r.csv").write_text("\n".join(["student,id,code,1,2", *lines]), encoding="utf-8")
        if self.run("grade", RECORD, "r.csv", *drop):
            assert sorted(row["id"] for row in rows("q/scores.csv")) == sorted(
                each["id"] for each in students
            )

    @precondition(lambda term: (FOLDER / "scores.csv").exists())
    @rule()
    def add_a_column_to_the_scores(self):
        table = rows("q/scores.csv")
        table[0][f"remark {len(self.typed)}"] = self.token()
        with Path("q/scores.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(table[0]))
            writer.writeheader()
            writer.writerows(table)

    @rule(
        name=st.sampled_from(["responses-blank.csv", "report.html", "key.html", "papers/01.html"])
    )
    def type_into(self, name):
        if (FOLDER / name).exists() or name == "report.html":
            with (FOLDER / name).open("a") as file:
                file.write(self.token())

    @rule()
    def move_edited_files_away(self):
        for name, content in files(FOLDER).items():
            if name.endswith(".html") and b"typed" in content and not name.startswith("mine"):
                (FOLDER / name).rename(FOLDER / f"mine{len(self.typed)}-{Path(name).name}")

    @has_record
    @rule(what=st.sampled_from(["record", "list", "paper", "nothing"]))
    def back_up_and_lose(self, what):
        shutil.copy(RECORD, COPY)
        lost = {
            "record": RECORD,
            "list": FOLDER / ".treedrill.json",
            "paper": Path("q/papers/02.html"),
        }
        lost.get(what, Path("nothing")).unlink(missing_ok=True)

    @invariant()
    def each_paper_matches_the_key_beside_it(self):
        key = rows("q/key.csv")
        codes, notices = {row["code"] for row in key}, set()
        for path in FOLDER.glob("papers/*.html"):
            paper = words(path)
            (code,) = set(CODE.findall(paper))
            own = [row for row in key if row["code"] == code]
            assert len(own) == 2 and own[0]["student"] in paper
            assert f"({own[0]['answer']}) {own[0]['choice_text']}" in paper
            notices.update(re.findall(r"Notice ?(\d+)", paper))
        if (FOLDER / "key.html").exists():
            assert set(CODE.findall(words("q/key.html"))) == codes
        if (FOLDER / "papers.pdf").exists():
            pile = "".join(texts((FOLDER / "papers.pdf").read_bytes()))
            assert set(re.findall(r"-[A-Z]\d[A-Z\d][A-Z]", pile)) <= {code[-5:] for code in codes}
            notices.update(re.findall(r"Notice(\d+)", pile))
        assert len(notices) <= 1
        if RECORD.exists():
            assert {version["code"] for version in record(FOLDER)["versions"]} == codes

    @has_record
    @invariant()
    def each_student_has_one_paper_for_good_unless_given_a_makeup(self):
        now = record(FOLDER)
        codes = {version["version"]: version["code"] for version in now["versions"]}
        papers = {each["id"]: [codes[n] for n in each["versions"]] for each in now["students"]}
        assert len(papers) == len(now["students"])
        for student, own in papers.items():
            assert len(own) == 1 + self.makeups[student]
        for student, own in self.issued.items():
            assert papers[student][: len(own)] == own
        if not now["shared"]:
            assert max(Counter(code for own in papers.values() for code in own).values()) == 1
        self.issued = {} if now["layout"]["draft"] else papers

    @invariant()
    def nothing_typed_is_gone(self):
        everything = b"".join(files(FOLDER).values())
        assert [token for token in self.typed if token.encode() not in everything] == []


@pytest.mark.parametrize(
    ("formats", "terms"),
    [(["html", "json"], 5), pytest.param(["html", "json", "pdf"], 16, marks=pytest.mark.slow)],
)
def test_commands_and_edits_in_any_order(tmp_path, monkeypatch, formats, terms):
    monkeypatch.chdir(tmp_path)
    done = Counter()
    seeded = settings(
        derandomize=True,
        max_examples=terms,
        stateful_step_count=25,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Term(tmp_path, formats, done), settings=seeded)
    assert all(done[command, 0] for command in ("quiz", "key", "grade")), done
    assert any(code == 2 for _, code in done), done
