import pytest
from lxml import etree

from tests.checking.steps import read_arithmetic
from treedrill.bank.catalogue import describe
from treedrill.checking.spelling import british_words
from treedrill.document import parse
from treedrill.pages.browser import Web
from treedrill.record import Layout
from treedrill.wording.environment import environment


@pytest.mark.parametrize("topic", describe("concept").cases)
def test_each_topic_has_a_short_lesson_whose_maths_can_be_set_and_is_true(topic):
    html = environment().get_template(f"lessons/{topic}.html").render()
    page = etree.fromstring(f"<div>{html}</div>")
    assert page[0].tag == "h2"
    assert 250 <= len(" ".join(page.itertext()).split()) <= 750
    assert "<math" in Web(Layout()).write(parse(html))
    assert not read_arithmetic(html)[1]
    assert not british_words(html)
