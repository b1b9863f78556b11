"""The shapes of particles, and their painting into maps of depth and thickness."""

import math
from typing import NamedTuple

import numpy as np

from texture_scale.thv.kernels.simd import compiled
from texture_scale.training.elements.scene import Dice, Field, Labels

_SPOKES = 64
_OUTLINES = 12
_ANGLES = np.linspace(-math.pi, math.pi, _SPOKES + 1)


class Solids(NamedTuple):
    """Particles, each an outline that is scaled, cut in two and pulled apart by a shaft."""

    outlines: Field  # (kinds, spokes): the distance to the edge at each angle, about 1.
    profile: Field  # The height from the middle to the edge, 1 to 0.
    length: Field  # Half of the outline's size along the particle. The rest are one a particle.
    width: Field
    shaft: Field
    angle: Field
    density: Field


class Relief(NamedTuple):
    """What is seen from above at each pixel."""

    labels: Labels
    outwards: Field  # 0 in a particle's middle, and 1 at its edge.
    height: Field
    thickness: Field  # Summed through all the particles, as a transmitted beam meets them.


def empty_relief(side: int) -> Relief:
    outwards, height, thickness = np.zeros((3, side, side), np.float32)
    return Relief(np.zeros((side, side), np.int32), outwards, height, thickness)


def draw_solids(dice: Dice, radii: Field, kind: str) -> Solids:
    """Particles of one kind, with about the areas of discs of these radii."""
    count = len(radii)
    corners = int(dice.rng.choice([3, 4, 4, 4, 5, 6, 6, 6]))
    roughness, rounding = dice.scale(0.015, 0.16), dice.scale(3, 40)
    stretch = np.exp(np.abs(dice.normal(count)) * dice.between(0.05, 0.55))
    aspect = np.ones(count)
    if kind == "round":
        outlines = [_lumpy(dice, roughness / 8) for _ in range(_OUTLINES)]
        stretch **= dice.between(0, 0.4)
    elif kind == "oval":
        outlines = [_lumpy(dice, roughness / 2) for _ in range(_OUTLINES)]
        stretch *= dice.between(1, 1.5)
    elif kind == "lumpy":
        outlines = [_lumpy(dice, roughness) for _ in range(_OUTLINES)]
        stretch *= dice.scale(1, 2.5) if dice.chance(0.25) else 1
    elif kind == "angular":
        outlines = [
            _polygon(dice, int(sides), 0.2, rounding) * _lumpy(dice, roughness / 3)
            for sides in dice.rng.integers(4, 9, _OUTLINES)
        ]
    elif kind == "crystal":
        outlines = [_polygon(dice, corners, roughness / 2, rounding) for _ in range(_OUTLINES)]
        stretch **= dice.between(0, 0.6)
    else:
        outlines = [_polygon(dice, 4, 0, dice.scale(2, 8) if dice.chance(0.6) else 2)]
        stretch **= 0.3
        aspect = dice.scale(2, 15) * np.exp(dice.normal(count) * dice.between(0.03, 0.35))
        aspect = np.where(dice.each(count) < dice.scale(0.01, 0.3), 1, aspect.clip(1))
    table = np.array(outlines)
    table /= np.sqrt((table**2).mean(axis=1, keepdims=True))
    width = radii / np.sqrt(stretch + (aspect - 1) * 4 / math.pi)
    flatness = 2 if dice.chance(0.6 if kind == "round" else 0.3) else dice.scale(1.5, 20)
    disorder = dice.scale(0.03, 0.6) if dice.chance(0.25) else 10
    return Solids(
        outlines=table,
        profile=np.sqrt(1 - np.linspace(0, 1, 65) ** flatness),
        length=width * stretch,
        width=width,
        shaft=width * (aspect - 1),
        angle=dice.between(0, math.pi) + disorder * dice.normal(count).astype(float),
        density=np.exp(dice.normal(count) * dice.between(0, 0.55)),
    )


def _lumpy(dice: Dice, roughness: float) -> Field:
    lobes = np.arange(2, 10)[:, None]
    waves = dice.normal(8, 1) * (2 / lobes) ** 1.3 * np.cos(lobes * _ANGLES + 9 * dice.normal(8, 1))
    return np.asarray(np.exp(roughness * waves.sum(axis=0)))


def _polygon(dice: Dice, sides: int, disorder: float, sharpness: float) -> Field:
    normals = (np.arange(sides)[:, None] + disorder * dice.normal(sides, 1)) * 2 * math.pi / sides
    nearness = np.cos(_ANGLES - normals).clip(0) * np.exp(disorder * dice.normal(sides, 1))
    return np.asarray((nearness**sharpness).sum(axis=0).clip(0.5**sharpness) ** (-1 / sharpness))


@compiled
def place(relief: Relief, solids: Solids, indices: Field, centres: Field, floors: Field) -> None:
    """Paint particles at given centres, each resting on a floor of its own height."""
    for n, index in enumerate(indices):
        _paint(relief, solids, index, centres[n, 0], centres[n, 1], floors[n])


@compiled
def grow_clumps(
    relief: Relief, solids: Solids, seeds: int, gap: float, rafts: float, rng: np.random.Generator
) -> None:
    """Paint each particle against an earlier one, `gap` widths away, where there is room.

    A share `rafts` of them lie side by side with their neighbour, as rods and cubes do.
    """
    side = len(relief.labels)
    placed = np.zeros((len(solids.width), 3))
    count = 0
    for index in range(len(solids.width)):
        for _ in range(40):
            x, y, towards = rng.random() * side, rng.random() * side, rng.random() * 2 * math.pi
            near = far = 0.0
            if index >= seeds and count:
                x, y, number = placed[int(rng.random() * count)]
                other = int(number)
                if rng.random() < rafts:
                    solids.angle[index] = solids.angle[other] + 0.06 * rng.standard_normal()
                    quarters = 1 + 2 * int(2 * rng.random()) + (rng.random() < 0.25)
                    towards = solids.angle[other] + quarters * math.pi / 2 + 0.05 * towards - 0.15
                near = 0.7 * (solids.width[index] + solids.width[other])
                far = (1.2 + gap) * (solids.length[index] + solids.length[other])
                far += solids.shaft[index] + solids.shaft[other]
            step, cos, sin = (
                max(0.5, 0.1 * solids.width[index]),
                math.cos(towards),
                math.sin(towards),
            )
            while near <= far and not _fits(
                relief.labels, solids, index, x + near * cos, y + near * sin, gap
            ):
                near += step
            x, y = x + near * cos, y + near * sin
            if near <= far and 0 <= x < side and 0 <= y < side:
                _paint(relief, solids, index, x, y, 0.0)
                placed[count] = x, y, float(index)
                count += 1
                break


_PROBES = np.array(
    [(spoke, math.cos(_ANGLES[spoke]), math.sin(_ANGLES[spoke])) for spoke in range(0, _SPOKES, 3)]
)


@compiled
def _fits(labels: Labels, solids: Solids, index: int, x: float, y: float, gap: float) -> bool:
    side = len(labels)
    if 0 <= x < side and 0 <= y < side and labels[int(y), int(x)]:
        return False
    outline = solids.outlines[index % len(solids.outlines)]
    cos, sin = math.cos(solids.angle[index]), math.sin(solids.angle[index])
    for probe in range(len(_PROBES)):
        spoke, along, across = _PROBES[probe]
        reach = outline[int(spoke)] + gap
        u = along * (reach * solids.length[index] + solids.shaft[index])
        v = across * reach * solids.width[index]
        column, row = x + u * cos - v * sin, y + u * sin + v * cos
        if 0 <= column < side and 0 <= row < side and labels[int(row), int(column)]:
            return False
    return True


@compiled
def _paint(relief: Relief, solids: Solids, index: int, x: float, y: float, floor: float) -> None:
    labels, outwards, heights, thickness = relief
    outline, profile = solids.outlines[index % len(solids.outlines)], solids.profile
    length, width, shaft = solids.length[index], solids.width[index], solids.shaft[index]
    cos, sin = math.cos(solids.angle[index]), math.sin(solids.angle[index])
    longest, density = outline.max(), solids.density[index]
    wide, tall = longest * length + shaft * abs(cos), longest * length + shaft * abs(sin)
    for row in range(max(0, int(y - tall)), min(len(labels), int(y + tall) + 2)):
        for column in range(max(0, int(x - wide)), min(len(labels), int(x + wide) + 2)):
            u = (column - x) * cos + (row - y) * sin
            v = ((row - y) * cos - (column - x) * sin) / width
            u = math.copysign(max(abs(u) - shaft, 0), u) / length
            if u * u + v * v >= longest * longest:
                continue
            spoke = (math.atan2(v, u) / math.pi + 1) * (_SPOKES / 2 - 1e-6)
            low = int(spoke)
            edge = outline[low] + (spoke - low) * (outline[low + 1] - outline[low])
            out = math.sqrt(u * u + v * v) / edge
            if out >= 1:
                continue
            step = out * (len(profile) - 1)
            low = int(step)
            rise = profile[low] + (step - low) * (profile[low + 1] - profile[low])
            thickness[row, column] += density * rise
            if floor + width * rise > heights[row, column]:
                heights[row, column] = floor + width * rise
                labels[row, column], outwards[row, column] = index + 1, out
