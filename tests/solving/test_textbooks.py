"""Tables as their books lay them out, with the trees and gains that the books print."""

import re
from pathlib import Path

import pytest

lines = str.split
ID3 = ("--criterion", "entropy", "--categorical", "multiway", "--depth", 9)
# Mitchell, Machine Learning, table 3.2.
TENNIS = lines("""
Day,Outlook,Temperature,Humidity,Wind,Play
D1,Sunny,Hot,High,Weak,No D2,Sunny,Hot,High,Strong,No D3,Overcast,Hot,High,Weak,Yes
D4,Rain,Mild,High,Weak,Yes D5,Rain,Cool,Normal,Weak,Yes D6,Rain,Cool,Normal,Strong,No
D7,Overcast,Cool,Normal,Strong,Yes D8,Sunny,Mild,High,Weak,No D9,Sunny,Cool,Normal,Weak,Yes
D10,Rain,Mild,Normal,Weak,Yes D11,Sunny,Mild,Normal,Strong,Yes D12,Overcast,Mild,High,Strong,Yes
D13,Overcast,Hot,Normal,Weak,Yes D14,Rain,Mild,High,Strong,No
""")
# Han, Kamber and Pei, Data Mining: Concepts and Techniques, table 8.1.
COMPUTERS = lines("""
RID,age,income,student,credit,buys
1,youth,high,no,fair,no 2,youth,high,no,excellent,no 3,middle,high,no,fair,yes
4,senior,medium,no,fair,yes 5,senior,low,yes,fair,yes 6,senior,low,yes,excellent,no
7,middle,low,yes,excellent,yes 8,youth,medium,no,fair,no 9,youth,low,yes,fair,yes
10,senior,medium,yes,fair,yes 11,youth,medium,yes,excellent,yes
12,middle,medium,no,excellent,yes 13,middle,high,yes,fair,yes 14,senior,medium,no,excellent,no
""")
# Russell and Norvig, Artificial Intelligence: A Modern Approach, the restaurant examples.
RESTAURANT = lines("""
Example,Alt,Bar,Fri,Hun,Pat,Price,Rain,Res,Type,Est,Wait
x1,T,F,F,T,Some,$$$,F,T,French,0-10,T x2,T,F,F,T,Full,$,F,F,Thai,30-60,F
x3,F,T,F,F,Some,$,F,F,Burger,0-10,T x4,T,F,T,T,Full,$,T,F,Thai,10-30,T
x5,T,F,T,F,Full,$$$,F,T,French,>60,F x6,F,T,F,T,Some,$$,T,T,Italian,0-10,T
x7,F,T,F,F,None,$,T,F,Burger,0-10,F x8,F,F,F,T,Some,$$,T,T,Thai,0-10,T
x9,F,T,T,F,Full,$,T,F,Burger,>60,F x10,T,T,T,T,Full,$$$,F,T,Italian,10-30,F
x11,F,F,F,F,None,$,F,F,Thai,0-10,F x12,T,T,T,T,Full,$,F,F,Burger,30-60,T
""")
# Zhou, Machine Learning, watermelon data set 2.0.
MELONS = lines("""
编号,色泽,根蒂,敲声,纹理,脐部,触感,好瓜
1,青绿,蜷缩,浊响,清晰,凹陷,硬滑,是 2,乌黑,蜷缩,沉闷,清晰,凹陷,硬滑,是
3,乌黑,蜷缩,浊响,清晰,凹陷,硬滑,是 4,青绿,蜷缩,沉闷,清晰,凹陷,硬滑,是
5,浅白,蜷缩,浊响,清晰,凹陷,硬滑,是 6,青绿,稍蜷,浊响,清晰,稍凹,软粘,是
7,乌黑,稍蜷,浊响,稍糊,稍凹,软粘,是 8,乌黑,稍蜷,浊响,清晰,稍凹,硬滑,是
9,乌黑,稍蜷,沉闷,稍糊,稍凹,硬滑,否 10,青绿,硬挺,清脆,清晰,平坦,软粘,否
11,浅白,硬挺,清脆,模糊,平坦,硬滑,否 12,浅白,蜷缩,浊响,模糊,平坦,软粘,否
13,青绿,稍蜷,浊响,稍糊,凹陷,硬滑,否 14,浅白,稍蜷,沉闷,稍糊,凹陷,硬滑,否
15,乌黑,稍蜷,浊响,清晰,稍凹,软粘,否 16,浅白,蜷缩,浊响,模糊,平坦,硬滑,否
17,青绿,蜷缩,沉闷,稍糊,稍凹,硬滑,否
""")
# Tan, Steinbach and Kumar, Introduction to Data Mining, the borrowers.
LOANS = lines("""
Tid,Owner,Status,Income,Default
1,Yes,Single,125K,No 2,No,Married,100K,No 3,No,Single,70K,No 4,Yes,Married,120K,No
5,No,Divorced,95K,Yes 6,No,Married,60K,No 7,Yes,Divorced,220K,No 8,No,Single,85K,Yes
9,No,Married,75K,No 10,No,Single,90K,Yes
""")


def root_table(text):
    """The rows of the first table of candidates, by split."""
    block = re.search(r"\n  Split .*?\n.*?\n(.*?)\n\n", text, re.S)[1]
    rows = (re.split(r"  +", line[2:]) for line in block.splitlines())
    return {name: [float(cell.split()[-1]) for cell in cells] for name, _, *cells in rows}


@pytest.mark.parametrize(
    ("table", "gains", "rules"),
    [
        (
            TENNIS,
            {"Outlook": 0.247, "Temperature": 0.029, "Humidity": 0.152, "Wind": 0.048},
            ["Outlook = Sunny and Humidity = High, then Play = No", "With 5 leaves"],
        ),
        (
            COMPUTERS,
            {"age": 0.247, "income": 0.029, "student": 0.152, "credit": 0.048},
            ["age = senior and credit = excellent, then buys = no", "With 5 leaves"],
        ),
        (
            RESTAURANT,
            {"Pat": 0.541, "Type": 0},
            ["Pat = Full and Hun = T and Type = French, then", "Type = Thai and Fri = T, then"],
        ),
        (
            MELONS,
            {
                "色泽": 0.108,
                "根蒂": 0.143,
                "敲声": 0.141,
                "纹理": 0.381,
                "脐部": 0.289,
                "触感": 0.006,
            },
            ["纹理 = 清晰 and 根蒂 = 稍蜷 and 色泽 = 浅白, then 好瓜 = 是", "With 9 leaves"],
        ),
    ],
    ids=["tennis", "computers", "restaurant", "melons"],
)
def test_id3(solve, table, gains, rules):
    text = solve.text(table, "--response", table[0].split(",")[-1], *ID3)
    printed = root_table(text)
    assert {name: printed[name][1] for name in gains} == pytest.approx(gains, abs=6e-4)
    assert all(rule in " ".join(text.split()) for rule in rules)


def test_the_loans(solve):
    printed = root_table(solve.text(LOANS, "--response", "Default"))
    assert printed["Income ≤ 97.5K"][0] == printed["Status ∈ {Divorced, Single}"][0] == 0.3
    assert printed["Owner = No"][0] == pytest.approx(0.343, abs=5e-4)


def test_gain_ratio(solve):
    """Witten and Frank: ratios of 0.156, 0.019, 0.152 and 0.049, and 0.247 for the day."""
    options = ["--response", "Play", "--criterion", "gain-ratio", "--categorical", "multiway"]
    ratios = [row[3] for row in root_table(solve.text(TENNIS, *options)).values()]
    assert ratios == pytest.approx([0.156, 0.019, 0.152, 0.049], abs=5e-4)
    root = solve.json(TENNIS, *options, "--predictors", "Outlook,Day")["tree"]
    assert root["split"]["gain_ratio"] == pytest.approx(0.247, abs=5e-4)


def test_gain_ratio_can_choose_otherwise_than_gain(solve):
    """a gains 1 over a spread of 2; b gains 0.549 over 0.954, which is below the average gain."""
    table = "a,b,y p,u,0 p,u,0 q,u,0 q,v,0 r,v,1 r,v,1 s,v,1 s,v,1"
    options = ["--response", "y", "--categorical", "multiway", "--criterion"]
    assert solve.json(table, *options, "entropy")["tree"]["split"]["predictor"] == "a"
    assert solve.json(table, *options, "gain-ratio")["tree"]["split"]["predictor"] == "b"
    assert "and would take a." in solve.words(table, *options, "gain-ratio")


def test_new_rows_show_their_paths(solve):
    asked = ["D15,Sunny,Cool,High,Strong,?", "D16,Fog,Hot,High,Weak,?", "D17,Rain,Hot,High,,?"]
    words = solve.words(TENNIS + asked, "--response", "Play", *ID3)
    assert "grown on 14 rows" in words
    assert "Row 16: Outlook = Sunny → Humidity = High → No." in words
    assert "Row 17: Yes. No branch takes Outlook = Fog, so this is the majority of the 14" in words
    assert "Row 18: Outlook = Rain → Yes. It has no Wind" in words


def test_rows_of_a_second_file(solve):
    Path("new.csv").write_text("income;default\n97.5K;yes\n98000;yes\n")
    options = [
        "--response",
        "Default",
        "--predictors",
        "Income",
        "--depth",
        2,
        "--predict",
        "new.csv",
    ]
    found = solve.json(LOANS, *options)["predictions"]
    assert [(each["path"], each["prediction"]) for each in found] == [([0, 1], "Yes"), ([1], "No")]
    words = solve.words(LOANS, *options, "--conventions", "srm")
    assert "Row 2 of new.csv: Income ≥ 97.5K (97.5K) → No, but the file says Yes." in words
    Path("new.csv").write_text("Income\n98\n")
    assert "'98' has no K" in solve.error(LOANS, *options)


def test_the_confusion_matrix(solve):
    """By hand: overcast and rain say Yes, with two days of No; sunny says No, with two of Yes."""
    found = solve.json(TENNIS, "--response", "Play", *ID3[:4])["confusion"]
    assert found == {"No": {"No": 3, "Yes": 2}, "Yes": {"No": 2, "Yes": 7}}


def test_codes_as_categories(solve):
    table, options = "region,y 0,p 0,p 1,q 1,q 2,p 2,p", ["--response", "y", *ID3]
    assert "name it in --categories" in solve.words(table, *options)
    split = solve.json(table, *options, "--categories", "region")["tree"]["split"]
    assert split["groups"] == [["0"], ["1"], ["2"]]


def test_counts_as_weights(solve):
    """By hand: a = p holds 30 of 40 and q 0 of 20."""
    table = "a,y,Freq p,yes,30 p,no,10 q,yes,0 q,no,20"
    assert "--weights Freq" in solve.error(table, "--response", "y")
    root = solve.json(table, "--response", "y", "--weights", "freq")["tree"]
    assert (root["counts"], root["split"]["score"]["exact"]) == ({"no": 30, "yes": 30}, "1/4")
    assert "'0.5' is not a count" in solve.error(
        f"{table}.0 q,no,0.5", "--response", "y", "--weights", "Freq"
    )


@pytest.mark.parametrize(
    ("conventions", "score", "alphas"),
    [
        ("ml", "8", ["0", "36"]),
        ("score=mse,penalty=per-row", "2", ["0", "9"]),
        ("penalty=cp", "8", ["0", "9/11"]),
    ],
)
def test_conventions(solve, conventions, score, alphas):
    """The root's SSE is 44 on four rows, and the split leaves 8."""
    options = ["--response", "y", "--prune", "--conventions", conventions]
    found = solve.json("x,y 1,0 4,4 9,8 16,8", *options)
    assert found["tree"]["split"]["score"]["exact"] == score
    assert [step["alpha"]["exact"] for step in found["pruning"]] == alphas
    assert f"to {score}, a decrease" in solve.words("x,y 1,0 4,4 9,8 16,8", *options)


def test_children_weighted_by_their_counts(solve):
    words = solve.words(LOANS, "--response", "Default", "--conventions", "weights=counts")
    assert "score = 6 × 0.5 + 4 × 0 = 3" in words and "from 4.2 to 3" in words
