"""What an instrument and a figure's editor do to a scene."""

import string

import cv2
import numpy as np

from texture_scale.training.elements.scene import Dice, Field, Scene, blurred
from texture_scale.types import Mask


def photographed(dice: Dice, grey: Field, diameter_px: float) -> Field:
    """Blur, uneven light, a tone curve, noise, sharpening and coding. About 0 to 1."""
    if dice.chance(0.55):
        grey = blurred(grey, dice.between(0.3, min(2.6, 0.2 + 0.11 * diameter_px)))
    low, high, _, _ = cv2.minMaxLoc(grey)
    grey = ((grey - low) / (high - low + 1e-6)).clip(0, 1)
    if dice.chance(0.6):
        grey **= dice.scale(0.6, 1.7)
    if dice.chance(0.5):
        light = dice.noise(diameter_px * dice.scale(2, 12))
        grey = (grey - dice.between(0, 1)) * np.exp(dice.between(0, 0.3) * light)
        grey += dice.scale(0.01, 0.15) * dice.fractal(diameter_px * dice.scale(1.5, 10))
    if dice.chance(0.15):
        low, high = np.quantile(grey[::4, ::4], dice.each(2, 0, 0.25) * [1, -1] + [0, 1])
        # Clipping may saturate elements, but must not erase sparse ones.
        slack = 0.3 * float(np.ptp(grey)) * (high - low < 0.4 * np.ptp(grey))
        grey = grey.clip(low - slack, high + slack)
    contrast = float(grey.std())
    if dice.chance(0.85):
        # Larger elements stay visible through more noise.
        strength = contrast * dice.scale(0.015, min(1.0, diameter_px / 22))
        noise = dice.noise(1 if dice.chance(0.6) else dice.between(1.1, 2))
        if dice.chance(0.3):
            noise = noise * np.sqrt(np.abs(grey - grey.min()) / (2 * contrast + 1e-6))
        grey = grey + strength * noise
    if dice.chance(0.15):
        grey = grey + dice.between(0.3, 1.5) * (grey - blurred(grey, dice.between(0.7, 2)))
    grey = cv2.normalize(grey.astype(np.float32), np.empty(0), 0, 1, cv2.NORM_MINMAX)
    if dice.chance(0.04):
        levels = round(dice.scale(4, 24))
        grey = np.round(grey * levels) / levels
    if dice.chance(0.15):
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(dice.between(35, 90))]
        coded = cv2.imencode(".jpg", (grey * 255).astype(np.uint8), quality)[1]
        grey = np.asarray(cv2.imdecode(coded, cv2.IMREAD_GRAYSCALE), np.float32) / 255
    return grey


def captioned(dice: Dice, scene: Scene) -> Scene:
    """Write a label and a scale bar over the scene, perhaps on a box. They are no elements."""
    ink = np.zeros(scene.grey.shape, np.uint8)
    height = dice.scale(8, 70)
    x, y = (int(at) for at in dice.each(2, 0, dice.side * 0.9))
    text = "".join(
        dice.rng.choice(list(string.ascii_letters + "0000125 ()"), int(dice.scale(1, 12)))
    )
    right, stroke = x + int(0.8 * height * len(text)), max(1, round(height / 9))
    if dice.chance(0.4):
        cv2.rectangle(ink, (x - 8, y - int(1.4 * height)), (right + 8, y + int(height)), 1, -1)
    cv2.putText(ink, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, height / 22, 255, stroke)
    if dice.chance(0.6):
        cv2.rectangle(ink, (x, y + 2 * stroke), (right, y + 4 * stroke), 255, -1)
    tones = np.array([scene.grey.min(), scene.grey.max()], np.float32)[:: dice.sign()]
    grey = np.where(ink > 0, tones[(ink > 127).astype(int)], scene.grey)
    return Scene(grey, scene.labels * (ink == 0))


def specimen_mask(dice: Dice) -> Mask:
    """Usually everything, else a region with a straight or a ragged edge."""
    if dice.chance(0.85):
        return np.ones((dice.side, dice.side), bool)
    if dice.chance(0.5):
        along, _ = dice.axes()
        return np.asarray(along > np.quantile(along[::8, ::8], dice.between(0.1, 0.6)))
    cover = dice.noise(dice.side / 2) + 0.1 * dice.noise(8)
    return np.asarray(cover > np.quantile(cover[::8, ::8], dice.between(0.05, 0.5)))
