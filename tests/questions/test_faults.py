"""A fault in a question is named, with its place, and nothing is written."""

from pathlib import Path

import pytest

from tests.questions.exam import EXAM, VARIED, made

VARY = "question = 'Find {{n}}.'\nvary = { n = [1, 2, 3] }\n"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (VARY + "answer = '1/(n-2)'", ", answer: '1/(n-2)' has no value when n = 2: it divides"),
        (VARY + "solution = '{{1/(n-3)}}'", ", solution, {{1/(n-3)}}: '1/(n-3)' has no value"),
        (VARY + "answer = 'n'\nmistakes = [{ name = 'm', value = 'ln(n-1)' }]", ", mistake 'm'"),
        (VARY + "answer = 'open(n)'", ", answer: cannot read 'open(n)'"),
        (VARY + "conditions = ['n > 5']", ", conditions: no values"),
        (VARY + "choices = ['{{n}}', '2']\nanswer = 'A'", ": choices A and B read the same when"),
        ("question = 'Q'\n[problem.vary]\nn = [1]\nanswer = 'n'", ", vary, answer: move this"),
        (VARY.replace("{{n}}", "{n}") + "answer = 'n/2'", ": the answer depends on n, which the"),
        (
            "question = 'Find {{a}}.'\nvary = { a = [1, 2], b = [3, 4], c = 'a*b' }\n"
            "answer = 'c'\nsolution = '{{b}}'",
            ": the answer depends on b, which the question never shows. Write {{b}}",
        ),
        ("question = 'What percent?'\nanswer = 0.375", ": this seems to ask for a percentage"),
        ("question = 'Give 3 significant figures.'\nanswer = '100/3'", ": a number is marked"),
        ("question = 'Q'\nanswer = true", ", answer: for true or false, write choices"),
        ("question = 'Find {{n}}.'", ", question, {{n}}: cannot read 'n'"),
        ("question = '''A\n\n$$\\sum x'''", ", question, line 3: $$ is never closed"),
        ("question = '$\\nosuch x$'", ", question: cannot set the formula"),
        ('question = "$\\theta$"', ", question: in double quotes"),
        ("question = '![A plot](gone.png)'", ", question: gone.png: there is no such picture"),
        ("question = '![A plot](huge.png)'", ", question: huge.png: a picture may have 10 MB"),
        ("question = '![A]({{f}}.svg)'\nvary = { f = ['plot', 'lost'] }", ", question: lost.svg"),
        ("question = 'Q'\nchoices = ['x']\nanswer = 'A'", ", choices: give 2 to 8, not 1"),
        ("question = 'Q'\nchoices = ['x', 'y']\nanswer = 'C'", ", answer: give the letter"),
        ("question = 'Q'\nchoices = ['b', 'a']\nanswer = 'a'", ", answer: 'a' is both a letter"),
        ("question = 'Q'\nanwser = 3", ": unknown key 'anwser'. Did you mean 'answer'?"),
        ("question = 'Q'\npoints = 3\nrubric = [{ text = 'x', points = 1 }]", ": points is 3"),
        ("question = 'Q'\n[[problem.part]]\nquestion = '![A](plot.svg)'", ", part (a), question"),
    ],
)
def test_a_fault_has_its_place(run, table, message):
    with Path("huge.png").open("wb") as file:
        file.truncate(10_000_001)
    said = made(run, f"{VARIED}\n[[problem]]\n{table}", code=2)
    assert f"q.toml, problem 2{message}" in said
    assert not Path("q").exists()


@pytest.mark.parametrize(
    "vary",
    [
        "{ row = [{ a = 90, z = 1.645 }, { a = 95, z = 1.96 }] }",
        "{ a = [1, 2], z = [1.96] }",
        "{ z = [1, 2], a = '2*z' }",
    ],
)
def test_a_value_that_follows_from_those_shown_need_not_be_shown(run, vary):
    table = "[[problem]]\nquestion = 'At {{a}}?'\nanswer = 'z'\nvary = "
    made(run, table + vary, formats="json")


def test_a_fault_that_the_sample_missed_stops_the_run_that_deals_it(run, monkeypatch):
    monkeypatch.setattr("treedrill.questions.vetting.TRIED", 1)
    vary = "vary = { a = [1, 2, 3, 4], b = [1, 2, 3, 4] }"
    asked = "question = 'Of {{a}} and {{b}}?'\ntitle = 'A ratio'"
    text = f"[[problem]]\n{asked}\n{vary}\nanswer = '1/(a*b - 9)'"
    said = made(run, text, versions=16, code=2)
    assert "The question 'A ratio', answer: '1/(a*b - 9)' has no value when a = 3, b = 3" in said
    assert not Path("q").exists()


def test_check_passes_sound_questions_and_fails_false_arithmetic(run):
    made(run, EXAM, versions=1, formats="json")
    assert run("check", "q.toml", "--draws", 10).count(" ok\n") == 4
    slip = "solution = '${{n}} \\times {{p}} = {{n*p*(1-p)}}$'"
    Path("q.toml").write_text(VARIED.replace("0.2]", "0.2, 0]") + slip)
    said = run("check", "q.toml", "--draws", 10, "--format", "html", "--out", "c", code=1)
    assert "FAIL problem 1: printed arithmetic that is false" in said
    assert "'mean-for-variance' is too near the answer" in said
