"""One look at a specimen, and the filters that bring out one repeat in it and hide another."""

import math
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from texture_scale.image.tones import sample_of
from texture_scale.lengths.patch import Patch

# Enough to take the edge off pixel noise.
_SMOOTHING_SIGMA = 0.9
# In periods: the blur that leaves 2% of a wave, and two thirds of one that is three times as long.
_ERASING_SIGMA = 0.45
# An erasing blur may be at most this share of the view. Over this many pixels, it is halved first.
_WIDEST_BLUR, _HALVING_SIGMA = 1 / 14, 4
# Contrast is clipped at this many times its median, but no lower than this share of its s.d.
_CLIP_PER_MEDIAN, _LOWEST_CLIP = 1.5, 0.1


@dataclass(frozen=True)
class View:
    """A flat `patch`, each of whose pixels is `factor` of the specimen's wide."""

    patch: Patch
    factor: int = 1

    @property
    def side(self) -> int:
        return int(min(self.patch.grey.shape))

    @property
    def variance(self) -> float:
        return float(np.square(self.patch.grey).sum() / max(self.patch.area, 1))

    def halved(self) -> Self:
        return replace(self, patch=self.patch.halved(), factor=2 * self.factor)

    def smoothed(self) -> Self:
        return replace(self, patch=self.patch.blurred(_SMOOTHING_SIGMA))

    def detail(self, sigma: float) -> Self:
        """What a blur of `sigma` of the view's own pixels would take away, less the noise."""
        grey = self.smoothed().patch.grey - self.patch.blurred(sigma).grey
        return replace(self, patch=replace(self.patch, grey=grey))

    def evened(self) -> Self:
        """With the same contrast everywhere, so that a few strong edges count for little."""
        grey = self.patch.grey
        typical = float(np.median(np.abs(sample_of(grey, self.patch.valid))))
        limit = max(_CLIP_PER_MEDIAN * typical, _LOWEST_CLIP * math.sqrt(self.variance))
        return replace(self, patch=replace(self.patch, grey=grey.clip(-limit, limit)).flat())

    def erased(self, period_px: float) -> Self | None:
        """Without waves of up to that period, or None if too little of the view would be left."""
        view, sigma = self, max(1, _ERASING_SIGMA * period_px / self.factor)
        if sigma > _WIDEST_BLUR * self.side:
            return None
        while sigma > _HALVING_SIGMA:
            view, sigma = view.halved(), sigma / 2
        blurred = view.patch.blurred(sigma)
        # Near an edge the blur is lopsided, and what it leaves there beats with the edge.
        margin = math.ceil(1.5 * sigma)
        if blurred.valid is not None:
            disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * margin - 1,) * 2)
            blurred = replace(blurred, valid=cv2.erode(blurred.valid.view(np.uint8), disc) > 0)
        inner = blurred.cut(margin, margin, *(n - 2 * margin for n in blurred.grey.shape))
        return replace(view, patch=inner.flat()) if inner.area else None
