import pytest
import sympy
from fontTools.ttLib import TTFont
from markupsafe import escape

from tests.figures.geometry import svg
from treedrill import figures
from treedrill.figures.lettering import lettered, numbers, wrap
from treedrill.figures.widths import BOLD, REGULAR


@pytest.mark.parametrize(("widths", "face"), [(REGULAR, "Regular"), (BOLD, "Bold")])
def test_widths_are_those_of_the_bundled_font(widths, face, pytestconfig):
    font = TTFont(pytestconfig.rootpath / f"templates/fonts/STIXTwoText-{face}.ttf")
    glyphs = font.getBestCmap()
    assert widths == {letter: font["hmtx"][glyphs[ord(letter)]][0] for letter in widths}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-3, "−3"),
        (1100, "1100"),
        (52_500, "52,500"),
        (0.1 + 0.2, "0.3"),
        (sympy.Rational(32, 3), "10.67"),
        (sympy.sqrt(sympy.Rational("6.5")), "2.55"),
        (sympy.Rational(1, 16), "0.0625"),
        (sympy.Rational(1, 300), "0.00333"),
        (-0.0, "0"),
    ],
)
def test_numbers(value, text):
    assert figures.number(value) == text


def test_close_values_read_differently():
    assert numbers([2.54951, 2.54671]) == ["2.550", "2.547"]


def test_only_variables_are_italic():
    assert lettered("z = g(x) + 2x², R₁") == "𝑧 = 𝑔(𝑥) + 2𝑥², 𝑅₁"
    for text in ("Area (m²)", "a driver's e-mail, e.g. class B", "km/h", "n_claims", "3rd"):
        assert lettered(text) == text


@pytest.mark.parametrize("written", [str, escape])
def test_text_stays_text(written):
    name = '<em>"#$&_{}'
    drawn = svg(figures.tree(figures.Node(written(name + "\0")), alt=written(name)))
    assert drawn.get("aria-label") == drawn.findtext("{*}text") == name


def test_a_label_breaks_at_any_space_but_a_no_break_space():
    label = " Node\u00a0A\u2003\x00holds\tsome "
    assert wrap(label, 1, 10, whole_words=True) == ["Node\u00a0A", "holds", "some"]
