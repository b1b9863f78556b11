"""The red window on the texture, between the dashed ends of its interval."""

from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from texture_scale.drawing.scalebar import RED, draw_scale_bar

if TYPE_CHECKING:
    from texture_scale.estimation.window import Estimate

_DASH_PX = 5


def draw_estimate(canvas: Image.Image, estimate: "Estimate") -> Image.Image:
    """Draw on a canvas that shows the analysed square. The window's position is arbitrary."""
    zoom = canvas.width / estimate.region.size
    draw = ImageDraw.Draw(canvas)
    for side in estimate.window_interval_px:
        _dashed_square(draw, *_centred(side * zoom, canvas.width))
    first, last = _centred(estimate.window_px * zoom, canvas.width)
    draw.rectangle((first, first, last, last), outline=RED, width=max(2, canvas.width // 200))
    if estimate.pixel_size_um is not None:
        draw_scale_bar(canvas, estimate.pixel_size_um / zoom)
    return canvas


def _centred(side: float, width: int) -> tuple[int, int]:
    """The first and last pixel of a span in the middle of `width`."""
    first = (width - round(side)) // 2
    return first, first + round(side) - 1


def _dashed_square(draw: ImageDraw.ImageDraw, first: int, last: int) -> None:
    # Black and white by turns shows on any texture.
    draw.rectangle((first, first, last, last), outline="black")
    for start in range(first, last, 2 * _DASH_PX):
        end = min(start + _DASH_PX - 1, last)
        for edge in (first, last):
            draw.line((start, edge, end, edge), "white")
            draw.line((edge, start, edge, end), "white")
