from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.pdf.reading import reader, tags
from treedrill.document import (
    Diagram,
    Element,
    Formula,
    Fragment,
    MarkupError,
    Picture,
    Table,
    compose,
    parse,
    to_text,
)
from treedrill.lms.markup import Styled, Xhtml
from treedrill.pages import Page, web
from treedrill.pdf import ENGINES, pdf
from treedrill.record import Layout
from treedrill.wording.environment import environment

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><path d="M0 0H9V9Z"/></svg>'


def picture(kind):
    if kind == "svg+xml":
        return Picture(SVG, "image/svg+xml", "A wedge", 40, 20)
    Image.new("RGB", (40, 20), "red").save(file := BytesIO(), kind)
    return Picture(file.getvalue(), f"image/{kind}", "A wedge", 40, 20)


def test_each_kind_of_markup_has_its_node():
    paragraph, display, table, figure = parse(
        '<p>If\n  <tex>x &lt; 2</tex></p><tex display="block">y</tex>'
        "<table><thead><tr><th>a</th></tr></thead><tr><td>1</td></tr></table>"
        '<figure><svg height="3" aria-label="A dot" width="4"></svg></figure>'
    )
    assert paragraph == Element("p", ["If ", Formula("x < 2")])
    assert display == Formula("y", display=True)
    assert isinstance(table, Table) and [row.in_head for row in table.rows] == [True, False]
    (diagram,) = figure.children
    assert isinstance(diagram, Diagram)
    assert (diagram.alt, diagram.width, diagram.height) == ("A dot", 4, 3)


def test_html_that_is_not_xml_gives_the_same_tree():
    assert parse("<p>R & D&nbsp;<br>x</p>") == parse("<p>R &amp; D&#160;<br/>x</p>")


@pytest.mark.parametrize("html", ["<p>a", "a</p>", "<p><em>a</p></em>", "<p>a<br><ul></p>"])
def test_tags_that_do_not_pair_up_are_an_error(html):
    with pytest.raises(MarkupError, match="not well formed"):
        parse(html)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("<>&\"'/;=ab#![]-", min_size=1))
def test_any_text_comes_back_from_its_html(text):
    tree = Fragment([Element("p", [text, Formula(text)], {"class": text}), picture("svg+xml")])
    assert parse(str(tree)) == tree


def test_a_page_holds_the_very_nodes_that_its_template_printed():
    stem, word = parse("<p>a</p>"), parse("<em>b</em> c")
    template = environment().from_string("<section>{{ stem }}x {{ [word, word]|join }}</section>")
    (section,) = page = compose(template.render, stem=stem, word=word)
    assert section.children[0] is stem.children[0]
    assert to_text(page) == "a\nx b cb c"
    assert template.render(stem=stem, word=word) == str(page)


@pytest.mark.parametrize("kind", ["png", "jpeg", "svg+xml"])
def test_a_picture_reaches_every_output(kind, tmp_path):
    shown = picture(kind)
    page = Page("Title", "Foot", Layout(), Fragment([Element("figure", [shown])]))
    assert f'alt="A wedge" src="data:image/{kind};base64,' in web(page)
    for engine in ENGINES:
        document = pdf(page, engine)
        assert [tag["/Alt"] for tag in tags(document) if "/Alt" in tag] == ["A wedge"]
        assert len(reader(document).pages[0].images) == (kind != "svg+xml")
    for writer in (Styled(tmp_path), Xhtml(tmp_path)):
        assert 'alt="A wedge"' in writer.write(page.tree)
        assert (tmp_path / writer.images[0]).read_bytes() == shown.data
