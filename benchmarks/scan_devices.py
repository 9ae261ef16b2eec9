"""Simulated copiers, scanners and cameras, for the tests and benchmarks of `treedrill scan`."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from benchmarks.scan_sheets import DPI, Picture


def damaged(picture: Picture, rng: Generator) -> Picture:
    """One corner torn off, or stapled."""
    height, width = picture.shape
    right, low = rng.integers(2, size=2)
    corner, inward = np.array([right * width, low * height]), np.array([1 - 2 * right, 1 - 2 * low])
    point = width / 612
    if rng.random() < 0.5:
        across, down = rng.uniform(70, 130, 2) * point
        tear = corner + inward * np.array([(0, 0), (across, 0), (0, down)])
        shade = int(rng.choice([30, 255]))
        return cv2.fillPoly(picture.copy(), [tear.astype(np.int32)], (shade,))
    staple = corner + inward * (np.array([(30, 58), (58, 30)]) + rng.normal(0, 5, 2)) * point
    return cv2.polylines(picture.copy(), [staple.astype(np.int32)], False, (40,), round(2 * point))


def turned(picture: Picture, degrees: float, size: float, dpi: int) -> Picture:
    """As a feeder takes it: askew, perhaps shrunk to fit, and at its own resolution."""
    height, width = picture.shape
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, size)
    askew = cv2.warpAffine(picture, move, (width, height), borderValue=(255,))
    zoom = dpi / DPI
    return cv2.resize(askew, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def noisy(picture: Picture, rng: Generator, blur: float, noise: float) -> Picture:
    grain = np.empty(picture.shape, np.int16)
    cv2.setRNGSeed(int(rng.integers(2**31)))
    cv2.randn(grain, np.zeros(1), np.full(1, noise))
    return cv2.add(cv2.GaussianBlur(picture, (0, 0), blur), grain, dtype=cv2.CV_8U)


def jpeg(picture: Picture, quality: int) -> Picture:
    _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)


def scanner(picture: Picture, rng: Generator) -> Picture:
    dpi = int(rng.choice([150, 200, 300]))
    fed = turned(picture, rng.uniform(-3, 3), rng.uniform(0.88, 1), dpi)
    toned = cv2.convertScaleAbs(fed, alpha=rng.uniform(0.8, 0.92), beta=rng.uniform(10, 25))
    return jpeg(noisy(toned, rng, 0.6, 3), int(rng.integers(60, 90)))


def copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white, with specks of dust."""
    fed = turned(picture, rng.uniform(-3, 3), rng.uniform(0.88, 1), int(rng.choice([200, 300])))
    cut = np.where(noisy(fed, rng, 0.6, 8) > rng.uniform(150, 190), 255, 0).astype(np.uint8)
    for x, y in rng.integers(0, cut.shape[::-1], (150, 2)):
        cut[y : y + 2, x : x + 2] = 0
    return cut


def phone(picture: Picture, rng: Generator, tilt: float = 0.06, curl: float = 2.0) -> Picture:
    """On a desk, in perspective, a little curled, and partly in shadow."""
    height, width = picture.shape
    size: Picture = np.array([1800, 2400])
    flat = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    placed = (flat - (width / 2, height / 2)) * rng.uniform(0.72, 0.86) * size[1] / height
    placed = placed + size / 2 + rng.uniform(-tilt, tilt, (4, 2)) * size
    view = cv2.getPerspectiveTransform(placed.astype(np.float32), flat)
    coarse = np.dstack(np.meshgrid(*(np.arange(0.5, n / 20) * 20 - 0.5 for n in size)))
    where = cv2.perspectiveTransform(coarse.astype(np.float32), view)
    bend = np.sin(where[..., ::-1] / (height, width) * np.pi + rng.uniform(0, 1, 2))
    where = cv2.resize((where + bend * rng.uniform(-curl, curl, 2) * DPI / 72).astype("f4"), size)
    desk = (int(rng.integers(40, 200)),)
    seen = cv2.remap(picture, where[..., 0], where[..., 1], cv2.INTER_LINEAR, borderValue=desk)
    turn = rng.uniform(0, 2 * np.pi)
    along = (coarse - size * rng.uniform(0.3, 0.7, 2)) @ (np.cos(turn), np.sin(turn))
    shadow = rng.uniform(0.2, 0.5) * (1 + np.tanh(along / rng.uniform(15, 200))) / 2
    light = (rng.uniform(0.75, 0.95) - coarse[..., 1] / size[1] * 0.1) * (1 - shadow)
    lit = cv2.multiply(seen, cv2.resize((light * 255).astype(np.uint8), size), scale=1 / 255)
    return jpeg(noisy(lit, rng, rng.uniform(0.6, 1.2), 4), int(rng.integers(65, 92)))


def dithering_copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white, with gray as scattered dots."""
    dpi = int(rng.choice([150, 200, 300]))
    fed = turned(picture, rng.uniform(-5, 5), rng.uniform(0.8, 1), dpi)
    whitened = cv2.convertScaleAbs(noisy(fed, rng, 0.5, 4), alpha=1.06)
    return np.asarray(Image.fromarray(whitened).convert("1").convert("L"))


def worn_feeder(picture: Picture, rng: Generator) -> Picture:
    """Tinted paper, with print that shows through from the back, fed at an uneven speed."""
    height, width = picture.shape
    back = cv2.GaussianBlur(picture[::-1, ::-1], (0, 0), 3)
    through = rng.uniform(0.02, 0.07)
    both = cv2.multiply(
        picture, cv2.convertScaleAbs(back, None, through, 255 * (1 - through)), scale=1 / 255
    )
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    down += np.sin(down[:, :1] / rng.uniform(200, 500)) * np.float32(rng.uniform(1, 5))
    slipped = cv2.remap(both, across, down, cv2.INTER_LINEAR, borderValue=(255,))
    fed = turned(slipped, rng.uniform(-6, 6), rng.uniform(0.8, 0.95), 150)
    tones = (np.arange(256) / 255) ** rng.uniform(0.75, 1.4) * rng.uniform(190, 250)
    return jpeg(noisy(cv2.LUT(fed, tones.astype(np.uint8)), rng, 0.5, 5), int(rng.integers(35, 70)))


def shaky_phone(picture: Picture, rng: Generator) -> Picture:
    """More tilt and curl, a bulging lens, dark edges, and a hand that moves."""
    seen = phone(picture, rng, tilt=0.08, curl=3)
    height, width = seen.shape
    lens = np.array([[height, 0, width / 2], [0, height, height / 2], [0, 0, 1]])
    bulged = cv2.undistort(seen, lens, np.array([rng.uniform(-0.04, 0.04), 0, 0, 0]))
    shake = np.zeros((5, 5), np.float32)
    reach = rng.integers(-2, 3, 2)
    cv2.line(shake, (2, 2), tuple(map(int, 2 + reach)), (1,))
    edges = np.outer(*(1 - 0.25 * np.linspace(-1, 1, n, dtype="f4") ** 2 for n in seen.shape))
    return jpeg((cv2.filter2D(bulged, -1, shake / shake.sum()) * edges).astype(np.uint8), 80)


def scanning_app(picture: Picture, rng: Generator) -> Picture:
    """A photo at any angle, which an app has whitened and sharpened."""
    wide = np.pad(phone(picture, rng, tilt=0.04), ((100, 100), (400, 400)), mode="edge")
    seen = turned(wide, rng.uniform(-30, 30), 0.95, DPI)
    paper = cv2.blur(cv2.dilate(cv2.blur(seen, (5, 5)), np.ones((61, 61), np.uint8)), (61, 61))
    white = cv2.divide(seen, paper, scale=rng.uniform(255, 285))
    return jpeg(cv2.addWeighted(white, 1.7, cv2.GaussianBlur(white, (0, 0), 2), -0.7, 0), 75)


def halftone_copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white at 300 or 400 dpi, with gray as a regular screen of dots."""
    fed = turned(picture, rng.uniform(-8, 8), rng.uniform(0.78, 0.92), int(rng.choice([300, 400])))
    bayer = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
    screen = np.tile((40 + 12 * bayer).astype(np.uint8), [n // 4 + 1 for n in fed.shape])
    return cv2.compare(noisy(fed, rng, 0.8, 5), screen[: len(fed), : fed.shape[1]], cv2.CMP_GT)


def copy_of_a_copy(picture: Picture, rng: Generator) -> Picture:
    """Lines grow or thin, the page is stretched and sheared, and the toner is blotchy."""
    height, width = picture.shape
    spread = (cv2.erode, cv2.dilate)[rng.integers(2)](picture, np.ones((2, 2), np.uint8))
    copied = cv2.addWeighted(picture, 0.4, spread, 0.6, 0)
    bend = np.eye(2) * rng.uniform(0.85, 0.95, 2) + rng.uniform(-0.025, 0.025, (2, 2))
    move = np.column_stack([bend, (np.eye(2) - bend) @ (width / 2, height / 2)])
    moved = cv2.warpAffine(copied, move, (width, height), borderValue=(255,))
    blotches = rng.integers(225, 250, (30, 24), np.uint8)
    toner = cv2.resize(blotches, (width, height), interpolation=cv2.INTER_CUBIC)
    fed = turned(cv2.multiply(moved, toner, scale=1 / 255), 0, 1, int(rng.choice([150, 240])))
    return jpeg(noisy(fed, rng, 0.7, 4), int(rng.integers(50, 85)))


def creased_photo(picture: Picture, rng: Generator) -> Picture:
    """Folded once and opened again: the halves meet at an angle, and catch the light unevenly."""
    height, width = picture.shape
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    beyond = down[:, :1] - np.float32(height * rng.uniform(0.3, 0.6))
    across += np.abs(beyond) * np.float32(rng.uniform(-0.008, 0.008))
    down += np.abs(beyond) * np.float32(rng.uniform(-0.008, 0.008))
    opened = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderValue=(255,))
    light = 1 - rng.uniform(0.05, 0.15) * (beyond > 0) - 0.12 * np.exp(-((beyond / 3) ** 2))
    return phone((opened * light).astype(np.uint8), rng, curl=1)


def dim_photo(picture: Picture, rng: Generator) -> Picture:
    """Little light, a lamp's sheen, one end out of focus, and grain that the phone smears."""
    seen = phone(picture, rng, tilt=0.05)
    height, width = seen.shape
    far = np.linspace(0, 1, height, dtype="f4")[:, None]
    focused = seen * (1 - far) + cv2.GaussianBlur(seen, (0, 0), rng.uniform(0.8, 1.6)) * far
    spot = (np.exp(-(((np.arange(n) / n - rng.random()) / 0.2) ** 2)) for n in (height, width))
    lit = focused * rng.uniform(0.4, 0.65) + np.outer(*spot).astype("f4") * rng.uniform(10, 40)
    return jpeg(cv2.medianBlur(noisy(lit.astype(np.uint8), rng, 0.3, 5), 3), 85)


def fax(picture: Picture, rng: Generator) -> Picture:
    """Black and white against the gray nearby, with oblong pixels and lines that are sent twice."""
    fed = turned(picture, rng.uniform(-2, 2), rng.uniform(0.9, 1), DPI)
    sensed = noisy(cv2.resize(fed, None, fx=1.02, fy=0.98), rng, 0.7, 3)
    offset = rng.uniform(20, 45)
    cut = cv2.adaptiveThreshold(sensed, 255, cv2.ADAPTIVE_THRESH_MEAN_C, 0, 101, offset)
    lost = rng.integers(1, len(cut), 25)
    cut[lost] = cut[lost - 1]
    return cut


def compact_pdf(picture: Picture, rng: Generator) -> Picture:
    """A sharp mask of what is dark, in one shade to a block, over a coarse picture of the rest."""
    fed = noisy(turned(picture, rng.uniform(-2, 2), rng.uniform(0.9, 1), DPI), rng, 0.5, 3)
    mask = fed < rng.uniform(150, 185)

    def coarse(layer: Picture, factor: int) -> Picture:
        return cv2.resize(layer, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)

    back = cv2.resize(jpeg(coarse(np.where(mask, 250, fed), 3), 35), fed.shape[::-1])
    shade = coarse((fed * mask).astype("f4"), 8) / coarse(mask.astype("f4"), 8).clip(1e-3)
    return np.where(mask, cv2.resize(shade, fed.shape[::-1]), back).astype(np.uint8)


def open_flatbed(picture: Picture, rng: Generator) -> Picture:
    """With the lid up, one side lifts off the glass into blur and gloom. The sensor has bands."""
    fed = turned(picture, rng.uniform(-4, 4), rng.uniform(0.88, 0.98), int(rng.choice([150, 200])))
    width = fed.shape[1]
    lifted = np.exp(-np.linspace(0, rng.uniform(4, 8), width, dtype="f4"))[:: rng.choice([1, -1])]
    soft = fed * (1 - lifted) + cv2.GaussianBlur(fed, (0, 0), width / 1200) * lifted
    bands = np.repeat(rng.normal(0.93, 0.015, width), rng.integers(20, 120))[:width]
    light = (bands * (1 - rng.uniform(0.2, 0.45) * lifted)).astype("f4")
    return jpeg(noisy((soft * light).clip(0, 255).astype(np.uint8), rng, 0.4, 3), 75)


def messaged_photo(picture: Picture, rng: Generator) -> Picture:
    """Crumpled paper, a camera's punchy tones, then shrunk and compressed again to be sent."""
    height, width = picture.shape
    folds = cv2.resize(rng.normal(0, 1, (13, 10)).astype("f4"), (width, height))
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    crumpled = cv2.remap(picture, across + folds, down - folds, cv2.INTER_LINEAR, borderValue=255)
    facets = 0.93 + 4 * np.gradient(folds, axis=1)
    seen = phone((crumpled * facets.clip(0.8, 1)).astype(np.uint8), rng, tilt=0.04, curl=1)
    levels = np.arange(256) / 255
    tones = levels - rng.uniform(0.03, 0.08) * np.sin(2 * np.pi * levels)
    punchy = cv2.LUT(seen, (255 * tones).astype(np.uint8))
    sent = cv2.resize(punchy, (1536, 2048), interpolation=cv2.INTER_LANCZOS4)
    return jpeg(sent, int(rng.integers(55, 75)))


def scanned_photocopy(picture: Picture, rng: Generator) -> Picture:
    """A copier drops the light grays and scatters toner, and its copy is then scanned in gray."""
    fed = noisy(turned(picture, rng.uniform(-2, 2), rng.uniform(0.92, 1), DPI), rng, 0.6, 4)
    tones = 255 / (1 + np.exp((rng.uniform(150, 185) - np.arange(256)) / rng.uniform(10, 22)))
    copy = cv2.LUT(fed, tones.astype(np.uint8))
    copy[tuple(rng.integers(0, copy.shape, (3000, 2)).T)] = 90
    return scanner(copy, rng)


def despeckling_copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white at a level of its own choosing, with edges smoothed and specks removed."""
    fed = noisy(turned(picture, rng.uniform(-3, 3), rng.uniform(0.9, 1), 300), rng, 0.7, 6)
    level, _ = cv2.threshold(fed, 0, 255, cv2.THRESH_OTSU)
    return cv2.medianBlur((fed > level + rng.uniform(10, 35)).astype(np.uint8) * 255, 3)


def jittery_feeder(picture: Picture, rng: Generator) -> Picture:
    """The page shakes from side to side, and dirt on the glass leaves pale and dim streaks."""
    height, width = picture.shape
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    across += cv2.resize(rng.normal(0, 0.6, (height // 25, 1)).astype("f4"), (1, height))
    shaken = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderValue=(255,))
    fed = turned(shaken, rng.uniform(-2, 2), rng.uniform(0.9, 1), DPI) * np.float32(0.92)
    for x in rng.integers(0, width - 3, 8):
        fed[:, x : x + 3] += rng.uniform(-25, 25)
    return jpeg(noisy(fed.clip(0, 255).astype(np.uint8), rng, 0.6, 3), 70)


def sixteen_grays(picture: Picture, rng: Generator) -> Picture:
    """Recycled paper with its fibers, sharpened, and saved with four bits to a pixel."""
    fibers = noisy(np.full(picture.shape, 235, np.uint8), rng, 1, 30)
    paper = cv2.multiply(picture, cv2.GaussianBlur(fibers, (9, 3), 0), scale=1 / 255)
    fed = turned(paper, rng.uniform(-4, 4), rng.uniform(0.85, 1), int(rng.choice([150, 200])))
    sharp = cv2.addWeighted(fed, 1.5, cv2.GaussianBlur(fed, (0, 0), 1.2), -0.5, 0)
    return sharp // 16 * 17


def flickering_lamp(picture: Picture, rng: Generator) -> Picture:
    """A lamp's flicker lays bands across the photo, and the phone casts a round shadow."""
    seen = phone(picture, rng, tilt=0.05, curl=1.5)
    height, width = seen.shape
    bands = 1 - rng.uniform(0.04, 0.1) * np.sin(np.arange(height) / rng.uniform(25, 70)) ** 2
    shadow = np.ones((height // 20, width // 20), np.float32)
    cv2.circle(shadow, tuple(map(int, rng.integers(20, 70, 2))), 18, (rng.uniform(0.6, 0.8),), -1)
    light = cv2.resize(cv2.blur(shadow, (3, 3)), (width, height)) * bands[:, None].astype("f4")
    return jpeg((seen * light).astype(np.uint8), 85)


def enhanced_photo(picture: Picture, rng: Generator) -> Picture:
    """A phone smooths away the grain, raises the contrast patch by patch, and crops the desk."""
    smooth = cv2.bilateralFilter(phone(picture, rng, tilt=0.03), 5, rng.uniform(12, 25), 3)
    raised = cv2.createCLAHE(rng.uniform(1.2, 2), (6, 8)).apply(smooth)
    return jpeg(raised[60:-60, 40:-40], 88)


def line_screen_copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white at 300 dpi, with gray as slanting lines of varying width."""
    fed = noisy(turned(picture, rng.uniform(-3, 3), rng.uniform(0.88, 1), 300), rng, 0.7, 4)
    levels = np.linspace(rng.uniform(60, 90), rng.uniform(190, 225), 4).astype(np.uint8)
    tile = levels[np.indices((4, 4)).sum(axis=0) % 4]
    screen = np.tile(tile, [n // 4 + 1 for n in fed.shape])[: len(fed), : fed.shape[1]]
    return cv2.compare(fed, screen, cv2.CMP_GT)


def draft_scanner(picture: Picture, rng: Generator) -> Picture:
    """It skips pixels to reach 150 dpi, and sets its own black point and gamma."""
    fed = noisy(turned(picture, rng.uniform(-3, 3), rng.uniform(0.9, 1), DPI), rng, 0.5, 2)
    skipped = cv2.resize(fed, None, fx=0.75, fy=0.75, interpolation=cv2.INTER_NEAREST)
    levels = np.interp(np.arange(256), (rng.uniform(10, 50), 255), (0, 1))
    return cv2.LUT(skipped, (245 * levels ** rng.uniform(0.7, 1.8)).astype(np.uint8))


def stained_page(picture: Picture, rng: Generator) -> Picture:
    """Punched for a binder, with thumbprints and a cup's ring."""
    height, width = picture.shape
    dirt = np.full(picture.shape, 255, np.uint8)
    for x, y in rng.integers(0, (width, height), (6, 2)).tolist():
        cv2.ellipse(
            dirt, (x, y), (45, 65), rng.uniform(0, 180), 0, 360, (rng.uniform(235, 250),), -1
        )
    cup = tuple(rng.integers(0, (width, height)).tolist())
    cv2.circle(dirt, cup, 280, (rng.uniform(225, 245),), 14)
    soiled = cv2.multiply(picture, cv2.blur(dirt, (15, 15)), scale=1 / 255)
    for share in (0.14, 0.5, 0.86):
        cv2.circle(soiled, (60, round(share * height)), 26, (40,), -1)
    return scanner(soiled, rng)


def rolled_page(picture: Picture, rng: Generator) -> Picture:
    """It was carried in a roll, so its sides rise, look narrower, and turn from the light."""
    height, width = picture.shape
    side = np.linspace(-1, 1, width, dtype="f4")
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    across += (side**3 - side) * np.float32(rng.uniform(4, 12))
    down -= (down / height - 0.5) * side**2 * np.float32(rng.uniform(4, 14))
    bowed = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderValue=(255,))
    lit = bowed * (1 - rng.uniform(0.1, 0.3) * ((side + 0.4) / 1.4) ** 2).astype("f4")
    return phone(lit.astype(np.uint8), rng, tilt=0.04, curl=0.5)


def uploaded_photo(picture: Picture, rng: Generator) -> Picture:
    """Brightened, and recompressed by a website as WebP, which smooths fine detail away."""
    seen = cv2.convertScaleAbs(phone(picture, rng, tilt=0.05), alpha=rng.uniform(1.05, 1.3))
    _, encoded = cv2.imencode(".webp", seen, [cv2.IMWRITE_WEBP_QUALITY, int(rng.integers(35, 70))])
    return cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)


def uneven_copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white under an aging lamp, so that lines are fatter at one side."""
    fed = turned(picture, rng.uniform(-4, 4), rng.uniform(0.85, 1), int(rng.choice([200, 300])))
    levels = np.linspace(rng.uniform(150, 170), rng.uniform(185, 210), fed.shape[1])
    return (noisy(fed, rng, 0.6, 5) > levels[:: rng.choice([1, -1])]).astype(np.uint8) * 255


def seamed_scanner(picture: Picture, rng: Generator) -> Picture:
    """Its sensor is in five pieces, each a little out of line and with a gain of its own."""
    fed = turned(picture, rng.uniform(-3, 3), rng.uniform(0.88, 1), int(rng.choice([200, 300])))
    pieces = [
        cv2.convertScaleAbs(np.roll(piece, rng.integers(-1, 2), 0), alpha=rng.uniform(0.86, 0.94))
        for piece in np.array_split(fed, 5, axis=1)
    ]
    return jpeg(noisy(np.hstack(pieces), rng, 0.7, 3), 80)


def screenshot(picture: Picture, rng: Generator) -> Picture:
    """A scan that a viewer has resampled on its dark background, saved with a small palette."""
    fed = scanner(picture, rng)
    zoom = rng.uniform(1700, 1900) / len(fed)
    shown = cv2.resize(fed, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    framed = Image.fromarray(np.pad(shown, ((30, 30), (150, 150)), constant_values=60))
    return np.asarray(framed.quantize(32).convert("L"))


def ghosted_photo(picture: Picture, rng: Generator) -> Picture:
    """The phone moves: its shutter shears the page, and merged frames leave a second image."""
    seen = phone(picture, rng, tilt=0.05, curl=1.5)
    shear, (x, y) = rng.uniform(-0.03, 0.03), rng.uniform(-2, 2, 2)
    first, second = (
        cv2.warpAffine(seen, np.array([[1, shear, dx], [0, 1, dy]]), seen.shape[::-1])
        for dx, dy in ((0, 0), (x, y))
    )
    return jpeg(cv2.addWeighted(first, 0.75, second, 0.25, 0), 85)


def sleeved_page(picture: Picture, rng: Generator) -> Picture:
    """In a plastic sleeve, which veils the page, and mirrors a window along one band."""
    height, width = picture.shape
    along = np.add.outer(np.arange(height) * rng.uniform(-0.5, 0.5), np.arange(width)) / width
    veil = 0.08 + rng.uniform(0.1, 0.3) * np.exp(-(((along - rng.random()) / 0.12) ** 2))
    return phone((picture * 0.9 * (1 - veil) + 255 * veil).astype(np.uint8), rng, 0.04, 1)


Device = Callable[[Picture, Generator], Picture]
DEVICES: dict[str, Device] = {
    "scanner": scanner,
    "copier": copier,
    "phone": phone,
    "dithering copier": dithering_copier,
    "worn feeder": worn_feeder,
    "shaky phone": shaky_phone,
    "scanning app": scanning_app,
    "halftone copier": halftone_copier,
    "copy of a copy": copy_of_a_copy,
    "creased photo": creased_photo,
    "dim photo": dim_photo,
    "fax": fax,
    "compact PDF": compact_pdf,
    "open flatbed": open_flatbed,
    "messaged photo": messaged_photo,
    "scanned photocopy": scanned_photocopy,
    "despeckling copier": despeckling_copier,
    "jittery feeder": jittery_feeder,
    "sixteen grays": sixteen_grays,
    "flickering lamp": flickering_lamp,
    "enhanced photo": enhanced_photo,
    "line-screen copier": line_screen_copier,
    "draft scanner": draft_scanner,
    "stained page": stained_page,
    "rolled page": rolled_page,
    "uploaded photo": uploaded_photo,
}
# The reader was not tuned on these. Once it has been, they belong above.
HELD_OUT: dict[str, Device] = {
    "uneven copier": uneven_copier,
    "seamed scanner": seamed_scanner,
    "screenshot": screenshot,
    "ghosted photo": ghosted_photo,
    "sleeved page": sleeved_page,
}


def captured(picture: Picture, device: Device, rng: Generator) -> Picture:
    """Any way up, and one time in four with a damaged corner."""
    seen = device(damaged(picture, rng) if rng.random() < 0.25 else picture, rng)
    return np.ascontiguousarray(np.rot90(seen, int(rng.integers(4))))
