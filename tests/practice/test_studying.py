import json
import shlex

import pytest

from tests.practice.student import Sheet, key, mistaken
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.quizzes.quiz import quiz_from


def parts(sheet, number):
    return sheet.problems[number - 1]["parts"]


def test_a_round_on_a_choice(visit, small):
    student, (part,) = visit(small), parts(small, 1)
    assert student.text("h1") == "</script><b>\\(x\\)#$&_{}</noscript>"
    student.press("Check")
    assert "Choose an answer first" in student.text()
    typed, feedback = mistaken(part)
    assert feedback not in student.text()
    assert student.answer(typed) == f"Not {typed}. Try again."
    assert feedback in student.text(".option.missed")
    assert student.count(".option.right") == student.count(".step") == 0
    assert student.answer(key(part)) == "Right."
    assert "solved with help" in student.page.locator(".chips button").first.aria_snapshot()


def test_a_round_on_numbers_with_hints(visit, small):
    student, (first, second, *_) = visit(small), parts(small, 2)
    student.turn_to(2)
    assert student.answer(first["answer"]["exact"]).startswith("Right.")
    typed, feedback = mistaken(second)
    assert "cannot be read" in student.answer("about ten", 1)
    assert feedback in student.answer(typed, 1)
    assert student.answer("987654", 1) == "Not 987654. Try again."
    for opened in (1, 2):
        student.press(f"Hint {opened} of")
        assert student.count(".step") == opened
    assert student.answer(key(second), 1).startswith("Right.")
    assert student.count(".theorem") == 0
    student.press("Show the solution")
    assert student.count(".step") == student.page.locator(".step").count() > 2
    assert student.text(student.part(2).get_by_role("status")).startswith("The answer is")


def test_a_round_on_a_written_part(visit, small):
    student = visit(small)
    student.turn_to(3)
    index, part = next((k, p) for k, p in enumerate(parts(small, 3)) if p["kind"] == "text")
    student.enter("The order is kept.", index)
    assert "Model answer" not in student.text()
    student.press("Compare with the model answer")
    assert "Model answer" in student.text()
    boxes = student.part(index).get_by_role("checkbox")
    boxes.first.check()
    student.press("Record my marks")
    earned = round(part["points"] / boxes.count(), 2)
    assert f"You gave yourself {earned:g} of {part['points']} point" in student.text()


def test_the_keyboard_is_enough(visit, small):
    student = visit(small)
    keys = student.page.keyboard

    def tab_to(selector, direction="Tab"):
        for _ in range(40):
            keys.press(direction)
            if student.page.evaluate("(s) => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"{direction} never reaches {selector}")

    tab_to("[type=radio]")
    keys.press("Space")
    for _ in range("ABCDE".index(key(parts(small, 1)[0]))):
        keys.press("ArrowDown")
    keys.press("Enter")
    assert student.text(":focus") == "Right."
    for number in (2, 3):
        tab_to(".next")
        student.leaving(lambda: keys.press("Enter"))
        assert f"Problem {number} of 5" in student.text(":focus")
        for part in parts(small, number):
            tab_to("[name=answer]")
            if part["kind"] == "number":
                keys.type(f"{key(part)}\n")
                assert student.text(":focus").startswith("Right.")
                continue
            for selector in ("button", "[type=checkbox]", "button"):
                tab_to(selector)
                keys.press("Space")
            assert student.text(":focus").startswith("You gave yourself")
    tab_to("[data-do=reveal]")
    keys.press("Enter")
    tab_to("[type=range]")
    keys.press("Home")
    assert student.text(".theorem").count("sends 1 left") == 2
    keys.press("ArrowRight")
    assert student.text(".theorem").count("sends 2 left") == 2
    tab_to("[data-tab=progress]", "Shift+Tab")
    student.leaving(lambda: keys.press("Enter"))
    assert "2 of 3 right at the first try" in student.text()


def test_a_finger_can_type_a_fraction_and_then_tap_a_button(visit, small):
    student = visit(small, has_touch=True, is_mobile=True)
    student.turn_to(2)
    field = student.part().get_by_role("textbox")
    field.tap()
    student.page.keyboard.type("7")
    student.part().get_by_label("Fraction bar").tap()
    student.page.keyboard.type("3")
    assert field.input_value() == "7/3"
    student.page.get_by_role("button", name="Hint 1").tap()
    assert student.count(".step") == 1


def test_spares_differ_and_run_out(visit, small):
    student = visit(small)
    student.turn_to(5)
    seen = [student.text(".card")]
    student.press("Hint 1")
    for variant in (2, 3):
        student.go("Another like this")
        assert f"Problem 5 of 5 · variant {variant}" in student.text()
        seen.append(student.text(".card"))
        student.press("Hint 1")
    assert len(set(seen)) == 3 and "no more like this" not in student.text()
    student.press("Another like this")
    assert "no more like this" in student.text()


@pytest.mark.parametrize(
    ("missed", "after"), [(True, "Problem 4 of 5 · variant 2"), (False, "Problem 2 of 5 The")]
)
def test_a_missed_kind_comes_back_sooner(visit, small, missed, after):
    student = visit(small)
    student.turn_to(4)
    student.press("Show the solution") if missed else student.answer(key(parts(small, 4)[0]))
    for number in (5, 1):
        student.go("Next")
        student.answer(key(parts(small, number)[0]))
    student.go("Next")
    assert student.text("h2").startswith(after)
    assert ("This kind is back" in student.text()) == missed


def test_the_summary_names_mistakes_and_a_command_that_works(visit, small, run):
    student = visit(small)
    student.answer(key(parts(small, 1)[0]))
    student.turn_to(4)
    typed, feedback = mistaken(parts(small, 4)[0])
    student.answer(typed)
    student.press("Show the solution")
    student.go("Progress")
    assert "Choosing a split 1 right · 0 with help · 0 missed · 2 to do" in student.text(".topics")
    assert "Pruning a tree 0 right · 0 with help · 1 missed · 0 to do" in student.text(".topics")
    assert student.text(".slips").startswith(feedback)
    command = student.text("[data-text=weak]")
    assert command == "treedrill practice --type concept:pruning --difficulty medium"
    run(*shlex.split(command)[1:], "--format", "json")
    student.press("Clear my progress")
    student.go("Yes, clear them")
    assert "Finish a problem" in student.text()


def test_a_lesson_is_linked_from_its_problem_and_back_returns(visit, small):
    student = visit(small)
    student.turn_to(3)
    student.enter("12")
    student.go("Lesson: Transforming a variable")
    assert "strictly increasing" in student.text() and "Worked example" in student.text()
    student.leaving(student.page.go_back)
    assert student.part().get_by_role("textbox").input_value() == "12"


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """With no spares, a mock exam asks the problems whose keys are in the record."""
    problems = [{"type": "node-impurity"}, {"type": "rescaled-split", "style": "free"}]
    return Sheet(tmp_path_factory.mktemp("bare"), quiz_from({"problem": problems}), pool=0)


def test_a_mock_exam_gives_nothing_away_until_it_is_handed_in(visit, bare):
    student, (first, second, *_) = visit(bare), parts(bare, 2)
    student.go("Mock exam")
    student.go("Start the exam")
    typed, feedback = mistaken(second)
    student.go("Next")
    student.enter(key(first))
    student.enter(typed, 1)
    student.page.keyboard.press("Enter")
    student.page.reload()
    assert student.part(1).get_by_role("textbox").input_value() == typed
    for secret in ("Right", feedback, "Check", "Hint", "solution", "Lesson", "increasing"):
        assert secret not in student.text("#app")
    student.press("Hand in")
    student.go("Yes, hand in")
    assert f"{first['points']} of 8 points" in student.text()
    student.go("2. ")
    assert feedback in student.text() and student.count(".step") > 3
    written = student.page.locator(".part:has(textarea)")
    for box in written.get_by_role("checkbox").all():
        box.check()
    student.press("Record my marks")
    student.go("Back to the results")
    assert f"{first['points'] + parts(bare, 2)[-1]['points']} of 8 points" in student.text()


def test_a_mock_exam_ends_when_time_runs_out(visit, bare):
    student = visit(bare)
    student.page.clock.install()
    student.open(bare)
    student.go("Mock exam")
    student.page.get_by_label("Minutes").fill("5")
    student.go("Start the exam")
    student.enter(key(parts(bare, 1)[0]))
    student.page.clock.fast_forward("03:00")
    assert student.text("[role=timer]") < "2:01"
    student.leaving(lambda: student.page.clock.fast_forward("02:01"))
    assert "Time ran out" in student.text() and "2 of 8 points" in student.text()


def test_progress_survives_a_reload_and_another_sheet(visit, small, bare):
    student = visit(small)
    student.turn_to(2)
    student.answer(key(parts(small, 2)[0]))
    student.press("Hint 1")
    before = student.text()
    student.open(bare)
    assert student.count(".good") == 0
    student.answer(key(parts(bare, 1)[0]))
    student.open(small)
    assert student.text() == before and "Right." in before


def test_two_tabs_keep_each_others_answers(visit, small):
    student = visit(small)
    other = type(student)(student.page.context.new_page(), small)
    other.turn_to(4)
    other.answer(key(parts(small, 4)[0]))
    student.page.locator(".chips .right").wait_for()
    student.answer(key(parts(small, 1)[0]))
    student.open(small)
    assert student.count(".chips .right") == 2 and not other.faults


def test_it_works_where_storage_is_blocked(visit, small):
    block = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"
    student = visit(small, block)
    assert student.answer(key(parts(small, 1)[0])) == "Right."
    student.go("Progress")
    assert "1 of 1 right" in student.text() and "not keeping your progress" in student.text(
        "header"
    )


def storing(sheet, value):
    return f"localStorage.setItem('treedrill-practice-{sheet.data['id']}', {json.dumps(value)})"


@pytest.mark.parametrize(
    ("value", "kept"),
    [('{"format": 2}', True), ("{oops", False), ('{"format": 1, "attempts": {"a": 3}}', False)],
)
def test_later_progress_is_left_alone_and_damaged_progress_replaced(visit, small, value, kept):
    student = visit(small, storing(small, value))
    assert student.answer(key(parts(small, 1)[0])) == "Right."
    assert (student.page.evaluate("Object.values(localStorage)[0]") == value) == kept


def test_a_threshold_moves_on_both_scales_together(visit, tmp_path, monkeypatch):
    """The first lesson's example: x = 1, 4, 9, 16 and y = 0, 4, 8, 8, under a square root."""
    sample = {
        "predictors": [{"name": "x", "values": [1, 4, 9, 16]}],
        "response": {"name": "y", "values": [0, 4, 8, 8]},
    }
    givens = {"sample": sample, "transform": "sqrt(x)"}
    quiz = quiz_from({"problem": [{"type": "rescaled-split", "style": "free", "givens": givens}]})
    # Only a quiz keeps pinned givens.
    monkeypatch.setattr(
        "treedrill.practice.sheet.draw_paper", lambda deal: draw_paper(Deal(quiz, deal.seed, 1))
    )
    student = visit(Sheet(tmp_path, quiz, pool=0))
    student.press("Show the solution")
    readings = student.page.locator(".reading")
    assert [student.text(each) for each in readings.all()] == [
        "x ≤ 6.5 sends 2 left and 2 right. Score (SSE): 8, the lowest.",
        "z ≤ 2.5 sends 2 left and 2 right. Score (SSE): 8, the lowest.",
    ]
    student.page.locator(".plot svg").last.click(position={"x": 300, "y": 60})
    assert student.text(readings.first) == "x ≤ 12.5 sends 3 left and 1 right. Score (SSE): 32."
    assert student.count("circle.filled") == 6
