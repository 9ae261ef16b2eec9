"""Own questions through a quiz's life: every output, the record, make-ups and practice."""

import json
import shutil
import zipfile
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest

from tests.docs.manual import ROOT, save
from tests.lms import readers
from tests.pdf.reading import texts
from tests.publishing.folders import HTML, files, record, rows, words
from tests.questions.exam import (
    EXAM,
    FIXED,
    PARTS,
    PLOT,
    SEVERAL,
    VARIED,
    made,
    problems,
    right,
    values,
)
from treedrill import use_banks

STORED = ROOT / "tests/docs/stored/own-questions"


@pytest.mark.parametrize("engine", ["typst", pytest.param("weasyprint", marks=pytest.mark.slow)])
def test_they_reach_every_page(run, engine):
    made(run, EXAM, "--engine", engine, "--answer-sheet", versions=1, formats="pdf,html,docx")
    paper, solutions = (files("q")[f"{kind}/01.pdf"] for kind in ("papers", "solutions"))
    paper, solutions = "".join(texts(paper)), "".join(texts(solutions))
    assert "Whichareprime?Selectallthatapply." in paper and "cancel" not in paper
    assert "Saysthaterrorscancel.(2points)" in solutions
    assert "Itcosts$500or$700,and<b>this</b>staystext." in solutions
    assert b64encode(PLOT.encode()) in files("q")["papers/01.html"]
    with zipfile.ZipFile("q/papers/01.docx") as word:
        assert b"A rising line" in word.read("word/document.xml")
    bubbles = [
        b for page in json.loads(files("q")["sheets.json"])["pages"] for b in page["bubbles"]
    ]
    assert [b["value"] for b in bubbles if b["part"] == "2"] == list("ABCDEFGH")


@pytest.mark.parametrize("system", ["moodle", "canvas", "qti21"])
def test_an_lms_gets_them_from_the_record_alone(run, system):
    made(run, FIXED + SEVERAL + VARIED, formats="json")
    Path("q.toml").unlink()
    Path("plot.svg").unlink()
    run("key", "q", "--format", system, "--jobs", 1, "--out", "k")
    fixed, several, varied = getattr(readers, system)(Path("k"))
    assert [len(group.questions) for group in (fixed, several, varied)] == [1, 1, 4]
    assert fixed.questions[0].images and len(several.questions[0].boxes[0].choices) == 8
    for question, problem in zip(varied.questions, problems(number=3), strict=True):
        assert question.boxes[0].mark(str(problem["parts"][0]["answer"]["value"]))[0] == 1


def test_the_record_holds_a_question_and_its_picture_once(run):
    made(run, EXAM, versions=8)
    stored = Path("q/record.json").read_bytes()
    assert stored.count(b64encode(PLOT.encode())) == stored.count(b"Find the variance") == 1
    long = " ".join(sha256(bytes([n])).hexdigest() for n in range(150))
    made(run, SEVERAL.replace("Which", long), versions=20, out="long")
    assert len("".join(record("long")["held"].values())) < 3 * len(long)
    run("key", "long", "--only", 20, *HTML, "--out", "k")
    assert long in words("k/papers/20.html")


def test_a_makeup_needs_only_the_record_and_says_what_it_kept(run):
    made(run, FIXED + VARIED + "practice = false", versions=5)
    first = files("q")["papers/01.html"]
    Path("q.toml").unlink()
    Path("plot.svg").unlink()
    said = run("quiz", "--makeup", 2, *HTML, "--out", "q")
    assert "keeps your fixed questions, which the class has seen: problem 1." in said
    assert "repeats" not in said and len({values(each) for each in problems(number=2)}) == 6
    assert b64encode(PLOT.encode()) in files("q")["papers/06.html"]
    assert "vary has no others: problem 2." in run("quiz", "--makeup", 3, *HTML, "--out", "q")
    assert values(problems(number=2)[6]) != values(problems(number=2)[2])
    run("key", "q", "--only", 1, *HTML, "--out", "k")
    assert files("k")["papers/01.html"] == first


def test_a_draft_takes_edits_and_a_printed_quiz_does_not(run):
    made(run, FIXED + VARIED, "--draft", versions=3)
    before = [values(each) for each in problems(number=2)]
    edited = SEVERAL + VARIED.replace("That is the mean", "This is the mean") + FIXED
    made(run, edited, "--draft", "--redraw", "2:2", versions=3)
    after = [values(each) for each in problems(number=2)]
    assert (after[0], after[2]) == (before[0], before[2]) and after[1] != before[1]
    assert "same for everybody" in made(run, edited, "--draft", "--redraw", "1:1", code=2)
    made(run, edited, versions=3)
    refusal = made(run, edited.replace('"ACE"', '"AC"'), versions=3, code=2)
    assert "other problems or settings: [[problem]] 1 is" in refusal and "only = true" in refusal
    Path("q.toml").write_text(edited)
    Path("plot.svg").write_text(PLOT.replace("black", "gray"))
    assert "other problems" in run("quiz", "q.toml", *HTML, "--out", "q", code=2)


def test_avoid_takes_other_values_and_names_a_fixed_question(run):
    exam = FIXED + VARIED + "practice = false"
    made(run, exam, versions=3)
    said = made(run, exam, "--avoid", "q", versions=3, out="next")
    assert "(version:problem): 1:1; 2:1; 3:1." in said
    assert len({values(each) for folder in ("q", "next") for each in problems(folder, 2)}) == 6


def test_a_banks_topic_gives_everybody_one_question_and_another_next_year(run):
    save("b/questions/pruning.toml", 'topic = "numbers"\n' + SEVERAL + FIXED)
    save("b/questions/plot.svg", PLOT)
    quiz = '[[problem]]\ntopic = "numbers"'
    made(run, quiz, "--bank", "b")
    made(run, quiz, "--bank", "b", "--avoid", "q", out="next")
    shutil.rmtree("b")
    use_banks([])
    run("quiz", "--makeup", 1, *HTML, "--out", "q")
    now, later = ({each["case"] for each in problems(folder)} for folder in ("q", "next"))
    assert len(now) == len(later) == 1 and now != later and len(problems()) == 5


def test_an_exam_takes_a_topics_practice_question_last(run):
    save("b/questions/numbers.toml", SEVERAL + "practice = true" + VARIED)
    for seed in range(6):
        quiz = '[[problem]]\ntopic = "numbers"'
        made(run, quiz, "--bank", "b", "--seed", seed, versions=1, out=str(seed), formats="json")
        assert problems(str(seed))[0]["title"].startswith("Of n policies")


def test_practice_shows_no_fixed_question_and_no_exams_values(run):
    section = FIXED.replace("answer =", 'section = "Part A"\nanswer =')
    made(run, section + VARIED + SEVERAL + "practice = true")
    said = run("practice", "q.toml", "--format", "html,json", "--out", "p")
    assert "leaves off your questions in problem 1 " in said
    page = words("p/practice.html")
    assert "Part A" in page and "policies" in page and "prime" in page
    for content in files("p").values():
        assert b"Slope" not in content and b64encode(PLOT.encode()) not in content
    assert values(problems("p")[0]) not in {values(each) for each in problems(number=2)}
    run("practice", "q.toml", "--type", "concept", "--format", "json", "--out", "other")
    assert b64encode(PLOT.encode()) not in files("other")["record.json"]
    for hidden in (FIXED, VARIED + "same = true", VARIED + "practice = false"):
        Path("q.toml").write_text(hidden)
        assert "practice = true" in run("practice", "q.toml", "--out", "none", code=2)


def test_a_stored_record_is_printed_graded_and_added_to(run):
    shutil.copytree(STORED, "q", ignore=shutil.ignore_patterns("quiz.toml", "*.svg"))
    run("quiz", "--makeup", 1, *HTML, "--out", "q")
    assert record("q")["versions"][0] == record(STORED)["versions"][0]
    assert [right(each["parts"][0]) for each in problems(number=2)] == [{"2", "5", "7"}] * 2
    run("key", "q", *HTML, "--out", "k")
    assert all("Which are prime?" in words(f"k/papers/0{n}.html") for n in (1, 2))
    key = [row for row in rows("k/key.csv") if row["version"] == "1"]
    typed = [row["answer"].replace("see the solution", "3") for row in key]
    header = ",".join(row["part"] for row in key)
    save("r.csv", f"student,code,{header}\nS,{key[0]['code']},{','.join(typed)}\n")
    run("grade", "q", "r.csv", "--jobs", 1, "--out", "marks")
    (score,) = rows("marks/scores.csv")
    assert score["points"] == score["out_of"] == "14"
    assert score["Problem 2: Which are prime?"] == "3"


def test_a_large_class_gets_none_of_the_practice_sheets_numbers(run):
    worded = VARIED.replace("vary = {", 'vary = { goods = ["claims", "bills", "loans"],')
    made(run, worded, versions=30, formats="json")
    Path("q.toml").write_text(worded + "count = 6")
    run("practice", "q.toml", "--format", "json", "--out", "p")

    def numbers(problems):
        return {(each["givens"]["values"]["n"], each["givens"]["values"]["p"]) for each in problems}

    exam, shown = numbers(problems()), numbers(record("p")["versions"][0]["problems"])
    assert (len(exam), len(shown)) == (4, 2) and not exam & shown


ROWS = "[[problem]]\nquestion = 'A tree has {{n}} rows.'\nvary = { n = [10, 20, 30] }\n"


def test_practice_takes_a_choice_among_values(run):
    save("q.toml", ROWS + "choices = ['{{n - 1}} splits', '{{n}} splits']\nanswer = 'A'")
    run("practice", "q.toml", "--format", "json", "--out", "p")
    assert right(problems("p")[0]["parts"][0]) == {"29 splits"}


@pytest.mark.parametrize(
    "question",
    [
        PARTS,
        VARIED.replace("[20, 30, 50], p = [0.1, 0.2]", "[20, 30], p = 0.1"),
        "[[problem]]\nquestion = 'Is {{n}} odd?'\nvary = { n = [2, 4, 6] }\nanswer = 'B'\n"
        "choices = ['Yes', 'No']\nsolution = 'Half of it is {{n/2}}.'",
        ROWS + "solution = 'With only {{n}} rows, it overfits.'",
        ROWS + "choices = ['It overfits its {{n}} rows', 'It underfits']\nanswer = 'A'",
        ROWS.replace("] }", "], z = 1.96 }") + "answer = '2*z'",
    ],
    ids=["a fixed part", "two sets", "a fixed choice", "written", "a worded choice", "a constant"],
)
def test_practice_leaves_off_a_question_that_would_give_an_exams_answer(run, question):
    Path("q.toml").write_text(question)
    assert "practice = true" in run("practice", "q.toml", "--out", "p", code=2)


def test_a_wrong_key_is_replaced_on_every_paper(run):
    colors = "[[problem]]\nquestion = 'Grass?'\nchoices = ['Red', 'Green', 'Blue']\nanswer = 'A'\n"
    made(run, colors + "[[problem]]\nquestion = 'Seven eights?'\nanswer = 54")
    letters = [{c["text"]: c["label"] for c in each["parts"][0]["choices"]} for each in problems()]
    codes = [version["code"] for version in record("q")["versions"]]
    given = [("Green", 56), ("Red", 54), ("Green", 54), ("Blue", 56)]
    lines = [f"S{n},{codes[n]},{letters[n][color]},{x}" for n, (color, x) in enumerate(given)]
    save("r.csv", "\n".join(["student,code,1,2", *lines]))
    rekey = "[[accept]]\npart = '{}'\nanswer = '{}'\nonly = true\n"
    save("m/decisions.toml", rekey.format("1:1", letters[0]["Green"]) + rekey.format(2, 56))
    run("grade", "q", "r.csv", "--out", "m")
    assert [row["points"] for row in rows("m/scores.csv")] == ["4", "0", "2", "2"]
    sheet = " ".join(words("m/feedback/S1.html").split())
    assert f"The answer is ({letters[1]['Green']})." in sheet and "The answer is 56." in sheet
