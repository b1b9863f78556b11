"""The calculator's jobs: from an upload to JSON or a picture."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Literal

import texture_scale as ts
from texture_scale import synthetic
from texture_scale.drawing.backdrop import backdrop, jpeg_bytes, png_bytes
from texture_scale.estimators.model import Model, load_model
from texture_scale.image.frame import FRAME_PX, to_frame
from texture_scale.image.picture import Picture
from texture_scale.result import Result
from texture_scale.types import Grey
from texture_scale_app.inline import jpeg_url, png_url
from texture_scale_app.service.jobs.upload import Upload

Answer = dict[str, Any] | bytes
Format = Literal["json", "png"]

# Each example's family and element size in pixels.
EXAMPLES = {"weave": 26, "cells": 34, "bricks": 44, "pebbles": 52, "labyrinth": 22, "tissue": 20}
_PREVIEW_PX = 1280

_lab_model = cache(load_model)


def model_for(method: str | None, path: Path | None) -> Model | None:
    """The lab's model, unless the request asks for another method than that model's."""
    model = _lab_model(path) if path else None
    return model if model and method in (None, model.method) else None


def self_test(model_path: Path | None) -> None:
    photo = jpeg_bytes(backdrop(synthetic.noise(FRAME_PX // 2), FRAME_PX // 2))
    ts.estimate(photo, model=model_for(None, model_path))


def estimate(
    upload: Upload,
    method: str | None,
    model_path: Path | None,
    format: Format,
    overlay: bool,
    explain: bool,
) -> Answer:
    picture = upload.load()
    result = ts.estimate(picture, method, upload.region, model=model_for(method, model_path))
    square = picture.square(upload.region)[1]
    answer = _answer(result, square, format, overlay)
    if explain and isinstance(answer, dict):
        answer["explanation"] = _explanation(to_frame(square))
    return answer


def analyse(upload: Upload, format: Format, overlay: bool) -> Answer:
    picture = upload.load()
    result = ts.analyse(picture, region=upload.region)
    return _answer(result, _area(picture, upload), format, overlay)


def scale_map(upload: Upload, format: Format | Literal["tiff"], overlay: bool) -> Answer:
    picture = upload.load()
    result = ts.scale_map(picture, region=upload.region)
    if format == "tiff":
        return result.tiff_bytes()
    return _answer(result, _area(picture, upload), format, overlay)


def preview(upload: Upload) -> dict[str, Any]:
    picture = upload.load()
    return {
        "picture": jpeg_url(backdrop(picture.grey, min(_PREVIEW_PX, max(picture.grey.shape)))),
        "image_width_px": picture.width,
        "image_height_px": picture.height,
        "row_scale": picture.row_scale,
        "planes": [asdict(plane) for plane in ts.list_planes(upload.content)],
    }


def example(name: str) -> bytes:
    grey = getattr(synthetic, name)(FRAME_PX, EXAMPLES[name], seed=1)
    return jpeg_bytes(backdrop(synthetic.photograph(grey, grain=0.015, lighting=0.03), FRAME_PX))


def _area(picture: Picture, upload: Upload) -> Grey:
    return picture.grey if upload.region is None else picture.square(upload.region)[1]


def _answer(result: Result, analysed: Grey, format: Format, overlay: bool) -> Answer:
    if format == "png":
        return png_bytes(result.overlay(analysed))
    answer = result.to_dict()
    if overlay:
        answer["overlay"] = png_url(result.overlay(analysed))
    return answer


def _explanation(frame: Grey) -> dict[str, Any]:
    from texture_scale.thv import explain
    from texture_scale.thv.drawing import draw_labels

    explanation = explain(frame)
    return {
        "frame": jpeg_url(backdrop(frame, FRAME_PX)),
        "bif_map": png_url(draw_labels(explanation.labels)),
        "bif_sigma_px_640": explanation.sigma,
        "curve_windows_px_640": [float(window) for window in explanation.windows],
        "curve_log_variance": [float(value) for value in explanation.curve],
    }
