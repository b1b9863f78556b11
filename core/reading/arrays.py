"""NumPy arrays as images."""

import math

import numpy as np

from texture_scale.errors import UnsupportedFormat
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack
from texture_scale.types import Samples

MOST_CHANNELS = 64


def open_array(array: Samples) -> Stack:
    """A last axis of 3 or 4 is colour and alpha. Other extra axes are planes."""
    if array.ndim < 2 or array.dtype.kind not in "buif" or not array.size:
        raise UnsupportedFormat(
            f"An array of {array.dtype} with shape {array.shape} is not an image. Give real "
            "numbers, shaped (rows, columns) or (rows, columns, 3)."
        )
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), math.nan, array.data)
    array = np.asarray(array)
    last = array.shape[-1] if array.ndim > 2 else math.inf
    # Two are far more often two stains than grey and alpha.
    channels_last = last == 2 or 4 < last <= MOST_CHANNELS
    if channels_last:
        array = np.moveaxis(array, -1, -3)
    if last not in (1, 3, 4):
        array = array[..., None]
    axes = [("I", length) for length in array.shape[:-3]]
    if channels_last:
        axes[-1] = ("C", array.shape[-4])

    def raster(index: int) -> Raster:
        plane = array[np.unravel_index(index, array.shape[:-3])]
        return Raster(plane.shape[1], plane.shape[0], lambda box, _: plane[box.slices], True)

    return Stack([Series(raster, Layout(axes))])
