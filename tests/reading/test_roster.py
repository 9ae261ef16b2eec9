import pytest

from treedrill.errors import InputError
from treedrill.reading import Reading
from treedrill.reading.roster import read_roster


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_text(text, encoding)
    return [student.name for student in read_roster(tmp_path / "roster.csv").students]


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


def test_namesakes_with_different_ids_are_both_kept(tmp_path):
    assert read(tmp_path, "name,id\nBo Li,07\nAl,8\nBo Li,9\n") == ["Bo Li", "Al", "Bo Li"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Bo Li\nAl\nbo li\n", "rows 1 and 3: 'Bo Li' is listed more than once"),
        ("name,id\nBo Li,7\nBo Li,7\n", "rows 2 and 3"),
        ("name,id\nBo Li,7\nAl,7\n", "two students have the id"),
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


EXPORTS = {
    "canvas": "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (11)\n,,,,,Manual Posting\n"
    "    Points Possible,,,,,10.00\nAna Muñoz,91,07,am,A,7\nBo Li,92,08,bl,A,8\n"
    '"Student, Test",93,,4f2a,A,\n',
    "canvas, two names": "LastName,FirstName,ID,SIS User ID\n    Points Possible,,,\n"
    "Muñoz,Ana,91,07\nLi,Bo,92,08\nStudent,Test,93,\n",
    "moodle": "Last name,First name,ID number,Grade/10.00\nMuñoz,Ana,07,7\nLi,Bo,08,8\n"
    "Group average,,,7.5\nOverall average,,,7.5\n",
    "moodle in French": "Nom de famille,Prénom,Numéro d’identification,Note\nMuñoz,Ana,07,7\n"
    "Li,Bo,08,8\nMoyenne globale,,,7.5\n",
    "blackboard": "Last Name\tFirst Name\tUsername\tStudent ID\nMuñoz\tAna\tam\t07\n"
    "Oak_PreviewUser\tJo\tjo_previewuser\t\nLi\tBo\tbl\t08\n",
    "brightspace": "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
    "#07,#am,Muñoz,Ana,#\n#08,#bl,Li,Bo,#\n",
    "gradescope": "Full Name,SID,Role\nJo Oak,,Instructor\nAna Muñoz,07,Student\nAl Ash,3,TA\n"
    "Bo Li,08,Student\n",
    "classroom": "Last Name,First Name,Student ID,Quiz\nDate,,,4 Jan\nPoints,,,10\n"
    "Muñoz,Ana,07,7\nLi,Bo,08,8\n",
    "registrar": "ID,Student Last,Preferred First Name,Student First Middle\n07,Muñoz,,Ana\n"
    "08,Li,Bo,Bo\n",
    "brackets": "Family name,Given name(s),Student no.\nMuñoz,Ana,07\nLi,Bo,08\n",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_its_students_and_no_one_else(tmp_path, export):
    (tmp_path / "r.csv").write_text(EXPORTS[export], "utf-8")
    students = read_roster(tmp_path / "r.csv").students
    assert [(s.name, s.id) for s in students] == [("Ana Muñoz", "07"), ("Bo Li", "08")]


def test_a_roster_without_a_header_can_be_given_one(tmp_path):
    (tmp_path / "r.csv").write_text("Bo Li,7,\nAl,8,al@x.org\n")
    students = read_roster(tmp_path / "r.csv", Reading(header=("name", "id", "email"))).students
    assert [(s.name, s.id, s.email) for s in students] == [
        ("Bo Li", "7", ""),
        ("Al", "8", "al@x.org"),
    ]


def test_addresses_are_found_under_any_heading(tmp_path):
    (tmp_path / "r.csv").write_text("Nom;Courriel\nBo Li;bo@x.org\n")
    assert read_roster(tmp_path / "r.csv").students[0].email == "bo@x.org"


def test_whoever_is_left_out_is_named_and_can_be_kept(tmp_path):
    (tmp_path / "r.csv").write_text(EXPORTS["gradescope"], "utf-8")
    (note,) = read_roster(tmp_path / "r.csv").notes
    assert "'Al Ash' (row 4, TA)" in note and "--all-rows" in note
    assert len(read_roster(tmp_path / "r.csv", Reading(all_rows=True)).students) == 4


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("José Núñez", "mac-roman"), ("Иван Ли", "windows-1251"), ("李明", "GBK")],
)
def test_a_guessed_code_page_is_shown_and_can_be_corrected(tmp_path, name, encoding):
    (tmp_path / "r.csv").write_text(f"name\n{name}\n", encoding)
    guessed = read_roster(tmp_path / "r.csv")
    assert guessed.students[0].name in guessed.notes[0] and "--encoding" in guessed.notes[0]
    told = read_roster(tmp_path / "r.csv", Reading(encoding=encoding))
    assert (told.students[0].name, told.notes) == (name, ())


def test_an_error_under_a_guessed_code_page_says_so(tmp_path):
    with pytest.raises(InputError, match="add --encoding"):
        read(tmp_path, "学号,姓名\n1,李明\n", "gbk")


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("N°,Nom,Prénom,Numéro étudiant\n1,Lee,Ann,2201\n2,Li,Bo,2202", ["2201", "2202"]),
        ("Naam;Telefoonnummer;Studentnummer\nAnn Lee;0612;s123\nBo Li;0613;s124", ["s123", "s124"]),
        ("Student,Name\n1001,Ann Lee\n1002,Bo Li", ["1001", "1002"]),
        ("Name,Points\nAnn Lee,100\nBo Li,105", ["", ""]),
        ("Name,ID\nSection A,\nAnn Lee,1\nSection B,\nBo Li,2", ["1", "2"]),
        ("1. Ann Lee\n2. Bo Li", ["", ""]),
        ("Ann Lee <a@x.org>\nBo Li <b@x.org>", ["a@x.org", "b@x.org"]),
    ],
)
def test_ids_under_any_heading_and_lists_as_pasted(tmp_path, text, marks):
    assert read(tmp_path, text) == ["Ann Lee", "Bo Li"]
    assert [s.id or s.email for s in read_roster(tmp_path / "roster.csv").students] == marks


def test_an_id_that_a_spreadsheet_rounded_is_refused(tmp_path):
    with pytest.raises(InputError, match="row 2: a spreadsheet has rounded the id"):
        read(tmp_path, "name,id\nAnn Lee,2.02301E+11\nBo Li,2.02302E+11")
