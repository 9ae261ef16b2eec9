import json
import re
import shlex
from pathlib import Path

import lxml.html
from msgspec.structs import replace

from tests.grading.classes import HEADER, choice, problem, table, two_papers
from treedrill import record as r
from treedrill.grading.scoring import percent


def page(path):
    return lxml.html.fromstring(Path(path).read_bytes()).body


def text_of(path):
    return " ".join(page(path).text_content().split())


def test_a_sheet_shows_the_question_its_figure_and_follow_through(run):
    Path("q.toml").write_text(
        """
        [[problem]]
        type = "weighted-impurity"
        case = "gini"
        style = "free"
        givens = { left = [2, 4], right = [3, 1] }
        """
    )
    run("quiz", "q.toml", "--format", "html", "--out", "quiz")
    code = json.loads(Path("quiz/record.json").read_bytes())["versions"][0]["code"]
    Path("r.csv").write_text(f"student,code,1a,1b,1c\nAna,{code},0.41,0.09,0\n")
    run("grade", "quiz", "r.csv", "--out", "marks")
    sheet, paper = "marks/feedback/Ana.html", page("quiz/papers/01.html")
    assert len(page(sheet).findall(".//svg")) == len(paper.findall(".//svg")) > 0
    story = next(p for p in paper.iter("p") if "class counts" in p.text_content())
    assert " ".join(story.text_content().split()) in text_of(sheet)
    assert "You gave 0.09, which follows from your answer to 1a, and earns 2 of 2" in text_of(sheet)


def test_an_accepted_answer_is_not_called_right(regrade):
    Path("marks").mkdir()
    Path("marks/decisions.toml").write_text(
        'adjust = [{student = "Bo", part = "2b", points = 1, comment = "Nearly <there>."}]'
    )
    regrade("--accept", "1:2a=mean-for-sum", "--format", "html")
    sheet = text_of("marks/feedback/Bo.html")
    assert "You gave 3.56, and your instructor gave it 3 of 3. The answer is 32/3 ≈ 10.67." in sheet
    assert "From your instructor: Nearly <there>." in sheet
    assert "Right." not in sheet


def test_a_wrong_key_is_flagged_first_with_commands_that_work(regrade, run):
    able = (f"A{n},1-K3QF,C,,,,32/3,2,B\n" for n in range(4))
    weak = (f"W{n},1-K3QF,{'AB'[n % 2]},,,,{7 + n},0,A\n" for n in range(3))
    Path("r.csv").write_text(HEADER + "".join([*able, *weak]))
    assert "may need a decision (see the report): 3." in regrade("--format", "html")
    opening = text_of("marks/report.html").partition("Scores")[0]
    assert "Its discrimination is −1.00" in opening
    assert "4 of the 7 students with this very question answered B" in opening
    assert "(B)no" in opening
    accept, drop = (
        code.text for code in page("marks/report.html").iter("code") if "treedrill" in code.text
    )
    assert "A0: 7/9 to 9/9" in run(*shlex.split(accept)[1:])
    run(*shlex.split(drop)[1:])
    assert {row["out_of"] for row in table("marks/scores.csv")} == {"7"}
    assert "Nothing stands out" in text_of("marks/report.html")


def test_the_statement_at_fault_is_named(marked):
    def statements(texts, answer, options):
        choices = [
            r.Choice(label, each, None, None, "", each)
            for label, each in zip("AB", options, strict=True)
        ]
        part = r.ChoicePart(id="1", name="which", points=2, answer=answer, choices=choices)
        givens = {"statements": [{"text": text, "true": text.isupper()} for text in texts]}
        return replace(problem("statements", 0, part), givens=givens)

    quiz = two_papers()
    quiz.versions[0].problems[:] = [statements(("P", "disputed", "q"), "A", ("I", "I+II"))]
    quiz.versions[1].problems[:] = [statements(("r", "S", "disputed"), "B", ("II+III", "II"))]
    text = "student,code,1\nAna,1-K3QF,B\nBo,1-K3QF,B\nCy,2-M7TX,A\nDi,2-M7TX,B\n"
    (concern,) = marked(text, record=quiz).analysis.concerns
    assert (concern.what, concern.students, concern.asked) == ("II", 3, 4)
    mended = marked(text, record=quiz, accept=concern.accept)
    assert (mended.analysis.mean, mended.analysis.concerns) == (1, [])


def test_a_mistake_is_counted_once_among_those_who_could_make_it(regrade):
    quiz = two_papers()
    twice = [problem("gini", n, choice(str(n), "C", "xyz", "A")) for n in (1, 2)]
    quiz.versions[0].problems[:] = [twice[0], replace(twice[1], slot="again")]
    without = [problem("gini", 3, choice(str(n), "C", "xyz", "")) for n in (1, 2)]
    quiz.versions[1].problems[:] = [without[0], replace(without[1], slot="again")]
    Path("record.json").write_bytes(r.record_bytes(quiz))
    others = "".join(f"S{n},2-M7TX,C,C\n" for n in range(11))
    Path("r.csv").write_text("student,code,1,2\nAna,1-K3QF,A,A\n" + others)
    regrade("--format", "html")
    found = re.findall(r"unweighted, .*?\.", text_of("marks/report.html"))
    assert found == ["unweighted, in 1 and 2: 1 of 1 student."]


def test_a_half_is_rounded_as_on_the_papers():
    assert [percent(0.125), percent(0.145), percent(0.5625, 1)] == ["13%", "15%", "56.3%"]
