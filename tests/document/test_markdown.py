from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.pdf.reading import texts
from treedrill.document import Picture, parse
from treedrill.document.markdown import from_markdown
from treedrill.document.pictures import load_picture
from treedrill.errors import InputError
from treedrill.pages import Page
from treedrill.pdf import ENGINES, pdf
from treedrill.record import Layout

SVG = '<svg xmlns="http://www.w3.org/2000/svg" {}>{}</svg>'
DOT = Picture(SVG.format('width="9" height="9"', "").encode(), "image/svg+xml", "", 9, 9)


def read(text, **options):
    return from_markdown(text, "quiz.toml, problem 2", lambda name: DOT, **options)


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("*a* **b** `c $x$`", "<p><em>a</em> <strong>b</strong> <code>c $x$</code></p>"),
        (r"$a_1 + b_1$ and \(|x|\)", "<p><tex>a_1 + b_1</tex> and <tex>|x|</tex></p>"),
        ("$500 or $700, $5-$10", "<p>$500 or $700, $5-$10</p>"),
        (r"$5 for $x$, or \$y\$", "<p>$5 for <tex>x</tex>, or $y$</p>"),
        (r"$ \alpha $, 5 $ or 6 $", r"<p><tex>\alpha</tex>, 5 $ or 6 $</p>"),
        ("So\n$$\na\n+ b\n$$\nholds", '<p>So</p><tex display="block">a + b</tex><p>holds</p>'),
        (r"\[ x \]", '<tex display="block">x</tex>'),
        ("<b>a</b> &amp; [b](c)", "<p>&lt;b&gt;a&lt;/b&gt; &amp;amp; [b](c)</p>"),
        ("> 2*3*4, a**2 + b**2, x_1 + x_2", "<p>&gt; 2*3*4, a**2 + b**2, x_1 + x_2</p>"),
        ("    a\n\n    - b\n    - $c$", "<p>a</p><ul><li>b</li><li><tex>c</tex></li></ul>"),
        ("3. a\n4. b", '<ol start="3"><li>a</li><li>b</li></ol>'),
        ("```r\nd$x + d$y\n  <z>\n```", "<pre>d$x + d$y\n  &lt;z&gt;</pre>"),
        ("Priced $$ or less", "<p>Priced $$ or less</p>"),
        ("## Trees", "<h3>Trees</h3>"),
        (
            "| a | b |\n|:--|--|\n| $|T|$ | 2 |",
            '<table><thead><tr><th class="text">a</th><th>b</th></tr></thead>'
            '<tbody><tr><td class="text"><tex>|T|</tex></td><td>2</td></tr></tbody></table>',
        ),
    ],
)
def test_markdown_as_the_tree(markdown, html):
    assert str(read(markdown)) == html


def test_a_choice_is_no_list_and_no_paragraph():
    assert [str(read(text, inline=True)) for text in ("- 3", "1. $x$")] == [
        "- 3",
        "1. <tex>x</tex>",
    ]


def test_a_picture_stands_between_paragraphs_with_its_description_and_caption():
    before, figure, after = read('See ![A plot of $x^2$](p.svg "Figure *1*") here.')
    assert (before.children, after.children) == (["See"], ["here."])
    assert figure.children[0].alt == "A plot of x²"
    assert str(read('![a](p.svg "Figure *1*")')).endswith("Figure <em>1</em></figcaption></figure>")


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("a\n\n$\\nonsense$", r"problem 2, line 3: cannot set the formula"),
        (r"a \(x", r"problem 2: \\\( is never closed"),
        (r"a $\beta b", r"problem 2: \$ is never closed"),
        ("a $$x", r"problem 2: \$\$ is never closed"),
        ("$$2x + 1$ holds", r"problem 2: \$\$ is never closed"),
        ("a\n\n$$ y = x\n\nb", r"line 3: \$\$ is never closed"),
        ("a\n```\nb", "line 2: ``` is never closed"),
        ("![](p.png)", "describe the picture"),
        ("| a |\n|--|\n| 1 | 2 |", "row 1 of a table has 2 cells"),
    ],
)
def test_a_slip_is_named_with_its_place(markdown, message):
    with pytest.raises(InputError, match=message):
        read(markdown)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"$*_`|-\n <>&#x1", r"\(", r"\)", "![a](b)", "1. "]), max_size=14))
def test_any_markdown_is_refused_or_gives_sound_html(pieces):
    try:
        html = str(read("".join(pieces)))
    except InputError:
        return
    assert "\ue000" not in html and str(parse(html)).split() == html.split()


@pytest.mark.parametrize("engine", ENGINES)
def test_all_that_markdown_makes_is_printed(engine, tmp_path):
    label = '<text x="5" y="20" font-family="Arial">Label</text>'
    (tmp_path / "a b.svg").write_text(SVG.format('viewBox="0 0 90 30"', label))
    source = "# Head\n\n7. one  \n   two\n8. - in\n\n|a|\n|-|\n|$$x$$|\n\n![A plot](<a b.svg>)"
    tree = from_markdown(source, "here", lambda name: load_picture(tmp_path, name))
    (text,) = texts(pdf(Page("t", "f", Layout(), tree), engine))
    assert all(word in text for word in ("Head", "7.", "8.", "one", "two", "in", "x", "Label"))


def test_a_photo_is_turned_upright_and_made_small(tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    Image.new("CMYK", (3200, 1600)).save(tmp_path / "a.JPG", exif=exif)
    picture = load_picture(tmp_path, "a.JPG")
    with Image.open(BytesIO(picture.data)) as image:
        assert (image.size, image.mode, dict(image.getexif())) == ((800, 1600), "RGB", {})
    assert (picture.media_type, picture.width, picture.height) == ("image/jpeg", 200, 400)


def test_a_picture_has_the_size_that_its_file_states(tmp_path):
    Image.new("I;16", (600, 300), 0x8000).save(tmp_path / "a.png", dpi=(300, 300))
    (tmp_path / "a.svg").write_text(SVG.format('width="2in" height="72pt"', ""))
    for name in ("a.png", "a.svg"):
        picture = load_picture(tmp_path, name)
        assert (picture.width, picture.height) == pytest.approx((192, 96), abs=0.1)
    assert Image.open(BytesIO(load_picture(tmp_path, "a.png").data)).getpixel((0, 0))[0] == 128


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("none.png", None, "no such picture"),
        ("../a.svg", DOT.data, "in the quiz's folder"),
        ("a.png", b"GIF89a", "not a PNG, JPEG or SVG"),
        ("a.png", bytes(10_000_001), "may have 10 MB"),
        ("a.svg", b"<svg", "cannot be used"),
        ("a.svg", SVG.format("", "").encode(), "nor a viewBox"),
        ("a.svg", SVG.format("", "<script/>").encode(), "<script>"),
        ("a.svg", SVG.format("", '<image href="b.png"/>').encode(), "another file"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_picture_that_cannot_be_used_is_named(tmp_path, name, content, message):
    (folder := tmp_path / "quiz").mkdir()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        load_picture(folder, name)


def test_a_picture_of_too_many_pixels_is_refused_unread(tmp_path):
    Image.new("1", (8000, 8000)).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="more than 50 million pixels"):
        load_picture(tmp_path, "a.png")
