"""What lies inside and between elements without being an element."""

import math

import cv2
import numpy as np

from texture_scale.training.elements.scene import Dice, Field, Labels, blurred

# Detail finer than this, in the scene's pixels, is never taken for a population of elements.
SPECK_PX = 7


def per_element(values: Field, labels: Labels) -> Field:
    return np.asarray(values.take(labels))


def bearings(dice: Dice, labels: Labels) -> Field:
    """Each pixel's distance along a direction that is random for each element."""
    angles = dice.each(int(labels.max()) + 1, 0, 2 * math.pi)
    cos, sin = per_element(np.cos(angles), labels), per_element(np.sin(angles), labels)
    return np.asarray(dice.x * cos + dice.y * sin)


def mottle(dice: Dice, labels: Labels, diameter_px: float) -> Field:
    """Inner texture of about unit contrast: cloudy, grainy, porous or layered."""
    count = int(labels.max()) + 1
    kind = dice.pick(cloudy=4, grainy=3, porous=1.5, layered=1.5)
    if kind == "cloudy":
        texture = dice.fractal(diameter_px * dice.scale(0.1, 0.6))
    elif kind == "grainy":
        texture = dice.noise(max(1.5, diameter_px * dice.scale(0.025, 0.14)))
    elif kind == "porous":
        texture = dice.noise(min(SPECK_PX / 2, max(1.5, diameter_px * dice.scale(0.04, 0.14))))
        texture = dice.sign() * 2 * (texture - dice.between(0, 1.5)).clip(0, 1)
    else:
        period = max(3, diameter_px * dice.scale(0.06, 0.3)) * dice.each(count, 0.7, 1.5)
        phase = bearings(dice, labels) * per_element(2 * math.pi / period, labels)
        texture = np.sin(phase + dice.between(0, 2) * dice.noise(diameter_px / 3))
    if kind == "layered" or dice.chance(0.4):
        texture = texture * per_element(1.5 * dice.each(count) ** dice.scale(0.5, 3), labels)
    return np.asarray(texture)


def specks(dice: Dice, diameter_px: float) -> Field:
    """Dust, etch pits or precipitates, from 0 to 1."""
    field = np.zeros((dice.side, dice.side), np.float32)
    rows, columns = dice.rng.integers(
        dice.side, size=(2, round(dice.side**2 * dice.scale(1e-4, 6e-3)))
    )
    field[rows, columns] = dice.each(len(rows), 0.3, 1.5)
    sigma = min(SPECK_PX / 4, max(0.6, diameter_px * dice.scale(0.015, 0.06)))
    return np.asarray((blurred(field, sigma) * 9 * sigma**2).clip(0, 1))


def strands(dice: Dice, count: int, width_px: float, bend: float, disorder: float) -> Field:
    """Long scratches or fibres, from 0 to 1."""
    field = np.zeros((dice.side, dice.side), np.uint8)
    heading = dice.between(0, math.pi)
    for _ in range(count):
        turns = heading + disorder * dice.normal(1) + bend * dice.normal(12).cumsum()
        path = np.exp(1j * turns).cumsum() * dice.side * dice.between(0.13, 0.25)
        path += complex(*dice.each(2, 0, dice.side)) - path[6]
        points = np.column_stack([path.real, path.imag]).astype(np.int32)
        width = max(1, round(width_px * dice.between(0.6, 1.4)))
        cv2.polylines(field, [points], False, dice.between(70, 255), width)
    return field * np.float32(1 / 255)
