"""Pixel sizes and channel names, from OME-XML and ImageJ's description."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from xml.etree import ElementTree

from tifffile import TiffFile, TiffPage

from texture_scale.reading.raster import PixelShape
from texture_scale.units import is_plausible, unit_um

# Software writes 72 or 96 dpi when it knows nothing, and converters carry that into micrometres.
_SCREEN_PIXELS_UM = (25_400 / 72, 25_400 / 96)
_LONGEST_NAME = 80


@dataclass(frozen=True)
class TiffMetadata:
    calibration: PixelShape
    channels: tuple[str, ...] = ()
    plane_count: int = 0


def ome_images(tiff: TiffFile) -> list[TiffMetadata]:
    """The images that the OME-XML places in this file. Broken XML describes none."""
    with suppress(ElementTree.ParseError):
        root = ElementTree.fromstring(tiff.ome_metadata or "")
        images = [_ome_image(pixels, root.get("UUID")) for pixels in root.iterfind("*/{*}Pixels")]
        return [image for image in images if image]
    return []


def describe(tiff: TiffFile, ome: list[TiffMetadata], index: int) -> TiffMetadata:
    """What the metadata says of the file's series at `index`."""
    series = tiff.series[index]
    if series.kind == "ome" and len(ome) == len(tiff.series):
        return ome[index]
    # In one file of a set, tifffile does not match series to images.
    if len({image.calibration for image in ome}) == 1:
        names = ome[0].channels
        count = series.shape[series.axes.index("C")] if "C" in series.axes else 1
        fits = len(ome) == 1 and len(names) == count
        return TiffMetadata(ome[0].calibration, names if fits else ())
    width, height = (_pixel_side(series.keyframe, f"{axis}Resolution") for axis in "XY")
    imagej = tiff.imagej_metadata or {}
    unit = imagej.get("unit")
    width_um, height_um = width * _unit(unit), height * _unit(imagej.get("yunit", unit))
    calibration = _calibration(width_um, height_um, "imagej")
    if calibration.width_um is None:
        # A bare resolution is as often a printing hint as a measurement, but its shape holds.
        calibration = PixelShape(aspect=_aspect(width, height))
    return TiffMetadata(calibration, _imagej_channels(imagej.get("Labels"), imagej.get("channels")))


def _ome_image(pixels: ElementTree.Element, uuid: str | None) -> TiffMetadata | None:
    blocks = pixels.findall("{*}TiffData")
    here = [block for block in blocks if block.findtext("{*}UUID", uuid) == uuid or not uuid]
    if blocks and not here:
        return None
    width_um, height_um = (
        _number(pixels.get(f"PhysicalSize{axis}"))
        * _unit(pixels.get(f"PhysicalSize{axis}Unit", "µm"))
        for axis in "XY"
    )
    channels = [
        (channel.get("Name") or channel.get("Fluor") or "")[:_LONGEST_NAME]
        for channel in pixels.iterfind("{*}Channel")
    ]
    if len(here) < len(blocks):
        held = {int(block.get("FirstC", 0)) for block in here}
        channels = [name or str(c + 1) for c, name in enumerate(channels) if c in held]
    # tifffile makes a list as long as any of these counts.
    counts = [math.prod(int(pixels.get(f"Size{axis}", 1)) for axis in "CZT")]
    for block in blocks:
        counts += [int(block.get(name, 0)) for name in ("PlaneCount", "NumPlanes")]
    return TiffMetadata(_calibration(width_um, height_um, "ome"), _distinct(channels), max(counts))


def _imagej_channels(labels: object, count: object) -> tuple[str, ...]:
    """Slice labels name the channels only if they repeat at every depth and time."""
    if not (isinstance(labels, list) and isinstance(count, int) and count > 1):
        return ()
    names = [str(label).partition("\n")[0][:_LONGEST_NAME] for label in labels]
    # Bio-Formats labels slices by position and file, as "c:1/3 - name".
    if names != names[:count] * (len(names) // count) or names[0].startswith("c:"):
        return ()
    return _distinct(names[:count])


def _distinct(names: list[str]) -> tuple[str, ...]:
    """Channels that share a name would be averaged together, so they are numbered."""
    clash = len(set(filter(None, names))) < len(list(filter(None, names)))
    return tuple(f"{i} {name}".strip() if clash else name for i, name in enumerate(names, 1))


def _calibration(width_um: float, height_um: float, source: str) -> PixelShape:
    if not is_plausible(width_um) or any(
        math.isclose(width_um, screen, rel_tol=1e-3) for screen in _SCREEN_PIXELS_UM
    ):
        return PixelShape()
    return PixelShape(float(f"{width_um:.9g}"), source, _aspect(width_um, height_um))


def _aspect(width: float, height: float) -> float:
    return height / width if width > 0 and 0 < height < math.inf else 1.0


def _pixel_side(page: TiffPage, tag: str) -> float:
    with suppress(TypeError, ValueError, ZeroDivisionError):
        pixels, units = page.tags.valueof(tag)
        return float(units / pixels)
    return math.nan


def _number(text: str | None) -> float:
    with suppress(ValueError):
        return float((text or "").replace(",", "."))
    return math.nan


def _unit(name: object) -> float:
    # ImageJ escapes µ and Å as Java does.
    text = re.sub(r"\\+u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), str(name))
    return unit_um(text) or math.nan
