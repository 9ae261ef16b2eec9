import io
import sys
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treedrill.errors import InputError
from treedrill.reading import Reading, read_sheet

CLEAN = {"town": ["Muñoz", "Orléans", "Bath"], "price": [F(1, 10), F(2469, 2), F(-4)]}


@pytest.fixture
def read(tmp_path):
    def read(content, *expect, **reading):
        path = tmp_path / "t.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(path, expect, reading=Reading(**reading))

    return read


PLAIN = "town,price\nMuñoz,0.1\nOrléans,1234.5\nBath,-4\n"
FORMS = {
    "plain": PLAIN,
    "bom": PLAIN.encode("utf-8-sig"),
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "decomposed": PLAIN.replace("ñ", "n\u0303"),
    "german": "town;price\nMuñoz;0,1\nOrléans;1.234,5\nBath;-4\n",
    "french": "town;price\nMuñoz;0,1\nOrléans;1\u202f234,5\nBath;−4\n",
    "thousands": 'town,price\nMuñoz,.1\nOrléans,"1,234.50"\nBath,(4)\n',
    "dollars": 'town,price\nMuñoz,$0.10\nOrléans,"$1,234.50"\nBath,-$4\n',
    "units": "town,price\nMuñoz,0.1 kg\nOrléans,1234.5 kg\nBath,-4 kg\n",
    "exponents": "town,price\nMuñoz,1e-1\nOrléans,1.2345E+03\nBath,-4.0\n",
    "fractions": "town,price\nMuñoz,1/10\nOrléans,2469/2\nBath,-4\n",
    "title": "House prices\n\n" + PLAIN,
    "padded title": "House prices,\n" + PLAIN,
    "details": "Exported,today\nBy,me\n\n" + PLAIN,
    "sep line": "sep=,\n" + PLAIN,
    "gaps": PLAIN.replace("\n", "\n\n,\n"),
    "spaces": ' Town , PRICE \nMuñoz, "0.1"\n Orléans , 1234.5\nBath,-4',
    "row names": '"","town","price"\n"1","Muñoz",0.1\n"2","Orléans",1234.5\n"3","Bath",-4\n',
    "trailing commas": PLAIN.replace("\n", ",\n"),
    "totals": PLAIN + "Total,1230.6\n",
    "averages": PLAIN + "Total,1230.6\nAverage,410.2\nMax,1234.5\n",
    "total first": PLAIN.replace("Muñoz", "Total,1230.6\nMuñoz"),
    "footnote": PLAIN + "\nSource: a survey\n",
    "spaced": "town   price\n Muñoz  0.1 \nOrléans\t1234.5\nBath -4\n",
    "spaced, decimal commas": "town price\nMuñoz 0,1\nOrléans 1234,5\nBath -4\n",
    "lined up by tabs": "town\tprice\nMuñoz\t\t0.1\nOrléans\t1234.5\nBath\t\t-4\n",
    "write.table": '"town" "price"\n"1" "Muñoz" 0.1\n"2" "Orléans" 1234.5\n"3" "Bath" -4\n',
    "write.table, tabs": "town\tprice\n1\tMuñoz\t0.1\n2\tOrléans\t1234.5\n3\tBath\t-4\n",
    "colons": "# prices\n" + PLAIN.replace(",", ":"),
    "markdown": "| town | price |\n|---|--:|\n| Muñoz | 0.1 |\n| Orléans | 1234.5 |\n| Bath | -4 |",
    "amounts": "town,price\nMuñoz,0.1\nOrléans,1.2345K\nBath,-4\n",
    "arff": "% houses\n@RELATION a b\n@attribute 'town' {Muñoz, Orléans,Bath}\n"
    "@attribute\tprice integer\n\n@data\nMuñoz, 0.1\n% more\n'Orléans',1234.5\nBath,-4\n",
    "joined files": PLAIN.replace("Bath", "town,price\nBath"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    sheet = read(FORMS[form])
    assert {name: sheet.column(name).values() for name in CLEAN} == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows under the header"),
        ("150,4,setosa,versicolor\n5.1,3.5,1.4,0\n4.9,3,1.4,0\n", "row 1: this is not a header"),
        ("1,2\n3,4\n", "not a header"),
        ("T\n\nx,y\n1,2\n2,two\n3,4\n", r"row 5, column B \(y\): 'two' is not a number"),
        ("x,y\n1,2\n2,inf\n3,4\n", "'inf' is not a number"),
        ("x,y\n1,2\n2,10²\n3,4\n", "'10²' is not a number"),
        ("x,y\n1,2\n2,3 kg\n3,4\n", "row 3.*'3 kg' is not written like '2'"),
        ("x,y\n1,2%\n2,0.03\n3,4%\n", "same unit"),
        ("x,y\n1,2\n2,3,5\n3,4\n", "row 3: 3 cells"),
        ("x,y\n1,2,5\n2,3,5\n", "row 2: 3 cells"),
        ('x,y\n1,"2\n3,4\n', "row 2: a quotation mark"),
        ("x;y\n1;1.234\n2;2.345\n", "'1.234' could be a decimal"),
        ("x\ty\n1\t1,234\n2\t2,345\n", "'1,234' could be a decimal"),
        ("x;y\n1;1,5\n2;2.5\n", "row 3.*decimal mark"),
        ("x,y\n1,<5\n2,<5\n3,<5\n4,6\n5,12\n", "'<5' is not a number"),
        ("x,y\n1,120/80\n2,131/85\n", "'120/80' is not a number"),
        ("x\ty\n1\t12.000\n2\t850\n", "decimal, 12, or have a thousands separator, 12000"),
        (",y,x\nripe,soft\nunripe,hard\n", "no row has more than 2"),
        ("soft,red,ripe\nsoft,green,ripe\nhard,red,unripe\n", "not a header.*--header"),
        ("<html><table><tr><td>y", "a page, not a table"),
        ("%PDF-1.7", "a PDF or a picture, not a table"),
        ("@relation r\n@attribute x real\n@attribute y real\n@data\n1,2\n3\n", "row 6: not 2"),
        ("y,y\n1,2\n", "columns A and B are both named"),
        ("x,yy\n1,2\n", "Did you mean 'yy'"),
        ("x,y\n1,1e999999999\n", "exponent past the limit"),
        ("x,y\n1," + "9" * 5000, "5,000 digits"),
        ("x,y\n1," + "9" * 200_000, "longer than"),
        ("x,y\n" + "1,2\n" * 250_001, "250,002 rows"),
        (("y" + ",x" * 1000 + "\n") * 2, "1,001 columns"),
        (b"\xd0\xcf\x11\xe0", "damaged or has a password"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_what_cannot_be_read_says_why(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content).column("y").values()


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("x;y\n0,5;1.234\n", 1234),
        ("x;y\n0.5;1.234\n", F(1234, 1000)),
        ("x;y\n1;1,234\n", F(1234, 1000)),
        ('x,y\n1,"1,234"\n', 1234),
        ('x,y\n"0,5","1,234"\n', F(1234, 1000)),
        ("x\ty\n1\t1.234\n", F(1234, 1000)),
    ],
)
def test_three_digits_after_a_mark_follow_the_rest_of_the_file(read, content, value):
    assert read(content).column("y").numbers() == [value]


def test_utf_8_is_never_taken_for_windows_text(read):
    sheet = read("sales,price,shelf\n9.5,1380,Bad\n−11.22,1111.5,Good\n")
    assert sheet.column("sales").values() == [F("9.5"), F("-11.22")]
    for name in ["É", "ÀÉÎ", "Ｂｏ", "№ 3", "©®±"]:
        assert read(f"x,y\n1,{name}\n").column("y").cells == (name,)


def test_missing_values(read):
    sheet = read("x,y,z\n1,a,\nNA,b,\n3,,\n4,None,\n-,-,\n")
    assert sheet.column("x").values() == [1, None, 3, 4, None]
    assert sheet.column("y").values() == ["a", "b", None, "None", "-"]
    for column in sheet.columns:
        assert column.gaps == [at for at, value in enumerate(column.values()) if value is None]
    assert {*sheet.columns[0].gaps, *sheet.columns[1].gaps} == set(range(len(sheet.rows))) - {0, 3}


def test_labels(read):
    sheet = read("a,b,c\nyes,AA,0\nYes,Aa,3+\nYes,aa,3+\nNO,aa,1\nno,AA,1\n")
    assert sheet.column("a").values() == ["Yes", "Yes", "Yes", "NO", "NO"]
    assert sheet.column("b").values() == ["AA", "Aa", "aa", "aa", "AA"]
    assert sheet.column("c").values() == ["0", "3+", "3+", "1", "1"]


def test_merged_spellings_are_stated_and_can_be_kept(read):
    text = "a,b\nyes,A\nYes,a\nYes,a\n"
    a, b = read(text).columns
    assert "'yes' as 'Yes'. To keep them apart, add --keep-case" in a.guesses()[0]
    assert b.values() == ["A", "a", "a"] and "'a' and 'A' are two levels" in b.guesses()[0]
    assert read(text, keep_case=True).column("a").values() == ["yes", "Yes", "Yes"]


def test_a_guessed_decimal_mark_is_stated_and_can_be_reversed(read):
    text = "x\ty\na\t12.500\nb\t7.300\n"
    assert "--decimal-mark comma" in read(text).column("y").guesses()[0]
    told = read(text, decimal_mark="comma").column("y")
    assert (told.values(), told.guesses()) == ([12500, 7300], [])


def test_a_table_without_a_header_keeps_every_row(read):
    sheet = read("soft,ripe\nhard,unripe\nsoft,ripe\n", "state", header=("feel", "state"))
    assert sheet.column("state").values() == ["ripe", "unripe", "ripe"]
    with pytest.raises(InputError, match="3 names for 2 columns"):
        read("1,2\n3,4\n", header=("a", "b", "c"))


def test_export_details_that_hold_the_response_are_no_header(read):
    sheet = read("Target,play,\nsky,wind,play\nsun,low,no\nrain,high,yes\n", "play")
    assert sheet.column("play").values() == ["no", "yes"]


def test_a_class_named_as_its_column_is_no_header(read):
    sheet = read(",sky,play\nMon,sun,stay\nTue,rain,play\nWed,sun,stay\n", "play")
    assert sheet.column("play").values() == ["stay", "play", "stay"]


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("Ann,1,5 Bo,2,6 Cy,4,9 Yhteensä,7,20", 3),
        ("Ann,1,5 Bo,2,6 Cy,4,9 Max,7,8", 4),
        ("Ann,1,0 Bo,0,1 Cy,0,0 Di,1,1", 4),
        ("Ann,1,5 Bo,2,6 Subtotal,3,11 Cy,4,9", 3),
        ("Good,1,5 Poor,2,6 Good,4,9 Average,3,8", 4),
    ],
)
def test_summaries_are_told_from_data_by_their_values(read, rows, kept):
    text = "a,b,c\n" + rows.replace(" ", "\n")
    assert (len(read(text).rows), len(read(text, all_rows=True).rows)) == (kept, 4)


def test_the_quick_way_reads_the_same_numbers(read):
    @settings(derandomize=True, max_examples=60, deadline=None, database=None)
    @given(st.lists(st.decimals(-(10**9), 10**9, places=6), min_size=1), st.sampled_from(".,"))
    def check(values, mark):
        cells = [f"{value.normalize():f}".replace(".", mark) for value in values]
        told = {".": "point", ",": "comma"}[mark]
        column = read("x;y\n" + "".join(f"a;{c}\n" for c in cells), decimal_mark=told).column("y")
        tops, bottom = column.scaled(range(len(cells)))
        assert [F(top, bottom) for top in tops] == column.numbers() == list(map(F, values))

    check()


def test_names_that_differ_only_in_case_stay_apart(read):
    sheet = read("x,X\n1,2\n")
    assert (sheet.column("x").values(), sheet.column("X").values()) == ([1], [2])


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PLAIN.encode())))
    assert read_sheet("-").column("price").values() == CLEAN["price"]


def test_any_text_is_read_or_refused(read):
    @settings(derandomize=True, max_examples=200, deadline=None, database=None)
    @given(st.text('xy01,;.\t\n\r"-e %\0é(', max_size=30))
    def check(text):
        try:
            sheet = read(text)
            assert all(len(column.values()) == len(sheet.rows) for column in sheet.columns)
        except InputError as error:
            assert "t.csv" in str(error)

    check()


def test_a_column_that_is_lost_to_a_guessed_code_page_says_so(read):
    with pytest.raises(InputError, match="add --encoding"):
        read("色泽,好瓜\n青绿,是\n".encode("gbk")).column("好瓜")


def test_an_arff_row_may_mix_its_quotation_marks(tmp_path):
    head = "@relation r\n@attribute 'a b' string\n@attribute c string\n@attribute d real\n@data\n"
    (path := tmp_path / "t.arff").write_text(head + r"""'it\'s, so' , "don't\tgo",?""")
    assert [(column.name, *column.cells) for column in read_sheet(path).columns] == [
        ("a b", "it's, so"),
        ("c", "don't go"),
        ("d", "?"),
    ]
