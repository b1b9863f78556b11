"""The calculator's jobs: from an upload to JSON or a picture."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import texture_scale as ts
from texture_scale import synthetic
from texture_scale.drawing.backdrop import backdrop, jpeg_bytes, png_bytes
from texture_scale.estimators.model import Model, choose_model, load_model
from texture_scale.image.frame import FRAME_PX, to_frame
from texture_scale.result import Measurement
from texture_scale.specimen import Specimen
from texture_scale_app import wording
from texture_scale_app.inline import jpeg_url, png_url
from texture_scale_app.service.jobs.upload import Upload
from texture_scale_app.storage.receipts import Receipts

# Each example's family and element size in pixels.
EXAMPLES = {"weave": 26, "cells": 34, "bricks": 44, "pebbles": 52, "labyrinth": 22, "tissue": 20}
# Every eighth row and column tells pictures apart, at a sixty-fourth of the cost.
_FINGERPRINT_STEP = 8

_lab_model = cache(load_model)


@dataclass(frozen=True)
class Wanted:
    """The model to measure with, and what to answer with."""

    method: str | None
    model_path: Path | None
    format: Literal["json", "png", "tiff"] = "json"
    overlay: bool = False
    describe: bool = False

    @property
    def model(self) -> Model:
        return choose_model(self.method, model_for(self.method, self.model_path))


def model_for(method: str | None, path: Path | None) -> Model | None:
    """The lab's model, unless the request asks for another method than that model's."""
    model = _lab_model(path) if path else None
    return model if model and method in (None, model.method) else None


def self_test(model_path: Path | None) -> None:
    photo = jpeg_bytes(backdrop(synthetic.noise(FRAME_PX // 2), FRAME_PX // 2))
    ts.estimate(photo, model=model_for(None, model_path))


def estimate(upload: Upload, wanted: Wanted, explain: bool, receipts: Receipts) -> bytes:
    found = upload.find()
    result = ts.estimate(found, model=wanted.model)
    judged = found.part(result.region)
    sample = judged.grey[::_FINGERPRINT_STEP, ::_FINGERPRINT_STEP]
    added: dict[str, Any] = {"estimate_id": receipts.issue(vars(result), sample.tobytes())}
    if explain and wanted.format == "json":
        added["explanation"] = _explanation(judged)
    return _answer("estimate", result, found, wanted, **added)


def analyse(upload: Upload, wanted: Wanted, precision: str, length_range: str | None) -> bytes:
    found = upload.find()
    result = ts.analyse(found, model=wanted.model, precision=precision, length_range=length_range)
    return _answer("analyse", result, found, wanted)


def scale_map(upload: Upload, wanted: Wanted) -> bytes:
    found = upload.find()
    result = ts.scale_map(found, model=wanted.model)
    return result.tiff_bytes() if wanted.format == "tiff" else _answer("map", result, found, wanted)


def example(name: str) -> bytes:
    grey = getattr(synthetic, name)(FRAME_PX, EXAMPLES[name], seed=1)
    return jpeg_bytes(backdrop(synthetic.photograph(grey, grain=0.015, lighting=0.03), FRAME_PX))


def _answer(
    command: str, result: Measurement, found: Specimen, wanted: Wanted, **added: Any
) -> bytes:
    """The response's body. Encoding it here leaves the server free for other requests."""
    if wanted.format == "png":
        return png_bytes(result.overlay(found))
    answer = result.to_dict()
    if wanted.describe:
        partial = found.valid is not None or found.box != found.picture.whole
        answer["description"] = {
            "statements": [asdict(said) for said in wording.statements(command, answer)],
            "whole_picture": jpeg_url(found.preview(FRAME_PX // 2)) if partial else None,
            "scale_bar": found.scale_bar,
            "scan_dpi": found.picture.scan_dpi,
        }
    if wanted.overlay:
        answer["overlay"] = png_url(result.overlay(found))
    return json.dumps(answer | added, allow_nan=False, separators=(",", ":")).encode()


def _explanation(judged: Specimen) -> dict[str, Any]:
    from texture_scale.thv import explain
    from texture_scale.thv.drawing import draw_labels

    explanation = explain(to_frame(judged.grey))
    return {
        "frame": jpeg_url(judged.backdrop(FRAME_PX)),
        "bif_map": png_url(draw_labels(explanation.labels)),
        "bif_sigma_px_640": explanation.sigma,
        "curve_windows_px_640": [float(window) for window in explanation.windows],
        "curve_log_variance": [float(value) for value in explanation.curve],
    }
