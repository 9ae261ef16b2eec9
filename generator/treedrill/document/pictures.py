"""Reads a PNG, JPEG or SVG file into a picture that every output can show."""

import re
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from treedrill.document.nodes import MediaType, Picture
from treedrill.errors import InputError

MAX_BYTES = 10_000_000
MAX_PIXELS = 50_000_000
# Every paper holds its pictures, so one is kept no finer than a page needs, at about 250 dpi.
_LONGEST_SIDE = 1600
# In CSS pixels, of which there are 96 to the inch. A picture starts no larger than this.
_WIDEST, _TALLEST = 520, 400
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(rf"\s*([0-9]*\.?[0-9]+)\s*({'|'.join(_PIXELS)})\s*")
_SVG = "{http://www.w3.org/2000/svg}"
_OUTSIDE = re.compile(r"""url\(\s*(?!["']?(#|data:))|@import""", re.IGNORECASE)
_OWN_LINKS = ("#", "data:image/png", "data:image/jpeg")


def load_picture(folder: Path, name: str) -> Picture:
    """The file of this name in `folder` or below it. Its alt text is left to the caller."""
    path = (folder / name).resolve()
    if "://" in name or not path.is_relative_to(folder.resolve()):
        raise InputError(f"{name}: a picture must be a file in the quiz's folder, or below it.")
    if not path.is_file():
        raise InputError(f"{name}: there is no such picture in {folder.resolve()}.")
    if (size := path.stat().st_size) > MAX_BYTES:
        raise InputError(
            f"{name}: a picture may have {MAX_BYTES // 10**6} MB, and this has {size / 10**6:.1f}."
        )
    try:
        data = path.read_bytes()
        data, kind, width, height = (
            _vector(data) if path.suffix.lower() == ".svg" else _raster(data)
        )
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{name}: this cannot be used as a picture: {error}.") from error
    scale = min(1, _WIDEST / width, _TALLEST / height)
    return Picture(data, kind, "", round(width * scale, 2), round(height * scale, 2))


def _raster(data: bytes) -> tuple[bytes, MediaType, float, float]:
    """Saved again: upright, in colors that any reader knows, and without a camera's notes."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = ValueError(f"it has more than {MAX_PIXELS // 10**6} million pixels")
    try:
        opened = Image.open(BytesIO(data), formats=("PNG", "JPEG"))
    except UnidentifiedImageError:
        raise ValueError("it is not a PNG, JPEG or SVG file") from None
    except Image.DecompressionBombError:
        raise too_large from None
    if opened.width * opened.height > MAX_PIXELS:
        raise too_large
    kind, dpi = "PNG" if opened.format == "PNG" else "JPEG", opened.info.get("dpi", (96,))[0]
    image = ImageOps.exif_transpose(opened)
    width, height = (side * 96 / max(96, float(dpi)) for side in image.size)
    if image.mode.startswith("I"):
        # Converting 16-bit gray would clip it to white.
        image = image.convert("I").point(lambda level: level / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.info.clear()
    image.save(file := BytesIO(), kind, quality=90)
    return file.getvalue(), "image/png" if kind == "PNG" else "image/jpeg", width, height


def _vector(data: bytes) -> tuple[bytes, MediaType, float, float]:
    source = data.decode("utf-8-sig")
    root = ElementTree.fromstring(source)
    if root.tag != f"{_SVG}svg":
        raise ValueError('its first tag is not <svg xmlns="http://www.w3.org/2000/svg">')
    for element in root.iter():
        if (tag := element.tag.removeprefix(_SVG)) in ("script", "foreignObject"):
            raise ValueError(f"it holds <{tag}>, which a PDF cannot show. Save it as a PNG")
        styles = [*element.attrib.values(), element.text or "" if tag == "style" else ""]
        links = [value for key, value in element.items() if key.endswith("href") and tag != "a"]
        if any(map(_OUTSIDE.search, styles)) or not all(
            one.startswith(_OWN_LINKS) for one in links
        ):
            raise ValueError("it refers to another file. Embed that, or save it as a PNG")
        if any(key.lower().startswith("on") for key in element.attrib):
            raise ValueError("it holds a script. Save it as a PNG")
    lengths = [_LENGTH.fullmatch(root.get(side, "")) for side in ("width", "height")]
    size = [float(found[1]) * _PIXELS[found[2]] for found in lengths if found]
    if len(size) < 2:
        size = list(map(float, root.get("viewBox", "").replace(",", " ").split()[2:]))
    if len(size) != 2 or not all(0 < side < float("inf") for side in size):
        raise ValueError("it has neither a width and a height nor a viewBox")
    return source.encode(), "image/svg+xml", size[0], size[1]
