"""What every decoder hands back."""

from collections.abc import Callable
from dataclasses import dataclass

from texture_scale.reading.limits import Limits
from texture_scale.reading.planes import Plane
from texture_scale.types import Samples


@dataclass(frozen=True)
class PixelShape:
    """A pixel's width, where the file states it, and its height over its width."""

    width_um: float | None = None
    source: str | None = None
    aspect: float = 1.0

    def transposed(self) -> "PixelShape":
        width_um = self.width_um and self.width_um * self.aspect
        return PixelShape(width_um, self.source, 1 / self.aspect)


@dataclass(frozen=True)
class Raster:
    """One plane as it is stored, at full precision.

    `samples` is (rows, columns) or (rows, columns, n), where n from 1 to 4 means grey, grey
    and alpha, RGB, or RGB and alpha. `orientation` is the EXIF code.
    """

    samples: Samples
    orientation: int = 1
    calibration: PixelShape = PixelShape()


@dataclass(frozen=True)
class Stack:
    """A file whose header has been read. `decode` takes a plane's index and checks it first."""

    planes: list[Plane]
    decode: Callable[[int, Limits], Raster]
