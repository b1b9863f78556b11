"""Show the network a picture at every octave that matters, from coarse to fine.

One network serves all octaves, so sizes follow magnification by construction. A coarser octave has
first claim on an area, so the texture inside an element is not counted as further elements. Where
an octave is too large to read whole, a sample of tiles is read, which bounds the work.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from texture_scale.elements import network
from texture_scale.elements.contrast import standardised
from texture_scale.elements.network import BINS_LOG2_PX, COARSEST_STRIDE, STRIDE, doubled
from texture_scale.elements.votes import Reading, Votes
from texture_scale.image.frame import resample
from texture_scale.types import Grey, Mask

# In an octave's own pixels. Sizes in the first range are handed over to the next finer octave, and
# those in the second fade out, as do those in the third when there is no finer octave.
_HANDOVER_PX = (8.0, 13.0)
_TOO_LARGE_PX = (34.0, 44.0)
_TOO_SMALL_PX = (3.8, 4.8)
# A vote counts for nothing at the first chance, and in full at the second.
_SURE = (0.35, 0.75)

_SMALLEST_SIDE_PX = 32
_WHOLE_AREA_PX = 420_000
_CHEAP_AREA_PX = 110_000
_TILE_PX = 128
_CONTEXT_PX = 16
_TILES = 10
_ENLARGED_TILES = 5

# A view in which fewer are seen shows an object, such as a clump or a dish, and not its elements.
_LEAST_SEEN = 4
# A costly octave is read only if this share of the elements' area seems to need it.
_WORTH_READING = 0.12
_WORTH_ENLARGING = 0.7


@dataclass(frozen=True)
class _View:
    """A rectangle of one octave. `claimed` is how far coarser octaves took each of its cells."""

    top: int
    left: int
    claimed: Grey
    weight: float = 1.0


@dataclass(frozen=True)
class _Seen:
    view: _View
    reading: Reading
    valid: Mask

    @property
    def sure(self) -> Grey:
        reading = self.reading
        fits = _ramp(reading.size_px, _TOO_SMALL_PX) - _ramp(reading.size_px, _TOO_LARGE_PX)
        return _ramp(reading.chance, _SURE) * fits * self.valid

    def taken(self, last: bool) -> Grey:
        """An octave adds to the coarser ones' claims only as far as it is surer than they were."""
        kept = 1 if last else _ramp(self.reading.size_px, _HANDOVER_PX)
        return np.asarray((self.sure * kept - self.view.claimed).clip(0))

    @property
    def finer(self) -> Grey:
        """The chance that a cell lies on an unclaimed element too small for this octave."""
        small = self.reading.chances @ (1 - _ramp(np.exp2(BINS_LOG2_PX), _HANDOVER_PX))
        return np.asarray((small - self.view.claimed - 0.1).clip(0) * self.valid)


def survey(grey: Grey, valid: Mask) -> Votes:
    """The votes of every cell that lies on an element."""
    octaves = _octaves(grey, valid)
    coarsest = len(octaves) - 1
    views = [_View(0, 0, np.zeros(_cells(octaves[coarsest][0].shape), np.float32))]
    found: list[Votes] = []
    for octave in range(coarsest, -2, -1):
        seen = [_read(*octaves[max(octave, 0)], view, enlarged=octave < 0) for view in views]
        count = sum((one.sure / one.reading.size_px**2).sum() for one in seen) * STRIDE**2
        trusted = bool(count * 4 / math.pi >= _LEAST_SEEN) or any(part.count for part in found)
        last = octave < 0 or _is_last(seen, found, octave, grey.size)
        taken = [one.taken(last) * (trusted or last) for one in seen]
        found += [_votes(one, share, 2.0**octave) for one, share in zip(seen, taken, strict=True)]
        if last:
            break
        views = _finer_views(seen, taken, grey.size / 4.0 ** (octave - 1), octave)
    return Votes.joined(found)


def _ramp(values: Grey, ends: tuple[float, float]) -> Grey:
    return np.asarray(((values - ends[0]) / (ends[1] - ends[0])).clip(0, 1))


def _cells(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.ceil(side / STRIDE) for side in shape)


def _octaves(grey: Grey, valid: Mask) -> list[tuple[Grey, Mask]]:
    """The picture halved again and again. Pixels outside `valid` take no part in the averages."""
    octaves = [(grey, valid)]
    while min(grey.shape) >= 2 * _SMALLEST_SIDE_PX:
        if valid.all():
            grey = _halved(grey)
            valid = np.ones(grey.shape, bool)
        else:
            cover = _halved(valid.astype(np.float32))
            grey, valid = _halved(np.where(valid, grey, 0)) / cover.clip(0.25), cover >= 0.5
        octaves.append((grey, valid))
    return octaves


def _halved(values: Grey) -> Grey:
    rows, columns = (side // 2 for side in values.shape)
    even = values[: 2 * rows, : 2 * columns]
    return np.asarray(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA))


def _read(grey: Grey, valid: Mask, view: _View, enlarged: bool) -> _Seen:
    """Run the network on a view and a margin round it."""
    zoom = 2 if enlarged else 1
    corner, cells = (view.top, view.left), view.claimed.shape
    before = [min(start, _CONTEXT_PX) for start in corner]
    window = tuple(
        slice((start - margin) // zoom, (start + count * STRIDE + _CONTEXT_PX) // zoom)
        for start, margin, count in zip(corner, before, cells, strict=True)
    )
    grey, valid = grey[window], valid[window]
    if enlarged:
        grey = np.where(valid, grey, cv2.mean(grey, valid.astype(np.uint8))[0])
        grey, valid = resample(grey, 2 * grey.shape[1], 2 * grey.shape[0]), doubled(valid)
    spare = [
        (
            0,
            math.ceil(max(side, margin + count * STRIDE) / COARSEST_STRIDE) * COARSEST_STRIDE
            - side,
        )
        for side, margin, count in zip(valid.shape, before, cells, strict=True)
    ]
    core = tuple(
        slice(margin // STRIDE, margin // STRIDE + count)
        for margin, count in zip(before, cells, strict=True)
    )
    outputs = network.run(np.pad(standardised(grey, valid), spare), network.shipped_weights())
    middles = np.pad(valid, spare)[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
    return _Seen(view, Reading.of(outputs[core]), middles[core])


def _is_last(seen: list[_Seen], found: list[Votes], octave: int, area_px: int) -> bool:
    if octave > 0 and area_px / 4 ** (octave - 1) <= _CHEAP_AREA_PX:
        return False
    cell_px = (STRIDE * 2**octave) ** 2
    here = sum(one.taken(last=False).sum() * one.view.weight for one in seen)
    known = here + sum(part.mass.sum() for part in found) / cell_px
    finer = sum(one.finer.sum() * one.view.weight for one in seen)
    if octave == 0:
        return bool(finer <= _WORTH_ENLARGING * (known + finer))
    count = sum(part.count for part in found) + here * STRIDE**2 / _HANDOVER_PX[1] ** 2
    return bool(count > 2 * _LEAST_SEEN and finer < _WORTH_READING * (known + finer))


def _finer_views(seen: list[_Seen], taken: list[Grey], area_px: float, octave: int) -> list[_View]:
    """The same areas at the next octave, or a sample of their tiles."""
    views = [
        _View(
            2 * one.view.top,
            2 * one.view.left,
            doubled(one.view.claimed + share),
            one.view.weight,
        )
        for one, share in zip(seen, taken, strict=True)
    ]
    if area_px <= (_WHOLE_AREA_PX if octave else _CHEAP_AREA_PX):
        return views
    tiles, promise = [], []
    side = _TILE_PX // STRIDE
    for one, view in zip(seen, views, strict=True):
        finer = one.finer
        for row in range(0, view.claimed.shape[0], side):
            for column in range(0, view.claimed.shape[1], side):
                before = np.s_[row // 2 : (row + side) // 2, column // 2 : (column + side) // 2]
                if specimen := one.valid[before].sum() / (side / 2) ** 2:
                    claimed = view.claimed[row : row + side, column : column + side]
                    top, left = view.top + row * STRIDE, view.left + column * STRIDE
                    tiles.append(_View(top, left, claimed, view.weight))
                    promise.append(specimen * (0.1 + min(1, finer[before].sum() / 4)))
    return _sample(tiles, np.array(promise), _TILES if octave else _ENLARGED_TILES)


def _sample(tiles: list[_View], promise: Grey, count: int) -> list[_View]:
    """A systematic sample in proportion to promise. Weights undo the unequal chances."""
    if len(tiles) <= count:
        return tiles
    # Steps of the golden ratio through a list in rows cannot fall into one column.
    order = np.argsort(np.arange(len(tiles)) * 0.618034 % 1)
    chances = (count * promise / promise.sum()).clip(max=1)[order]
    chosen = np.flatnonzero(np.diff(np.floor(chances.cumsum() + 0.5), prepend=0))
    return [replace(tiles[order[n]], weight=tiles[order[n]].weight / chances[n]) for n in chosen]


def _votes(seen: _Seen, taken: Grey, zoom: float) -> Votes:
    rows, columns = at = np.nonzero(taken)
    size, offset = seen.reading.size_px[at].astype(float), seen.reading.offset[at]
    return Votes(
        x_px=zoom * (seen.view.left + STRIDE * (columns + 0.5) + offset[:, 0] * size / 2),
        y_px=zoom * (seen.view.top + STRIDE * (rows + 0.5) + offset[:, 1] * size / 2),
        size_px=zoom * size,
        area_px=taken[at].astype(float) * (zoom * STRIDE) ** 2,
        weight=np.full(len(size), seen.view.weight),
        chance=seen.reading.chance[at].astype(float),
        off_centre=np.hypot(*offset.T.astype(float)),
    )
