"""Every repeat of a specimen, from its weave to its whole pattern."""

from dataclasses import dataclass, field, replace

from texture_scale.image.caution import Caution
from texture_scale.structure.lattice import Lattice, find_cell, find_lattice, likely_lattice
from texture_scale.structure.layers import colour_layers, grain_layers
from texture_scale.structure.nesting import extend, is_coarser, longest_wave, upright_box
from texture_scale.structure.perspective import find_focus, keystone
from texture_scale.structure.scene import VIEW_PX, Scene
from texture_scale.structure.threads import thread_pitches
from texture_scale.structure.view import View
from texture_scale.types import Grey, Mask, Samples

# All were chosen on generated cloths, the album and the materials.
# The close view loses whatever is wider than this blur, or than its finest level needs.
_LEAST_DETAIL_SIGMA = 4
# A view places a repeat well if it holds this many, and a weave is one that fits this often.
_AMPLE_REPEATS, _WEAVES_ACROSS = 4, 16
# A weave is looked for under a repeat of at least this many pixels, and is this many times finer.
_ROOM_FOR_A_WEAVE_PX, _WEAVES_PER_REPEAT = 20, 3.5
# The side of the views for that weave and for a likely repeat, and the latter's blur as a share.
_SMALL_VIEW_PX, _EDGE_SIGMA = 213, 1 / 24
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
        boxes = [upright_box(lattice) for lattice in (*self.lattices, self.likely) if lattice]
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
        return level if level.lattices else _either(face_on.run(), level)
    tilted = face_on.run()
    # Bands that widen steadily, as in wood, look just like stripes in perspective.
    trusted = len(tilted.whole) == 2 or (tilted.whole and focus.crystalline)
    if trusted and focus.extent_px > min(grey.shape) / 2:
        return tilted
    # A tilt seen only in the middle may be a crease, and would then hide the pattern.
    level = search.run()
    if not level.lattices:
        return _either(tilted, level)
    return tilted if trusted and not is_coarser(level.whole, tilted.whole) else level


def _either(first: Repeats, second: Repeats) -> Repeats:
    return first if first.lattices else second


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
        floor = _FAINTEST_PATTERN * close.variance
        # Each view is four times as wide as the last, up to the whole.
        for factor in [coarsest >> n for n in range(2, coarsest.bit_length(), 2)][::-1]:
            _add_coarser(lattices, scene.view(factor, VIEW_PX), floor)
        rest = _add_coarser(lattices, scene.view(coarsest), floor)
        # A change of weave, with no change of shade, shows only at full resolution.
        extend(lattices, nearest)
        rests = [rest, *self._add_from_layers(lattices)]
        likely = next(filter(None, (_likely(view, lattices) for view in rests if view)), [])
        bold = rest and rest.variance > _BOLD_PATTERN * close.variance
        woven = lattices and len(lattices[0]) == 2
        return Repeats(
            lattices,
            likely,
            thread_pitches(scene, lattices[0]) if woven else None,
            keystone(scene.tilt, scene.shape) if scene.tilt else None,
            unrepeated=bool(bold and len(lattices) == 1),
        )

    def _nearest(self, close: View) -> Lattice:
        """What repeats at full resolution, without the folds and shadows that can drown it."""
        sigma = min(max(self.finest_px / 2, _LEAST_DETAIL_SIGMA), close.side / _WEAVES_ACROSS)
        return find_lattice(close.detail(sigma))

    def _beneath(self, found: Lattice) -> Lattice:
        """The weave under a repeat, which matches less well than the repeat does."""
        if not found or abs(found[-1]) < _ROOM_FOR_A_WEAVE_PX:
            return []
        longest = min(abs(found[-1]) / _WEAVES_PER_REPEAT, VIEW_PX / 8)
        return find_cell(self.scene.view(1, _SMALL_VIEW_PX).detail(longest / 6).evened(), longest)

    def _add_from_layers(self, lattices: list[Lattice]) -> list[View | None]:
        """Add what repeats only in colour or grain, and return what is left of each layer."""
        scene, rests = self.scene, []
        layers = [] if self.rgb is None else colour_layers(scene, self.rgb)
        if (lattices or self.peaked) and (len(lattices) < 2 or len(lattices[-1]) < 2):
            layers += grain_layers(scene, longest_wave(lattices[0]) if lattices else self.finest_px)
        # Erasing a large repeat would leave too little of one that is two or three times it.
        weave = [w for w in lattices[:1] if longest_wave(w) < min(scene.shape) / _WEAVES_ACROSS]
        for layer in layers:
            own = weave.copy()
            rests.append(_add_coarser(own, scene.face_on(layer.patch, scene.coarsest), layer.floor))
            for found in own:
                extend(lattices, found)
        return rests


def _add_coarser(lattices: list[Lattice], view: View, floor: float) -> View | None:
    """Erase the last lattice and add what repeats then, until nothing does. Return what is left."""
    # Stripes may be the rows of a cell, which erasing them would hide.
    if not lattices or len(lattices[-1]) == 1:
        smooth = view.smoothed()
        if smooth.variance < floor:
            return None
        if not extend(lattices, find_lattice(smooth)) and not lattices:
            return view
    while (rest := view.erased(longest_wave(lattices[-1]))) and rest.variance >= floor:
        if not extend(lattices, find_lattice(rest)):
            return rest
    return None


def _likely(view: View, lattices: list[Lattice]) -> Lattice:
    while view.patch.grey.size > _SMALL_VIEW_PX**2:
        view = view.halved()
    # Under two periods, lighting cannot be told from the pattern, so edges decide.
    found = likely_lattice(view.smoothed().detail(_EDGE_SIGMA * view.side))
    return found if found and (not lattices or is_coarser(found, lattices[-1])) else []
