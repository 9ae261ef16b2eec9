"""A quiz file as people save or type it gives the same quiz, or a message that names the cause."""

import pytest

from treedrill import InputError, load_quiz

CLEAN = """\
title = "Muñoz’s quiz"
conventions = "srm"
shuffle = true

[[problem]]
type = "node-impurity"
difficulty = "easy"
points = 2.5
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "q.toml").write_bytes(content if type(content) is bytes else content.encode())
        return load_quiz(tmp_path / "q.toml")

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \t\n"])
def test_a_byte_order_mark_and_line_ends_change_nothing(load, encoding, line_end):
    quiz = load(CLEAN.replace("\n", line_end).encode(encoding))
    assert (quiz.title, quiz.conventions.log, quiz.shuffle) == ("Muñoz’s quiz", "e", True)
    assert [(entry.type, entry.points) for entry in quiz.problem] == [("node-impurity", 2.5)]


@pytest.mark.parametrize(
    "content",
    [CLEAN.encode("utf-16"), CLEAN.encode("cp1252"), "shuffle = true".encode("utf-16-le")],
)
def test_another_encoding_is_named(load, content):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load(content)


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("title", "Title", "unknown key 'Title'. Did you mean 'title'?"),
        ("[[problem]]", "[[Problem]]", "Did you mean 'problem'?"),
        ('"srm"', '"SRM"', "Did you mean 'srm'?"),
        ('"easy"', '"Easy"', "problem 1, difficulty: unknown value 'Easy'. Did you mean 'easy'?"),
        ("node-impurity", "Node–Impurity", "Did you mean 'node-impurity'?"),
        ('"srm"', "“srm”", "line 2, column 15). That line has a left double quotation mark"),
        ('"srm"', '"srm”', "right double quotation mark"),
        ('quiz"\n', 'quiz"\u00a0\n', "no-break space"),
        ("2.5\n", '2.5\nid = "last”', "right double quotation mark"),
        ("title", "```toml\ntitle", "Remove the line of backticks"),
        ('"easy"', "easy", "Put text in quotes"),
        ('"easy"', "'it's easy'", "that has an apostrophe between"),
        ("true", "True", "true or false, in lower case"),
        ("2.5", "2,5", "Write a decimal with a point"),
        ("2.5", '"2.5"', "points: expected a number, got text in quotes"),
        ("2.5", "nan", "points: expected a number >= 0.1"),
        ("shuffle =", "shuffle:", "Write key = value"),
        ('"srm"', r'"C:\quiz"', "in single quotes"),
        ("[[problem]]", "[problem]", "in double brackets"),
        ("2.5\n", '2.5\npaper = "a4"', "problem 1: 'paper' is a setting of the whole quiz"),
        ("2.5\n", "2.5\n[problem.givens]", "the givens are empty"),
        ("2.5\n", '2.5\ngivens = { case = "Gini" }', "Did you mean 'gini'?"),
    ],
)
def test_a_slip_is_named(load, clean, typed, message):
    with pytest.raises(InputError) as error:
        load(CLEAN.replace(clean, typed))
    assert "q.toml" in str(error.value)
    assert message in str(error.value)


def test_a_huge_file_is_refused(load):
    with pytest.raises(InputError, match="at most 2,000,000 characters"):
        load(CLEAN + "#" * 2_000_000)
