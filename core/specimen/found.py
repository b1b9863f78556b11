"""A specimen that has been found, ready for any measure."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from texture_scale.drawing.backdrop import backdrop
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.box import Box
from texture_scale.image.caution import Caution
from texture_scale.image.picture import Picture
from texture_scale.image.region import Region
from texture_scale.image.views import tiles
from texture_scale.specimen.sharpness import edge_blur_px
from texture_scale.types import Grey, Mask, Samples

Point = tuple[float, float]

_MUCH_MORE = 1.3
_BLUR_PATCHES = 4
_BLUR_PATCH_PX = 256


@dataclass(frozen=True)
class Exclusion:
    """Something that was left out unasked.

    Attributes:
        kind: `information_bar`, `border`, `surround`, `missing`, `scale_bar`, `label` or `ruler`.
        box: The rectangle round it: x, y, width and height in the image's pixels.
    """

    kind: str
    box: tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Specimen:
    """The part of a picture that gets measured.

    Attributes:
        box: The rectangle round the specimen, in the rows and columns of `picture.grey`.
        grey: That rectangle in the chosen colour. Pixels that were left out hold copies of the
            specimen, so they do not disturb its appearance, but they are no evidence either.
        lightness: The same array, unless `colour` is `mix`. Then it is the luma.
        valid: False at the pixels of `grey` that were left out, or None if there are none.
        colour: `luma`, `red`, `green`, `blue`, or a `mix` that shows what luma would lose.
        scale_bar: The two ends of a burnt-in scale bar, each as x and y in the original.
        clipped: The share that is lost in pure white or black, if it is large enough to matter.
        colour_counts: Whether a measure may look at `picture.rgb` too, as `colour="auto"` allows.
    """

    picture: Picture
    box: Box
    grey: Grey
    lightness: Grey
    valid: Mask | None = None
    colour: str = "luma"
    excluded: tuple[Exclusion, ...] = ()
    warnings: tuple[Caution, ...] = ()
    scale_bar: tuple[Point, Point] | None = None
    clipped: float = 0.0
    colour_counts: bool = False

    @property
    def region(self) -> Region:
        return self.picture.region_of(self.box)

    @property
    def region_or_none(self) -> Region | None:
        """The region as results give it, where None is the whole image."""
        whole = self.picture.origin is None and self.box == self.picture.whole
        return None if whole else self.region

    @property
    def area_px(self) -> int:
        """How many pixels are specimen."""
        return self.grey.size if self.valid is None else int(np.count_nonzero(self.valid))

    @property
    def rounded(self) -> bool:
        """Whether `grey` comes from colours that were stored as whole numbers."""
        return self.picture.rgb is not None and self.picture.rgb.dtype.kind == "u"

    @property
    @default_arithmetic
    def blur_px(self) -> float | None:
        """The width of its strongest edges: about 0.7 px if they are sharp. None if it is flat."""
        return edge_blur_px(tiles(self.grey, _BLUR_PATCH_PX, _BLUR_PATCHES))

    def part(self, region: Region | None) -> "Specimen":
        """What lies in `region`, such as a tile, without searching again. It may be all invalid."""
        return self if region is None else self._cut(self.picture.box_of(region).within(self.box))

    def square(self, symmetric: bool = False) -> "Specimen":
        """The largest square: the central one, unless another holds much more of the specimen.

        With an odd margin, `symmetric` adds the row or column that a flipped image would have.
        """
        box = self.box.central_square()
        if self.valid is not None and box != self.box:
            wide = self.box.shape[1] > self.box.shape[0]
            totals = np.cumsum(np.append(0, np.count_nonzero(self.valid, axis=0 if wide else 1)))
            held = totals[box.shape[0] :] - totals[: -box.shape[0]]
            if held.max() > _MUCH_MORE * held[(len(held) - 1) // 2]:
                shift = int(held.argmax()) - (len(held) - 1) // 2
                return self._cut(box.moved(0, shift) if wide else box.moved(shift, 0))
        if symmetric:
            down, right = ((whole - box.shape[0]) % 2 for whole in self.box.shape)
            box = box._replace(bottom=box.bottom + down, right=box.right + right)
        return self._cut(box)

    def _cut(self, box: Box) -> "Specimen":
        inner = box.relative_to(self.box).slices
        valid = None if self.valid is None or self.valid[inner].all() else self.valid[inner]
        grey, lightness = self.grey[inner], self.lightness[inner]
        return replace(self, box=box, grey=grey, lightness=lightness, valid=valid)

    @default_arithmetic
    def backdrop(self, long_side: int) -> Image.Image:
        """The specimen's rectangle for people to see: in colour, with what is left out hatched."""
        left_out = None if self.valid is None else ~self.valid
        return backdrop(self._shown[self.box.slices], long_side, left_out)

    @default_arithmetic
    def preview(self, long_side: int) -> Image.Image:
        """The whole picture in the same way, with the display range that suits the specimen."""
        left_out = np.ones(self.picture.grey.shape, bool)
        left_out[self.box.slices] = False if self.valid is None else ~self.valid
        return backdrop(self._shown, long_side, left_out)

    @property
    def _shown(self) -> Samples:
        return self.picture.grey if self.picture.rgb is None else self.picture.rgb
