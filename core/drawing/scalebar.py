"""Lettering and the scale bar that pictures share."""

import math
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from texture_scale.units import format_length, format_pixels

# The window has this colour in every picture.
RED = (255, 0, 0)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def text_size(canvas: Image.Image) -> int:
    """The height of lettering that suits the canvas, in pixels."""
    return max(11, max(canvas.size) // 42)


def text_width(text: str, size: int) -> float:
    return _font(size).getlength(text.replace("µ", "u"))


def draw_text(
    draw: ImageDraw.ImageDraw, x: float, baseline: float, text: str, size: int, colour: str
) -> None:
    """Write ASCII, ° and µ. Pillow's own font lacks µ, so that is a u given a descender."""
    x, baseline = round(x), round(baseline)
    draw.text((x, baseline), text.replace("µ", "u"), colour, _font(size), anchor="ls")
    for index in (i for i, letter in enumerate(text) if letter == "µ"):
        stem = round(x + text_width(text[:index], size) + 0.07 * size)
        right = stem + max(0, round(size / 12) - 1)
        draw.rectangle((stem, baseline - 0.45 * size, right, baseline + 0.22 * size), colour)


def length_label(length_px: float, pixel_size_um: float | None) -> str:
    """A length in a unit that suits it, or else in pixels."""
    if pixel_size_um is None:
        return format_pixels(length_px)
    return format_length(length_px * pixel_size_um)


def draw_scale_bar(canvas: Image.Image, um_per_canvas_px: float) -> None:
    """Draw a bar of a round length, on a dark plate in the bottom right corner, in place."""
    longest = canvas.width / 4 * um_per_canvas_px
    decade = 10 ** math.floor(math.log10(longest))
    length_um = max(step * decade for step in (0.5, 1, 2, 5) if step * decade <= longest)
    label, bar = format_length(length_um), max(1, round(length_um / um_per_canvas_px))
    size = text_size(canvas)
    pad, label_width = size // 2, text_width(label, size)
    right, bottom = canvas.width - pad, canvas.height - pad
    left = right - max(bar, label_width) - 2 * pad
    middle, bar_top = (left + right) / 2, bottom - pad - size // 4
    draw = ImageDraw.Draw(canvas, "RGBA")
    draw.rectangle((left, bar_top - size - pad, right, bottom), (0, 0, 0, 200))
    start = round(middle - bar / 2)
    draw.rectangle((start, bar_top, start + bar - 1, bottom - pad), "white")
    draw_text(draw, middle - label_width / 2, bar_top - 0.4 * size, label, size, "white")
