"""Show the network a picture at every octave that matters, from coarse to fine.

One network serves all octaves, so sizes follow magnification by construction. A coarser octave has
first claim on an area, so the texture inside an element is not counted as further elements. Where
an octave is too large to read whole, a sample of its tiles is read, which bounds the work.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from texture_scale.elements.octaves import Octaves, View
from texture_scale.elements.opinion import Opinion, read
from texture_scale.elements.votes import Votes
from texture_scale.types import Floats, Grey, Mask

# The bounds on the work. An octave of 320 × 320 px is always read. One of 512 × 512 px is read
# whole, and one of 640 × 640 px if its elements are scarce, so that each matters. Fewer tiles are
# read where there is no sign of elements, or where they are tiny.
_CHEAP_CELLS = 7_000
_WHOLE_CELLS = 17_000
_WHOLE_IF_SCARCE_CELLS = 26_000
_SCARCE = 400
_TILES = 10
_FEW_TILES = 4
_SIGN_CELLS = 3

# An octave that sees fewer has found an object, such as a clump or a dish, and not its elements.
_LEAST_SEEN = 4
# Once enough are seen, the next octave is read only if this share of their area seems to need it.
_ENOUGH_SEEN = 12
_WORTH_READING = 0.15
# More must need it if it is an enlargement, or a sample of scarce elements.
_WORTH_MORE = 0.5
# A tile with no sign of small elements keeps this chance, beside one that shows some.
_LEAST_PROMISE = 0.05
# Coarser votes are thinned to a sample that adds this much area, if this many elements are left.
_WORTH_THINNING = 0.1
_LEAST_THINNED = 10


def survey(grey: Grey, valid: Mask) -> Votes:
    """The votes of the cells that lie on elements."""
    octaves = Octaves(grey, valid)
    views = [octaves.coarsest()]
    found: list[Votes] = []
    while True:
        opinions = [read(octaves, view) for view in views]
        last = _is_last(opinions, found)
        trusted = last or _count(opinions, found) >= _LEAST_SEEN
        taken = [opinion.taken(last) * trusted for opinion in opinions]
        votes = Votes.joined(list(map(Opinion.votes, opinions, taken)))
        if votes.mass.sum() > _WORTH_THINNING * sum(coarser.mass.sum() for coarser in found):
            found = [_thinned(coarser, views) for coarser in found]
        found.append(votes)
        if last:
            return Votes.joined(found)
        views = _next_views(opinions, taken)


def _count(opinions: list[Opinion], found: list[Votes]) -> float:
    return sum(opinion.count for opinion in opinions) + sum(votes.count for votes in found)


def _is_last(opinions: list[Opinion], found: list[Votes]) -> bool:
    view = opinions[0].view
    next_cells = 4 * sum(opinion.valid.size for opinion in opinions)
    if view.octave < 0:
        return True
    if view.octave > 0 and next_cells <= _CHEAP_CELLS:
        return False

    def total(share: Callable[[Opinion], Grey]) -> float:
        return sum(float(share(opinion).sum()) * opinion.view.weight for opinion in opinions)

    known = total(lambda opinion: opinion.taken(last=True) * (1 - opinion.small))
    known += sum(votes.mass.sum() for votes in found) / view.cell_px**2
    finer = total(lambda opinion: opinion.finer)
    if view.octave == 0:
        return finer <= _WORTH_MORE * (known + finer)
    count, maybe = _count(opinions, found), total(lambda opinion: opinion.maybe_finer)
    needed = maybe
    # Sampling scarce elements would lose more than a closer look gains, if they can be made out.
    if (
        count < _SCARCE
        and next_cells > _WHOLE_IF_SCARCE_CELLS
        and finer < _WORTH_MORE * (known + finer)
    ):
        needed -= finer
    return count > _ENOUGH_SEEN and needed < _WORTH_READING * (known + maybe)


def _next_views(opinions: list[Opinion], taken: list[Grey]) -> list[View]:
    """The same areas at the next octave, or a sample of their tiles."""
    views = [opinion.view.finer(share) for opinion, share in zip(opinions, taken, strict=True)]
    signs = sum(opinion.maybe_finer.sum() for opinion in opinions)
    thorough = views[0].octave >= 0 and signs >= _SIGN_CELLS
    # An element that is small for an octave covers about four of its cells.
    scarce = thorough and _ENOUGH_SEEN < _count(opinions, []) < _SCARCE - signs / 4
    cells = sum(view.claimed.size for view in views)
    if len(views) == 1 and cells <= (_WHOLE_IF_SCARCE_CELLS if scarce else _WHOLE_CELLS):
        return views
    tiles, promise = [], []
    for opinion, view in zip(opinions, views, strict=True):
        for tile, before in view.tiles():
            if specimen := opinion.valid[before].sum():
                tiles.append(tile)
                promise.append(specimen * np.clip(opinion.finer[before].sum(), _LEAST_PROMISE, 1))
    return _sample(tiles, np.array(promise), _TILES if thorough else _FEW_TILES) or views[:1]


def _sample(tiles: list[View], promise: Floats, count: int) -> list[View]:
    """A systematic sample in proportion to promise. The weights undo the unequal chances."""
    if len(tiles) <= count:
        return tiles
    chances = (count * promise / promise.sum()).clip(max=1)
    order = np.argsort([_z_order(tile) for tile in tiles])
    chosen = order[np.diff(np.floor(chances[order].cumsum() + 0.5), prepend=0) > 0]
    return [replace(tiles[n], weight=tiles[n].weight / chances[n]) for n in sorted(chosen)]


def _z_order(tile: View) -> int:
    """A place on a curve that fills the plane, along which equal steps are spread evenly."""
    return 2 * int(f"{tile.row:b}", 4) + int(f"{tile.column:b}", 4)


def _thinned(votes: Votes, views: list[View]) -> Votes:
    """Keep a coarser octave's votes in the sampled tiles only, unless too few would be left.

    Large and small elements then come from the same places, as the interval assumes.
    """
    if all(view.weight == 1 for view in views):
        return votes
    weight = np.sum([view.weight * view.holds(votes.x_px, votes.y_px) for view in views], axis=0)
    thinned = replace(votes, weight=weight).where(weight > 0)
    return thinned if thinned.count >= _LEAST_THINNED else votes
