"""The size and shape of a pixel, from what a file states."""

import math
from dataclasses import dataclass, replace

from texture_scale.units import is_plausible

# Every value of `pixel_size_source`, in words.
PIXEL_SIZE_SOURCES = {
    "given": "as given",
    "ome": "from the file's OME metadata",
    "imagej": "from the file's ImageJ metadata",
    **{
        maker.lower(): f"from the file's {maker} metadata"
        for maker in (
            *("Aperio", "FEI", "Gatan", "Hamamatsu", "Hitachi", "JEOL", "Leica", "MRC"),
            *("Nikon", "Olympus", "Tescan", "TVIPS", "Zeiss"),
        )
    },
}

UM_PER_METRE = 1e6

# Software writes these when it knows nothing, and converters carry them into micrometres.
_SCREEN_PIXELS_UM = (25_400 / 72, 25_400 / 96)
# Screens at 125% to 300%, which screenshots record.
_ENLARGED_SCREEN_DPI = (120, 144, 168, 192, 216, 240, 288)
_SCANNER_DPI = (100, 12_800)
# Sides that differ by less are rounding, or the noise of a slide scanner's calibration.
_SQUARE_WITHIN = 0.005
# A fax is 2 to 1. A resolution far beyond that is a slip of the software that wrote it.
_MOST_OBLONG_PRINT = 8


@dataclass(frozen=True)
class PixelShape:
    """A pixel's width, where the file states it, and its height over its width."""

    width_um: float | None = None
    source: str | None = None
    aspect: float = 1.0
    scan_dpi: float | None = None

    def transposed(self) -> "PixelShape":
        return replace(
            self,
            width_um=self.width_um and self.width_um * self.aspect,
            aspect=1 / self.aspect,
            scan_dpi=self.scan_dpi and self.scan_dpi / self.aspect,
        )


def measured_pixel(width_um: float, height_um: float, source: str) -> PixelShape:
    """An instrument's calibration, unless it is absurd or a screen's. NaN is unknown."""
    if not is_plausible(width_um) or any(
        math.isclose(width_um, screen, rel_tol=1e-3) for screen in _SCREEN_PIXELS_UM
    ):
        return PixelShape()
    return PixelShape(float(f"{width_um:.9g}"), source, _aspect(width_um, height_um))


def printed_pixel(across: float, down: float, per_inch: bool) -> PixelShape:
    """A bare resolution is as often a printing hint as a measurement, but its shape holds."""
    aspect = _aspect(down, across)
    if not 1 / _MOST_OBLONG_PRINT <= aspect <= _MOST_OBLONG_PRINT:
        return PixelShape()
    # Scanners offer round numbers, which PNG and BMP can only store roughly, by the metre.
    dpi = round(across, -1)
    scanned = per_inch and abs(across - dpi) < 0.5 and dpi not in _ENLARGED_SCREEN_DPI
    plausible = scanned and _SCANNER_DPI[0] <= dpi <= _SCANNER_DPI[1]
    return PixelShape(aspect=aspect, scan_dpi=float(dpi) if plausible else None)


def _aspect(width: float, height: float) -> float:
    aspect = height / width if 0 < width < math.inf and 0 < height < math.inf else 1.0
    return 1.0 if abs(aspect - 1) < _SQUARE_WITHIN else aspect
