"""Trials of an estimate's steadiness, growth and warnings, for the tests and the benchmarks."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
from PIL.Image import Resampling

import texture_scale as ts
from texture_scale import synthetic
from texture_scale.estimators import DEFAULT_METHOD
from texture_scale.estimators.model import stock_model
from texture_scale.training.degradations import noisy, resized, unevenly_lit, with_gamma

ELEMENTS_PX = [8 * 2 ** (step / 2) for step in range(9)]


def _jpeg(grey):
    rounded = np.clip(grey.round(), 0, 255).astype(np.uint8)
    data = cv2.imencode(".jpg", rounded, [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return ts.load(data.tobytes()).grey


CHANGES = {
    "JPEG quality 75": lambda grey, _: _jpeg(grey),
    "noise at 10%": noisy,
    "gamma 0.7": lambda grey, _: with_gamma(grey, 0.7),
    "gamma 1.4": lambda grey, _: with_gamma(grey, 1.4),
    "lighting ramp ±20%": unevenly_lit,
    "2000 px, bicubic": lambda grey, _: resized(grey, 2000, Resampling.BICUBIC),
    "2000 px, bilinear": lambda grey, _: resized(grey, 2000, Resampling.BILINEAR),
}

SYMMETRIES = {
    "gain": lambda grey: grey / 7,
    "offset": lambda grey: grey + 30_000,
    "inversion": lambda grey: 255 - grey,
    "flip across": np.fliplr,
    "flip down": np.flipud,
    "quarter turn": np.rot90,
}


def shifts(grey, model, seed, changes=CHANGES):
    """The change in jnd under each of `changes`."""
    rng = np.random.default_rng([seed, 1])
    copies = [grey, *(change(grey, rng) for change in changes.values())]
    before, *after = model.jnd(np.array([model.measure(copy) for copy in copies]))
    return np.array(after) - before


def asymmetry(grey, method=DEFAULT_METHOD):
    """The largest change in jnd under any of `SYMMETRIES`."""
    changed = [ts.estimate(change(grey), method).jnd for change in SYMMETRIES.values()]
    return float(np.abs(np.array(changed) - ts.estimate(grey, method).jnd).max())


def growth(family, seed=0, method=DEFAULT_METHOD):
    images = (synthetic.FAMILIES[family](640, element, seed) for element in ELEMENTS_PX)
    return np.array([ts.estimate(image, method).jnd for image in images])


def mosaics(frames, count, seed=7):
    """Random pairs as halves, a third, a diagonal, a disc or quarters. Every other pair has
    its brightness and contrast matched, so that only texture tells the parts apart."""
    rng = np.random.default_rng(seed)
    x, y = np.meshgrid(*[np.linspace(-1, 1, 640)] * 2)
    shapes = [x > 0, y > 1 / 3, x + y > 0, x**2 + y**2 < 0.4, x * y > 0]
    for index in range(count):
        pair = [frames[i] for i in rng.choice(len(frames), 2, replace=False)]
        if index % 2:
            pair = [(frame - frame.mean()) / frame.std() for frame in pair]
        yield np.where(np.rot90(shapes[index % len(shapes)], int(rng.integers(4))), *pair)


def slanted(frame, ratio):
    """In perspective, with elements `ratio` times as wide at the bottom as at the top."""
    near, depth = 320 / ratio, 640 / ratio**0.5
    seen = np.array([[0, 0], [640, 0], [320 + near, depth], [320 - near, depth]], np.float32)
    corners = np.array([[0, 0], [640, 0], [640, 640], [0, 640]], np.float32)
    warp = cv2.getPerspectiveTransform(seen, corners)
    options = {"flags": cv2.INTER_CUBIC, "borderMode": cv2.BORDER_REFLECT}
    return np.asarray(cv2.warpPerspective(frame, warp, (640, 640), **options), np.float32)


def warning_rates(images, method=DEFAULT_METHOD):
    results = [ts.estimate(image, method).warnings for image in images]
    counts = Counter(warning.code for warnings in results for warning in warnings)
    return {code: count / len(results) for code, count in sorted(counts.items())}


def held_out_models(fitter):
    """For each texture of the album, a model whose head was fitted without it or its neighbours."""
    sets, models = fitter.sets, {}
    for fold in sets.folds(sets.rows):
        head = fitter.training.fit(np.setdiff1d(sets.rows, fold))
        models |= dict.fromkeys(fold.tolist(), replace(stock_model(fitter.method), head=head))
    return [models[row] for row in range(len(sets.album.frames))]
