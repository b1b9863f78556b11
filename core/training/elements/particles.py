"""Separate elements: particles, rods, nuclei, pores, bubbles, sand and stones."""

import math

import cv2
import numpy as np

from texture_scale.training.elements import packing, surfaces
from texture_scale.training.elements.plain import plain_texture
from texture_scale.training.elements.scene import Dice, Field, Scene, blurred, slope
from texture_scale.training.elements.solids import (
    Relief,
    draw_solids,
    empty_relief,
    grow_clumps,
    place,
)
from texture_scale.training.elements.surfaces import per_element


def particles(dice: Dice, diameter_px: float) -> Scene:
    """Particles on a support, as microscopes show them."""
    kind = dice.pick(round=3.5, lumpy=2.5, angular=1, crystal=1.9, rod=0.8)
    layout = dice.pick(scattered=2.5, clumped=3.5, packed=1.5, ordered=1.3, heaped=1.5)
    if kind == "rod" and layout in ("packed", "ordered"):
        layout = "clumped"
    relief = _LAYOUTS[layout](dice, diameter_px / 2, kind)
    look = dice.pick(transmitted=0.5 if layout == "heaped" else 3, scanned=3, stained=2, lit=1)
    grey = _LOOKS[look](dice, relief, diameter_px)
    return Scene(_supported(dice, grey, relief, diameter_px), relief.labels)


def rods(dice: Dice, diameter_px: float) -> Scene:
    """Nanorods, needles or bacteria: in rafts, or dropped across each other."""
    if dice.chance(0.55):
        radii = packing.spread_radii(
            dice, diameter_px / 2, dice.side**2 * dice.scale(0.25, 1.3), dice.between(0.03, 0.25)
        )
        relief, seeds = empty_relief(dice.side), math.ceil(len(radii) / dice.scale(3, 40))
        gap, rafts = dice.between(-0.15, 0.7), dice.between(0.4, 1)
        grow_clumps(relief, draw_solids(dice, radii, "rod"), seeds, gap, rafts, dice.rng)
    else:
        radii = packing.spread_radii(
            dice, diameter_px / 2, dice.side**2 * dice.between(0.08, 0.5), dice.between(0.03, 0.3)
        )
        centres = packing.jostled(dice, radii * 1.3, dice.side, int(dice.between(0, 4)))
        relief, floors = empty_relief(dice.side), radii * dice.each(len(radii), 0, 4)
        place(relief, draw_solids(dice, radii, "rod"), np.arange(len(radii)), centres, floors)
    grey = _LOOKS[dice.pick(transmitted=5, scanned=2, stained=2)](dice, relief, diameter_px)
    return Scene(_supported(dice, grey, relief, diameter_px), relief.labels)


def silhouettes(dice: Dice, diameter_px: float) -> Scene:
    """Flat shapes on a plain ground, as in a backlit, drawn or segmented picture."""
    kind = dice.pick(round=6, lumpy=1.5, angular=1, crystal=1)
    layout = dice.pick(scattered=5, clumped=1, packed=1, ordered=2)
    relief = _LAYOUTS[layout](dice, diameter_px / 2, kind)
    # Where flat shapes touch, a line must part them.
    grey = _tones(dice, relief, dice.scale(0.005, 0.2)) * (relief.labels > 0)
    if layout != "scattered":
        grey[1:] *= (relief.labels[1:] == relief.labels[:-1]) | (relief.labels[:-1] == 0)
        grey[:, 1:] *= (relief.labels[:, 1:] == relief.labels[:, :-1]) | (
            relief.labels[:, :-1] == 0
        )
    return Scene(grey, relief.labels)


def nuclei(dice: Dice, diameter_px: float) -> Scene:
    """Stained nuclei or cultured cells, alone or in colonies, in the haze of their cytoplasm."""
    layout = dice.pick(scattered=2, clumped=2, packed=1)
    relief = _LAYOUTS[layout](dice, diameter_px / 2, "oval")
    haze = blurred((relief.labels > 0).astype(np.float32), diameter_px * dice.between(0.2, 0.6))
    haze *= dice.scale(0.02, 0.5) * (1 + 0.4 * dice.fractal(diameter_px))
    return Scene(_stained(dice, relief, diameter_px) + haze, relief.labels)


def sediment(dice: Dice, diameter_px: float) -> Scene:
    """Sand, seeds or gravel in daylight: in a heap, or bedded in something finer."""
    kind = dice.pick(lumpy=4, angular=5, round=0.5, rod=0.4)
    layout = dice.pick(heaped=5, packed=1.5, scattered=2.2, clumped=1.3)
    relief = _LAYOUTS[layout](dice, diameter_px / 2, kind)
    grey = _lit(dice, relief, diameter_px)
    matrix = dice.noise(dice.between(1.5, surfaces.SPECK_PX / 2)) * dice.scale(0.03, 0.25)
    matrix += dice.fractal(diameter_px * dice.scale(0.3, 2)) * dice.scale(0.02, 0.15)
    return Scene(grey * (1 + matrix * (relief.labels == 0)), relief.labels)


def pores(dice: Dice, diameter_px: float) -> Scene:
    """Irregular islands of one phase in another."""
    field = dice.noise(diameter_px * 0.9)
    field = field + dice.between(0, 0.35) * dice.noise(diameter_px * 0.35)
    depth = field - dice.between(0.65, 1.5)
    labels = cv2.connectedComponents((depth > 0).astype(np.uint8))[1].astype(np.int32)
    outwards = (1 - depth).clip(0, 1)
    rise = np.sqrt(depth.clip(0, dice.scale(0.05, 1)))
    rise /= rise.max() + 1e-6
    relief = Relief(labels, outwards, rise * diameter_px / 3, rise)
    grey = _LOOKS[dice.pick(transmitted=2, scanned=1, stained=2)](dice, relief, diameter_px)
    return Scene(_supported(dice, grey, relief, diameter_px), labels)


def _scattered(dice: Dice, radius_px: float, kind: str) -> Relief:
    radii = packing.draw_radii(dice, radius_px, dice.side**2 * dice.scale(0.03, 0.6))
    relief, solids = empty_relief(dice.side), draw_solids(dice, radii, kind)
    if dice.chance(0.4):
        grow_clumps(relief, solids, len(radii), dice.between(0, 0.5), 0.0, dice.rng)
    else:
        rounds = 0 if dice.chance(0.2) else 8
        centres = packing.jostled(dice, radii * dice.between(0.9, 1.5), dice.side, rounds)
        place(relief, solids, np.arange(len(radii)), centres, radii * dice.each(len(radii)))
    return relief


def _clumped(dice: Dice, radius_px: float, kind: str) -> Relief:
    radii = packing.draw_radii(dice, radius_px, dice.side**2 * dice.scale(0.1, 1.1))
    relief, solids = empty_relief(dice.side), draw_solids(dice, radii, kind)
    seeds = math.ceil(len(radii) / dice.scale(2, 120))
    gap = dice.between(-0.35, 0.05) if dice.chance(0.65) else dice.between(0, 0.6)
    rafts = dice.between(0, 1) ** 0.5 if kind in ("rod", "crystal") else 0.0
    grow_clumps(relief, solids, seeds, gap, rafts, dice.rng)
    return relief


def _packed(dice: Dice, radius_px: float, kind: str) -> Relief:
    radii = packing.draw_radii(dice, radius_px, dice.side**2 * dice.between(0.7, 0.98))
    centres = packing.jostled(dice, radii, dice.side, 25)
    shrink = dice.between(0.92, 1.08) if dice.chance(0.65) else dice.between(0.6, 0.95)
    return _monolayer(dice, radii * shrink, centres, kind)


def _ordered(dice: Dice, radius_px: float, kind: str) -> Relief:
    spacing = dice.between(0.94, 1.12) if dice.chance(0.6) else dice.scale(1.1, 3)
    centres = packing.lattice(dice, 2 * radius_px * spacing, dice.side, dice.chance(0.25))
    radii = radius_px * np.exp(dice.normal(len(centres)).astype(float) * dice.scale(0.005, 0.1))
    return _monolayer(dice, radii, centres, kind)


def _monolayer(dice: Dice, radii: Field, centres: Field, kind: str) -> Relief:
    """One layer, sometimes with bare patches and vacancies."""
    kept = dice.each(len(radii)) > (dice.scale(0.01, 0.2) if dice.chance(0.3) else 0)
    if dice.chance(0.35):
        columns, rows = centres.clip(0, dice.side - 1).astype(int).T
        cover = dice.noise(radii.mean() * dice.scale(4, 20))
        kept &= cover[rows, columns] > dice.between(-1, 0.5)
    relief, indices = empty_relief(dice.side), np.flatnonzero(kept)
    place(relief, draw_solids(dice, radii, kind), indices, centres[kept], np.zeros(len(indices)))
    return relief


def _heaped(dice: Dice, radius_px: float, kind: str) -> Relief:
    layers, cover = int(dice.rng.integers(2, 5)), dice.between(0.45, 0.9)
    radii = packing.draw_radii(dice, radius_px * 1.15, dice.side**2 * cover * layers)
    relief, solids = empty_relief(dice.side), draw_solids(dice, radii, kind)
    rounds, unevenness = int(dice.scale(2, 16)), dice.between(0.2, 1.5)
    hills = dice.noise(radius_px * dice.scale(4, 14)).clip(-2, 2) + 2
    mounded = dice.chance(0.2)
    for layer in range(layers):
        indices = np.arange(layer, len(radii), layers)
        centres = packing.jostled(dice, radii[indices], dice.side, rounds)
        columns, rows = centres.clip(0, dice.side - 1).astype(int).T
        floors = radius_px * (layer + unevenness * (dice.each(len(indices)) + hills[rows, columns]))
        kept = hills[rows, columns] > (1.6 + 0.25 * layer if mounded else -1)
        place(relief, solids, indices[kept], centres[kept], floors[kept].astype(float))
    return relief


def _transmitted(dice: Dice, relief: Relief, diameter_px: float) -> Field:
    """Transmission: darker where thicker, sometimes with shells, hollows and a defocus fringe."""
    inside = relief.labels > 0
    mass = relief.thickness * (1 + dice.scale(0.02, 0.5) * _mottle(dice, relief, diameter_px))
    mass /= max(1, float(mass.mean()))
    if dice.chance(0.22):
        core = ((dice.between(0.35, 0.88) - relief.outwards) * 12).clip(0, 1) * inside
        mass = mass * (
            1 + core * (dice.between(-0.85, 0) if dice.chance(0.6) else dice.scale(0.4, 3))
        )
    grey = np.exp(-dice.scale(0.3, 6) * mass.clip(0))
    if dice.chance(0.4):
        grey += dice.between(0, 1.5) * (grey - blurred(grey, diameter_px * dice.scale(0.02, 0.1)))
    return np.asarray(grey / (np.ptp(grey) + 1e-3))


def _scanned(dice: Dice, relief: Relief, diameter_px: float) -> Field:
    """Scanning electrons: bright or dim rims, a side that faces the detector, and dark hollows."""
    rim = relief.outwards ** dice.scale(1.5, 10) * dice.between(-0.7, 1.3)
    body = _tones(dice, relief, dice.scale(0.02, 0.3)) + rim
    body += dice.scale(0.01, 0.2) * _mottle(dice, relief, diameter_px)
    grey = np.where(relief.labels > 0, body, np.float32(dice.between(0, 0.9)))
    grey += dice.between(0, 0.5) * np.tanh(slope(dice, relief.height))
    return np.asarray(grey * _exposure(dice, relief, diameter_px))


def _stained(dice: Dice, relief: Relief, diameter_px: float) -> Field:
    """Flat stain or fluorescence, or only a ring as bubbles and phase contrast give."""
    body = _tones(dice, relief, dice.scale(0.02, 0.5))
    if dice.chance(0.7):
        body *= 1 + dice.scale(0.03, 0.35) * _mottle(dice, relief, diameter_px)
        body *= 1 - dice.between(-0.3, 0.8) * relief.outwards ** dice.scale(2, 8)
    if dice.chance(0.15):
        body *= 1 + dice.between(-0.9, 1.5) * (dice.noise(diameter_px / 6) - 1.2).clip(0, 0.4) * 2.5
    if dice.chance(0.25):
        ring = ((relief.outwards - dice.between(0.55, 0.9)) * 10).clip(0, 1)
        body = body * dice.between(-0.6, 0.4) + ring
    grey = body * (relief.labels > 0)
    if dice.chance(0.4):
        grey += dice.between(-0.7, 0.8) * blurred(grey, diameter_px * dice.scale(0.1, 0.5))
    return np.asarray(grey)


def _lit(dice: Dice, relief: Relief, diameter_px: float) -> Field:
    """Reflected light: a colour for each grain, shading, shadows and glints."""
    colour = _tones(dice, relief, dice.scale(0.08, 0.6))
    colour *= 1 + dice.scale(0.02, 0.22) * _mottle(dice, relief, diameter_px)
    grey = np.where(relief.labels > 0, colour, np.float32(dice.between(0.3, 1.2)))
    bumps = dice.fractal(diameter_px / 3) * diameter_px * dice.scale(0.003, 0.04)
    facing = np.tanh(slope(dice, relief.height + bumps))
    grey *= 1 + dice.between(0.05, 0.7) * facing
    grey *= 1 - dice.between(0, 0.5) * relief.outwards**4
    if dice.chance(0.6):
        shift = np.rint(dice.normal(2) * diameter_px * dice.between(0.04, 0.15)).astype(int)
        above = np.roll(relief.height, shift, (0, 1)) - relief.height
        shadow = blurred((above * 8 / diameter_px - 0.6).clip(0, 1), diameter_px * 0.03)
        grey *= 1 - dice.between(0.2, 0.85) * shadow
    if dice.chance(0.3):
        grey += dice.between(0.2, 1) * surfaces.specks(dice, diameter_px)
    return np.asarray(grey * _exposure(dice, relief, diameter_px))


def _tones(dice: Dice, relief: Relief, spread: float) -> Field:
    logs = dice.normal(int(relief.labels.max()) + 1).clip(-3, 2)
    return per_element(np.exp(spread * logs), relief.labels)


def _mottle(dice: Dice, relief: Relief, diameter_px: float) -> Field:
    return surfaces.mottle(dice, relief.labels, diameter_px)


def _exposure(dice: Dice, relief: Relief, diameter_px: float) -> Field:
    """Less light reaches what lies below its surroundings."""
    below = blurred(relief.height, diameter_px * dice.scale(0.1, 0.6)) - relief.height
    return np.asarray(np.exp(-dice.scale(0.3, 4) * (below / diameter_px).clip(-0.05, 1)))


def _supported(dice: Dice, grey: Field, relief: Relief, diameter_px: float) -> Field:
    """Add the support's own texture, and dirt."""
    if dice.chance(0.6):
        support = plain_texture(dice) if dice.chance(0.3) else dice.fractal(dice.scale(2, 60))
        hidden = np.float32(dice.between(0, 1)) * (relief.labels > 0)
        grey = grey + dice.scale(0.01, 0.16) * support * (1 - hidden)
    if dice.chance(0.15):
        grey = grey + dice.between(-0.7, 0.7) * surfaces.specks(dice, diameter_px)
    return grey


_LAYOUTS = {
    "scattered": _scattered,
    "clumped": _clumped,
    "packed": _packed,
    "ordered": _ordered,
    "heaped": _heaped,
}
_LOOKS = {"transmitted": _transmitted, "scanned": _scanned, "stained": _stained, "lit": _lit}
