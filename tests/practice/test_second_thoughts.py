"""What a student does that the happy path does not: slips, detours and changes of mind."""

import re

import pytest

from tests.practice.student import Sheet, key, mistaken
from treedrill.quizzes.quiz import quiz_from

OWN = [
    {"question": "Is a stump a tree?", "choices": ["Yes", "No"], "answer": "A"},
    {
        "question": "Which are even?",
        "choices": [2, {"text": "3", "feedback": "Three is odd."}, 4, 5, 7, 9, 11, 12],
        "answer": ["A", "C", "H"],
        "solution": "Divide by 2.",
    },
    {
        "question": "Why prune?",
        "rubric": [{"text": "Variance", "points": 3}, {"text": "Size", "points": 1}],
        "solution": "It lowers variance.\n\n- And size.",
    },
    {"question": "Half of 9?", "answer": 4.5, "style": "free"},
]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """With no spares, a mock exam asks these in order."""
    problems = [
        {**one, "practice": True, **({"shuffle": False} if "choices" in one else {})} for one in OWN
    ]
    return Sheet(tmp_path_factory.mktemp("own"), quiz_from({"problem": problems}), pool=0)


def parts(sheet, number):
    return sheet.problems[number - 1]["parts"]


def chip(student, number):
    return student.page.locator(".map button").nth(number - 1).get_attribute("class")


def start_exam(student, questions):
    student.go("Mock exam")
    student.page.get_by_label("Questions").fill(str(questions))
    student.go("Start the exam")


def hand_in(student):
    student.press("Hand in")
    student.go("Yes, hand in")


def test_own_questions_of_two_and_eight_choices(visit, own):
    student = visit(own)
    assert student.answer("A") == "Right." and student.count(".option") == 2
    student.press("Show the solution")
    student.turn_to(2)
    assert student.answer("AC") == "Not A, C. Try again." and student.count(".option.missed") == 0
    assert student.answer("ABCH") == "Not A, B, C, H. Try again."
    assert student.text(".option.missed").endswith("Three is odd.")
    assert student.answer("ACH") == "Right." and student.count(".option.right") == 3
    student.go("Progress")
    assert "Other questions 1 right · 1 with help" in student.text()
    assert "--type own" not in student.text()


def test_answers_that_were_never_checked_are_marked_with_the_solution(visit, small):
    student, numbers = visit(small), parts(small, 2)
    student.turn_to(2)
    for index, part in enumerate(numbers):
        student.enter(key(part), index)
    student.press("Check", student.part(len(numbers) - 1))
    student.press("Hint 1")
    student.press("Show the solution")
    assert student.count(".good") == len(numbers) > 1 and chip(student, 2) == "right"


def test_enter_ticks_a_point_and_marks_can_be_changed(visit, own):
    student = visit(own)
    student.turn_to(3)
    student.press("Compare")
    variance, size = student.page.get_by_role("checkbox").all()
    size.press("Enter")
    assert size.is_checked() and "You gave" not in student.text()
    student.press("Record my marks")
    assert "1 of 4 points" in student.text() and chip(student, 3) == "missed"
    variance.check()
    assert "4 of 4 points" in student.text() and chip(student, 3) == "right"


def test_a_double_tap_presses_one_thing(visit, own):
    student = visit(own)
    student.turn_to(3)
    student.page.get_by_role("button", name="Compare").dblclick()
    assert student.count("[name=point]") == 2 and student.count(":checked") == 0
    student.turn_to(4)
    student.enter("4.5")
    # Whatever comes under the finger, the second tap must not reach it.
    student.page.evaluate("window.taps = 0; $('main').addEventListener('click', () => taps++)")
    student.page.get_by_role("button", name="Check").dblclick()
    assert student.page.evaluate("taps") == 1 and chip(student, 4) == "right"


def test_an_earlier_exam_is_kept_and_can_still_be_marked(visit, own):
    student = visit(own)
    student.turn_to(4)
    start_exam(student, 3)
    assert student.text("h2") == "Question 1 of 3 · 2 points"
    student.enter("A")
    student.turn_to(3)
    student.enter("Less variance.")
    student.press("Hand in")
    assert "You have not finished question 2." in student.text(".confirm")
    student.go("Yes, hand in")
    student.go("Start the exam")
    hand_in(student)
    student.page.reload()
    student.go("Exam 1")
    assert "2 of 8 points" in student.text()
    student.go("3. ")
    assert student.part().get_by_role("textbox").input_value() == "Less variance."
    student.page.get_by_label("Variance").check()
    student.press("Record my marks")
    student.go("Back to the results")
    assert "Your mock exam 1 5 of 8 points" in student.text()


def test_an_unreadable_number_is_flagged_until_it_has_cost_its_points(visit, small):
    student = visit(small)
    student.go("Mock exam")
    student.page.get_by_label("Minutes").fill("77")
    student.page.get_by_label("Questions").fill("5")
    assert student.page.get_by_label("Minutes").input_value() == "77"
    student.go("Start the exam")
    student.turn_to(2)
    student.enter("0.1.43")
    student.enter("5", 1)
    student.enter("56", 1)
    assert "“0.1.43” cannot be read" in student.text(student.part())
    student.turn_to(1)
    student.press("Hand in")
    assert "A number in question 2 cannot be read" in student.text(".confirm")
    student.go("Yes, hand in")
    student.go("2. ")
    assert "cannot be read as one number, so it scored nothing" in student.text(student.part())
    student.go("Lesson: ")
    student.go("Back to your question")
    assert student.text("h2").startswith("Question 2 of 5")


def test_a_lesson_leads_to_its_topic_or_says_that_it_cannot(visit, small):
    student = visit(small)
    student.go("Lessons")
    student.go("Leakage No problems on this sheet")
    assert "no problem on this topic" in student.text() and "Practice this" not in student.text()
    student.go("All lessons")
    student.go("Pruning a tree")
    student.go("Practice this topic")
    assert student.text("h2").startswith("Problem 4 of 5")


def test_a_variant_is_there_on_return_and_a_glance_uses_none_up(visit, small):
    student = visit(small)
    student.turn_to(2)
    student.press("Show the solution")
    for variant in (2, 3, 2):
        student.go("Another like this")
        assert f"variant {variant}" in student.text("h2")
    student.enter("41")
    student.turn_to(1)
    assert chip(student, 2) == "fresh"
    student.turn_to(2)
    assert student.part().get_by_role("textbox").input_value() == "41"
    student.leaving(lambda: student.click(student.page.locator(".variants button").first))
    assert chip(student, 2) == "missed" and "The answer is" in student.text()


def test_every_mistake_is_listed_once_in_its_own_words(visit, tmp_path):
    said = [f"This is slip {letter}." for letter in "ABCDEFG"]
    slips = [{"name": f"gap-{n}", "value": n, "feedback": text} for n, text in enumerate(said, 1)]
    question = {"question": "Ten?", "answer": 10, "style": "free", "practice": True}
    student = visit(
        Sheet(tmp_path, quiz_from({"problem": [question | {"mistakes": slips}]}), pool=0)
    )
    for typed in ("1", "1.0", "2/2", *"234567"):
        student.answer(typed)
    student.go("Progress")
    assert sorted(student.page.locator(".slips .feedback").all_inner_texts()) == sorted(said)
    assert not re.search("×|problems|Gap", student.text(".slips"))


def test_a_right_choice_shows_right_and_no_reproach(visit, small):
    student, (part,) = visit(small), parts(small, 1)
    student.answer(key(part))
    box = student.page.locator(".good").bounding_box()
    assert student.count(".why") == 0 and 0 <= box["y"] <= 740 - box["height"]
    student.press("Show the solution")
    assert mistaken(part)[1] in student.text(".options")


def test_a_finger_on_the_plot_scrolls_the_page(visit, small):
    student = visit(small, has_touch=True, is_mobile=True)
    student.turn_to(3)
    student.press("Show the solution")
    plot = student.page.locator(".plot svg").first
    plot.scroll_into_view_if_needed()
    box, tools = plot.bounding_box(), student.page.context.new_cdp_session(student.page)
    reading, top = student.text(".theorem"), student.page.evaluate("scrollY")
    for x in (box["x"] + 60, box["x"] + box["width"] - 20):
        for kind, down in (("touchStart", 0), ("touchMove", 25), ("touchMove", 50)):
            points = [{"x": x, "y": plot.bounding_box()["y"] + 30 + down}]
            tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert student.text(".theorem") == reading
    student.page.wait_for_function(f"() => scrollY < {top}")
