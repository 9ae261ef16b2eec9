import shlex

import pytest
from sympy import Rational as R

from treedrill.datasets import limits
from treedrill.datasets.dataset import load_dataset
from treedrill.datasets.notes import notes
from treedrill.errors import InputError
from treedrill.reading import Reading
from treedrill.solving import as_json

STORES = "id,Sales,Price,Shelf,Remark 1,9.5,120,Bad, 2,8,83,Good,new 3,0.1,NA,Good, 4,12,97,Bad,"


@pytest.fixture
def load(tmp_path):
    def load(*arguments, table=STORES, **options):
        path = tmp_path / "stores.csv"
        path.write_text(table.replace(" ", "\n"), encoding="utf-8")
        return load_dataset(path, *arguments, **options)

    return load


def columns(data):
    return {name: list(column) for name, column in data.table.predictors.items()}


def test_what_is_left_out_is_said(load):
    data = load("sales")
    assert columns(data) == {"Price": [120, 83, 97], "Shelf": ["Bad", "Good", "Bad"]}
    dropped, identifier, empty = notes(data)
    assert dropped == "Of 4 rows, 1 is dropped for a missing value, in Price (row 4)."
    assert "identifier, which numbers or names the rows: id." in identifier
    assert "missing in most rows: Remark." in empty


def test_only_columns_in_use_drop_rows(load):
    data = load("Sales", ["Shelf", "id"])
    assert list(data.table.response) == [R(19, 2), 8, R(1, 10), 12]
    assert (list(data.table.predictors), notes(data)) == (["Shelf", "id"], [])


@pytest.mark.parametrize(
    ("text", "name", "labels"),
    [
        ("High=Sales>8", "High", "Yes No Yes"),
        ("High = sales >= 8", "High", "Yes Yes Yes"),
        ("Low=Sales≤19/2", "Low", "Yes Yes No"),
        ("Sales<9", "Sales<9", "No Yes No"),
        ("Sales>=9", "Sales>=9", "Yes No Yes"),
        ("Eight=Sales==8.0", "Eight", "No Yes No"),
        ("Good=Shelf=='good'", "Good", "No Yes No"),
        ("Shelf!=Good", "Shelf!=Good", "Yes No Yes"),
    ],
)
def test_a_condition_as_the_response(load, text, name, labels):
    data = load(text)
    assert (data.response, data.table.response) == (name, labels.split())
    assert data.rule.predictor not in data.table.predictors


def test_an_irrational_response_is_rounded_and_a_rational_one_is_not(load):
    logged = load("Sales", ["Price"], ["Sales=log(Sales)"], decimals=2)
    assert logged.table.response == [R("2.25"), R("2.08"), R("2.48")]
    assert "rounded to 2 decimal places" in notes(logged)[-1]
    assert "equal" in notes(load("Sales", ["Price"], ["Sales=log(Sales)"], decimals=0))[-1]
    inverse = load("Sales", ["Price"], ["Sales=1/Sales"])
    assert (
        list(inverse.table.response) == [R(2, 19), R(1, 8), R(1, 12)] and inverse.decimals is None
    )


def test_names_that_look_like_conditions(load):
    data = load("y>0", [], ["a=b=2*a=b"], table="a=b,y>0 1,p 2,q")
    assert (list(data.table.predictors["a=b"]), data.table.response) == ([2, 4], ["p", "q"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--response Sale", "Did you mean 'Sales'?"),
        ("--response Sales --predictors Prize", "Did you mean 'Price'?"),
        ("--response High=Sales", "write a condition"),
        ("--response High=Sales>eight", "cannot read 'eight'"),
        ("--response High=Shelf>2", "row 2, column D (Shelf)"),
        ("--response Shelf==Goo", "Did you mean 'Good'?"),
        ("--response Price=Sales>8", "Give the response a new name"),
        ("--response High=Sales>8 --predictors Sales", "cannot be a predictor"),
        ("--response Shelf --criterion sse", "squared error needs numbers"),
        ("--response Sales --transform log(Price)", "write COLUMN=EXPRESSION"),
        ("--response Sales --transform z=log(Price)", "same column on both sides"),
        ("--response Sales --transform Price=log(Sales)", "'Sales' is not understood"),
        ("--response Sales --transform Price=log(Price-83)", "row 3, column C (Price)"),
        ("--response Sales --transform Price=9^9^9^9", "too large"),
        ("--response Sales --transform Price=Price^Price", "too large"),
        ("--response Sales --transform Shelf=2*Shelf", "'Bad' is not a number"),
        ("--response Sales --transform id=2*id", "neither a predictor nor the response"),
        ("--response Sales --transform Price=Price --transform price=price", "already"),
        ("--response Price>90 --categories all", "'Price' is taken as labels"),
        ("--response Sales --categories Price --transform Price=2*Price", "taken as labels"),
        ("--response Sales --weights Price --predictors Price", "both weights and"),
        ("--response Sales --format docx", "unknown format"),
    ],
)
def test_bad_options(solve, options, message):
    assert message in solve.error(STORES, *options.split())


def rows(count, row):
    return ["x,y", *map(row, range(count))]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("x,y 1,2 oops,3 4,5", "", "row 3, column A (x): 'oops' is not a number"),
        ("id,y 1,2 2,3", "", "no column is left"),
        ("x,y 1,NA NA,3", "", "no row has a value"),
        (rows(1002, lambda k: f"w{k % 1001}w,{k}"), "", "limited to 1,000 levels"),
        (rows(101, lambda k: f"{k},{k}"), "--criterion gini", "limit is 100 classes"),
        (rows(26, lambda k: f"w{k % 13}w,{'abc'[k % 3]}"), "", "--categorical multiway"),
        (rows(5001, lambda k: f"{k},{k}"), "--depth 20", "could make 5,001 leaves"),
        (rows(110, lambda k: f"{k},{'ab'[k % 2]}"), "--leaves 200", "limit of depth 100"),
    ],
    ids=range(8),
)
def test_bad_tables_and_limits(solve, table, options, message):
    assert message in solve.error(table, "--response", "y", *options.split())


def test_too_many_candidates(solve, monkeypatch):
    for name, limit in (("CANDIDATES", 40), ("LISTED_CANDIDATES", 30), ("VALUES", 30)):
        monkeypatch.setattr(limits, name, limit)
    table = rows(20, lambda k: f"{k},{k}")
    assert solve.json(table, "--response", "y")["rows"] == 20
    assert "20 rows" in solve.words(table, "--response", "y", "--depth", 2)
    assert "limit is 30" in solve.error(table, "--response", "y", "--depth", 2, "--format", "json")
    # The size is refused before any number is read: this table's stray word is never reached.
    stray = rows(20, lambda k: f"{k or 'oops'},{k}")
    assert "limit is 40" in solve.error(stray, "--response", "y", "--depth", 3)
    assert "than 30 different" in solve.error(rows(31, lambda k: f"{k},1"), "--response", "y")


def test_json_joins_its_batches(solve, monkeypatch):
    monkeypatch.setattr(as_json, "_BATCH", 3)
    tree = solve.json(rows(8, lambda k: f"{k},{k}"), "--response", "y", "--depth", 2)["tree"]
    nodes = (tree, *tree["children"])
    thresholds = [[split["threshold"]["value"] for split in n["candidates"]] for n in nodes]
    assert thresholds == [[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5], [0.5, 1.5, 2.5], [4.5, 5.5, 6.5]]


@pytest.mark.parametrize("day", ["2024-01-0{}", "{}/1/24", "0{}.01.2024", "2024-01-0{}T09:30:00"])
def test_dates_are_no_default_predictor(load, day):
    table = "when,age,cost " + " ".join(f"{day.format(n % 3 + 1)},{n},{n * n}" for n in range(6))
    data = load("cost", table=table)
    assert list(data.table.predictors) == ["age"]
    assert "as dates: when." in notes(data)[0]
    assert list(load("cost", ["when"], table=table).table.predictors) == ["when"]


def test_a_word_of_a_heading_is_a_better_guess_than_a_rhyme(load):
    with pytest.raises(InputError, match="Did you mean 'play_tennis'"):
        load("play", table="Day,play_tennis 1,yes 2,no")


def beside_feel(name, cells, first=True):
    lines = [(name, "feel"), *((cell, ["soft", "hard"][k % 2]) for k, cell in enumerate(cells))]
    ys = ["y", *("ab"[k // 3 % 2] for k in range(len(cells)))]
    return " ".join(
        ",".join([*map(str, x if first else x[::-1]), y]) for x, y in zip(lines, ys, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Esimerkki", range(1, 9)),
        ("样本", range(8)),
        ("Nr", ["1.", "2.", "3.", "4."]),
        ("PolicyID", [907, 12, 455]),
        ("Day", [f"D{k}" for k in range(6)]),
        ("Animal", ["cat", "eel", "bat", "owl", "ant"]),
    ],
)
def test_a_column_that_counts_or_names_the_rows_is_left_out(load, name, cells):
    data = load("y", table=beside_feel(name, cells))
    assert (list(data.table.predictors), data.identifiers) == (["feel"], (name,))


@pytest.mark.parametrize(
    "table",
    [
        "x,y 1,a 2,a 3,b 4,b 5,b",
        "x1,x2,y 1,7,a 2,3,a 3,7,b 4,1,b",
        beside_feel("x", [23, 25, 31, 40, 44, 52, 60, 61]),
    ],
)
def test_a_plain_predictor_is_kept(load, table):
    assert load("y", table=table).identifiers == ()


@pytest.mark.parametrize(
    "table",
    [
        beside_feel("x", range(1, 7)),
        beside_feel("x", range(2001, 2011)),
        beside_feel("x", [3, 1, 2, 8, 5, 4, 7, 6]),
        beside_feel("x", range(1, 7), first=False),
    ],
)
def test_in_doubt_both_commands_are_given_and_work(solve, table):
    lines = solve.error(table, "--response", "y").splitlines()
    options = [shlex.split(line)[3:] for line in lines if line.startswith("  treedrill solve")]
    assert [set(solve.json(table, *each)["predictors"]) for each in options] == [
        {"feel"},
        {"x", "feel"},
    ]


def of_lines(tmp_path, *lines):
    (tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
    return load_dataset(tmp_path / "t.csv", "y")


@pytest.mark.parametrize("unit", [" sq ft", " m²", "万"])
def test_any_shared_unit_leaves_a_number(tmp_path, unit):
    data = of_lines(tmp_path, "size,y", f"12{unit},a", f"9{unit},b", f"15{unit},a")
    assert columns(data) == {"size": [12, 9, 15]}


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("1:30 2:15 0:45", True),
        ("R$5 R$20 R$9", True),
        ("1st 2nd 3rd", False),
        ("0-9 10-19 20+", False),
    ],
)
def test_amounts_that_become_categories_are_named(tmp_path, cells, said):
    data = of_lines(tmp_path, "x,y", *(f"{cell},a" for cell in cells.split()))
    assert any("x is taken as categories" in note for note in notes(data)) == said


@pytest.mark.parametrize("classes", ["- − + –", "sí Sí no No"])
def test_one_class_typed_in_two_ways_is_one(tmp_path, classes):
    data = of_lines(tmp_path, "x,y", *(f"{x}.5,{y}" for x, y in enumerate(classes.split())))
    assert len(set(data.table.response)) == 2 and "spellings are merged" in notes(data)[0]


@pytest.mark.parametrize(
    ("last", "rows"), [("Mittelwert,2.3,6", 3), (",2.33,6", 3), ("Average,9,1", 4)]
)
def test_a_row_of_means_is_left_out(tmp_path, last, rows):
    data = of_lines(tmp_path, "g,x,y", "a,1,3", "b,2,4", "a,4,11", last)
    assert (data.rows, data.dropped) == (rows, 0)


@pytest.mark.parametrize("first", ["Ex i ii iii iv", "Patient_No 10 20 30 40"])
def test_a_short_table_is_not_split_on_what_names_its_rows(tmp_path, first):
    lines = zip(first.split(), ["x,y", "t,a", "t,b", "f,a", "f,b"], strict=True)
    assert list(columns(of_lines(tmp_path, *map(",".join, lines)))) == ["x"]


@pytest.mark.parametrize("lines", [["x,1,2,3,4", "y,3,4,9,7"], ["y,no,no,yes,yes", "x,a,b,c,a"]])
def test_a_table_that_runs_across_is_refused(tmp_path, lines):
    with pytest.raises(InputError, match="Transpose the table"):
        of_lines(tmp_path, *lines)


def test_na_can_be_kept_as_a_level(load):
    table = "Region,Price,y EU,5,1 NA,3,9 NA,4,8 EU,NA,2 ,6,3 AS,2,4 EU,7,2"
    assert "If it is a level, add --keep-na." in notes(load("y", table=table))[0]
    assert columns(load("y", table=table))["Region"] == ["EU", "AS", "EU"]
    kept = load("y", table=table, reading=Reading(keep_na=True))
    assert columns(kept) == {"Region": ["EU", "NA", "NA", "AS", "EU"], "Price": [5, 3, 4, 2, 7]}
    assert not any("--keep-na" in note for note in notes(kept))
    assert "--keep-na" in notes(load("y", table="Region,x,y NA,5,1 NA,3,9 EU,5,8"))[0]
