"""Every repeat of a specimen, from its weave to its whole pattern."""

import math
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from texture_scale.image.caution import Caution
from texture_scale.image.tones import sample_of
from texture_scale.lengths.patch import Patch
from texture_scale.structure.lattice import Lattice, find_cell, find_lattice, likely_lattice
from texture_scale.structure.layers import colour_layers, grain_layers
from texture_scale.structure.perspective import find_focus, keystone
from texture_scale.structure.scene import VIEW_PX, Scene
from texture_scale.structure.threads import thread_pitches
from texture_scale.types import Grey, Mask, Samples

# Doubling a square cell turns it, and lengthens its sides by √2 only. This is a little less.
_NEXT_REPEAT = 1.3
# Stripes over a cell must be more than its threads lying in pairs.
_NEXT_STRIPES = 2.2
# In widths of a lattice's cell: the blur that leaves 2% of it, and half of what is 3 times as wide.
_ERASING_SIGMA = 0.45
# A weave is looked for under a repeat of at least this many pixels, and is this many times finer.
_ROOM_FOR_A_WEAVE_PX, _WEAVES_PER_REPEAT = 20, 3.5

# These were chosen on generated cloths, the album and the materials.
_LEAST_DETAIL_SIGMA, _AMPLE_REPEATS = 4, 4
# As a share of the variance: less is moiré, or what a blur leaves of a finer repeat.
_FAINTEST_PATTERN = 0.015
# With more than this share left, a weave's swatch cannot stand for the cloth.
_BOLD_PATTERN = 0.25

_SEEN_ONCE = Caution(
    "repeat_seen_once",
    "A repeat is likely, but the image holds it less than twice. The swatch allows for it. "
    "To confirm it, use a wider view.",
)
_UNREPEATED = Caution(
    "pattern_beyond_view",
    "A larger pattern, or folds, lie over the repeat and do not repeat in this view, so the "
    "swatch may be too small. If there is a pattern, use a view that holds it twice.",
)


@dataclass(frozen=True)
class Repeats:
    """`lattices` run from fine to coarse. `unrepeated` is bold variation wider than them all."""

    lattices: list[Lattice] = field(default_factory=list)
    likely: Lattice = field(default_factory=list)
    thread_pitch_px: tuple[float, float] | None = None
    keystone: float | None = None
    unrepeated: bool = False

    @property
    def whole(self) -> Lattice:
        return self.lattices[-1] if self.lattices else []

    @property
    def weave(self) -> Lattice:
        return self.lattices[0] if self.thread_pitch_px or len(self.lattices) > 1 else []

    @property
    def warnings(self) -> list[Caution]:
        return [_SEEN_ONCE] if self.likely else [_UNREPEATED] * self.unrepeated

    @property
    def swatch_px(self) -> tuple[float, float] | None:
        """The upright box that holds a cell of every repeat."""
        boxes = [_box(lattice) for lattice in (*self.lattices, self.likely) if lattice]
        return (max(box[0] for box in boxes), max(box[1] for box in boxes)) if boxes else None


def find_repeats(
    grey: Grey, lengths_px: list[float], valid: Mask | None = None, rgb: Samples | None = None
) -> Repeats:
    """The repeats of an image whose levels of structure have `lengths_px`, fine to coarse."""
    scene = Scene.of(grey, valid)
    focus = find_focus(scene, lengths_px)
    search = _Search(scene, lengths_px[0], rgb, peaked=bool(focus and focus.peaked))
    if focus is None or not focus.promising:
        return search.run()
    face_on = replace(search, scene=replace(scene, tilt=focus.tilt))
    if not focus.sure:
        level = search.run()
        return level if level.lattices or not (tilted := face_on.run()).lattices else tilted
    tilted = face_on.run()
    # Bands that widen steadily, as in wood, look just like stripes in perspective.
    trusted = len(tilted.whole) == 2 or (tilted.whole and focus.crystalline)
    if trusted and focus.extent_px > min(grey.shape) / 2:
        return tilted
    # A tilt seen only in the middle may be a crease, and would then hide the pattern.
    level = search.run()
    if not level.lattices:
        return tilted if tilted.lattices else level
    return tilted if trusted and not _is_coarser(level.whole, tilted.whole) else level


@dataclass(frozen=True)
class _Search:
    """`peaked` says that the spectrum has peaks, as any cloth's does."""

    scene: Scene
    finest_px: float
    rgb: Samples | None
    peaked: bool

    def run(self) -> Repeats:
        scene, coarsest = self.scene, self.scene.coarsest
        close = scene.view(1, VIEW_PX)
        nearest = self._nearest(close)
        # A wider view places a large repeat more exactly.
        small = nearest and abs(nearest[-1]) < VIEW_PX / _AMPLE_REPEATS
        finest = self._beneath(nearest) or (nearest if small else [])
        lattices = [finest] if finest else []
        contrast = _variance(close)
        floor = _FAINTEST_PATTERN * contrast
        # Each view is four times as wide as the last, up to the whole.
        for factor in [coarsest >> n for n in range(2, coarsest.bit_length(), 2)][::-1]:
            _add_coarser(lattices, _View(scene.view(factor, VIEW_PX), factor), floor)
        rest = _add_coarser(lattices, _View(scene.view(coarsest), coarsest), floor)
        # A change of weave, with no change of shade, shows only at full resolution.
        _add(lattices, nearest)
        rests = [rest, *self._add_from_layers(lattices)]
        likely = next(filter(None, (_likely(view, lattices) for view in rests if view)), [])
        bold = rest and _variance(rest.patch) > _BOLD_PATTERN * contrast
        woven = lattices and len(lattices[0]) == 2
        return Repeats(
            lattices,
            likely,
            thread_pitches(scene, lattices[0]) if woven else None,
            keystone(scene.tilt, scene.shape) if scene.tilt else None,
            unrepeated=bool(bold and len(lattices) == 1),
        )

    def _nearest(self, close: Patch) -> Lattice:
        """What repeats at full resolution, without the folds and shadows that can drown it."""
        sigma = min(max(self.finest_px / 2, _LEAST_DETAIL_SIGMA), min(close.grey.shape) / 16)
        return find_lattice(_detail(close, sigma))

    def _beneath(self, found: Lattice) -> Lattice:
        """The weave under a repeat, which matches less well than the repeat does."""
        if not found or abs(found[-1]) < _ROOM_FOR_A_WEAVE_PX:
            return []
        longest = min(abs(found[-1]) / _WEAVES_PER_REPEAT, VIEW_PX / 8)
        under = _detail(self.scene.view(1, VIEW_PX * 2 // 3), longest / 6)
        return find_cell(_evened(under), longest)

    def _add_from_layers(self, lattices: list[Lattice]) -> list["_View | None"]:
        """Add what repeats only in colour or grain, and return what is left of each layer."""
        scene, factor = self.scene, self.scene.coarsest
        layers = [] if self.rgb is None else colour_layers(scene, self.rgb)
        if (lattices or self.peaked) and (len(lattices) < 2 or len(lattices[-1]) < 2):
            layers += grain_layers(scene, _width(lattices[0]) if lattices else self.finest_px)
        rests = []
        for layer in layers:
            # Erasing a large repeat would leave too little of one that is two or three times it.
            own = [fine for fine in lattices[:1] if _width(fine) < min(scene.shape) / 16]
            view = _View(scene.face_on(layer.patch, factor), factor)
            rests.append(_add_coarser(own, view, layer.floor))
            for found in own:
                _add(lattices, found)
        return rests


@dataclass(frozen=True)
class _View:
    patch: Patch
    factor: int


def _add_coarser(lattices: list[Lattice], view: _View, floor: float) -> _View | None:
    """Erase the last lattice and add what repeats then, until nothing does. Return what is left."""

    def adds(rest: _View) -> bool:
        return _add(lattices, [rest.factor * vector for vector in find_lattice(rest.patch)])

    # Stripes may be the rows of a cell, which erasing them would hide.
    if not lattices or len(lattices[-1]) == 1:
        smooth = _View(_smoothed(view.patch), view.factor)
        if _variance(smooth.patch) < floor:
            return None
        if not adds(smooth) and not lattices:
            return view
    while (rest := _erased(view, _width(lattices[-1]))) and _variance(rest.patch) >= floor:
        if not adds(rest):
            return rest
    return None


def _add(lattices: list[Lattice], found: Lattice) -> bool:
    """Add a lattice if it tells more than the last one, and say whether it did."""
    rows = lattices and len(found) > len(lattices[-1]) and _has_rows(found, lattices[-1][0])
    finer = lattices[:-1] if rows else lattices
    if not found or (finer and not _is_coarser(found, finer[-1])):
        return False
    lattices[:] = [*finer, found]
    return True


def _has_rows(cell: Lattice, period: complex) -> bool:
    """Whether stripes are only the rows of a cell, as the courses of a wall are."""
    rows = np.array([(vector / period).real for vector in cell])
    return bool(np.abs(rows - rows.round()).max() < 0.1 and abs(rows).max() < 2.5)


def _is_coarser(lattice: Lattice, other: Lattice) -> bool:
    ratio = _NEXT_STRIPES if len(lattice) < len(other) else _NEXT_REPEAT
    return abs(lattice[-1]) > ratio * abs(other[-1])


def _likely(view: _View, lattices: list[Lattice]) -> Lattice:
    patch, factor = view.patch, view.factor
    while patch.grey.size > (VIEW_PX * 2 // 3) ** 2:
        patch, factor = patch.halved(), 2 * factor
    # Under two periods, lighting cannot be told from the pattern, so edges decide.
    edges = _detail(_smoothed(patch), min(patch.grey.shape) / 24)
    found = [factor * vector for vector in likely_lattice(edges)]
    return found if found and (not lattices or _is_coarser(found, lattices[-1])) else []


def _width(lattice: Lattice) -> float:
    """The period of a lattice's longest wave: the greater height of its cell."""
    first, last = lattice[0], lattice[-1]
    return abs((last / first).imag * abs(first)) if len(lattice) == 2 else abs(first)


def _box(lattice: Lattice) -> tuple[float, float]:
    """The upright box round one cell. Stripes get a square that a whole period can cross."""
    if len(lattice) == 1:
        return abs(lattice[0]), abs(lattice[0])
    return sum(abs(vector.real) for vector in lattice), sum(abs(vector.imag) for vector in lattice)


def _erased(view: _View, width_px: float) -> _View | None:
    """A view without waves of up to that period, or None if too little of it would be left."""
    flat, factor = view.patch, view.factor
    sigma = max(1, _ERASING_SIGMA * width_px / factor)
    if sigma > min(flat.grey.shape) / 14:
        return None
    while sigma > 4:
        flat, factor, sigma = flat.halved(), 2 * factor, sigma / 2
    # Near an edge the blur is lopsided, and what it leaves there beats with the edge.
    margin = math.ceil(1.5 * sigma)
    rows, columns = (n - 2 * margin for n in flat.grey.shape)
    blurred = flat.blurred(sigma)
    if flat.valid is not None:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * margin - 1,) * 2)
        blurred = replace(blurred, valid=cv2.erode(flat.valid.view(np.uint8), disc) > 0)
    inner = blurred.cut(margin, margin, rows, columns)
    return _View(inner.flat(), factor) if inner.area else None


def _smoothed(flat: Patch) -> Patch:
    return flat.blurred(0.9)


def _detail(flat: Patch, sigma: float) -> Patch:
    return replace(flat, grey=_smoothed(flat).grey - flat.blurred(sigma).grey)


def _evened(detail: Patch) -> Patch:
    """With the same contrast everywhere, so that a pattern's few strong edges count for little."""
    typical = np.median(np.abs(sample_of(detail.grey, detail.valid)))
    limit = max(1.5 * typical, 0.1 * math.sqrt(_variance(detail)))
    return replace(detail, grey=detail.grey.clip(-limit, limit)).flat()


def _variance(flat: Patch) -> float:
    return float(np.square(flat.grey).sum() / max(flat.area, 1))
