"""What `scale_map` returns."""

import io
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from texture_scale.errors import InvalidRegion
from texture_scale.image.frame import FRAME_PX, window_px_640
from texture_scale.image.region import Region
from texture_scale.mapping.drawing import draw_map
from texture_scale.result import Measurement
from texture_scale.types import Grey


@dataclass(frozen=True)
class LocalScale:
    """The median scale of a rectangle, and the share of it that is not background."""

    jnd: float
    window_px: float
    window_um: float | None
    textured_fraction: float


@dataclass(frozen=True, eq=False)
class ScaleMap(Measurement):
    """Perceptual scale from place to place, in the jnd of the view that `estimate` judges.

    Attributes:
        method: The method that gave the window.
        model_version: The fitted model that gave it.
        jnd: A (rows, columns) grid that covers the analysed area exactly. Background is NaN,
            and None in `to_dict`.
        step_px: Width and height of one cell of the grid, in the original's pixels.
        resolution_px: The side of the smallest region that shows most of its difference from its
            surroundings. Edges between larger regions are placed more finely.
        median_jnd: The median over all that is not background.
        window_px: The window that `estimate` gives.
        view_px: The side of the square that `estimate` judges, to which every jnd refers.
        range_jnd: The ends of the colour bar.
        textured_fraction: The share of the area that is not background.
        region: The rectangle that was mapped, or None for the whole image.
    """

    method: str
    model_version: str
    jnd: Grey
    step_px: tuple[float, float]
    step_um: tuple[float, float] | None
    resolution_px: float
    resolution_um: float | None
    median_jnd: float
    window_px: float
    window_um: float | None
    view_px: int
    range_jnd: tuple[float, float]
    textured_fraction: float
    region: Region | None

    def to_dict(self) -> dict[str, Any]:
        rows = self.jnd.astype(float).round(2).tolist()
        grid = [[None if math.isnan(jnd) else jnd for jnd in row] for row in rows]
        return super().to_dict() | {"jnd": grid}

    def window_px_at(self, jnd: float) -> float:
        """The side of the window that a value of this map stands for, in the original's pixels."""
        return window_px_640(jnd) * self.view_px / FRAME_PX

    def scale_of(self, x: float, y: float, width: float, height: float) -> LocalScale:
        """The scale of a rectangle, given by its top left corner in the original's pixels."""
        if not (math.isfinite(x + y + width + height) and min(width, height) > 0):
            raise InvalidRegion("A rectangle is x, y, width and height, the last two above zero.")
        left, top = (self.region.x, self.region.y) if self.region else (0, 0)
        cells = self.jnd[
            _span(y - top, height, self.step_px[1]), _span(x - left, width, self.step_px[0])
        ]
        if not cells.size:
            raise InvalidRegion("The rectangle lies outside the map. Move it onto the image.")
        textured = cells[np.isfinite(cells)]
        if not textured.size:
            raise InvalidRegion("The rectangle holds only background. Move it onto the texture.")
        jnd = float(np.median(textured))
        window = self.window_px_at(jnd)
        window_um = None if self.pixel_size_um is None else window * self.pixel_size_um
        return LocalScale(jnd, window, window_um, textured.size / cells.size)

    def tiff_bytes(self) -> bytes:
        """The grid as a 32-bit ImageJ TIFF, calibrated so that positions match the original's."""
        import tifffile

        width, height = self.step_um or self.step_px
        low, high = self.range_jnd
        metadata = {
            "unit": "micron" if self.step_um else "pixel",
            "min": low,
            "max": high,
            "Labels": ["Scale (jnd)"],
        }
        if self.region:
            metadata["xorigin"] = -self.region.x / self.step_px[0]
            metadata["yorigin"] = -self.region.y / self.step_px[1]
        file = io.BytesIO()
        tifffile.imwrite(
            file, self.jnd, imagej=True, resolution=(1 / width, 1 / height), metadata=metadata
        )
        return file.getvalue()

    def _draw(self, canvas: Image.Image) -> Image.Image:
        return draw_map(canvas, self)


def _span(start: float, length: float, step: float) -> slice:
    """The cells that an interval touches."""
    return slice(max(0, math.floor(start / step)), max(0, math.ceil((start + length) / step)))
