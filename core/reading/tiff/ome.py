"""OME-XML: which of its images lie in this file, and what it says of them."""

import math
from pathlib import PureWindowsPath
from xml.etree import ElementTree

from tifffile import TiffFile

from texture_scale.reading.limits import check_plane_count
from texture_scale.reading.pixels import measured_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.stated import length_um, number, seconds
from texture_scale.reading.tiff.metadata import TiffMetadata

_Element = ElementTree.Element


def own_images(tiff: TiffFile, file_name: str) -> tuple[str | None, list[TiffMetadata]]:
    """XML for tifffile that lists only this file's planes, and each image's description.

    In that XML, an image's name is its index among the descriptions. Broken XML describes none.
    """
    try:
        root = ElementTree.fromstring(tiff.ome_metadata or "")
    except ElementTree.ParseError:
        return None, []
    own = _own_uuid(root, tiff, file_name)
    descriptions: list[TiffMetadata] = []
    declared = 0
    for image in root.iterfind("{*}Image"):
        for pixels in image.findall("{*}Pixels"):
            blocks = pixels.findall("{*}TiffData")
            foreign = {block for block in blocks if block.findtext("{*}UUID", own) != own}
            if blocks and len(foreign) == len(blocks) and own is not None:
                image.remove(pixels)
                continue
            pixels[:] = [child for child in pixels if child not in foreign]
            for block in blocks:
                del block[:]
            declared += _declared_planes(pixels)
            description = _describe(image, pixels)
            image.set("Name", str(len(descriptions)))
            descriptions.append(description)
    # tifffile makes a list as long as any count that is declared.
    check_plane_count(declared)
    return ElementTree.tostring(root, "unicode"), descriptions


def _own_uuid(root: _Element, tiff: TiffFile, file_name: str) -> str | None:
    """Micro-Manager gives the root none, but names the file in each page."""
    files = {uuid.text: uuid.get("FileName") for uuid in root.iterfind(".//{*}TiffData/{*}UUID")}
    if root.get("UUID") in files:
        return root.get("UUID")
    if len(files) == 1:
        return next(iter(files))
    page = tiff.pages.first.tags.valueof("MicroManagerMetadata")
    written = page.get("FileName") if isinstance(page, dict) else None
    names = {PureWindowsPath(str(name)).name for name in (file_name, written)}
    return next((uuid for uuid, name in files.items() if name in names), None)


def _declared_planes(pixels: _Element) -> int:
    counts = [math.prod(int(pixels.get(f"Size{axis}", 1)) for axis in "CZT")]
    for block in pixels.iterfind("{*}TiffData"):
        counts += [int(block.get(name, 0)) for name in ("PlaneCount", "NumPlanes")]
    return max(counts)


def _describe(image: _Element, pixels: _Element) -> TiffMetadata:
    width_um, height_um, depth_um = (
        length_um(pixels.get(f"PhysicalSize{axis}"), pixels.get(f"PhysicalSize{axis}Unit", "µm"))
        for axis in "XYZ"
    )
    times: dict[float, float] = {}
    for plane in pixels.iterfind("{*}Plane"):
        time_s = seconds(plane.get("DeltaT"), plane.get("DeltaTUnit", "s"))
        times.setdefault(number(plane.get("TheT")), time_s)
    layout = Layout(
        channels=[c.get("Name") or c.get("Fluor") or "" for c in pixels.iterfind("{*}Channel")],
        times_s=[times.get(t, math.nan) for t in range(len(times))],
        time_step_s=seconds(pixels.get("TimeIncrement"), pixels.get("TimeIncrementUnit", "s")),
        depth_step_um=depth_um,
    )
    # Micro-Manager names every position's image after the file, and its stage label apart.
    stage = image.find("{*}StageLabel")
    return TiffMetadata(
        measured_pixel(width_um, height_um, "ome"),
        layout,
        name=image.get("Name", ""),
        position="" if stage is None else stage.get("Name", ""),
    )
