"""What burnt-in marks are drawn in: the lightest, darkest or most coloured thing in a picture."""

from collections.abc import Iterator

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.tones import sample_of
from texture_scale.image.views import halved
from texture_scale.specimen.intrusions.middle import Tones
from texture_scale.types import Grey, Samples

CELL_PX = 4
LEAST_INK_PX = 20
# Ink that covers more of the picture than this is the specimen's own colour too.
RARE_INK = 0.03
# Drawn ink is one value, give or take this share of its contrast with the specimen.
PURE = 0.02
# Ink that stands out by less than this share of the picture's range can do no harm.
_FAINTEST = 0.12
# Shares of the contrast: pixels nearer than these are ink, like it, and half way to it.
_INK, LIKE_INK, _HALF_INK = 0.05, 0.2, 0.5


class Ink:
    """The pixels near one `extreme` of `plane`, whose specimen has the sorted values `sample`.

    Attributes:
        cells: How many of them each block of `CELL_PX` holds. Most pictures are dismissed on this.
        shared: The share of the specimen that is like the ink.
        drawn: Whether the specimen is itself drawn in it, as artwork and saturated cells are.
    """

    def __init__(self, plane: Samples, extreme: float, sample: Samples) -> None:
        self.plane, self.extreme, self.whole = plane, extreme, Box(0, 0, *plane.shape)
        light = extreme > sample[sample.size // 2]
        distances = np.abs((sample[::-1] if light else sample) - np.float32(extreme))
        self.contrast = float(distances[sample.size // 2])
        # Where the specimen keeps well clear of the ink, softer strokes can be taken in.
        self.depth = max(0.4 * float(distances[sample.size // 50]), _INK * self.contrast)
        self.pixels = plane >= extreme - self.depth if light else plane <= extreme + self.depth
        self.count = np.count_nonzero(self.pixels)
        self.cells = halved(halved(self.pixels.view(np.uint8) * np.uint8(CELL_PX**2)))
        limits = np.array([_INK, LIKE_INK, _HALF_INK], np.float32) * np.float32(self.contrast)
        inked, alike, half = np.searchsorted(distances, limits) / sample.size
        self.shared = float(alike)
        self.drawn = bool(inked > RARE_INK / 10 and inked > 0.4 * (half - inked))

    def fading(self, box: Box) -> Grey:
        """How far each pixel is from the ink, where 1 is the specimen's usual level."""
        distances = np.abs(self.plane[box.slices] - np.float32(self.extreme))
        return np.asarray(distances / np.float32(self.contrast), np.float32)


def inks(grey: Grey, rgb: Samples | None, tones: Tones) -> Iterator[Ink]:
    low, high, _, _ = cv2.minMaxLoc(grey)
    for extreme in (high, low):
        if abs(extreme - tones.sorted[tones.sorted.size // 2]) > _FAINTEST * (high - low):
            yield Ink(grey, extreme, tones.sorted)
    if rgb is not None:
        small = _chroma(halved(rgb))
        sample = np.sort(sample_of(small).astype(np.float32))
        # A vivid colour, and far more so than nearly all of the specimen.
        if small.max() > max(2 * sample[sample.size * 95 // 100], 0.3 * abs(high)):
            chroma = _chroma(rgb)
            yield Ink(chroma, float(chroma.max()), sample)


def _chroma(rgb: Samples) -> Samples:
    red, green, blue = cv2.split(rgb)
    return np.asarray(cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue)))
