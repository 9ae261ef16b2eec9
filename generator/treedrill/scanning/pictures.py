"""The pages of PDFs, TIFFs and photos, one at a time, as gray pictures of a modest size."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

Gray = NDArray[np.uint8]

# A 108-megapixel phone's photo fits, and so does a 1,200 dpi scan of Letter or A4.
MAX_PIXELS = 150_000_000
MAX_PAGES = 20_000
# A picture is made smaller until its longer side nears this: 150 dpi, if the page fills it.
_SCAN_SIDE = 1600
# In a photo the page fills only a part.
_PHOTO_SIDE = 2000
_FORMATS = ("JPEG", "PNG", "TIFF", "HEIF")
SUFFIXES = (".pdf", ".tif", ".tiff", ".jpg", ".jpeg", ".png", ".heic", ".heif")


class BadPicture(Exception):
    """A file or a page that cannot be decoded. The message follows its name."""


@contextmanager
def opened(path: Path) -> Iterator[tuple[Callable[[], int], Callable[[int], Gray]]]:
    """A function that counts a file's pages, and one that decodes any of them."""
    with _decoding(), path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(1024)
    if is_pdf:
        with _decoding():
            document = pdfium.PdfDocument(path)
        with closing(document):
            yield partial(_count, document), partial(_pdf_page, document)
        return
    with _decoding():
        picture = _open(path)
    with picture:
        yield partial(_count, picture), partial(_frame, picture)


def _open(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=_FORMATS[:-1])
    except UnidentifiedImageError:
        import pillow_heif

        pillow_heif.register_heif_opener()
        return Image.open(path, formats=_FORMATS[-1:])


@contextmanager
def _decoding() -> Iterator[None]:
    """Decoders raise errors of many kinds on a damaged file, and none may stop the batch."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BadPicture:
        raise
    except Image.DecompressionBombError as error:
        raise _oversized() from error
    except UnidentifiedImageError as error:
        raise BadPicture("it is not a PDF, TIFF, JPEG, PNG or HEIC file") from error
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise BadPicture(f"it cannot be opened: {cause}") from error


def _oversized() -> BadPicture:
    return BadPicture(
        f"it is past the limit of {MAX_PIXELS // 10**6} million pixels; scan at 150 to 300 dpi"
    )


def _count(file: pdfium.PdfDocument | Image.Image) -> int:
    with _decoding():
        if isinstance(file, Image.Image):
            # Further frames of a photo are previews and depth maps.
            pages: int = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        else:
            pages = len(file)
    if pages > MAX_PAGES:
        raise BadPicture(f"it is past the limit of {MAX_PAGES:,} pages")
    return pages


def _frame(picture: Image.Image, index: int) -> Gray:
    with _decoding():
        if picture.format == "TIFF":
            picture.seek(index)
        # A photo is 4 by 3 or wider than a page; a scan has the page's own shape.
        shape = max(picture.size) / min(picture.size)
        is_scan = any(abs(shape - page) < 0.02 for page in (11 / 8.5, math.sqrt(2)))
        return _gray(picture, _SCAN_SIDE if is_scan else _PHOTO_SIDE)


def _gray(picture: Image.Image, side: int) -> Gray:
    if picture.width * picture.height > MAX_PIXELS:
        raise _oversized()
    # A JPEG is then decoded at the smaller size, and without its color.
    scale = side / max(picture.size)
    picture.draft("L", (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
    if picture.mode.startswith("I"):
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    elif picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    if picture.mode not in ("1", "L"):
        picture = picture.convert("L")
    gray = np.frombuffer(picture.tobytes("raw", "L"), np.uint8)
    return _reduced(gray.reshape(picture.height, picture.width), side)


def _reduced(gray: Gray, side: int) -> Gray:
    if (factor := max(gray.shape) // side) < 2:
        return gray
    height, width = (max(1, length // factor) for length in gray.shape)
    whole = gray[: height * factor, : width * factor]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def _pdf_page(document: pdfium.PdfDocument, index: int) -> Gray:
    with _decoding(), closing(document[index]) as page:
        objects = list(page.get_objects())
        pictures = [one for one in objects if isinstance(one, pdfium.PdfImage)]
        if any(math.prod(one.get_px_size()) > MAX_PIXELS for one in pictures):
            raise _oversized()
        # A copier's page is one picture, and decoding that is quicker than drawing the page.
        if len(objects) == len(pictures) == 1 and not pdfium.raw.FPDFPage_GetAnnotCount(page):
            (only,) = pictures
            a, b, c, d, _, _ = only.get_matrix().get()
            if a * d > b * c and only.get_filters() == ["DCTDecode"]:
                jpeg = Image.open(BytesIO(only.get_data()), formats=["JPEG"])
                if jpeg.mode != "CMYK":
                    return _frame(jpeg, 0)
        scale = 1.1 * _SCAN_SIDE / max(page.get_size())
        with closing(page.render(scale=scale, grayscale=True)) as bitmap:
            return np.array(bitmap.to_numpy(), np.uint8).reshape(bitmap.height, bitmap.width)
