import re
import unicodedata
from fractions import Fraction
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from treedrill.document import parse, to_text
from treedrill.maths.formula import MathsError
from treedrill.maths.printed import printed_formula
from treedrill.maths.web import mathml, web_formula


def to_print(html):
    (formula,) = parse(html)
    return printed_formula(formula.tex, formula.display)


def to_web(html):
    (formula,) = parse(html)
    return web_formula(formula.tex, formula.display)


def inline(tex):
    return f"<tex>{escape(tex)}</tex>"


def display(tex):
    return f'<tex display="block">{escape(tex)}</tex>'


def shown(html):
    return "".join(etree.fromstring(f"<p>{html}</p>").itertext())


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"x \le \frac{32}{3}", "x ≤ 32/3"),
        (r"-\frac12\log_2\frac{1}{2}", "−(1/2) log₂(1/2)"),
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\frac{\frac{1}{2}}{3}", "(1/2)/3"),
        (r"\frac{1}{\ln 2}", "1/(ln 2)"),
        (r"\frac{1}{2}\,x", "(1/2) x"),
        (r"{\frac{1}{2}}^2", "(1/2)²"),
        (r"6 \div \frac{2}{3}", "6 ÷ (2/3)"),
        (r"\frac{\text{a b}}{\text{c/d}}", "(a b)/(c/d)"),
        (r"\sqrt{2}x + \frac{\sqrt{3}}{2}", "(√2)x + √3/2"),
        (r"\sqrt{\frac{13}{2}} \ne \sqrt[3]{x + 1}", "√(13/2) ≠ ∛(x + 1)"),
        (r"\sqrt{x}^2", "(√x)²"),
        (r"e^{-x} - x^{-1}", "e^(−x) − x⁻¹"),
        (r"\mathrm{SSE}_L n_R", "SSE_L n_R"),
        (r"R(T) + \alpha|T| = 1{,}000.5", "R(T) + α|T| = 1,000.5"),
        (r"P(A|B) = |-3|", "P(A | B) = |−3|"),
        (r"\bar y \in [0, 1) \approx 37.5\%", "ȳ ∈ [0, 1) ≈ 37.5%"),
        (r"\text{<b>\textbackslash{}(x\#\$\&\_\{\}}", r"<b>\(x#$&_{}"),
    ],
)
def test_a_formula_as_text(tex, text):
    assert to_text(inline(tex)) == text


@pytest.mark.parametrize(
    "tex",
    [
        *("", " ", r"\alpah", r"\begin{align}", r"a \\ b", "a & b", "50%", "x_", "^2", "x^1^2"),
        *("2^10", r"\sqrt16", r"\sqrt[4{x}", r"\frac{1}", r"\frac{}{2}", "{x", "x}", "(x", "x)"),
        *(r"\left(x", r"x\right)", r"\text{a_b}", r"\text{\alpha}", "é"),
        *(
            r"\begin{cases}1",
            r"\begin{tabular}1\end{tabular}",
            r"x\end{cases}",
            r"\not+",
            "{" * 5000,
        ),
    ],
    ids=lambda tex: tex[:20],
)
def test_every_writer_refuses_what_is_outside_the_subset(tex):
    for write in (to_text, to_print, to_web):
        with pytest.raises(MathsError, match="cannot set the formula"):
            write(inline(tex))


@st.composite
def arithmetic(draw, depth=3):
    """LaTeX for a term, and its value, which is positive."""
    if not depth or not (shape := draw(st.integers(0, 7))):
        number = draw(st.integers(1, 30))
        return str(number), Fraction(number)
    (a, x), (b, y), (c, z) = (draw(arithmetic(depth - 1)) for _ in range(3))
    quotient = rf"\frac{{{a}}}{{{b}}}"
    return [
        (quotient, x / y),
        (rf"\frac{{{a} + {b}}}{{{c} \times 2}}", (x + y) / (z * 2)),
        (rf"\frac{{-{a}}}{{-{b}}}", x / y),
        (rf"\left({quotient} ({c})\right)", x / y * z),
        (rf"({c} \times {quotient})", z * x / y),
        (rf"({c} \div {quotient})", z / (x / y)),
        (f"{{{quotient}}}^2", (x / y) ** 2),
    ][shape - 1]


def value(text):
    """Python's reading of a line of arithmetic."""
    code = re.sub(r"\s|\u200b", "", text).translate(str.maketrans("−×÷", "-*/"))
    code = re.sub(r"(?<=[\d)²])(?=\()", "*", code)
    code = re.sub(r"\d+", r"Fraction(\g<0>)", code).replace("²", "**2")
    return eval(code, {"Fraction": Fraction})


@settings(derandomize=True, max_examples=120, deadline=None)
@given(arithmetic())
def test_a_formula_on_one_line_keeps_its_value(case):
    tex, expected = case
    assert value(to_text(inline(tex))) == expected
    assert value(shown(to_print(inline(tex)))) == expected
    assert not re.search(r"/\d+\(", to_text(inline(tex))), "1/2(3) can be read in two ways"


def test_mathml_has_the_structure_of_the_formula():
    math = etree.fromstring(mathml(r"\sum_{k=1}^{K} \frac{\sqrt[3]{x}}{\hat \beta_k^2}", True))
    assert math.get("display") == "block"
    arity = {etree.QName(node).localname: len(node) for node in math.iter()}
    wanted = {"munderover": 3, "mfrac": 2, "mroot": 2, "msubsup": 3, "mover": 2}
    assert wanted.items() <= arity.items()


def test_a_long_display_is_cut_at_relations_and_then_at_plus_signs():
    terms = " + ".join(f"({n} - 6.2)^2" for n in range(8))
    page = etree.fromstring(to_web(display(rf"\mathrm{{SSE}} = {terms} = 1 + 2 = 3")))
    clauses = [["".join(piece.itertext()) for piece in clause] for clause in page]
    assert clauses[0] == ["SSE=(0−6.2)2", *(f"+({n}−6.2)2" for n in range(1, 8))]
    assert clauses[1:] == [["=1+2"], ["=3"]]


def test_a_fraction_too_wide_for_a_phone_is_put_on_one_line():
    top = "+".join(map(str, range(10, 22)))
    assert shown(to_web(display(rf"\frac{{{top}}}{{12}}"))) == f"({top})/12"


def test_print_sets_a_sentence_s_formula_as_bare_text_and_stacks_a_display():
    printed = to_print(inline(r"h^2 \le \frac{32}{3}"))
    assert printed == "ℎ²\u00a0≤\u00a032/3"
    fraction = etree.fromstring(to_print(display(r"\frac{3.2}{3}")))[0]
    assert (fraction[0].text, fraction[0].tail) == ("3.2", "3")
    digits = etree.fromstring(to_print(display(r"\frac{32}{3}")))
    spans = [(span.get("class"), span.text) for span in digits]
    assert spans == [("over", "32"), ("under-2", "\u00a03\u00a0")]


def test_print_keeps_every_letter():
    letters = r"a h z A Z \alpha \rho \sigma \omega \varepsilon \varphi"
    assert unicodedata.normalize("NFKC", to_print(inline(letters))) == "ahzAZαρσωεφ"


def test_users_text_stays_text():
    formula = inline(r"\text{<i>\&amp;}")
    assert shown(to_web(formula)) == shown(to_print(formula)) == to_text(formula) == "<i>&amp;"
    assert to_text("&lt;tex&gt;\\int&lt;/tex&gt;") == r"<tex>\int</tex>"


def test_blocks_as_text():
    html = (
        "<p>One\n <em>two</em></p><table><tr><th>x</th><td>1 &lt; 2</td></tr></table>"
        '<figure><svg width="9" height="9" aria-label="A &amp; B"><text>hidden</text></svg>'
        "</figure><pre>a\n  b</pre>"
    )
    assert to_text(html) == "One two\nx | 1 < 2\nA & B\na\n  b"
