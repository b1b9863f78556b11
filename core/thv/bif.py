"""Basic Image Features: each pixel labelled by the local symmetry that it is nearest to."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from texture_scale.errors import TextureScaleError
from texture_scale.thv.gaussian import Band, filter_block, filter_columns, gaussian_band
from texture_scale.types import Grey

Labels = NDArray[np.uint8]

CLASS_NAMES = ("flat", "slope", "dark blob", "light blob", "dark line", "light line", "saddle")

# The orders down and across of c, cx, cy, cxx, cxy and cyy.
ORDERS = ((0, 0), (0, 1), (1, 0), (0, 2), (1, 1), (2, 0))

# Responses under this share of the image's contrast are flat, well clear of float32's rounding.
TOLERANCE = 1e-5

_SIGMA_RANGE = (0.25, 10_000)
# Wide filters go by way of a grid with this many samples per sigma, which aliases under TOLERANCE.
_SAMPLES_PER_SIGMA = 1.8
_STRIP_ROWS = 32  # few enough for NumPy's temporary arrays to stay in cache


class InvalidArray(TextureScaleError):
    code = "invalid_array"


class InvalidParameter(TextureScaleError):
    code = "invalid_parameter"


class Surface(NamedTuple):
    """Grey values about their mean, so that no offset or unit costs float32 precision.

    `mean`, counted from the data's zero point, and `deviation` are in the units of `values`.
    """

    values: Grey
    mean: np.float32
    deviation: np.float32


def bif_labels(array: ArrayLike, sigma: float, gamma: float) -> Labels:
    """Label each pixel of a 2-D array of grey values with an index into `CLASS_NAMES`.

    `sigma` is the filters' standard deviation in pixels. A pixel is flat unless its structure
    is stronger than `gamma` times the local brightness, which is counted from zero, or from the
    minimum if that is negative. Returns uint8 in the array's own shape.
    """
    from texture_scale.thv.kernels.labelling import label_codes, labels_at

    surface = to_surface(array)
    sigma = checked_number("sigma", sigma, *_SIGMA_RANGE)
    gamma = checked_number("gamma", gamma, 0, 1000)
    return labels_at(label_codes(surface, sigma, [gamma]), 0)


def uncompiled_labels(surface: Surface, sigma: float, gamma: float) -> Labels:
    """The same labels by NumPy alone: slower for each map, but with no Numba to load."""
    across, down = separated_filters(surface.values, sigma, filter_columns, _STRIP_ROWS)
    strips = []
    for strip in range(len(down[0].starts)):
        c, *jet = (filter_block(down[i], strip, across[j]) for i, j in ORDERS)
        label, strength = strongest_class(*jet)
        strips.append(label * stands_out(strength, c, np.float32(gamma), *surface[1:]))
    return np.concatenate(strips)[: len(surface.values)]


def strongest_class(cx: Any, cy: Any, cxx: Any, cxy: Any, cyy: Any) -> tuple[Any, Any]:
    """The best label other than flat, and its score. Takes float32 scalars or arrays."""
    two = np.float32(2)
    laplacian = cxx + cyy
    slope = two * np.sqrt(cx * cx + cy * cy)
    blob = np.abs(laplacian)
    saddle = np.sqrt((cxx - cyy) * (cxx - cyy) + (two * cxy) * (two * cxy))
    line = (saddle + blob) * np.float32(math.sqrt(0.5))
    curved = np.maximum(np.maximum(blob, line), saddle)
    # Blobs start at label 2, lines at 4 and saddles at 6. Light ones come second.
    light = (laplacian < np.float32(0)) & (saddle <= line)
    past_slope = np.uint8(1) + np.uint8(2) * (line > blob) + np.uint8(2) * (saddle > line) + light
    return np.uint8(1) + past_slope * (curved > slope), np.maximum(curved, slope)


def stands_out(strength: Any, c: Any, gamma: Any, mean: Any, deviation: Any) -> Any:
    """Whether a score beats both the flat class and rounding. Takes float32 scalars or arrays."""
    rounding = np.float32(TOLERANCE) * (deviation + np.abs(c))
    return strength > np.maximum(gamma * (mean + c), rounding)


def separated_filters(
    values: Grey,
    sigma: float,
    apply: Callable[[Band, Grey], Grey],
    step: int,
    grid: tuple[int, int] | None = None,
) -> tuple[list[Grey], list[Band]]:
    """The derivatives of orders 0 to 2 across the image, and the filters that take them down it.

    `apply` filters columns with a band in blocks of `step` rows. The responses are at every pixel,
    or on an even `grid` of that many rows and columns.
    """
    rows, columns = grid or values.shape
    shrink_down, down = _two_stages(values.shape[0], rows, sigma, step)
    shrink_across, across = _two_stages(values.shape[1], columns, sigma, step)
    turned = _transposed(apply(shrink_down, values) if shrink_down else values)
    turned = apply(shrink_across, turned) if shrink_across else turned
    return [_transposed(apply(band, turned)) for band in across], down


def _two_stages(size: int, outputs: int, sigma: float, step: int) -> tuple[Band | None, list[Band]]:
    """Split a wide filter into a blur onto a coarse grid and short derivatives back from it."""
    if sigma <= _SAMPLES_PER_SIGMA:
        return None, [gaussian_band(size, outputs, sigma, order, step) for order in range(3)]
    coarse = math.ceil(size * _SAMPLES_PER_SIGMA / sigma)
    half = sigma / math.sqrt(2)
    back = [gaussian_band(coarse, outputs, half * coarse / size, order, step) for order in range(3)]
    return gaussian_band(size, coarse, half, 0, step), [
        band._replace(weights=band.weights * math.sqrt(2) ** order)
        for order, band in enumerate(back)
    ]


def _transposed(array: Grey) -> Grey:
    return np.asarray(cv2.transpose(array))


def to_surface(array: ArrayLike) -> Surface:
    """Check a 2-D array of grey values of any real type, and centre it."""
    grey = checked_plane(array)
    # Halving first keeps the range finite, however large the values.
    values = np.multiply(grey, 0.5, dtype=np.result_type(grey, np.float32), order="C")
    low, high = values.min(), values.max()
    if not (np.isfinite(low) and np.isfinite(high)):
        raise InvalidArray("The array holds NaN or infinite values. Fill them in or crop them out.")
    span = high - low or max(high, 1)
    values -= low
    values /= span
    values = values.astype(np.float32, copy=False)
    mean = values.mean()
    values -= mean
    deviation = cv2.norm(values) / math.sqrt(values.size)
    return Surface(values, np.float32(mean + max(low, 0) / span), np.float32(deviation))


def checked_plane(array: ArrayLike) -> NDArray[Any]:
    """`array` as a 2-D array of real numbers, or else an error that says what is wrong."""
    if np.ma.is_masked(array):
        raise InvalidArray("The array has masked values. Fill them in or crop them out.")
    if getattr(array, "mode", None) == "P":
        raise InvalidArray("The image holds palette indices. Pass texture_scale.load(image).grey.")
    try:
        plane = np.asarray(array)
    except ValueError:
        raise InvalidArray("The rows differ in length. Pass a 2-D array of numbers.") from None
    if plane.dtype.kind not in "biuf" or plane.ndim != 2 or not plane.size:
        raise InvalidArray(
            f"Expected a 2-D array of real numbers, but got shape {plane.shape} of {plane.dtype}. "
            "For a file or a colour image, pass texture_scale.load(image).grey."
        )
    return plane


def checked_number(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise InvalidParameter(f"{name} must be a number from {low} to {high}, not {value!r}.")
    return float(value)
