"""The Compare page's jobs."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import texture_scale as ts
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR
from texture_scale.matching.edges import require_contours
from texture_scale.matching.pair import concerning, match
from texture_scale.matching.search import ladder_of
from texture_scale_app.inline import jpeg_url
from texture_scale_app.service.jobs.calculator import model_for
from texture_scale_app.service.jobs.upload import Upload
from texture_scale_app.wording import statements

_PORTRAIT_PX = 320
_FACTS = ("Window", "Scale", "Feature length", "Left out", "Colour", "Model")


def similarity(a: Upload, b: Upload, descriptor: str) -> dict[str, Any]:
    with concerning("Image a"):
        first = a.find()
    with concerning("Image b"):
        second = b.find()
    return asdict(match(first, second, descriptor))


def portrait(upload: Upload, model_path: Path | None) -> dict[str, Any]:
    """The compared square, its segment map and its scale."""
    from texture_scale.matching.drawing import draw_segments

    found = upload.find()
    square, ladder = found.square(), ladder_of(found, DEFAULT_DESCRIPTOR)
    require_contours(ladder.frame(square.grey, ladder.own))
    record = ts.estimate(found, model=model_for(None, model_path)).to_dict()
    said = statements("estimate", record)
    return {
        "picture": jpeg_url(square.backdrop(2 * _PORTRAIT_PX)),
        "segments": jpeg_url(draw_segments(square, _PORTRAIT_PX)),
        "region": str(square.region),
        "facts": {fact.name: fact.value for fact in said if fact.name in _FACTS},
        "pixel_size_um": record["pixel_size_um"],
        "warnings": record["warnings"],
    }
