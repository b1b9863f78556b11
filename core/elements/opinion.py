"""What the network makes of one view, cell by cell."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from texture_scale.elements import network
from texture_scale.elements.contrast import standardised
from texture_scale.elements.network import BINS_LOG2_PX, COARSEST_STRIDE, STRIDE
from texture_scale.elements.octaves import Octaves, View
from texture_scale.elements.votes import Votes
from texture_scale.types import Grey, Mask

# Ramps, in an octave's own pixels, chosen on generated pictures. The network errs least between
# 12 and 32 px, so it hands smaller elements over to the next octave, and doubtful ones sooner.
_HANDOVER_PX = (9.0, 18.0)
_UNRESOLVED_PX = (3.8, 4.8)
_TOO_LARGE_PX = (35.0, 42.0)
# Sizes for which the next octave is worth its cost, and an enlarged one.
_SMALL_PX = (8.0, 14.0)
_TINY_PX = (6.0, 9.0)
# A vote counts for nothing at the first chance, and in full at the second.
_SURE = (0.3, 0.8)
# Chances up to this are spread over any noisy background.
_IDLE_CHANCE = 0.1
# A cell's size is the mean of the bins within an octave of its likeliest.
_NEAR = (np.abs(BINS_LOG2_PX - BINS_LOG2_PX[:, None]) < 1.01).astype(np.float32)
_CONTEXT_CELLS = 4


@dataclass(frozen=True)
class Opinion:
    """Each array has a value for each cell of the view. Sizes are in the octave's pixels."""

    view: View
    valid: Mask
    size_px: Grey
    chance: Grey  # Of an element of about that size.
    small: Grey  # The chance of one that is better left to the next octave.
    unresolved: Grey  # The chance of one too small to make out, which noise also has.
    offset: Grey  # x and y to the element's centre, in radii.

    @cached_property
    def sure(self) -> Grey:
        fits = _ramp(self.size_px, _UNRESOLVED_PX) - _ramp(self.size_px, _TOO_LARGE_PX)
        return _ramp(self.chance, _SURE) * fits * self.valid

    @cached_property
    def finer(self) -> Grey:
        """How much of each cell seems to lie on small elements that nothing has claimed."""
        return self._unclaimed(self.small)

    @cached_property
    def maybe_finer(self) -> Grey:
        return self._unclaimed(self.small + self.unresolved)

    def _unclaimed(self, chance: Grey) -> Grey:
        return np.asarray((chance - _IDLE_CHANCE - self.view.claimed).clip(0) * self.valid)

    @property
    def count(self) -> float:
        """About how many elements are seen, claimed or not."""
        return float((self.sure / self.size_px**2).sum()) * STRIDE**2 * 4 / math.pi

    def taken(self, last: bool) -> Grey:
        """An octave adds to the coarser ones' claims only as far as it is surer than they were."""
        kept = 1 if last else _ramp(self.size_px * self.chance, _HANDOVER_PX)
        return np.asarray((self.sure * kept - self.view.claimed).clip(0))

    def votes(self, taken: Grey) -> Votes:
        view = self.view
        rows, columns = at = np.nonzero(taken)
        size_px = self.size_px[at].astype(float) * 2.0**view.octave
        return Votes(
            x_px=(view.column + columns + 0.5) * view.cell_px + self.offset[0][at] * size_px / 2,
            y_px=(view.row + rows + 0.5) * view.cell_px + self.offset[1][at] * size_px / 2,
            size_px=size_px,
            area_px=taken[at].astype(float) * view.cell_px**2,
            weight=np.full(len(size_px), view.weight),
            chance=self.chance[at].astype(float),
            centrality=self._centrality()[at].astype(float),
        )

    def _centrality(self) -> Grey:
        """Offsets are short both in an element's middle and on a wall, but converge only there."""
        x, y = self.offset
        spreading = cv2.Sobel(x, -1, 1, 0, ksize=1) + cv2.Sobel(y, -1, 0, 1, ksize=1)
        converging = (-spreading * self.size_px / (8 * STRIDE)).clip(0, 1)
        score = converging * (1 - np.sqrt(x * x + y * y) / 2) * self.chance
        return np.asarray(score * (score == cv2.dilate(score, np.ones((3, 3), np.uint8))))


def read(octaves: Octaves, view: View) -> Opinion:
    """Run the network on a view and on a margin round it."""
    corner = np.array([view.row, view.column])
    before, cells = corner.clip(max=_CONTEXT_CELLS), np.array(view.claimed.shape)
    start, end = (corner - before) * STRIDE, (corner + cells + _CONTEXT_CELLS) * STRIDE
    grey, valid = octaves.cut(view.octave, *start, *end)
    needed = np.maximum(grey.shape, (before + cells) * STRIDE)
    spare = [(0, more) for more in needed + -needed % COARSEST_STRIDE - grey.shape]
    core = tuple(map(slice, before, before + cells))
    outputs = network.run(np.pad(standardised(grey, valid), spare), network.shipped_weights())
    middles = np.pad(valid, spare)[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE][core]

    outputs = np.ascontiguousarray(outputs[core].transpose(2, 0, 1))
    odds = np.exp(outputs[:-2].clip(-30, 30))
    chances = odds[1:] / odds.sum(axis=0)
    near = chances * _NEAR[:, chances.argmax(axis=0)]
    chance = near.sum(axis=0)
    size_px = np.exp2(np.tensordot(BINS_LOG2_PX, near, 1) / chance)
    large = _ramp(np.exp2(BINS_LOG2_PX), _SMALL_PX if view.octave > 0 else _TINY_PX)
    small = np.tensordot(1 - large[1:], chances[1:], 1)
    return Opinion(view, middles, size_px, chance, small, chances[0], outputs[-2:])


def _ramp(values: Grey, ends: tuple[float, float]) -> Grey:
    return np.asarray(((values - ends[0]) / (ends[1] - ends[0])).clip(0, 1))
