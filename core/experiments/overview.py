"""The tiles of a large image, coloured by their values over its thumbnail."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from texture_scale.drawing.backdrop import backdrop
from texture_scale.drawing.scalebar import draw_scale_bar
from texture_scale.experiments.measures import Quantity, Row, measures_of
from texture_scale.mapping.drawing import draw_colour_bar, heat_colours
from texture_scale.reading import OpenImage

_SIDE_PX = 1280
_OPACITY = 150
# A few odd tiles must not take the whole range of colours, nor noise be stretched over it.
_PERCENTILES = 2, 98
_LEAST_RANGE = 1.2


def draw_tiles(image: OpenImage, page: int, side: int, rows: Sequence[Row]) -> Image.Image:
    """`rows` are the plane's good ones. Colour is the first measure that half of them have."""
    # In grey, since a stain would shift the colours of the values.
    canvas = backdrop(image.thumbnail(page, _SIDE_PX).grey, _SIDE_PX).convert("RGB")
    width, height = image.size(page)
    across, down = canvas.width / width, canvas.height / height
    quantities = [Quantity.fitting(measure, rows) for measure in measures_of(rows[0])]
    having = (q for q in quantities if 2 * sum(q.of(row) is not None for row in rows) >= len(rows))
    quantity = next(having, quantities[0])
    values = [quantity.of(row) for row in rows]
    known = [quantity.additive(value) for value in values if value is not None]
    low, high = np.percentile(known or [0], _PERCENTILES)
    half = max(high - low, np.log(_LEAST_RANGE)) / 2
    low, span = (low + high) / 2 - half, 2 * half

    draw = ImageDraw.Draw(canvas, "RGBA")
    for row, value in zip(rows, values, strict=True):
        x, y, fill = row["tile_x_px"], row["tile_y_px"], None
        if value is not None:
            share = np.full((1, 1), (quantity.additive(value) - low) / span, np.float32)
            fill = (*np.asarray(heat_colours(share))[0, 0].tolist(), _OPACITY)
        box = x * across, y * down, (x + side) * across, (y + side) * down
        draw.rectangle(box, fill, outline=(0, 0, 0, _OPACITY // 2))

    def labels(share: float) -> tuple[str, str]:
        title = quantity.measure.title if share == 0 else ""
        return title, quantity.text(quantity.natural(low + share * span))

    if known:
        draw_colour_bar(canvas, labels)
    if pixel_size_um := rows[0]["pixel_size_um"]:
        draw_scale_bar(canvas, pixel_size_um / across)
    return canvas
