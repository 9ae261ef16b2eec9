"""What each kind of question asks, and its key."""

import math
from fractions import Fraction
from pathlib import Path
from statistics import NormalDist

import pytest

from tests.docs.manual import follow
from tests.pdf.reading import texts
from tests.publishing.folders import record, rows, words
from tests.questions.exam import FIXED, PARTS, SEVERAL, VARIED, made, order, problems, right, values
from treedrill.expressions.named import Condition, Expression
from treedrill.questions.text import Source, Text
from treedrill.trees.exact import approximate, ratio


def test_the_page_on_questions(run):
    assert len(list(follow("questions.md", run))) == 7
    assert [problem["case"] for problem in problems("final")] == ["r-squared"] * 5
    cases = {problem["case"] for number in (2, 3) for problem in problems("final", number)}
    assert cases == {"nested", "leverage"}


def test_the_starters_examples_work(run):
    run("new", "quiz", "q")
    head, tail = Path("q.toml").read_text(encoding="utf-8").split("# [[problem]]", 1)
    made(run, head + "[[problem]]" + tail.replace("\n# ", "\n"), versions=1, formats="json")
    kinds = [problems(number=n)[0]["parts"][0]["kind"] for n in (-2, -1, 0)]
    assert kinds == ["choice", "number", "text"]


def test_choices_are_shuffled_and_the_key_follows_them(run):
    made(run, FIXED + SEVERAL, versions=30, formats="json")
    assert {problem["parts"][0]["answer"] for problem in problems()} == {"A", "B", "C"}
    for one, several in zip(problems(), problems(number=2), strict=True):
        assert right(one["parts"][0]) == {"Slope"} and order(one)[-1] == "None of these"
        assert right(several["parts"][0]) == {"2", "5", "7"} and len(order(several)) == 8
        assert several["parts"][0]["select_all"]


@pytest.mark.parametrize(
    ("choices", "more"),
    [
        (["x", "y", "z", "w"], "shuffle = false"),
        (["x", "y", "Both A and B", "w"], ""),
        (["x", "y", "All of the above", "w"], ""),
        (["x", "y", "A y B", "w"], ""),
        (["x", "y", "Sowohl A als auch B", "w"], ""),
        (["x", "y", "a and b", "w"], ""),
        (["x", "y", "A和B", "w"], ""),
        (["x", "y", "Todas las anteriores", "w"], ""),
        (["x", "y", "z", "w"], "solution = 'Choice B ignores the intercept.'"),
        (["x", "y", "z", "w"], "solution = 'The first option is right.'"),
        (["x", "y", "z", "w"], "solution = 'The rule: B ist falsch.'"),
        (["x", "y", "z", "w"], "solution = 'The rule: 答案是Ｂ。'"),
        (["x", "y", "z", "w"], "solution = 'The fee is $5, so C, and not $7.'"),
        (["x", "y", "z", "w"], "solution = 'The rule: b) vale.'"),
        (["x", "y", "z", "w"], "solution = 'Toinen vaihtoehto on oikein.'"),
        (["x", "y", "the same as C", "w"], ""),
        (["x", "y", "a ja b", "w"], ""),
        (["x", "y", "А+В", "w"], ""),
        (["x", "y", "z", "Kaikki edellä mainitut"], ""),
        (["x", "y", "z", "上記のすべて"], ""),
        (["x", "y", "z", "The first two"], ""),
        (["x", "y", "z", "All that is listed above"], ""),
    ],
)
def test_an_order_that_matters_is_kept(run, choices, more):
    said = made(run, f"[[problem]]\nquestion = 'Q'\nchoices = {choices}\nanswer = 'a'\n{more}")
    assert ("keep their order in problem 1 " in said) == ("shuffle" not in more)
    assert [order(problem) for problem in problems()] == [choices] * 4


@pytest.mark.parametrize(
    "more",
    [
        "solution = 'The area $A$ is a share of group E, and lies above the mean.'",
        "solution = 'B ist falsch.'\nshuffle = true",
    ],
)
def test_an_order_that_cannot_matter_or_is_waived_is_shuffled(run, more):
    question = "[[problem]]\nquestion = 'Q'\nchoices = ['x', 'y', 'z', 'w']\nanswer = 'a'\n"
    assert "their order" not in made(run, question + more, formats="json")
    assert len({problem["parts"][0]["answer"] for problem in problems()}) > 1


@pytest.mark.parametrize("style", ["free", "choice"])
def test_each_version_has_its_own_values_and_their_exact_answer(run, style):
    made(run, VARIED.replace("free", style) + "practice = false", versions=6)
    assert len({values(problem) for problem in problems()}) == 6
    for version, problem in enumerate(problems(), 1):
        (n, p), (part,) = map(Fraction, values(problem)), problem["parts"]
        assert f"Of {n} policies, each lapses with chance {float(p)}." in words(
            f"q/papers/0{version}.html"
        )
        if style == "choice":
            key = next(
                each["number"] for each in part["choices"] if each["label"] == part["answer"]
            )
            assert len(part["choices"]) == 5
        else:
            key = part["answer"]
            assert Fraction(part["mistakes"][0]["number"]["exact"]) == n * p
        assert Fraction(key["exact"]) == n * p * (1 - p)


def test_conditions_guard_later_formulas_and_rows_go_together(run):
    vary = "a = [1, 2, 3], b = [1, 2], k = '1/(a-b)', row = [{c = 9, w = 'x'}, {c = 8, w = 'y'}]"
    asked = "question = 'Of {{k}} and {{w}}?'"
    text = f"[[problem]]\n{asked}\nvary = {{ {vary} }}\nconditions = ['a != b', '0 < k < 1']"
    made(run, text + "\nanswer = 'k*c'\npractice = false")
    found = {(values(each), each["parts"][0]["answer"]["exact"]) for each in problems()}
    assert found == {((3, 1, 9, "x"), "9/2"), ((3, 1, 8, "y"), "4")}


@pytest.mark.parametrize(
    ("keys", "accepted", "refused"),
    [
        ("answer = 42", ["42", "42.0"], ["41.6"]),
        ("answer = 0.5", ["1/2", "0.50"], ["0.46"]),
        ("answer = 3.14", ["3.14", "3.1416"], ["3.15"]),
        ("answer = 0.125", ["1/8"], ["0.13"]),
        ("answer = '1/3000'", ["0.00033"], ["0", "0.0004"]),
        ("answer = '1000/3'\nplaces = 0", ["333", "333.33"], ["334"]),
        ("answer = 120\ntolerance = 2", ["118", "122"], ["123"]),
        ("answer = 12.5\npercent = true", ["12.5%", "12.5"], ["13"]),
    ],
)
def test_how_near_a_number_must_be(run, keys, accepted, refused):
    made(run, f"[[problem]]\nquestion = 'Q'\n{keys}", versions=1, formats="json")
    assert marks(run, "1", [*accepted, *refused]) == [2] * len(accepted) + [0] * len(refused)


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("Find it to the nearest tenth.", "33.3", "33"),
        ("What is it, to the nearest dollar?", "33", "34"),
        ("Give it to the nearest whole percent.", "33%", "34%"),
        ("Find it. Round to **3** decimal places. Show your work.", "33.333", "33.33"),
        ("Give it to the nearest 0.1%.", "33.3%", "33%"),
        ("Find it (1 d.p.).", "33.3", "33"),
        ("The data are rounded to one decimal place. Find it.", "33.33", "33.3"),
        ("Find the distance to the nearest centroid.", "33.33", "33.3"),
    ],
)
def test_a_number_is_marked_to_the_rounding_that_its_words_ask_for(run, words, right, wrong):
    alone = f"[[problem]]\nquestion = '{words}'\nanswer = '100/3'\n"
    scene = "[[problem]]\nquestion = 'Give all answers to four decimals.'\n"
    part = "[[problem.part]]\nquestion = 'Q'\nanswer = '100/3'"
    made(run, alone + scene + part, versions=1, formats="json")
    assert marks(run, "1,2", [f"{right},33.3333", f"{wrong},33.333"]) == [4, 0]


@pytest.mark.parametrize("asked", ["Find it.", "Find it. Round to 2 decimal places."])
def test_a_paper_says_once_how_to_round(run, asked):
    made(run, f"[[problem]]\nquestion = '{asked}'\nanswer = '100/3'\n", versions=1)
    assert " ".join(words("q/papers/01.html").split()).count("decimal places") == 1


@pytest.mark.parametrize(
    ("first", "typed"),
    [("'qnorm(0.8)'\ntolerance = 0.01", "0.85,112.75"), ("0.84", "0.8416,112.62")],
)
def test_a_later_part_may_go_on_from_any_accepted_answer(run, first, typed):
    part = "[[problem.part]]\nquestion = 'Q'\nanswer = "
    text = f"[[problem]]\nquestion = 'Q'\n{part}{first}\nname = 'z'\n{part}'100 + 15*z'"
    made(run, text, versions=1, formats="json")
    assert marks(run, "1a,1b", [typed, "0.84,112.60", "0.84,112.90"]) == [4, 4, 2]


def marks(run, columns, answers):
    code = record("q")["versions"][0]["code"]
    lines = [f"S{n},{code},{cells}" for n, cells in enumerate(answers)]
    Path("r.csv").write_text("\n".join([f"student,code,{columns}", *lines]))
    run("grade", "q", "r.csv", "--out", "marks", "--jobs", 1)
    return [float(row["points"]) for row in rows("marks/scores.csv")]


def test_a_later_part_allows_for_rounding_and_follows_a_wrong_answer(run):
    made(run, PARTS, versions=1, formats="json")
    n, s = values(problems()[0])
    se = s / math.sqrt(n)
    answers = [
        f"{se:.2f},{100 + 10 * se:.2f},2+1",
        f"{se:.2f},{100 + 10 * round(se, 2):.2f},0",
        "7,170,0",
        f"{se:.2f},{100.2 + 10 * se:.2f},0",
    ]
    assert marks(run, "1a,1b,1c", answers) == [7, 4, 2.5, 1.5]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("N - 2n + e", 100 - 8 + 7),
        ("choose(10, n) * factorial(3)", math.comb(10, 4) * 6),
        ("round(2.345, 2) + round(-2.5) + floor(-1/2) + ceil(sqrt(2))", 2.35 - 3 - 1 + 2),
        ("max(n, pi, 1) - min(N, log10(N))", 2),
        ("n² + log(8, 2)", 19),
        ("pnorm(1.2)", NormalDist().cdf(1.2)),
        ("qnorm(0.975)", NormalDist().inv_cdf(0.975)),
    ],
)
def test_formulas(formula, value):
    given = {"n": ratio(4, 1), "N": ratio(100, 1), "e": ratio(7, 1)}
    assert approximate(Expression.read(formula, given).at(given)) == pytest.approx(value, 1e-12)


def test_a_condition_is_exact():
    assert Condition.read("0.1 + 0.2 = 0.3 <= ln(6) - ln(2) - ln(3) + 0.3", ()).at({})


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{{a}} and {{b}}, {{ b:2 }}", "−3 and 1/3, 0.33"),
        ("${{big}} or ${{2*big}}", "$12,000 or $24,000"),
        (r"$\frac{{big}}{{a}}$", r"$\frac{12{,}000}{-3}$"),
        ("$1 - {{a}} + {{b}}^2$", r"$1 - {\left(-3\right)} + {\left(\frac{1}{3}\right)}^2$"),
        ("`rnorm({{big}}, {{a}})`", "`rnorm(12000, -3)`"),
    ],
)
def test_a_value_is_printed_to_suit_its_place(text, filled):
    given = {"a": ratio(-3, 1), "b": ratio(1, 3), "big": ratio(12_000, 1)}
    assert Text(text, "q", Source(given, (), None)).filled(given) == filled


def test_four_large_pictures_to_choose_from_share_a_page(run):
    Path("big.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 600"/>')
    choices = [f"![Plot {n}](big.svg)" for n in range(4)]
    quiz = f"[[problem]]\nquestion = 'Which?'\nchoices = {choices}\nanswer = 'A'"
    made(run, quiz, versions=1, formats="pdf")
    (page,) = texts(Path("q/papers/01.pdf").read_bytes())
    assert "Which?" in page and "(D)" in page


@pytest.mark.parametrize(
    ("question", "answer", "points"),
    [
        ("What percent pass?", 37.5, "2"),
        ("By how many per cent?", 37.5, "2"),
        ("What % pass?", 37.5, "2"),
        ("What percent, as a decimal?", "0.375\npercent = false", "2"),
        ("Which percentile?", 37.5, "0"),
    ],
)
def test_a_question_that_asks_for_a_percentage_takes_its_sign(run, question, answer, points):
    made(
        run, f"[[problem]]\nquestion = '{question}'\nanswer = {answer}", versions=1, formats="json"
    )
    Path("r.csv").write_text(f"student,code,1\nAnn,{record('q')['versions'][0]['code']},37.5%")
    run("grade", "q", "r.csv", "--format", "json", "--out", "m")
    assert rows("m/scores.csv")[0]["points"] == points


def test_a_percentage_is_one_on_every_version_however_small(run):
    text = "[[problem]]\nquestion = 'What percent is {{k}} of 400?'\nvary = { k = [2, -50] }"
    made(run, text + "\nanswer = 'k/4'", versions=2, formats="json")
    papers = zip(record("q")["versions"], problems(), strict=True)
    lines = [f"S{v['version']},{v['code']},{values(one)[0] / 4}%" for v, one in papers]
    Path("r.csv").write_text("\n".join(["student,code,1", *lines]))
    run("grade", "q", "r.csv", "--format", "json", "--out", "m")
    assert [row["points"] for row in rows("m/scores.csv")] == ["2", "2"]
