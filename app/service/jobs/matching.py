"""The Compare page's jobs."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import texture_scale as ts
from texture_scale.drawing.backdrop import backdrop
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR
from texture_scale.matching.edges import require_contours
from texture_scale.matching.pair import concerning, match
from texture_scale.matching.search import extent_of
from texture_scale_app.inline import jpeg_url
from texture_scale_app.service.jobs.calculator import model_for
from texture_scale_app.service.jobs.upload import Upload

_PORTRAIT_PX = 320


def similarity(a: Upload, b: Upload, descriptor: str) -> dict[str, Any]:
    with concerning("Image a"):
        first = a.load()
    with concerning("Image b"):
        second = b.load()
    return asdict(match(first, second, descriptor, a.region, b.region))


def portrait(upload: Upload, model_path: Path | None) -> dict[str, Any]:
    """The compared square, its segment map and its scale."""
    from texture_scale.matching.drawing import draw_segments

    picture = upload.load()
    square = picture.square(upload.region)[1]
    extent = extent_of(picture, upload.region, DEFAULT_DESCRIPTOR)
    require_contours(extent.frame(square, extent.own))
    estimate = ts.estimate(picture, region=upload.region, model=model_for(None, model_path))
    return {
        "picture": jpeg_url(backdrop(square, 2 * _PORTRAIT_PX)),
        "segments": jpeg_url(draw_segments(square, _PORTRAIT_PX)),
        "estimate": estimate.to_dict(),
    }
