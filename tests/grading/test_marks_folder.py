"""A marks folder never loses work."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.grading.classes import CLASS, HEADER, table, two_papers
from treedrill import grade, write_grades
from treedrill.errors import InputError
from treedrill.record import record_bytes

SCORES, DECISIONS = Path("marks/scores.csv"), Path("marks/decisions.toml")


def contents():
    return {path: path.read_bytes() for path in Path("marks").rglob("*") if path.is_file()}


def column(name):
    return {row["student"]: row[name] for row in table(SCORES)}


def test_a_regrade_keeps_earlier_decisions_and_says_what_moved(regrade):
    regrade("--drop", "3")
    DECISIONS.write_text(DECISIONS.read_text() + "# Asked by Di.")
    said = regrade("--accept", "2:1a=4.5")
    assert said.endswith(
        "Newly decided: accept 2:1a=4.5.\nKept from decisions.toml: drop 3.\n"
        "Scores that moved: 1.\n  Di: 0/7 to 3/7\n"
    )
    before = contents()
    assert "No score moved." in regrade("--accept", "2:1a=4.5", "--drop", "3")
    assert contents() == before
    assert "# Asked by Di.\n" in DECISIONS.read_text()
    DECISIONS.write_text(DECISIONS.read_text().replace('\n[[drop]]\npart = "3"\n', ""))
    assert "Undone: drop 3." in regrade()
    assert column("points") == {"Ana": "9", "Bo": "0.5", "Cy": "1", "Di": "5"}


def test_a_refused_decision_is_not_kept(regrade):
    regrade()
    before = contents()
    regrade("--drop", "9", code=2)
    assert contents() == before


def test_a_program_cannot_undo_decisions_by_accident(regrade):
    regrade("--drop", "3")
    with pytest.raises(InputError, match="its decisions would be lost"):
        write_grades(grade("record.json", "r.csv"), "marks", formats=["json"])
    write_grades(grade("record.json", "r.csv", decisions=DECISIONS), "marks", formats=["json"])
    assert set(column("out_of").values()) == {"7"}
    write_grades(grade("record.json", "r.csv", drop=["3", "1:1"]), "marks", formats=["json"])
    assert "Kept from decisions.toml: drop 3; drop 1:1." in regrade()


@pytest.mark.parametrize("name", ["r.csv", "second.csv"])
def test_a_second_section_does_not_erase_the_first(regrade, name):
    regrade()
    before = contents()
    Path(name).write_text(HEADER + "Ed,1-K3QF,B,,,,7,1,A\n")
    assert "would erase: Ana; Bo; Cy; and 1 more" in regrade(responses=name, code=2)
    assert contents() == before


def test_both_sections_in_one_run(regrade):
    regrade()
    Path("second.csv").write_text(HEADER + "Ed,1-K3QF,B,,,,7,1,A\n")
    assert "Added: Ed." in regrade("second.csv")


@pytest.mark.parametrize("same_seed", [False, True])
def test_a_second_quiz_does_not_erase_the_first(regrade, same_seed):
    regrade()
    before, other = contents(), two_papers()
    versions = [replace(each, code=f"{each.code}9") for each in other.versions]
    other = replace(other, versions=versions, seed=other.seed if same_seed else "another")
    Path("record.json").write_bytes(record_bytes(other))
    Path("r.csv").write_text(CLASS.replace("QF", "QF9").replace("TX", "TX9"))
    assert "the marks of another quiz" in regrade(code=2)
    assert contents() == before


def test_corrected_rows_are_reported(regrade):
    regrade()
    Path("r.csv").write_text(CLASS.replace("Bo,", "Beau,").rpartition("Di,")[0])
    assert "Renamed: Bo to Beau.\nNo longer in the responses: Di (had 2/9)." in regrade()


def test_a_typed_column_outlives_regrades(regrade):
    regrade()
    header, *rows = SCORES.read_text().splitlines()
    cells = ("=E2*2", "-1", "", "late; ill")
    typed = [f"{header},mine", *map(",".join, reversed(list(zip(rows, cells, strict=True))))]
    # Saved again by a spreadsheet in Europe, and sorted another way.
    resaved = (
        "\n".join(typed)
        .replace("late; ill", '"late; ill"')
        .replace(",", ";")
        .replace("0.5", "0,50")
    )
    SCORES.write_text(resaved)
    Path("r.csv").write_text(CLASS.replace("Bo,", "Beau,"))
    regrade("--drop", "3")
    regrade()
    assert column("mine") == dict(zip(("Ana", "Beau", "Cy", "Di"), cells, strict=True))
    Path("r.csv").write_text(CLASS.rpartition("Di,")[0])
    assert "has cells of yours" in regrade(code=2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Di,,,2-M7TX,2,", "Di,,,2-M7TX,4,", "'4' was typed here"),
        ("\nDi", "\nEd,,,,5\nDi", "row was added"),
    ],
)
def test_a_typed_score_is_not_overwritten(regrade, old, new, message):
    regrade()
    SCORES.write_text(SCORES.read_text().replace(old, new))
    before = contents()
    assert message in regrade("--drop", "3", code=2)
    assert contents() == before


@pytest.mark.parametrize("name", ["report.html", "scores.csv"])
def test_a_file_of_the_users_own_is_not_replaced(regrade, name):
    Path("marks").mkdir()
    Path("marks", name).write_text("mine")
    assert "cannot be replaced" in regrade("--format", "html", code=2)
    assert contents() == {Path("marks", name): b"mine"}


def test_the_first_releases_folder_is_regraded_and_its_files_kept(regrade):
    Path("marks").mkdir()
    old = "student,code,points,out_of,percent,gini,note,mine\nAna,1-K3QF,7,7,100,2,,late\n"
    SCORES.write_text(old)
    assert "Ana: 7/7 to 9/9" in regrade()
    assert Path("marks/earlier-1/scores.csv").read_text() == old
    assert len(table(SCORES)) == 4


@pytest.mark.parametrize("change", [{"answer": "A"}, {"points": 0}])
def test_an_altered_record_is_refused(regrade, change):
    record = json.loads(Path("record.json").read_text())
    record["versions"][0]["problems"][0]["parts"][0] |= change
    Path("record.json").write_text(json.dumps(record))
    assert "--accept" in regrade(code=2)


def test_names_that_excel_could_not_save_keep_their_typed_cells(regrade):
    names = {
        "Ana": "王伟,1",
        "Bo": "李娜,2",
        "Cy": "Nguyễn,3",
        "Di": "Di,4",
        "student": "student,id",
    }
    rows = (line.split(",", 1) for line in CLASS.splitlines())
    Path("r.csv").write_text("".join(f"{names[who]},{rest}\n" for who, rest in rows), "utf-8")
    regrade()
    scores = Path("marks/scores.csv")
    header, *lines = scores.read_text("utf-8-sig").splitlines()
    typed = [f"{header},seat", *(f"{line},s{n}" for n, line in reversed([*enumerate(lines)]))]
    scores.write_bytes("\n".join(typed).encode("cp1252", "replace"))
    regrade("--drop", "3")
    seats = [(row["student"], row["seat"]) for row in table(scores)]
    assert seats == [("王伟", "s0"), ("李娜", "s1"), ("Nguyễn", "s2"), ("Di", "s3")]
