import pytest

QUIZ = ("quiz", "--type", "sse-split", "--seed", "s", "--jobs", 1)


@pytest.mark.parametrize(("again", "versions"), [(("--only", 2), 3), (("--makeup", 1), 4)])
def test_an_export_covers_the_whole_record(run, tmp_path, again, versions):
    run(*QUIZ, "--count", 1, "--versions", 3, "--format", "moodle", "--out", "q")
    run("quiz", *again, "--format", "moodle", "--jobs", 1, "--out", "q")
    assert (tmp_path / "q/moodle.xml").read_text().count('type="multichoice"') == versions


def test_versions_times_problems_is_bounded(run):
    assert "50,000 in all" in run(*QUIZ, "--count", 11, "--versions", 5000, code=2)
