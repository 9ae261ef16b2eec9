"""A key that was wrong in the quiz file is noticed, and corrected for every paper at once."""

from pathlib import Path

import pytest

from tests.docs.manual import save
from tests.grading.classes import table
from tests.publishing.folders import record, words
from tests.questions.exam import made

COINS = """
[[problem]]
question = 'The variance of the heads in {{n}} tosses?'
vary = { n = [10, 14, 18, 22, 26, 30] }
practice = false
answer = "n/2"
"""
CHOICES = """
[[problem]]
question = 'Twice {{n}}?'
vary = { n = [10, 14, 18, 22] }
choices = ['{{n + 2}}', '{{2*n}}', '{{n*n}}']
answer = "A"
practice = false
"""
STEPS = """
[[problem]]
question = 'A sample of {{n}} has standard deviation 12.'
vary = { n = [5, 6, 7, 8] }
practice = false

[[problem.part]]
name = "se"
question = 'Find the standard error.'
answer = "12/n"

[[problem.part]]
question = 'Find ten of them.'
answer = "10*se"
"""


def papers():
    """Each one's code, value of n, and parts."""
    for version in record("q")["versions"]:
        (problem,) = version["problems"]
        yield version["code"], problem["givens"]["values"]["n"], problem["parts"]


def letter(part, value):
    return next(c["label"] for c in part["choices"] if float(c["text"]) == value)


def graded(run, answers, part="", answer="", code=0):
    """`answers` gives a student's cells from their n and their parts."""
    ids = ",".join(each["id"] for each in next(papers())[2])
    lines = [f"S{n},{paper},{answers(n, parts)}" for paper, n, parts in papers()]
    save("r.csv", "\n".join([f"student,code,{ids}", *lines]))
    if part:
        save("m/decisions.toml", f"[[accept]]\npart = '{part}'\nanswer = '{answer}'\nonly = true")
    said = run("grade", "q", "r.csv", "--out", "m", code=code)
    return said if code else [row["points"] for row in table("m/scores.csv")]


def page(path):
    return " ".join(words(path).split())


def test_a_wrong_formula_is_flagged_and_then_replaced(run):
    made(run, COINS, versions=6)
    assert graded(run, lambda n, _: n / 4) == ["0"] * 6
    assert "6 of the 6 students who answered did not agree with your key" in page("m/report.html")
    assert graded(run, lambda n, _: n / 4, "1", "n/4") == ["2"] * 6
    assert "Nothing stands out" in page("m/report.html")
    # The paper asked for a whole number.
    assert graded(run, lambda n, _: (n + 2) // 4, "1", "n/4") == ["2"] * 6
    assert graded(run, lambda n, _: n / 2, "1", "n/4") == ["0"] * 6
    assert "The answer is 2.5." in page("m/feedback/S10.html")
    assert f"Key. {next(papers())[1] / 4}" in page("m/report.html")


def test_a_plain_number_corrects_only_the_papers_with_those_values(run):
    made(run, COINS, versions=3)
    first = next(papers())[1] / 4
    assert "Give a formula" in graded(run, lambda n, _: first, "1", first, code=2)
    assert graded(run, lambda n, _: first, "1:1", first) == ["2", "0", "0"]


def test_a_letter_is_carried_to_papers_with_other_values(run):
    made(run, CHOICES)
    right = letter(next(papers())[2][0], 2 * next(papers())[1])
    assert graded(run, lambda n, parts: letter(parts[0], 2 * n), "1:1", right) == ["2"] * 4
    assert graded(run, lambda n, parts: letter(parts[0], n + 2), "1:1", right) == ["0"] * 4
    assert f"Key. ({right})" in page("m/report.html")


def test_a_part_that_printed_the_wrong_answer_keeps_its_key(run):
    made(run, STEPS.replace("Find ten of them.", "Take it to be {{se}}, and find ten of them."))
    whole = graded(run, lambda n, _: f"{12 / n},{120 / n}")
    assert graded(run, lambda n, _: f"{12 / n**0.5},{120 / n}", "1a", "12/sqrt(n)") == whole
    assert graded(run, lambda n, _: f"{12 / n},{120 / n}", "1a", "12/sqrt(n)") != whole


def test_a_part_that_is_worked_from_a_corrected_one_changes_too(run):
    made(run, STEPS)

    def working(se):
        return lambda n, _: f"{se(n):.2f},{10 * round(se(n), 2):.2f}"

    assert graded(run, working(lambda n: 12 / n**0.5), "1a", "12/sqrt(n)") == ["4"] * 4
    # The second part is followed through.
    assert graded(run, working(lambda n: 12 / n), "1a", "12/sqrt(n)") == ["2"] * 4
    assert graded(run, lambda n, _: f"-,{120 / n}", "1a", "12/sqrt(n)") == ["0"] * 4


def test_a_later_parts_mistakes_are_worked_from_the_corrected_one(run):
    text = "style = 'free'\n" + STEPS + "mistakes = [{ name = 'five', value = '5*se' }]"
    made(run, text)
    graded(run, lambda n, _: f"-,{60 / n**0.5:.2f}", "1a", "12/sqrt(n)")
    run("grade", "q", "r.csv", "--accept", "1b=five", "--out", "m")
    assert [row["points"] for row in table("m/scores.csv")] == ["2"] * 4


def test_another_part_is_marked_as_before(run):
    made(run, STEPS.replace('"10*se"', '"n/10"\nplaces = 0'))
    # It is from 0.5 to 0.8, and rounds to 1. Nothing below 0.5 is either of those.
    for typed, points in (("1", "2"), ("0.4", "0")):
        assert graded(run, lambda *_, x=typed: f"-,{x}", "1a", "12/sqrt(n)") == [points] * 4


def test_a_formula_finds_its_choice_or_says_that_none_is_offered(run):
    made(run, COINS + "mistakes = [{ name = 'halved', value = 'n/4' }]", "--seed", 3, versions=2)
    assert graded(run, lambda n, parts: letter(parts[0], n / 4), "1", "n/4") == ["2"] * 2
    _, first, (part,) = next(papers())
    new = letter(part, first / 4)
    for typed in (new, new.lower(), f"({new})"):
        assert graded(run, lambda n, parts: letter(parts[0], n / 4), "1:1", typed) == ["2", "0"]
    said = graded(run, lambda *_: "A", "1", "n*1000", code=2)
    assert "paper 1: no choice is the new answer" in said


@pytest.mark.parametrize(
    ("answer", "message"), [("m/4", "cannot read 'm/4'"), ("1/(n-10)", "no value when n = 10")]
)
def test_a_faulty_correction_is_named(run, answer, message):
    made(run, COINS, versions=6)
    said = graded(run, lambda n, _: n, "1", answer, code=2)
    assert "decisions.toml, accept 1" in said and message in said
    assert not Path("m/scores.csv").exists()
