from io import BytesIO

import pytest
from markupsafe import Markup
from pypdf import PdfReader

from tests.pages import sample
from treedrill.pages import Page, paper_page, shared_fonts, solutions_page, web
from treedrill.record import Layout


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": 360, "height": 700}, offline=True)


def test_nothing_scrolls_sideways_on_a_phone(tab):
    terms = " + ".join(f"({n} - 6.25)^2" for n in range(9))
    long = rf"\mathrm{{SSE}} = \frac{{1}}{{9}}\left[{terms}\right] = \frac{{{terms}}}{{9}}"
    body = str(solutions_page(sample.paper(1), sample.HEADING, Layout()).body) + Markup(
        f'<p><tex>{long}</tex>.</p><tex display="block">{long}</tex><pre>{"x" * 90}</pre>'
        f"<table><tbody><tr>{'<td>1,234.5</td>' * 12}</tr></tbody></table>"
    )
    tab.set_content(web(Page("t", "f", Layout(), body)))
    loaded = "document.fonts.ready.then(all => [...all].filter(f => f.status == 'loaded').length)"
    assert tab.evaluate(loaded) == 5
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("width", "scrolls"), [(400, False), (490, True)])
def test_a_figures_text_stays_legible_on_a_phone(tab, width, scrolls):
    figure = str(sample.figure()).replace("200", str(width))
    tab.set_content(web(Page("t", "f", Layout(), Markup(figure))))
    assert 12 * tab.locator("svg").bounding_box()["width"] / width >= 10.5
    assert tab.locator("figure").evaluate("it => it.scrollWidth > it.clientWidth") == scrolls
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_a_browser_prints_whole_questions_and_the_code_on_every_page(tab):
    tab.set_content(web(paper_page(sample.paper(4), sample.HEADING, Layout("a4"))))
    pages = PdfReader(BytesIO(tab.pdf(prefer_css_page_size=True))).pages
    assert round(pages[0].mediabox.width) == 595
    texts = [page.extract_text() for page in pages]
    assert len(texts) > 1 and all(sample.CODE in text for text in texts)
    for n in range(1, 5):
        assert any(f"Start{n}" in text and f"End{n}" in text for text in texts)


@pytest.mark.parametrize("ends", ["()", "[]", (r"\lfloor", r"\rfloor")], ids=str)
def test_a_page_takes_the_shared_fonts_and_sets_its_formulas_without_them(tab, tmp_path, ends):
    body = Markup(rf'<p>a</p><tex display="block">\left{ends[0]} \frac12 \right{ends[1]}</tex>')
    (path := tmp_path / "page.html").write_text(web(Page("t", "f", Layout(), body, "fonts.css")))

    def fonts_of(selector):
        tools = tab.context.new_cdp_session(tab)
        root = tools.send("DOM.getDocument")["root"]["nodeId"]
        tools.send("CSS.enable")
        node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        return [f["isCustomFont"] for f in tools.send("CSS.getPlatformFontsForNode", node)["fonts"]]

    for shared in (False, True):
        tab.goto(path.as_uri())
        tab.evaluate("document.fonts.ready")
        assert (fonts_of("p"), fonts_of("mo")) == ([shared], [True])
        bracket, fraction = (tab.locator(tag).first.bounding_box() for tag in ("mo", "mfrac"))
        assert bracket["height"] >= 0.95 * fraction["height"]
        (tmp_path / "fonts.css").write_text(shared_fonts())
    assert ends != "()" or path.stat().st_size < 15_000
