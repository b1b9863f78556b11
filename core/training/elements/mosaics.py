"""Elements that fill the plane: cells, metal grains and foams. Each ends in its wall's middle."""

import math

import cv2
import numpy as np

from texture_scale.thv.kernels.simd import compiled
from texture_scale.training.elements import packing, surfaces
from texture_scale.training.elements.scene import (
    Dice,
    Field,
    Labels,
    Scene,
    blurred,
    centres,
    slope,
)
from texture_scale.training.elements.surfaces import per_element


def cells(dice: Dice, diameter_px: float) -> Scene:
    """Epithelia, endothelia, muscle and plant tissue, with or without nuclei."""
    labels = _tiling(dice, diameter_px, regular=0.55)
    count = int(labels.max()) + 1
    edges = _edges(dice, labels, dice.between(0, 0.6))
    width = max(1.0, diameter_px * dice.scale(0.025, 0.26))
    walls = _thickened(edges, width)
    if dice.chance(0.7):
        fading = dice.between(0, 0.45) * dice.noise(diameter_px * dice.scale(0.15, 1.5))
        walls *= (1 + fading).clip(0)
    grey = per_element(dice.normal(count) * dice.scale(0.02, 0.4), labels)
    grey += dice.scale(0.02, 0.3) * surfaces.mottle(dice, labels, diameter_px)
    if dice.chance(0.3):
        grey += dice.between(-0.4, 1) * _nuclei(dice, labels, diameter_px) * dice.sign()
    grey = grey * (1 - dice.between(0, 1) * walls.clip(0, 1)) - walls
    if dice.chance(0.5):
        domes = -blurred(edges, diameter_px * dice.between(0.06, 0.2)) * diameter_px / 4
        grey += dice.between(0, 1) * domes
        grey += slope(dice, domes) * diameter_px * dice.scale(0.01, 0.25)
    if dice.chance(0.15):
        grey += dice.between(-1, 1) * surfaces.specks(dice, diameter_px)
    return _with_gaps(dice, Scene(grey, labels), diameter_px)


def grains(dice: Dice, diameter_px: float) -> Scene:
    """Etched metal, ceramic or rock. A twin is a part of its grain, as metallographers count."""
    labels = _tiling(dice, diameter_px, regular=0.05)
    count = int(labels.max()) + 1
    tinted = dice.chance(0.55)
    tint = dice.scale(0.15, 0.8) if tinted else dice.scale(0.01, 0.15)
    tones = per_element(dice.normal(count), labels)
    if dice.chance(0.2):
        second_phase = per_element(dice.each(count) < dice.between(0.1, 0.5), labels)
        pearlite = dice.between(1, 2.5) + dice.between(0, 1) * dice.noise(dice.between(1.5, 3))
        tones -= second_phase * pearlite * np.float32(0.5 / tint)
    edges = _edges(dice, labels, dice.between(0.2, 1.25 if tinted else 1.05))
    edges *= (1 + dice.between(0, 0.5) * dice.noise(diameter_px * dice.scale(0.1, 0.8))).clip(0)
    if dice.chance(0.5):
        twins = _twins(dice, labels, diameter_px)
        tones += twins * per_element(dice.normal(count) * dice.between(0.5, 1.4), labels)
        lines = cv2.morphologyEx(twins, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        edges = np.maximum(edges, lines * dice.between(0, 0.6) * (edges == 0))
    walls = _thickened(edges, max(1.0, diameter_px * dice.scale(0.015, 0.1)))
    grey = tint * tones - walls * (dice.between(0, 1) if tinted else 1)
    grey += dice.scale(0.015, 0.2) * surfaces.mottle(dice, labels, diameter_px)
    if dice.chance(0.25):
        grey += slope(dice, blurred(tones * dice.between(0, 1) - walls, 1)) * dice.between(0.3, 2)
    if dice.chance(0.45):
        grey -= dice.between(0.2, 1.3) * surfaces.specks(dice, diameter_px)
    if dice.chance(0.25):
        scratches = surfaces.strands(dice, int(dice.scale(1, 25)), 1, 0, dice.scale(0.02, 2))
        grey -= dice.between(0.05, 0.5) * scratches
    return Scene(grey, labels)


def foam(dice: Dice, diameter_px: float) -> Scene:
    """Bubbles, fat cells or sintered grains: cells whose corners have rounded off."""
    labels = _tiling(dice, diameter_px, regular=0.3)
    edges = _edges(dice, labels, 0)
    sigma = max(1.0, diameter_px * dice.between(0.06, 0.14))
    # About 1 on a lone wall, and more where three meet.
    nearness = blurred(edges, sigma) * sigma * 2.1
    level = dice.between(0.85, 1.25)
    solid = np.maximum((nearness > level).astype(np.float32), _thickened(edges, sigma / 3))
    depth = (1 - nearness / level).clip(0)
    grey = per_element(dice.normal(int(labels.max()) + 1) * dice.scale(0.02, 0.3), labels)
    grey += dice.between(-0.7, 0.7) * depth + slope(dice, depth) * sigma * dice.scale(0.05, 1.5)
    grey += dice.scale(0.02, 0.25) * surfaces.mottle(dice, labels, diameter_px)
    if dice.chance(0.3):
        behind = _thickened(_edges(dice, _tiling(dice, diameter_px, 0.3), 0.5), sigma)
        grey += dice.between(0.1, 0.45) * blurred(behind, sigma * dice.between(0.2, 0.8))
    hollow = dice.between(0, 1.2) * dice.chance(0.3) * ((nearness - level) * 5).clip(0, 1)
    return Scene(grey * (1 - solid) + solid - hollow, labels * (nearness <= level * 1.15))


def _tiling(dice: Dice, diameter_px: float, regular: float) -> Labels:
    """Cells round sites, or in courses like bricks, with walls that may wander."""
    if dice.chance(0.07):
        labels = _courses(dice, diameter_px)
    else:
        labels = _territories(dice, diameter_px / 2, dice.chance(regular))
    if dice.chance(0.3):
        return labels
    grain = diameter_px * dice.scale(0.15, 1.5)
    reach = grain * dice.scale(0.03, 0.22)
    x, y = dice.x + reach * dice.noise(grain), dice.y + reach * dice.noise(grain)
    warped = cv2.remap(labels.astype(np.float32), x, y, cv2.INTER_NEAREST, None, cv2.BORDER_REFLECT)
    return warped.astype(np.int32)


def _courses(dice: Dice, diameter_px: float) -> Labels:
    along, across = dice.axes()
    aspect = 1 if dice.chance(0.3) else dice.scale(1, 4)
    height = 0.886 * diameter_px / math.sqrt(aspect)
    rows = ((across - across.min()) / height + dice.between(0, 1)).astype(np.int32)
    count = int(rows.max()) + 1
    bond = dice.pick(stacked=1, running=1, random=2)
    shifts = (
        dice.each(count) if bond == "random" else np.arange(count) % 2 * (bond == "running") / 2
    )
    steps = (along - along.min()) / (height * aspect) + shifts[rows] + 1
    if bond == "random":
        steps += 0.3 * np.sin(steps * 2.1 + 40 * shifts[rows])
    return np.asarray(1 + rows + count * steps.astype(np.int32))


def _territories(dice: Dice, radius_px: float, regular: bool) -> Labels:
    stretch = math.sqrt(dice.scale(1, 3.5) if dice.chance(0.25) else dice.scale(1, 1.25))
    angle = dice.between(0, math.pi / 2)
    cos, sin = math.cos(angle), math.sin(angle)
    side = dice.side * stretch * (cos + sin)
    if regular and dice.chance(0.2):
        sites = packing.lattice(dice, radius_px * 1.9, side, square=False)
        radii = np.full(len(sites), radius_px)
    else:
        radii = (
            packing.spread_radii(dice, radius_px, side**2, dice.between(0.03, 0.2))
            if regular
            else packing.draw_radii(dice, radius_px, side**2)
        )
        rounds = int(dice.between(4, 16) if regular else dice.scale(0.4, 8))
        sites = packing.jostled(dice, radii * 0.95, side, rounds)
    frame = np.array([[cos * stretch, sin * stretch], [-sin / stretch, cos / stretch]])
    sites = (sites - side / 2) @ frame + dice.side / 2
    # Each cell may also grow fastest in a direction of its own.
    own = dice.scale(0.01, 0.25) * dice.rng.standard_normal((len(sites), 2))
    skews = np.stack([own, own[:, ::-1] * [1, -1]], axis=1) * (0.4 if regular else 1)
    metrics = np.linalg.inv(frame) @ (np.eye(2) + skews.clip(-0.4, 0.4))
    reaches = stretch * (radii + 2.2 * radius_px)
    labels = np.ones((dice.side, dice.side), np.int32)
    _claim(labels, sites, metrics, radii * dice.between(0.5, 1), reaches)
    return labels


@compiled
def _claim(labels: Labels, sites: Field, metrics: Field, starts: Field, reaches: Field) -> None:
    """Give each pixel to the site that reaches it first, each having a head start."""
    side = len(labels)
    soonest = np.full((side, side), np.inf, np.float32)
    for site in range(len(sites)):
        x, y, reach, start = sites[site, 0], sites[site, 1], reaches[site], starts[site]
        a, b, c, d = metrics[site].ravel()
        left, right = max(0, int(x - reach)), max(0, int(x + reach) + 1)
        for row in range(max(0, int(y - reach)), min(side, int(y + reach) + 1)):
            times, owners = soonest[row, left:right], labels[row, left:right]
            for n in range(len(times)):
                dx, dy = left + n - x, row - y
                time = math.sqrt((dx * a + dy * c) ** 2 + (dx * b + dy * d) ** 2) - start
                owners[n] = site + 1 if time < times[n] else owners[n]
                times[n] = min(time, times[n])


def _edges(dice: Dice, labels: Labels, fading: float) -> Field:
    """One-pixel boundaries. That between each two cells is fainter by up to `fading`."""
    edges = np.zeros(labels.shape, np.float32)
    strengths = (1 - fading * dice.each(1009)).clip(0)
    for one, other, drawn in (
        (labels[1:], labels[:-1], edges[1:]),
        (labels[:, 1:], labels[:, :-1], edges[:, 1:]),
    ):
        differ = one != other
        drawn[differ] = strengths[(one[differ].astype(int) + 17) * (other[differ] + 17) % 1009]
    return edges


def _thickened(edges: Field, width_px: float) -> Field:
    whole = max(1, round(width_px))
    pen = cv2.getStructuringElement(
        cv2.MORPH_ELLIPSE if whole > 2 else cv2.MORPH_RECT, (whole,) * 2
    )
    # Thin lines are made stronger, since averaging the picture down will fade them.
    return cv2.dilate(edges, pen) * (1.5 if whole == 1 else 1)


def _nuclei(dice: Dice, labels: Labels, diameter_px: float) -> Field:
    count = int(labels.max()) + 1
    radius, stray = diameter_px * dice.between(0.1, 0.28), diameter_px * dice.between(0.02, 0.15)
    x, y = (
        (along - per_element(centre + stray * dice.normal(count), labels))
        * per_element(dice.each(count, 0.8, 1.25), labels)
        for along, centre in zip((dice.x, dice.y), centres(labels), strict=True)
    )
    shown = per_element(dice.each(count) < dice.between(0.4, 1.5), labels)
    return np.asarray((radius - np.sqrt(x * x + y * y)).clip(0, 1) * shown)


def _twins(dice: Dice, labels: Labels, diameter_px: float) -> Field:
    """1 in straight, parallel bands that cross some of the grains."""
    count = int(labels.max()) + 1
    pitch = diameter_px * dice.scale(0.35, 1.2) * dice.each(count, 0.6, 1.6)
    phase = surfaces.bearings(dice, labels) * per_element(2 * math.pi / pitch, labels)
    level = np.where(dice.each(count) < dice.between(0.25, 0.95), dice.each(count, 0, 1.2), 2)
    bands = np.sin(phase) + 0.5 * np.sin(1.7 * phase) > per_element(level, labels)
    return np.asarray(bands, np.float32)


def _with_gaps(dice: Dice, scene: Scene, diameter_px: float) -> Scene:
    """Sometimes a tissue has an edge, or holes."""
    if not dice.chance(0.1):
        return scene
    x, y = centres(scene.labels)
    cover = dice.noise(diameter_px * dice.scale(2, 8))
    kept = per_element(cover[y.astype(int), x.astype(int)] > dice.between(-1, 0.3), scene.labels)
    rimmed = cv2.dilate(kept.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    grey = np.where(rimmed, scene.grey, np.float32(dice.between(-1, 0.4)))
    return Scene(grey, scene.labels * kept)
