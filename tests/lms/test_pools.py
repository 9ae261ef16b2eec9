"""Whatever a student draws from the pools is a fair quiz."""

import re
from collections import Counter
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.lms.readers import READERS
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.dealing.records import new_record
from treedrill.lms.pools import Variant, Written, make_pools
from treedrill.publishing.runs import make_key, make_quiz
from treedrill.quizzes.quiz import quiz_from
from treedrill.record import read_record, record_bytes

FILES = ("moodle.xml", "canvas.zip", "qti21.zip")
MIXED = {
    "style": "free",
    "shuffle": True,
    "problem": [
        {"type": "class-split", "points": 7.5},
        {"type": "random-forest", "points": 5},
        {"type": "node-impurity", "same": True},
        {"type": "concept", "count": 3, "case": "pruning"},
    ],
}
each_system = pytest.mark.parametrize("system", READERS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("mixed")
    # Versions that differ in their parts, as those of a format 1 record may.
    quiz = quiz_from(MIXED)
    versions = [draw_paper(Deal(quiz, "pools", number)).stored for number in range(1, 9)]
    record = replace(new_record(quiz, "pools"), versions=versions)
    (out / "record.json").write_bytes(record_bytes(record))
    make_key(out, out, formats=READERS)
    return out


def origin(versions, question):
    version, number, letters = re.findall(r"(\d+), problem (\d+)(\w*)", question.title)[0]
    problem = versions[int(version) - 1].problems[int(number) - 1]
    return problem, [part for part in problem.parts if part.id.lstrip(number) in letters]


@each_system
def test_any_draw_is_worth_each_slots_points_and_repeats_no_part(folder, system):
    versions = read_record(folder / "record.json").versions
    points, homes, concepts, fixed = Counter(), {}, [], []
    for group in READERS[system](folder):
        found = [origin(versions, question) for question in group.questions]
        (slot,) = {problem.slot for problem, _ in found}
        points[found[0][0].type] += group.points
        for problem, parts in found:
            for part in parts:
                assert homes.setdefault((slot, part.name), group.title) == group.title
            if problem.type == "concept":
                concepts.append(repr(problem.givens))
            fixed += [part.name for part in parts if problem.type == "node-impurity"]
    assert points == {"class-split": 7.5, "random-forest": 5, "node-impurity": 6, "concept": 6}
    assert set(homes) == {
        (problem.slot, part.name)
        for v in (versions[:1] if system == "canvas" else versions)
        for problem in v.problems
        for part in problem.parts
    }
    assert 3 < len(concepts) == len(set(concepts)) < 24
    assert len(fixed) == len(set(fixed))


def test_the_versions_really_differ_in_their_parts(folder):
    problems = [p for v in read_record(folder / "record.json").versions for p in v.problems]
    for type_id in ("class-split", "random-forest"):
        shapes = {tuple(part.name for part in p.parts) for p in problems if p.type == type_id}
        assert len(shapes) > 1


def test_canvas_keeps_a_student_on_one_table_and_the_run_says_so(tmp_path):
    entries = [{"type": "sse-split", "style": "free"}, {"type": "node-impurity"}]
    said = []
    quiz = quiz_from({"problem": entries})
    make_quiz(quiz, tmp_path, versions=5, formats=["canvas"], tell=said.append)
    *parts, single = READERS["canvas"](tmp_path)
    assert len(parts) > 1 and len(single.questions) > 1
    assert {q.title.partition(",")[0] for group in parts for q in group.questions} == {"Version 1"}
    assert any("everybody gets version 1 of problem 1." in note for note in said)


def test_cloze_weights_are_whole_and_in_the_ratio_of_the_points(folder):
    versions = read_record(folder / "record.json").versions
    halves = 0
    for question in (q for group in READERS["moodle"](folder) for q in group.questions):
        points = [part.points for part in origin(versions, question)[1]]
        assert len({box.weight / p for box, p in zip(question.boxes, points, strict=True)}) == 1
        halves += len(points) > 1 and any(p % 1 for p in points)
    assert halves


def test_the_record_gives_the_same_bytes_on_two_workers(folder, tmp_path):
    written = make_key(folder / "record.json", tmp_path, formats=READERS, jobs=2)
    assert set(tmp_path.rglob("[!.]*")) == set(written)
    for name in FILES:
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()
    with ZipFile(folder / "canvas.zip") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_another_seed_overwrites_no_canvas_question(folder, tmp_path):
    make_quiz(quiz_from(MIXED), tmp_path, seed="other", formats=["canvas"])
    first, second = (
        {question.ident for group in READERS["canvas"](out) for question in group.questions}
        for out in (folder, tmp_path)
    )
    assert not first & second


@settings(derandomize=True, max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from("abcdXY"), min_size=1, max_size=4, unique=True), min_size=1)
)
def test_pools_of_any_shapes_hold_every_item_and_each_role_once(shapes):
    def item(n, role, count):
        return Written(f"{n}{role}", role, role.isupper(), 12 / count, f"{n}{role}", [], "", 0, 0)

    variants = [
        Variant("slot", frozenset({str(n)}), [item(n, role, len(roles)) for role in roles])
        for n, roles in enumerate(shapes)
    ]
    pools = make_pools(variants)
    roles = [{each.role for each in pool.items} for pool in pools]
    assert sum(pool.points for pool in pools) == 12
    assert all(roles) and sum(map(len, roles)) == len(set().union(*roles))
    assert sum(len(pool.items) for pool in pools) == sum(map(len, shapes))
