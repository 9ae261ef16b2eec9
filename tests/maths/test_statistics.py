"""Two hundred formulas of a statistics course, in every output."""

import io
import re
import unicodedata
from collections import Counter
from pathlib import Path

import pytest
from lxml import etree
from pypdf import PdfReader

from treedrill.document import Element, Formula, Fragment, to_text
from treedrill.lms.mathjax import formula as mathjax
from treedrill.maths.formula import MathsError
from treedrill.maths.office import office_math
from treedrill.maths.web import mathml
from treedrill.pages import Page
from treedrill.pdf import pdf
from treedrill.record import Layout

FORMULAS = Path(__file__).with_name("statistics.tex").read_text(encoding="utf-8").splitlines()
PRINTING = "Pr|log|ln|exp|min|max|arg|lim|sup|inf|det|cos|tanh"


def letters(text):
    """Latin letters and digits, whatever their alphabet or accent."""
    return Counter(re.findall("[A-Za-z0-9]", unicodedata.normalize("NFKD", text.replace("ℓ", ""))))


@pytest.mark.parametrize("write", [mathml, office_math])
def test_no_letter_or_digit_is_lost_or_added(write):
    assert len(FORMULAS) == len(set(FORMULAS)) == 200
    for tex in FORMULAS:
        printed = re.sub(rf"\\({PRINTING})(?![a-z])", r" \1", tex)
        printed = re.sub(r"\\(begin|end)\{.*?\}|\\\\|\\[A-Za-z]+", " ", printed)
        assert letters("".join(etree.fromstring(write(tex, True)).itertext())) == letters(printed)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\hat{f}^{*b}(x)", "f̂^(∗b) (x)"),
        (r"\mathbf{X}^\top \in \mathbb{R}^p", "𝐗^⊤ ∈ ℝ^p"),
        (r"\boldsymbol\beta \sim \mathcal{N}(\mathbf{0}, \mathbb{1})", "𝜷 ∼ 𝒩(𝟎, 𝟙)"),
        (r"\binom{n}{k} \leq \sqrt[4]{n}", "C(n, k) ≤ root_4 n"),
        (r"\begin{bmatrix} 1 & \frac12 \\ -3 \end{bmatrix}", "[1, 1/2; −3]"),
        (r"\begin{cases} 1 & x > 0 \\ 0 & \text{else} \\ \end{cases}", "{1 x > 0; 0 else}"),
        (r"\operatorname{Var}(Y \mid X) \not\in \|w\|", "Var(Y | X) ∉ ‖w‖"),
    ],
)
def test_as_text(tex, text):
    assert to_text([Formula(tex)]) == text


@pytest.mark.parametrize(
    ("tex", "advice"), [(r"\alpah", r"'\alpha' is"), (r"\Cov(X)", r"\operatorname{Cov}")]
)
def test_a_slip_gets_advice(tex, advice):
    with pytest.raises(MathsError, match=re.escape(advice)):
        mathml(tex)


def test_mathjax_gets_an_environment_whole():
    for tex in FORMULAS:
        for piece in re.findall(r"\\\((.*?)(?<!\\)\\\)", mathjax(tex, True)):
            assert piece.count(r"\begin") == piece.count(r"\end"), tex
            assert len(re.findall(r"\\left\b", piece)) == len(re.findall(r"\\right\b", piece)), tex


@pytest.mark.parametrize("engine", ["typst", pytest.param("weasyprint", marks=pytest.mark.slow)])
def test_both_engines_set_them_all(engine):
    body = [Element("h1", ["Formulas"])]
    for number, tex in enumerate(FORMULAS):
        body += [Element("p", [f"No.{number} ", Formula(tex)]), Formula(tex, True)]
    pages = PdfReader(io.BytesIO(pdf(Page("Formulas", "", Layout(), Fragment(body)), engine))).pages
    assert "No.199" in pages[-1].extract_text()
    assert 12 <= len(pages) <= 24
