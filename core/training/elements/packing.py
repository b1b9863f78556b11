"""Where elements lie, and how their sizes are spread."""

import math

import numpy as np

from texture_scale.thv.kernels.simd import compiled
from texture_scale.training.elements.scene import Dice, Field


def spread_radii(dice: Dice, radius_px: float, area_px: float, spread: float) -> Field:
    """Log-normal radii of discs that add up to `area_px`, half of it in those under `radius_px`."""
    count = math.ceil(area_px / (math.pi * radius_px**2) * math.exp(2 * spread**2))
    logs = spread * dice.normal(count).clip(-2.5, 3) - 2 * spread**2
    return np.asarray(radius_px * np.exp(logs), float)


def draw_radii(dice: Dice, radius_px: float, area_px: float) -> Field:
    """Radii that are nearly equal, widely spread, or of two populations."""
    # Wide spreads of tiny elements would be mostly specks under a pixel.
    widest = min(0.8, 0.12 + 0.06 * radius_px)
    if radius_px > 6 and dice.chance(0.12):
        share, ratio = dice.between(0.1, 0.6), dice.scale(1.8, min(6, radius_px / 2))
        fine = spread_radii(dice, radius_px / ratio, area_px * share, dice.scale(0.03, 0.2))
        coarse = spread_radii(dice, radius_px, area_px * (1 - share), dice.scale(0.03, 0.2))
        return np.concatenate([coarse, fine])
    spread = dice.between(0, 0.12) if dice.chance(0.35) else dice.between(0.1, widest)
    return spread_radii(dice, radius_px, area_px, spread)


def jostled(dice: Dice, radii: Field, side: float, rounds: int) -> Field:
    """Centres (n, 2) of discs dropped in a square and pushed apart. No rounds leave them random."""
    centres = dice.rng.uniform(0, side, (len(radii), 2))
    _push_apart(centres, radii, side, rounds)
    return centres


def lattice(dice: Dice, pitch_px: float, side: float, square: bool) -> Field:
    """Centres (n, 2) of a slightly disordered hexagonal or square lattice at a random angle."""
    reach = math.ceil(side / pitch_px) + 1
    row, column = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    second = 1j if square else complex(0.5, math.sqrt(0.75))
    points = column + row * second * dice.between(0.96, 1.06) + complex(*dice.each(2))
    points += dice.scale(0.004, 0.09) * (dice.normal(len(row)) + 1j * dice.normal(len(row)))
    points *= pitch_px * np.exp(1j * (0 if dice.chance(0.15) else dice.between(0, math.pi)))
    centres = np.column_stack([points.real, points.imag])
    return np.asarray(centres[np.abs(centres).max(axis=1) < (side + pitch_px) / 2] + side / 2)


@compiled
def _push_apart(centres: Field, radii: Field, side: float, rounds: int) -> None:
    for _ in range(rounds):
        # In order of left edges, a disc can touch only those that start before it ends.
        lefts = centres[:, 0] - radii
        order = np.argsort(lefts)
        for rank, one in enumerate(order):
            for other in order[rank + 1 :]:
                if lefts[other] > lefts[one] + 2 * radii[one]:
                    break
                touching = radii[one] + radii[other]
                dy = centres[other, 1] - centres[one, 1]
                if abs(dy) > touching:
                    continue
                dx = centres[other, 0] - centres[one, 0]
                distance = math.sqrt(dx * dx + dy * dy) + 1e-6
                if distance < touching:
                    push = 1.3 * (touching - distance) / distance
                    share = radii[other] ** 2 / (radii[one] ** 2 + radii[other] ** 2)
                    for disc, move in ((one, -push * share), (other, push * (1 - share))):
                        centres[disc, 0] = min(max(centres[disc, 0] + move * dx, 0), side)
                        centres[disc, 1] = min(max(centres[disc, 1] + move * dy, 0), side)
