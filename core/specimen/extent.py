"""The pixels that are still taken to be specimen."""

from dataclasses import dataclass

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.specimen.intrusions.intrusion import Intrusion
from texture_scale.types import Mask, Samples

# An intrusion that lies mostly under a mask, or under another intrusion, is not worth listing.
_FAIR_PART = 0.25


@dataclass(frozen=True, eq=False)
class Extent:
    """The smallest `box` that holds them, and which of its pixels they are, unless all."""

    box: Box
    valid: Mask | None = None

    @classmethod
    def around(cls, kept: Mask, box: Box) -> "Extent":
        """From the pixels of `box` that are `kept`."""
        inner = Box.around(kept)
        valid = np.ascontiguousarray(kept[inner.slices])
        return cls(inner.moved(box.top, box.left), None if valid.all() else valid)

    def without(self, intrusions: list[Intrusion]) -> tuple["Extent", list[Intrusion]]:
        """What is left, and those of `intrusions` that took a fair part of their own area."""
        if not intrusions:
            return self, []
        kept = np.ones(self.box.shape, bool) if self.valid is None else self.valid.copy()
        taken = []
        for one in intrusions:
            place = one.box.relative_to(self.box).slices
            pixels = np.ones(one.box.shape, bool) if one.pixels is None else one.pixels
            if np.count_nonzero(kept[place] & pixels) > _FAIR_PART * np.count_nonzero(pixels):
                taken.append(one)
            kept[place] &= ~pixels
        return Extent.around(kept, self.box), taken

    def blanked(self, rgb: Samples) -> Samples:
        """The box's colours, with the specimen's mean colour wherever it is not specimen."""
        rgb = rgb[self.box.slices]
        if self.valid is None:
            return rgb
        rgb = rgb.copy()
        rgb[~self.valid] = cv2.mean(rgb, self.valid.view(np.uint8))[:3]
        return rgb
