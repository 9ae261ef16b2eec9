"""Each check is shown a fault that was put in on purpose, and must catch it."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from tests.checking.steps import read_arithmetic
from tests.problems.oracle import disagreements, unconfirmed_mistakes
from tests.problems.test_every_type import printed
from treedrill.bank.bundled import PROBLEM_BANK, TEMPLATES
from treedrill.bank.search import use_banks
from treedrill.checking.hints import hint_faults
from treedrill.checking.run import Depth, missed_targets
from treedrill.checking.spelling import british_words
from treedrill.checking.trial import Plan, plans
from treedrill.dealing import choices, paper, problem, storing, wrong
from treedrill.document import parse
from treedrill.problems import weighted_impurity
from treedrill.problems.shared import impurities, impurity_mistakes
from treedrill.trees.criteria import impurity
from treedrill.wording.numbers import fixed
from treedrill.wording.script import ProblemScript

PACKAGE = Path(problem.__file__).parents[1]
FILES = {"py": "bank/types/mine.py", "toml": "bank/types/mine.toml"}
FILES["html"] = "bank/templates/problems/mine.html"


def check(run, code=1, draws=450):
    return run("check", "mine", "--bank", "bank", "--draws", draws, "--jobs", 1, code=code)


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture
def starter(run):
    run("new", "type", "mine")


@pytest.mark.slow
def test_a_sound_type_passes_and_writes_its_reports(run, starter):
    run("check", "mine", "--bank", "bank", "--jobs", 1, "--format", "json,html", "--out", "r")
    report = json.loads(Path("r/check.json").read_bytes())
    assert report["failures"] == []
    assert report["types"][0]["figures"]["draws"] == 1000
    assert "<svg" in Path("r/check.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "found"),
    [
        ("html", "{{ left|series }}", "{{ t }} + {{ -t }}", "two signs in a row"),
        ("html", "{{ left|series }}", "{{ none }}", "a missing value"),
        ("html", "{{ left|series }}", "{{ lefts }}", "'lefts' is undefined"),
        ("html", "{{ left|series }}", "known.They", "a missing space"),
        ("html", "{{ left|series }}", "1 rows", "a plural after 1"),
        ("html", "{{ left|series }}", "<span>a</span>", "outside the subset"),
        ("html", "{{ left|series }}", "<em></em>", "an empty <em>"),
        ("html", r"{{ answer|equals }}", "{{ (answer + 1)|equals }}", "arithmetic that is false"),
        ("html", "of its rows.", "of its rows, {{ answer|fixed }}.", "works a number out"),
        ("html", "of its rows.</p>", "of its rows.</p>{{ samples.table(g.sample) }}", "a table"),
        ("html", r"\bar{y}", r"\overparen{y}", "overparen"),
        ("py", "rows = settings.level.rows", "rows = rng.integer(5, 10)", "the work is uneven"),
        ("toml", "rows = 10", "rows = 7", "does not rise"),
        (
            "py",
            "    rows = s",
            "    rng = kit.Stream(rng.integer(1, 40))\n    rows = s",
            "differ in",
        ),
        ("py", "mean(y[:k]), m", "y[0] % 2 + 3, m", "one answer makes up"),
    ],
)
def test_a_fault_in_a_type(run, starter, file, old, new, found):
    edit(FILES[file], old, new)
    # A fault of wording shows at once. The others show in a sample.
    assert found in check(run, draws=12 if file == "html" else 240)


@pytest.mark.slow
def test_answers_of_uneven_difficulty(run, starter):
    edit(FILES["py"], "mean(y[:k]), m", "y[0] / [1, 97][y[1] % 2], m")
    assert "denominators of part" in check(run, draws=900)


@pytest.mark.slow
def test_a_type_that_never_draws(run, starter):
    edit(FILES["py"], "    mistakes = {", "    kit.require(0, 'luck')\n    mistakes = {")
    assert "needs luck" in check(run, draws=1)


def test_the_command_of_a_failure_prints_the_faulty_problem(run, starter):
    edit(FILES["html"], "{{ left|series }}", "{{ none if g.left == 4 else 'known' }}")
    command = check(run, draws=30).splitlines()[-1]
    run(*shlex.split(command)[1:], "--out", "q")
    (solution,) = Path("q/solutions").iterdir()
    assert "here are None" in solution.read_text(encoding="utf-8")


def test_a_biased_key(run, starter, monkeypatch):
    place = choices.Aim.place
    monkeypatch.setattr(choices.Aim, "place", lambda aim, *among: max(place(aim, *among), 2))
    output = check(run)
    assert "letter is not uniform" in output
    assert "“rank 3”" in output


def test_a_key_that_is_the_only_tidy_number(run, starter, monkeypatch):
    monkeypatch.setattr(choices, "MOST_OF_ONE_MISTAKE", 4)
    edit(
        FILES["py"],
        "mean(y[:k]), mistakes",
        "y[0] + 9, {'wrong-rows': [mean([y[0] + 9, 0, n]) for n in range(90) if (y[0] + n) % 3]}",
    )
    monkeypatch.setattr(choices, "slips", lambda *arguments: [])
    assert "“simplest fraction”" in check(run, draws=150)


def test_a_tell_that_only_the_learner_knows(run, starter, monkeypatch):
    """The key is always the sum of two other choices, at a rank that varies."""
    edit(FILES["py"], "mean(y[:k]), mistakes", "mean(y[:k]) + 20, mistakes")

    def summed(rng, *arguments):
        offer = choices.offer_numbers(rng, *arguments)
        key = next(choice for choice in offer.choices if choice.right)
        first, second = rng.sample([c for c in offer.choices if c is not key], 2)
        value = key.number - first.number
        twin = second._replace(number=value, text=fixed(value, 2).plain())
        return replace(offer, choices=[twin if c is second else c for c in offer.choices])

    monkeypatch.setattr(problem, "offer_numbers", summed)
    assert "from the choices alone: keep a number that is the" in check(run, draws=240)


def test_three_choices_of_one_mistake(run, starter, monkeypatch):
    monkeypatch.setattr(choices, "MOST_OF_ONE_MISTAKE", 4)
    assert "3 choices share the mistake wrong-rows" in check(run, draws=60)


def test_uneven_work_that_the_type_does_not_own_up_to(run, starter):
    edit(FILES["py"], "rows = settings.level.rows", "rows = rng.integer(5, 10)")
    edit(FILES["py"], '{"rows": len(y)}', '{"rows": 6}')
    assert "prediction has from 11 to 21 givens" in check(run, draws=120)


def test_uneven_work_under_two_names(run, starter):
    edit(FILES["py"], "rows = settings.level.rows", "rows = rng.integer(5, 10)")
    edit(FILES["py"], '{"rows": len(y)}', '{"many rows" if len(y) > 7 else "rows": len(y)}')
    assert "counted now as many rows, now as rows" in check(run, draws=30)


@pytest.mark.parametrize(
    ("prompt", "counted"),
    [
        ("The node is split at {{ t }}. What does the leaf with \\(x\\) predict?", "1 (1/1/1) 0%"),
        ("What is the left leaf’s mean?", "2 (1/1/1) 100%"),
    ],
)
def test_a_question_counts_by_what_it_asks_and_not_by_its_name(run, starter, prompt, counted):
    edit(FILES["py"], '"prediction"', '"other" if len(y) == 10 else "prediction"')
    edit(
        FILES["html"],
        "{% macro solution",
        f"{{% macro ask_other() %}}{prompt}{{% endmacro %}}\n{{% macro solution",
    )
    assert counted in " ".join(check(run, code=0, draws=30).split())


def test_the_targets_for_all_types():
    shallow = Depth(types=40, questions=179, by_difficulty={}, deep=31)
    assert len(list(missed_targets(0.74, shallow, 1000))) == 3
    assert not list(missed_targets(0.75, Depth(40, 180, {}, 32), 1000))


def test_a_british_word_in_a_bundled_type_but_not_in_ones_own(run, starter):
    edit(FILES["html"], "{{ left|series }}", "its neighbours")
    check(run, code=0, draws=6)
    override = "{% extends 'bundled/problems/node-impurity.html' %}"
    override += "{% macro ask_impurity() %}Summarise the labelled rows.{% endmacro %}"
    Path("bank/templates/problems/node-impurity.html").write_text(override, encoding="utf-8")
    output = run("check", "node-impurity", "--bank", "bank", "--draws", 6, "--jobs", 1, code=1)
    assert "'summarise'" in output and "'labelled'" in output


def test_american_words_pass():
    assert not british_words(
        "Otherwise noise rises; four analyses exercise a precise, raised hour."
    )


def test_a_first_step_that_quotes_the_answer():
    (drawn, *_) = free_problems("weighted-impurity", "gini")
    assert not list(hint_faults(drawn))
    told = replace(drawn.steps[0], html=drawn.parts[-1].answer)
    assert "quotes an answer" in " ".join(hint_faults(replace(drawn, steps=(told,))))


def test_the_oracle_catches_a_mistake_that_is_not_what_its_feedback_says(monkeypatch):
    sound = impurity_mistakes.wrong_impurities
    spoilt = lambda node: sound(node) | {"sum-of-squares": 0.123, "unheard-of": 0.456}  # noqa: E731
    monkeypatch.setattr(impurity_mistakes, "wrong_impurities", spoilt)
    monkeypatch.setattr(ProblemScript, "mistake", lambda script, name: parse(name))
    drawn = paper.draw_paper(Plan("node-impurity", "gini", "easy", "free", "ml", "x", 1).deal())
    faults = dict(unconfirmed_mistakes(drawn.stored.problems[0], drawn.scripts[0]))
    assert {mistake for _, mistake in faults} == {"sum-of-squares", "unheard-of"}


def test_a_duplicate_choice(run, starter, monkeypatch):
    def doubled(*arguments):
        offer = choices.offer_numbers(*arguments)
        key = next(choice for choice in offer.choices if choice.right)
        offer.choices[offer.choices.index(key) - 1] = key._replace(right=False)
        return offer

    monkeypatch.setattr(problem, "offer_numbers", doubled)
    output = check(run, draws=30)
    assert "the same as printed" in output
    assert "not exactly one choice is right" in output


def test_a_mistake_that_would_be_marked_right(run, starter, monkeypatch):
    near_miss = lambda part, margin: [wrong.Wrong(part.answer, 0, "wrong-rows")]  # noqa: E731
    monkeypatch.setattr(storing, "named_mistakes", near_miss)
    assert "wrong-rows is not marked wrong" in check(run, draws=30)


def copy_of(type_id):
    """A bank that overrides a bundled type with a copy of it, to be spoilt."""
    sources = {
        f"types/{type_id}.py": PACKAGE / "problems" / f"{type_id.replace('-', '_')}.py",
        f"types/{type_id}.toml": PROBLEM_BANK / "types" / f"{type_id}.toml",
        f"templates/problems/{type_id}.html": TEMPLATES / "problems" / f"{type_id}.html",
    }
    for name, source in sources.items():
        Path("bank", name).parent.mkdir(parents=True, exist_ok=True)
        Path("bank", name).write_bytes(source.read_bytes())
    use_banks(["bank"])


def free_problems(type_id, case="plain"):
    deals = (replace(plan, style="free", case=case).deal() for plan in plans(type_id, 24, "faults"))
    return [paper.draw_paper(deal).worded().problems[0] for deal in deals]


def test_the_oracle_catches_a_threshold_that_is_off_by_one():
    (drawn, *_) = free_problems("sse-split")
    assert not disagreements(drawn.stored)
    stored = json.loads(msgspec.json.encode(drawn.stored))
    (part,) = (part for part in stored["parts"] if part["name"] == "best-threshold")
    part["accepted"][0]["value"] += 1
    assert disagreements(stored)


def test_the_oracle_and_the_arithmetic_test_catch_swapped_weights(monkeypatch):
    def swapped(criterion, children, log):
        sizes = [sum(counts) for counts in reversed(children)]
        pairs = zip(sizes, children, strict=True)
        return sum(n * impurity(criterion, counts, log) for n, counts in pairs) / sum(sizes)

    def decrease(split):
        return split.parent.impurity * split.scale - split.score

    monkeypatch.setattr(impurities, "weighted", swapped)
    monkeypatch.setattr(impurities.CountedSplit, "decrease", property(decrease))
    # Left as they are, the draw's own checks of the working would stop it before the oracle saw it.
    for module in (impurities, weighted_impurity):
        monkeypatch.setattr(module, "require_steps", lambda *steps: None)
    monkeypatch.setattr("treedrill.dealing.tolerance._drift", lambda part, working: 0.0)
    problems = free_problems("weighted-impurity", "gini")
    assert any(disagreements(drawn.stored) for drawn in problems)
    assert any(read_arithmetic(printed(drawn))[1] for drawn in problems)


def test_the_arithmetic_test_catches_a_template_that_shows_the_wrong_variable(run):
    copy_of("sse-split")
    edit(
        "bank/templates/problems/sse-split.html",
        "{{ best.parent.sse }} \\div",
        "{{ best.total }} \\div",
    )
    assert any(read_arithmetic(printed(drawn))[1] for drawn in free_problems("sse-split"))


@pytest.mark.parametrize(
    ("latex", "true"),
    [
        (r"1 - \left(\frac{1}{3}\right)^2 - \left(\frac{2}{3}\right)^2 = \frac{4}{9}", True),
        (r"G = \frac{6}{8} \times \frac{4}{9} = \frac{1}{3} \approx 0.333", True),
        (r"G = \frac{2}{8} \times \frac{4}{9} = \frac{1}{3}", False),
        (r"\frac{32}{3} \approx 10.66", False),
        (r"\frac{32}{3} = 10.67", False),
        (r"2.5 &lt; \sqrt{6.5} \approx 2.5495", True),
        (r"\sqrt{6.5} &lt; 2.5", False),
        (r"-\frac{1}{2}\log_2 \frac{1}{2} - \frac{1}{2}\log_2 \frac{1}{2} = H = 1", True),
        (r"-\frac{1}{2}\ln \frac{1}{2} - \frac{1}{2}\ln \frac{1}{2} = H = 1", False),
    ],
)
def test_the_arithmetic_reader(latex, true):
    checked, false = read_arithmetic(f"<tex>{latex}</tex>")
    assert checked
    assert (not false) == true
