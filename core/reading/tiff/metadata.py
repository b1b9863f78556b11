"""Pixel sizes, channel names, times and depths of TIFFs that are not OME."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from PIL import ExifTags
from tifffile import RESUNIT, TiffFile, TiffPage

from texture_scale.reading.pixels import UM_PER_METRE, PixelShape, measured_pixel, printed_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.stated import length_um, number, seconds
from texture_scale.reading.tiff.instruments import instrument_pixel

_UM_PER_CM = 10_000
_CM_PER_INCH = 2.54


@dataclass(frozen=True)
class TiffMetadata:
    """What the metadata says of one series. `layout` has no axes yet."""

    pixel: PixelShape
    layout: Layout = field(default_factory=Layout)
    name: str = ""
    position: str = ""
    bar_rows: int = 0


def describe(tiff: TiffFile, key: TiffPage) -> TiffMetadata:
    if lsm := tiff.lsm_metadata:
        return _lsm(lsm)
    across, down = (_resolution(key, f"{axis}Resolution") for axis in "XY")
    imagej = tiff.imagej_metadata or {}
    pixel = _resolved_pixel(across, down, key.tags.valueof("ResolutionUnit"), imagej)
    exif = key.tags.valueof("ExifTag")
    if isinstance(exif, dict) and "FNumber" in exif:
        pixel = replace(pixel, scan_dpi=None)  # A camera's dpi says nothing of its subject.
    measured, bar_rows = instrument_pixel(key)
    # Someone who has set the scale in ImageJ has had the last word.
    if measured and not pixel.width_um:
        pixel = measured
    layout = Layout(
        channels=_imagej_channels(imagej.get("Labels"), imagej.get("channels")),
        time_step_s=seconds(imagej.get("finterval"), imagej.get("tunit", "s")),
        depth_step_um=length_um(imagej.get("spacing"), imagej.get("zunit", imagej.get("unit"))),
    )
    return TiffMetadata(pixel, layout, bar_rows=bar_rows)


def pixel_of_pillow_tags(tags: Mapping[int, Any]) -> PixelShape:
    """From the little that Pillow keeps of a TIFF once it has loaded it."""
    text = str(tags.get(ExifTags.Base.ImageDescription))
    imagej = dict(re.findall(r"(\w+)=(.*)", text)) if text.startswith("ImageJ") else {}
    if "</OME>" in text:
        sizes = dict(re.findall(r'PhysicalSize(\w+)="(.*?)"', text.encode("latin-1").decode()))
        width_um, height_um = (length_um(sizes.get(a), sizes.get(f"{a}Unit", "µm")) for a in "XY")
        return measured_pixel(width_um, height_um, "ome")
    across, down = (number(tags.get(ExifTags.Base[f"{axis}Resolution"])) for axis in "XY")
    return _resolved_pixel(across, down, tags.get(ExifTags.Base.ResolutionUnit), imagej)


def _resolved_pixel(
    across: float, down: float, tiff_unit: object, imagej: Mapping[str, Any]
) -> PixelShape:
    """From pixels to the unit, which ImageJ's description names if there is one."""
    if not (across > 0 and down > 0):
        return PixelShape()
    unit = imagej.get("unit")
    units = [unit, imagej.get("yunit", unit)]
    # ImageJ's own rule, which Micro-Manager relies on. It writes 1 µm where it has no size.
    if tiff_unit == RESUNIT.CENTIMETER and unit == "um":
        units = [None if across == _UM_PER_CM else "cm"] * 2
    pixel = measured_pixel(length_um(1 / across, units[0]), length_um(1 / down, units[1]), "imagej")
    if pixel.width_um:
        return pixel
    to_inch = _CM_PER_INCH if tiff_unit == RESUNIT.CENTIMETER else 1
    return printed_pixel(across * to_inch, down * to_inch, tiff_unit != RESUNIT.NONE)


def _lsm(lsm: Mapping[str, Any]) -> TiffMetadata:
    width_um, height_um, depth_um = (number(lsm.get(f"VoxelSize{a}")) * UM_PER_METRE for a in "XYZ")
    stamps = list(lsm.get("TimeStamps", ()))
    layout = Layout(
        channels=(lsm.get("ChannelColors") or {}).get("ColorNames", ()),
        times_s=[stamp - stamps[0] for stamp in stamps],
        time_step_s=number(lsm.get("TimeIntervall")),
        depth_step_um=depth_um,
    )
    return TiffMetadata(measured_pixel(width_um, height_um, "zeiss"), layout)


def _imagej_channels(labels: object, count: object) -> list[str]:
    """Slice labels name the channels only if they repeat at every depth and time."""
    if not (isinstance(labels, list) and isinstance(count, int) and count > 1):
        return []
    names = [str(label).partition("\n")[0] for label in labels]
    # Bio-Formats labels slices by position and file, as "c:1/3 - name".
    if names != names[:count] * (len(names) // count) or names[0].startswith("c:"):
        return []
    return names[:count]


def _resolution(page: TiffPage, tag: str) -> float:
    with suppress(TypeError, ValueError, ZeroDivisionError):
        pixels, units = page.tags.valueof(tag)
        return float(pixels / units)
    return math.nan
