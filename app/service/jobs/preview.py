"""The whole of an upload as the service reads it, for choosing an area or marking a scale bar."""

from dataclasses import asdict, replace
from typing import Any

import texture_scale as ts
from texture_scale.errors import BlankImage
from texture_scale.specimen import find_specimen
from texture_scale_app.inline import jpeg_url
from texture_scale_app.service.jobs.upload import Upload


def preview(upload: Upload, side_px: int, hatch: bool) -> dict[str, Any]:
    picture = upload.load()
    try:
        found = find_specimen(picture, specimen=upload.specimen, limits=upload.limits)
    except BlankImage:  # Seeing the picture is how the user finds out why.
        found = find_specimen(picture, specimen="all", limits=upload.limits)
    shown = found if hatch else replace(found, box=picture.whole, valid=None)
    return {
        "picture": jpeg_url(shown.preview(min(side_px, max(picture.grey.shape)))),
        "image_width_px": picture.width,
        "image_height_px": picture.height,
        "row_scale": picture.row_scale,
        "specimen_region": asdict(found.region),
        "scale_bar": found.scale_bar,
        "scan_dpi": picture.scan_dpi,
        "planes": [asdict(plane) for plane in ts.list_planes(upload.content)],
    }
