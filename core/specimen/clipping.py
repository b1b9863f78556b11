"""Tones that ran into the limit of the sensor or the file. That cannot be undone, only named."""

import math

import numpy as np

from texture_scale.image.caution import Caution
from texture_scale.image.tones import sample_of
from texture_scale.types import Grey, Mask

# The share of the specimen at one limit that gets a warning.
_LEAST_SHARE = 0.1
# Artwork and labels have fewer tones than this, or two, with under this share of shades between.
_FEWEST_TONES, _SHADES = 16, 0.6
# Cameras saturate at a power of two, or up to this many octaves under it.
_HEADROOM = 0.03
# Clipped tones thin out gradually: in bands this wide, as shares of the range, the first has at
# least this share of them, and the third at least this share of the first's.
_BAND, _FIRST_BAND, _THIRD_BAND = 0.125, 0.07, 0.2


def clipped_share(grey: Grey, valid: Mask | None) -> float:
    """The share of the specimen that is piled up at white or black, if it is large."""
    values = np.sort(sample_of(grey, valid))
    low, high = float(values[0]), float(values[-1])
    between = values[np.searchsorted(values, low, "right") : np.searchsorted(values, high)]
    dark, light = float(np.mean(values == low)), float(np.mean(values == high))
    if max(dark, light) < _LEAST_SHARE or np.count_nonzero(np.diff(between)) < _FEWEST_TONES:
        return 0.0
    if 1 - dark - light < (_SHADES if min(dark, light) > _LEAST_SHARE else _LEAST_SHARE):
        return 0.0
    full = high > 0 and -math.log2(high) % 1 < _HEADROOM
    # Mostly black is the background of sparse cells, which is as it should be.
    empty = low == 0 and dark < 0.5
    total = 0.0
    for share, limit in ((light * full, high), (dark * empty, low)):
        bands = np.abs(between - limit) / (high - low) // _BAND
        first, third = np.mean(bands == 0), np.mean(bands == 2)
        if share >= _LEAST_SHARE and first > _FIRST_BAND and third > _THIRD_BAND * first:
            total += share
    return total


def clipping_caution(share: float) -> Caution:
    return Caution(
        "clipped",
        f"{share:.0%} of the specimen is pure white or black, so detail there is lost and the "
        "result is less certain. Take the picture again with less exposure or contrast.",
    )
