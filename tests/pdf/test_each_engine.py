import builtins
import re

import pytest
from markupsafe import Markup

from tests.pages import sample
from tests.pdf.reading import tags, texts
from treedrill.bank.bundled import TEMPLATES
from treedrill.bank.search import use_banks
from treedrill.errors import InputError
from treedrill.pages import Page, web
from treedrill.pdf import pdf, require_engine, weasyprint_engine
from treedrill.record import Layout


def page(body="<p>a</p>"):
    return Page("Title", "Foot", Layout(), Markup(body))


@pytest.fixture
def styles(tmp_path):
    (folder := tmp_path / "templates/styles").mkdir(parents=True)
    use_banks([tmp_path])
    yield folder
    use_banks([])


def test_a_mistyped_engine_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'typst'"):
        require_engine("typset")


@pytest.mark.parametrize(
    ("platform", "command"),
    [("linux", "apt install libpango"), ("darwin", "brew install pango"), ("win32", "pacman -S")],
)
def test_without_pango_only_weasyprint_is_refused(monkeypatch, capsys, platform, command):
    real = builtins.__import__

    def without_pango(name, *arguments, **options):
        if name == "weasyprint":
            print("WeasyPrint could not import some external libraries.")
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real(name, *arguments, **options)

    weasyprint_engine.is_installed.cache_clear()
    with monkeypatch.context() as patch, pytest.raises(InputError) as caught:
        patch.setattr(builtins, "__import__", without_pango)
        patch.setattr("sys.platform", platform)
        assert texts(pdf(page()))[0].startswith("a")
        require_engine("weasyprint")
    weasyprint_engine.is_installed.cache_clear()
    assert str(caught.value).count("Typst, needs nothing more") and command in str(caught.value)
    assert capsys.readouterr().out == ""


def test_an_svg_that_weasyprint_drops_is_an_error():
    with pytest.raises(InputError, match="Failed to render SVG"):
        pdf(
            page(str(sample.figure()).replace("<path", '<path stroke="red" stroke-miterlimit="x"')),
            "weasyprint",
        )


def test_weasyprint_and_browsers_follow_a_css_override_and_typst_refuses_it(styles):
    (styles / "custom.css").write_text('p::after { content: "Mine" }')
    assert "aMine" in texts(pdf(page()))[0]
    assert '"Mine"' in web(page())
    with pytest.raises(InputError, match=r"custom\.css: Typst would ignore"):
        require_engine("typst")


def test_a_style_sheet_reads_no_file(styles):
    (styles / "more.css").write_text("p { color: red }")
    (styles / "custom.css").write_text(f'@import "{(styles / "more.css").as_uri()}";')
    with pytest.raises(InputError, match=r"more\.css"):
        pdf(page(), "weasyprint")


def test_a_bank_can_restyle_typst_and_add_a_class(styles):
    own = (TEMPLATES / "styles/page.typ").read_text(encoding="utf-8")
    (styles / "page.typ").write_text(f"{own}\n#let p-mine(body) = [Mine #body]", encoding="utf-8")
    (styles / "custom.css").write_text('.mine::before { content: "Mine" }')
    assert "Minea" in texts(pdf(page('<p class="mine">a</p>'), "typst"))[0]
    assert require_engine() == "typst"


def test_a_typst_style_need_hold_only_what_it_changes(styles):
    (styles / "page.typ").write_text("#let em-plain(body) = [Mine #body]")
    assert "aMineb" in texts(pdf(page("<p>a <em>b</em></p>")))[0]


def test_unasked_weasyprint_takes_a_page_that_typst_cannot_set():
    assert texts(pdf(page("<blockquote>Quoted</blockquote>")))[0].startswith("Quoted")


def test_a_typst_style_cannot_fetch_a_package(styles):
    (styles / "page.typ").write_text('#import "@local/none:0.1.0"')
    with pytest.raises(InputError, match="cannot import a package"):
        require_engine("typst")


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("<blockquote>a</blockquote>", "<blockquote>"),
        ('<p class="shout">a</p>', '<p class="shout">'),
        ('<p style="color: red">a</p>', "color: red"),
        ('<p hidden="hidden">a</p>', "hidden"),
        ('<table><tr><td rowspan="2">a</td></tr></table>', "rowspan"),
        ('<table><tr class="odd"><td>a</td></tr></table>', "odd"),
        ("<ul>stray<li>a</li></ul>", "stray"),
        ("<pre><em>a</em></pre>", "<em>"),
    ],
)
def test_markup_that_typst_cannot_set_is_named(body, named):
    with pytest.raises(InputError, match=f"Typst cannot set .*{re.escape(named)}"):
        pdf(page(body), "typst")


def test_typst_gives_formulas_alt_text_and_headings_no_gap_in_level():
    body = r'<h3>a</h3><p><tex>x \le \frac{1}{2}</tex></p><tex display="block">\sqrt{y}</tex>'
    found = list(tags(pdf(page(body), "typst")))
    assert {tag["/Alt"] for tag in found if tag["/S"] == "/Formula"} == {"x ≤ 1/2", "√y"}
    assert "/H1" in {tag["/S"] for tag in found}


def test_a_banks_style_can_make_a_footnote(styles):
    (styles / "custom.css").write_text("em { float: footnote }")
    (text,) = texts(pdf(page("<p>Text<em>Aside</em></p>"), "weasyprint"))
    assert re.search(r"Text\s*1.*1\.\s*Aside", text, re.DOTALL)
