"""A small convolutional network that says, at every fourth pixel, how big the element there is.

`LAYERS` and `forward` define it. NumPy runs it here, and PyTorch runs the same two in training.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np

from texture_scale.types import Grey, Samples

STRIDE = 4
# The sides of what it is given must be multiples of this.
COARSEST_STRIDE = 16
# Thirds of an octave from 3.2 to 64 px. The first and the last also stand for all beyond them.
BINS_LOG2_PX = np.arange(5, 19, dtype=np.float32) / 3
_STRIP_VALUES = 150_000

Weights = dict[str, Grey]
Maps = TypeVar("Maps", bound=Any)


class Layer(NamedTuple):
    inputs: int
    outputs: int
    side: int = 3
    stride: int = 1

    @property
    def padding(self) -> int:
        return (self.side - self.stride) // 2


LAYERS = {
    "edges": Layer(1, 16, 4, 2),
    "fine_in": Layer(16, 32, 4, 2),
    "fine": Layer(32, 32),
    "middle_in": Layer(32, 48, 2, 2),
    "middle_1": Layer(48, 48),
    "middle_2": Layer(48, 48),
    "coarse_in": Layer(48, 80, 2, 2),
    "coarse_1": Layer(80, 80),
    "coarse_2": Layer(80, 80),
    "coarse_out": Layer(80, 48, 1),
    "middle_3": Layer(48, 48),
    "middle_out": Layer(48, 32, 1),
    "merge": Layer(32, 48, 1),
    # "No element", each size, and the x and y of the element's centre in radii.
    "vote": Layer(48, 1 + len(BINS_LOG2_PX) + 2, 1),
}


def forward(
    picture: Maps, layer: Callable[[str, Maps], Maps], enlarge: Callable[[Maps], Maps]
) -> Maps:
    """The wiring, a U-Net of three levels. Every layer but the last is rectified."""
    fine = layer("fine", layer("fine_in", layer("edges", picture)))
    middle = layer("middle_in", fine)
    middle = middle + layer("middle_2", layer("middle_1", middle))
    coarse = layer("coarse_in", middle)
    coarse = coarse + layer("coarse_2", layer("coarse_1", coarse))
    middle = layer("middle_3", middle + enlarge(layer("coarse_out", coarse)))
    return layer("vote", layer("merge", fine + enlarge(layer("middle_out", middle))))


def run(picture: Grey, weights: Weights) -> Grey:
    """The outputs for a standardised picture: (rows / STRIDE, columns / STRIDE, outputs)."""
    return forward(picture[..., None], partial(_convolve, weights), doubled)


def _convolve(weights: Weights, name: str, maps: Grey) -> Grey:
    """A layer as matrix products, in strips small enough to stay in the processor's cache."""
    layer, kernel, bias = LAYERS[name], weights[name][:-1], weights[name][-1]
    rows, columns = (side // layer.stride for side in maps.shape[:2])
    down, across = layer.padding, layer.padding * layer.inputs
    lines = maps.reshape(len(maps), -1)
    flat = cv2.copyMakeBorder(lines, down, down, across, across, cv2.BORDER_CONSTANT)
    line, value = flat.strides
    steps = (layer.stride * line, layer.stride * layer.inputs * value, line, value)
    shape = (rows, columns, layer.side, layer.side * layer.inputs)
    windows = np.ndarray(shape, np.float32, flat, strides=steps)
    outputs = np.empty((rows, columns * layer.outputs), np.float32)
    height = max(1, _STRIP_VALUES // (columns * len(kernel)))
    for top in range(0, rows, height):
        strip = outputs[top : top + height].reshape(-1, layer.outputs)
        np.matmul(windows[top : top + height].reshape(-1, len(kernel)), kernel, out=strip)
    outputs += bias[None].repeat(columns, axis=0).ravel()
    if name != "vote":
        cv2.threshold(outputs, 0, 0, cv2.THRESH_TOZERO, outputs)
    return outputs.reshape(rows, columns, -1)


def doubled(maps: Samples) -> Samples:
    return maps.repeat(2, axis=0).repeat(2, axis=1)


@cache
def shipped_weights() -> Weights:
    with (files("texture_scale") / "data" / "elements.npz").open("rb") as file:
        return {name: matrix.astype(np.float32) for name, matrix in np.load(file).items()}


def save_weights(weights: Weights, path: Path) -> None:
    halved: dict[str, Any] = {name: matrix.astype(np.float16) for name, matrix in weights.items()}
    with path.open("wb") as file:
        np.savez_compressed(file, **halved)
