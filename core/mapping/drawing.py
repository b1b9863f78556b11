"""The picture of a `ScaleMap`: a heat map over the image, with its colour bar."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import cv2
import numpy as np
from PIL import Image, ImageDraw

from texture_scale.drawing.scalebar import (
    draw_scale_bar,
    draw_text,
    length_label,
    text_size,
    text_width,
)
from texture_scale.types import Grey

if TYPE_CHECKING:
    from texture_scale.mapping.result import ScaleMap

_OPACITY = 0.68


def draw_map(canvas: Image.Image, found: "ScaleMap") -> Image.Image:
    """Colour the textured area and leave the background grey. The canvas keeps its size."""
    low, high = found.range_jnd
    textured = np.isfinite(found.jnd)
    heat = heat_colours(np.nan_to_num((found.jnd - low) / (high - low)))
    heat.putalpha(Image.fromarray((255 * _OPACITY * textured).astype(np.uint8)))
    # Pillow weights colours by their opacity, so the background's cannot leak in.
    heat = heat.resize(canvas.size, Image.Resampling.BILINEAR)
    canvas.paste(heat, mask=heat)

    def labels(share: float) -> tuple[str, str]:
        jnd = low + share * (high - low)
        return f"{jnd:g} jnd", length_label(found.window_px_at(jnd), found.pixel_size_um)

    draw_colour_bar(canvas, labels)
    if found.pixel_size_um:
        width_px = found.step_px[0] * found.jnd.shape[1]
        draw_scale_bar(canvas, found.pixel_size_um * width_px / canvas.width)
    return canvas


def heat_colours(shares: Grey) -> Image.Image:
    """The colour of each share of the range, from 0 to 1."""
    levels = np.round(255 * np.clip(shares, 0, 1)).astype(np.uint8)
    return Image.fromarray(cv2.applyColorMap(levels, cv2.COLORMAP_VIRIDIS)[..., ::-1])


def draw_colour_bar(canvas: Image.Image, labels: Callable[[float], tuple[str, str]]) -> None:
    """Draw in the top left corner. `labels` gives the text above and below a share of the bar."""
    size = max(8, min(text_size(canvas), canvas.width // 11))
    pad = size // 2
    left, width = 2 * pad, max(1, min(15 * size, canvas.width - 4 * pad))
    top = 2 * pad + size
    bottom = top + round(0.7 * size)
    draw = ImageDraw.Draw(canvas, "RGBA")
    draw.rectangle((pad, pad, left + width + pad, bottom + size + pad), (0, 0, 0, 200))
    ramp = np.tile(np.linspace(0, 1, width, dtype=np.float32), (bottom - top, 1))
    canvas.paste(heat_colours(ramp), (left, top))
    for share in (0, 0.5, 1) if width == 15 * size else (0, 1):
        tick = left + round(share * (width - 1))
        draw.line((tick, top, tick, bottom - 1), "white")
        baselines = top - 0.35 * size, bottom + 1.05 * size
        for label, baseline in zip(labels(share), baselines, strict=True):
            draw_text(draw, tick - share * text_width(label, size), baseline, label, size, "white")
