"""Textures without elements: clouds, noise, wood, stripes, fibres, cloth and mazes."""

import math

import cv2
import numpy as np
import scipy.fft

from texture_scale.training.elements.scene import Dice, Field, blurred, slope
from texture_scale.training.elements.surfaces import strands


def plain_texture(dice: Dice) -> Field:
    """One of them, with unit contrast."""
    kind = dice.pick(clouds=4, ripples=2, stripes=2.5, fibres=1.6, cloth=2.4, maze=1.4, bare=0.8)
    field = _KINDS[kind](dice)
    return np.asarray((field - field.mean()) / (field.std() + 1e-6), np.float32)


def _filtered(dice: Dice, wavelength_px: float, band: float | None, stretch: float) -> Field:
    """Gaussian noise whose spectrum is a ring, or without a `band` falls as a power."""
    angle = dice.between(0, math.pi)
    side = scipy.fft.next_fast_len(dice.side, real=True)
    fy, fx = np.fft.fftfreq(side).astype("f4")[:, None], np.fft.rfftfreq(side).astype("f4")
    along = (fx * math.cos(angle) + fy * math.sin(angle)) * stretch
    across = fy * math.cos(angle) - fx * math.sin(angle)
    radius = np.sqrt(along**2 + across**2) * wavelength_px
    if band is None:
        gain = (1 + radius**2) ** -dice.between(0.3, 1.3)
    else:
        gain = np.exp(-(((radius - 1) / band) ** 2 / 2).clip(0, 30))
    white = dice.normal(*gain.shape, 2).view(np.complex64)[..., 0]
    field = scipy.fft.irfft2(white * gain, (side, side))[: dice.side, : dice.side]
    return np.asarray(field / field.std())


def _stretch(dice: Dice) -> float:
    return 1 if dice.chance(0.55) else dice.scale(1.2, 25)


def _clouds(dice: Dice) -> Field:
    field = _filtered(dice, dice.scale(8, 600), None, _stretch(dice))
    look = dice.pick(plain=5, skewed=2, veined=1, rough=2, cut=0.7)
    if look == "skewed":
        return np.asarray(np.exp(dice.between(0.2, 0.6) * field))
    if look == "veined":
        return np.asarray(np.abs(field) ** dice.between(0.4, 1))
    if look == "rough":
        return slope(dice, blurred(field, dice.scale(0.5, 3)))
    return np.asarray(np.tanh(field * dice.scale(1, 8))) if look == "cut" else field


def _ripples(dice: Dice) -> Field:
    return _filtered(dice, dice.scale(4, 120), dice.scale(0.25, 2), _stretch(dice))


def _maze(dice: Dice) -> Field:
    field = _filtered(dice, dice.scale(8, 100), dice.scale(0.08, 0.5), _stretch(dice) ** 0.4)
    return np.asarray(np.tanh(dice.scale(1, 10) * (field + dice.between(-0.1, 0.1))))


def _wave(dice: Dice, phase: Field) -> Field:
    """Sines, bars or the sawtooth of growth rings."""
    if dice.chance(0.3):
        return np.asarray((phase % 1) ** dice.scale(0.7, 5) * 2)
    return np.asarray(
        np.tanh(dice.scale(0.5, 10) * (np.sin(2 * math.pi * phase) + dice.between(0, 0.85)))
    )


def _stripes(dice: Dice) -> Field:
    along, across = dice.axes()
    period = dice.scale(4, 160)
    if dice.chance(0.2):
        across = np.hypot(across - dice.between(-200, 400), (along - 150) / dice.scale(1, 6))
    phase = across / period
    if dice.chance(0.7):
        phase += dice.scale(0.02, 0.25) * dice.side / period * dice.noise(dice.side / 2) / 3
        phase += dice.between(0, 0.4) * np.sin(phase * dice.between(1, 3))
    field = _wave(dice, phase)
    if dice.chance(0.3):
        field = field * (1 + dice.between(0.2, 1) * dice.fractal(period * dice.scale(0.3, 4)))
    if dice.chance(0.6):
        streaks = dice.normal(256, 256)
        width = dice.scale(1.5, 8)
        x, y = along / (width * dice.scale(5, 40)), across / width
        streaks = cv2.remap(streaks, x, y, cv2.INTER_CUBIC, None, cv2.BORDER_WRAP)
        field = field + dice.scale(0.1, 2) * streaks
    return field


def _fibres(dice: Dice) -> Field:
    width = dice.scale(1, 16)
    count = math.ceil(dice.scale(8, 400) / width)
    field = strands(dice, count, width, dice.scale(0.01, 0.3), dice.scale(0.05, 3))
    return blurred(field, width * dice.between(0, 0.4))


def _cloth(dice: Dice) -> Field:
    """Twisted threads that pass over and under each other, in a plain weave, a twill or a satin."""
    pitch = dice.scale(5, 80)
    wander, gap = dice.scale(0.003, 0.15), dice.between(0, 0.2)
    warp, weft = (
        axis / (pitch * dice.between(0.85, 1.2)) + wander * dice.noise(pitch * 4)
        for axis in dice.axes()
    )
    repeat = int(dice.rng.choice([2, 2, 2, 3, 4, 5]))
    step, dip, twist = 2 if repeat == 5 else 1, dice.between(0, 0.5), dice.scale(0.01, 0.3)
    fibres, slant, unevenness = dice.between(2, 6), dice.between(0, 3), dice.scale(0.01, 0.25)
    heights, tones = [], []
    for across, along, phase in (
        (warp, weft, np.floor(warp) + step * (weft - 0.5)),
        (weft, warp, warp - 0.5 + step * np.floor(weft) + repeat / 2),
    ):
        body = np.sqrt((1 - ((across - np.floor(across) - 0.5) * 2 / (1 - gap)) ** 2).clip(0))
        lift = np.cos(phase * (2 * math.pi / repeat))
        shades = dice.between(0.6, 1) + unevenness * dice.normal(64)
        tone = shades[np.floor(across).astype(np.int32) % 64] * (1 + dip * lift)
        tone *= 1 + twist * np.sin(2 * math.pi * (fibres * across + slant * along))
        heights.append((lift + 2 + body / 2) * (body > 0))
        tones.append(tone * body ** dice.between(0.3, 1.5))
    field = np.where(heights[0] > heights[1], *tones)
    fuzz = dice.scale(0.005, 0.3) * dice.fractal(pitch / 2)
    return np.asarray(blurred(field, pitch * dice.scale(0.01, 0.2)) + fuzz)


def _bare(dice: Dice) -> Field:
    """Nothing but noise, a slope of light or one edge."""
    along, _ = dice.axes()
    edge = np.tanh((along - dice.between(0, 200) + 20 * dice.noise(100)) / dice.scale(1, 200))
    return np.asarray(dice.noise(dice.scale(1, 4)) + dice.scale(0.1, 100) * edge)


_KINDS = {
    "clouds": _clouds,
    "ripples": _ripples,
    "maze": _maze,
    "stripes": _stripes,
    "fibres": _fibres,
    "cloth": _cloth,
    "bare": _bare,
}
