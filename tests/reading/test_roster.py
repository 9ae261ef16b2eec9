import pytest

from treedrill.errors import InputError
from treedrill.reading.roster import read_roster


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_text(text, encoding)
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "Ana Muñoz\nBo Li\n",
        "\nAna Muñoz\n\nBo Li",
        "name\nAna Muñoz\nBo Li\n",
        "STAT 101\n\nID;Student Name\n7;Ana Muñoz\n8;Bo Li\n",
        "Last name,First name,Email\nMuñoz,Ana,a@x.org\nLi,Bo,b@x.org\n",
        "Name;Vorname\nMuñoz;Ana\nLi;Bo\n",
        "Name,Surname\nAna Muñoz,Muñoz\nBo Li,Li\n",
        "Student,ID\n    Points Possible,\nAna Muñoz,1\nBo Li,2\n",
    ],
)
def test_forms(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == ["Ana Muñoz", "Bo Li"]


@pytest.mark.parametrize("text", ["Li, Bo\nKhan, Sam\n", '"Li, Bo"\n"Khan, Sam"\n'])
def test_surname_first(tmp_path, text):
    assert read(tmp_path, text) == ["Li, Bo", "Khan, Sam"]


def test_a_student_called_last_is_not_a_header(tmp_path):
    assert read(tmp_path, "Li, Bo\nLast, Jo\nKhan, Sam\n") == ["Li, Bo", "Last, Jo", "Khan, Sam"]


@pytest.mark.parametrize("names", [["Al", "Bo", "Cy"], ["Sukarno", "Bo Li", "Suharto"]])
def test_single_names_are_students(tmp_path, names):
    assert read(tmp_path, "\n".join(names)) == names


def test_namesakes_are_told_apart(tmp_path):
    assert read(tmp_path, "name,id\nBo Li,07\nAl,8\nBo Li,9\n") == ["Bo Li (07)", "Al", "Bo Li (9)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Bo Li\nAl\nbo li\n", "rows 1 and 3: 'Bo Li' is listed more than once"),
        ("name,id\nBo Li,7\nBo Li,7\n", "rows 2 and 3"),
        ("name,id\nBo Li,7\n,8\n", "row 3: the student has no name"),
        ("STAT 101\nBo Li\nAl\n", "could be a title or a student"),
        ("Spring term\n\nBo Li\nAl\n", "could be a title or a student"),
        ("Who\nBo\nAl\n", "'Who' could be a title or a student"),
        ("Teilnehmer\nBo Li\nAl Khan\n", "'Teilnehmer' could be a title"),
        ("Login\nbo@x.org\nal@x.org\n", "'Login' could be a title"),
        ("Bo Li,7\nAl,8\n", "Add a header row"),
        ("who,id\nBo Li,7\n", "no column of names"),
        ("name\n", "no rows"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
