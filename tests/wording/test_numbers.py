import pytest
from sympy import Rational, sqrt

from treedrill.document import to_text
from treedrill.wording.environment import environment


def rendered(source, **values):
    return environment().from_string(source).render(values)


@pytest.mark.parametrize(
    ("source", "value", "text"),
    [
        ("{{ v|fixed(2) }}", Rational(4285, 1000), "4.29"),
        ("{{ v|fixed(2) }}", Rational(-4285, 1000), "−4.29"),
        ("{{ v|fixed(2) }}", Rational(-1, 1000), "0.00"),
        ("{{ v|fixed(4) }}", sqrt(Rational(13, 2)), "2.5495"),
        ("{{ v }}", Rational(25, 2), "12.5"),
        ("{{ v }}", -3, "−3"),
        ("{{ v }}", Rational(12500), "12,500"),
        ("{{ v|result }}", Rational(32, 3), "32/3 ≈ 10.67"),
        ("{{ v|percent }}", Rational(3, 8), "37.5%"),
        (r"\({{ v|terms }}\)", [4, -3, 2], "4 − 3 + 2"),
        ("{{ v|series }}", [Rational(1, 2), -2, "x"], "0.5, −2 and x"),
        ("{{ v|counted('leaf', 'leaves') }}", 1, "1 leaf"),
        ("{{ v|ordinal }}", 112, "112th"),
    ],
)
def test_filters(source, value, text):
    assert to_text(rendered(source, v=value)) == text


def test_a_float_is_refused_in_a_formula():
    with pytest.raises(TypeError, match="exact"):
        rendered(r"\({{ v }}\)", v=0.1)


@pytest.mark.parametrize("source", ["{{ v }}", r"\({{ v }}\)", "{{ [v]|series }}"])
def test_a_users_text_stays_text(source):
    name = r"<b>\(x\)#$&_{}<tex>^~"
    html = rendered(source, v=name)
    assert "<b>" not in html
    assert to_text(html) == name
