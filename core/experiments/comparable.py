"""Whether the values in some rows can be set against each other at all."""

from collections.abc import Sequence

from texture_scale.experiments.measures import Quantity, Row
from texture_scale.experiments.rows import SMALLEST, label, number
from texture_scale.units import format_length, format_pixels

# A window grows about as the field's side to the power 0.6, so this lets through 3% at most.
_SAME_FIELD = 1.05
# One objective's calibration is written with a few different roundings.
_SAME_PIXEL_SIZE = 1.01

SIDE_COLUMNS = (
    *("region_size_px", "specimen_width_px", "specimen_height_px"),
    *("image_width_px", "image_height_px"),
)


def obstacle(quantity: Quantity, rows: Sequence[Row]) -> str | None:
    """Why these rows cannot be compared in `quantity`, and the remedy."""
    sizes = [number(row, "pixel_size_um", SMALLEST) for row in rows]
    known = [size for size in sizes if size]
    if quantity.unit == "px" or quantity.measure.of_the_view:
        if 0 < len(known) < len(sizes):
            return (
                "only some images have a pixel size, so their pixels may differ in size. "
                "Give every image its pixel size"
            )
        if quantity.unit == "px" and known and max(known) > _SAME_PIXEL_SIZE * min(known):
            return (
                f"it is in pixels, which range from {format_length(min(known))} to "
                f"{format_length(max(known))}. Give every image its pixel size"
            )
    if not quantity.measure.of_the_view:
        return None
    fields = [
        side * (size or 1) for row, size in zip(rows, sizes, strict=True) if (side := _side(row))
    ]
    if fields and max(fields) > _SAME_FIELD * min(fields):
        text = format_length if known else format_pixels
        return (
            f"it grows with the field of view, and fields range from {text(min(fields))} to "
            f"{text(max(fields))} across. Measure a region of one size in every image, or "
            "compare element size"
        )
    if len({label(row, "model_version") for row in rows}) > 1:
        return "the rows come from different models. Measure them all with one"
    return None


def _side(row: Row) -> float | None:
    """Of the square that the window was judged on."""
    return min(filter(None, (number(row, c, SMALLEST) for c in SIDE_COLUMNS)), default=None)
