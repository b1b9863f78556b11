"""Things that instruments, software and people put on a picture, in randomly drawn styles.

Each takes an 8-bit picture and a generator. It returns the picture with the addition, and the
specimen alone.
"""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WORDS = ["HV 10.0 kV", "WD 8.1 mm", "x5,000", "SE2", "20 um", "2021-03-14", "Spot 3.0", "BSE"]


def font(size):
    return ImageFont.load_default(max(9, round(size)))


def tone(picture, level):
    return level if picture.ndim == 2 else (level,) * 3


def compressed(picture, quality):
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "JPEG", quality=quality)
    return np.asarray(Image.open(buffer))


def at_one_luma(grey, hue_deg):
    """The same pattern in two opposite colours of equal luma."""
    u, v = np.cos(np.radians(hue_deg)), np.sin(np.radians(hue_deg))
    axis = np.array([1.402 * v, -0.344136 * u - 0.714136 * v, 1.772 * u])
    return np.uint8(128.5 + (grey[..., None] - 127.5) * 0.8 * axis / np.abs(axis).max())


def strip_for(picture, rows, level, columns=None):
    shape = (rows, columns or picture.shape[1], *picture.shape[2:])
    return Image.fromarray(np.full(shape, level, np.uint8))


def on_any_side(add):
    def turned(picture, rng):
        turns = rng.choice([0, 0, 1, 2, 3])
        pair = add(np.rot90(picture, turns), rng)
        return tuple(np.ascontiguousarray(np.rot90(one, -turns)) for one in pair)

    turned.__name__ = add.__name__
    return turned


@on_any_side
def information_bar(picture, rng):
    width, rows = picture.shape[1], round(len(picture) * rng.uniform(0.05, 0.16))
    ground, ink = [(0, 255), (255, 0), (60, 240), (200, 0)][rng.integers(4)]
    bar, ink = strip_for(picture, rows, ground), tone(picture, ink)
    pen, lines = ImageDraw.Draw(bar), 1 + (rows > 44)
    for line in range(lines):
        text = "    ".join(rng.permutation(WORDS)[: rng.integers(2, 6)])
        pen.text((8, (line + 0.15) * rows / lines), text, ink, font(min(0.6 * rows / lines, 20)))
    pen.rectangle((0.75 * width, 0.4 * rows, 0.95 * width, 0.4 * rows + rng.integers(2, 7)), ink)
    if rng.random() < 0.4:
        pen.rectangle((0, 0, width - 1, rows - 1), outline=ink, width=int(rng.integers(1, 3)))
    return np.vstack([picture, bar]), picture


def border(picture, rng):
    widths = rng.integers(2, len(picture) // 12, 4) * (rng.permutation(4) <= rng.integers(4))
    padding = [widths[:2], widths[2:], (0, 0)][: picture.ndim]
    return np.pad(picture, padding, constant_values=rng.choice([0, 0, 255])), picture


def turned_in_registration(picture, rng):
    rows, columns = picture.shape[:2]
    turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), 2 ** rng.uniform(-2, 3.5), 1)
    inside = cv2.warpAffine(np.ones((rows, columns), np.float32), turn, (columns, rows))
    return _faded(picture, inside, 0), picture


def round_field(picture, rng):
    y, x = np.indices(picture.shape[:2]) - np.array(picture.shape[:2])[:, None, None] / 2
    beyond = np.hypot(x, y) - min(picture.shape[:2]) * rng.uniform(0.5, 0.6)
    soft = rng.random() < 0.5
    ground = rng.normal(8, 2, picture.shape) if soft else rng.choice([0, 0, 255])
    return _faded(picture, np.clip(0.5 - beyond / (8 if soft else 0.01), 0, 1), ground), picture


def missing_tile(picture, rng):
    count = rng.integers(3, 6)
    lost = rng.permutation(count**2).reshape(count, count) < rng.integers(1, 3)
    kept = cv2.resize(1 - lost.astype(np.float32), picture.shape[1::-1], interpolation=0)
    return _faded(picture, kept, rng.choice([0, 0, 255])), picture


def _faded(picture, weight, ground):
    weight = weight if picture.ndim == 2 else weight[..., None]
    return np.clip(picture * weight + ground * (1 - weight), 0, 255).round().astype(np.uint8)


def _ink(picture, rng):
    contrasting = tone(picture, 255 if picture.mean() < 150 else 0)
    coloured = picture.ndim == 3 and rng.random() < 0.3
    return [(255, 255, 0), (255, 0, 0)][rng.integers(2)] if coloured else contrasting


def scale_bar(picture, rng):
    marked, (rows, columns), ink = (
        Image.fromarray(picture.copy()),
        picture.shape[:2],
        _ink(picture, rng),
    )
    length, thickness = columns * rng.uniform(0.1, 0.3), rows * rng.uniform(0.004, 0.02)
    size, inset = rows * rng.uniform(0.025, 0.055), rows * rng.uniform(0.03, 0.07)
    x = rng.choice([inset, columns - inset - length])
    y = rng.choice([rows - inset, rows - inset, inset + 1.5 * size])
    pen, style = ImageDraw.Draw(marked), rng.integers(5)
    if style == 0:
        plate = tone(picture, 255 if np.mean(ink) < 128 else 0)
        pen.rectangle((x - 10, y - 1.5 * size - 6, x + length + 10, y + thickness + 8), plate)
    if style == 1:
        for end in (x, x + length - 2):
            pen.rectangle((end, y - 5, end + 2, y + thickness + 5), ink)
    pen.rectangle((x, y, x + length, y + thickness), ink)
    if style != 2:
        pen.text((x + length / 2, y - 0.4 * size), "50 um", ink, font(size), "ms")
    return np.asarray(marked), picture


def label(picture, rng):
    marked, (rows, columns) = Image.fromarray(picture.copy()), picture.shape[:2]
    text = rng.choice(["A", "(b)", "Control 24 h", "00:12:30", "DAPI", "Sample 7, x40"])
    size = rows * (rng.uniform(0.05, 0.09) if len(text) < 4 else rng.uniform(0.025, 0.05))
    right, low = rng.integers(2, size=2)
    place = columns * (0.03 + 0.94 * right), rows * (0.03 + 0.94 * low)
    anchor, ink, bold = "lr"[right] + "ad"[low], _ink(picture, rng), int(rng.integers(2))
    ImageDraw.Draw(marked).text(place, text, ink, font(size), anchor, stroke_width=bold)
    return np.asarray(marked), picture


@on_any_side
def ruler(picture, rng):
    """Beside the specimen or lying on it, level or askew, and photographed."""
    rows, columns = picture.shape[:2]
    breadth, pitch = round(rows * rng.uniform(0.08, 0.16)), rng.uniform(5, 13)
    body = strip_for(picture, breadth, rng.choice([245, 220, 190]), 2 * columns)
    pen, ink = ImageDraw.Draw(body), tone(picture, 20)
    for tick in range(int(2 * columns / pitch)):
        reach = 0.45 if tick % 10 == 0 else 0.33 if tick % 5 == 0 else 0.22
        pen.line((tick * pitch, 0, tick * pitch, reach * breadth), ink, 1 + (pitch > 8))
        if tick % 10 == 0:
            pen.text((tick * pitch, 0.5 * breadth), str(tick // 10), ink, font(breadth / 4), "ma")
    body = cv2.GaussianBlur(np.asarray(body, np.float32), (0, 0), 0.6)
    body = (body + rng.normal(0, 2, body.shape))[:: rng.choice([1, -1])]
    style = rng.integers(3)
    if style == 0:
        return np.vstack([picture, body[:, :columns].clip(0, 255).astype(np.uint8)]), picture
    place = cv2.getRotationMatrix2D((columns, breadth / 2), rng.uniform(-12, 12) * (style - 1), 1)
    place[:, 2] += -columns / 2, rows * rng.uniform(0.7, 0.97) - breadth
    cover = cv2.warpAffine(np.ones(body.shape[:2]), place, (columns, rows))
    laid = cv2.warpAffine(body, place, (columns, rows), borderMode=cv2.BORDER_REPLICATE)
    return _faded(picture, 1 - cover, laid), picture


STYLES = [
    information_bar,
    border,
    turned_in_registration,
    round_field,
    missing_tile,
    scale_bar,
    label,
    ruler,
]
