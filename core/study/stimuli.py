"""What a participant sees: the frame that the estimator analyses, turned, perhaps with a window."""

import io

from PIL import Image, ImageDraw

from texture_scale.drawing.backdrop import backdrop, jpeg_bytes, png_bytes
from texture_scale.estimation.window import judged_pixels
from texture_scale.estimators.model import Model
from texture_scale.image.frame import FRAME_PX
from texture_scale.specimen import Specimen


def frame_png(found: Specimen, model: Model) -> bytes:
    """The square that `model` measures, as 640×640 8-bit grey without the file's metadata.

    Colours or hatching would show people something that the model is not given.
    """
    return png_bytes(backdrop(judged_pixels(model, found.square()), FRAME_PX))


def stimulus_png(frame: bytes, turns: int, window_px: float | None = None) -> bytes:
    """`frame` after anticlockwise quarter `turns`, with a central window painted into it."""
    with Image.open(io.BytesIO(frame)) as upright:
        shown = upright.rotate(90 * turns)
    if window_px is not None:
        shown = shown.convert("RGB")
        low = (FRAME_PX - round(window_px)) // 2
        high = low + round(window_px) - 1
        # The lines lie outside the window, so that a small one hides none of its texture.
        for reach, colour in ((4, "white"), (3, "red")):
            box = (low - reach, low - reach, high + reach, high + reach)
            ImageDraw.Draw(shown).rectangle(box, outline=colour, width=reach)
    return png_bytes(shown)


def thumbnail_jpeg(frame: bytes) -> bytes:
    with Image.open(io.BytesIO(frame)) as whole:
        return jpeg_bytes(whole.reduce(5))


def upright_corner(x: float, y: float, size: float, turns: int) -> tuple[float, float]:
    """The top left corner, in the unturned frame, of a square drawn on the turned one."""
    for _ in range(turns):
        x, y = FRAME_PX - y - size, x
    return x, y
