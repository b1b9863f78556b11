"""Training examples: a small generated picture, and the right answer at each of its cells."""

from typing import NamedTuple

import cv2
import numpy as np

from texture_scale.elements.contrast import standardised
from texture_scale.elements.network import STRIDE
from texture_scale.training.elements import camera, mosaics, particles
from texture_scale.training.elements.plain import plain_texture
from texture_scale.training.elements.scene import Dice, Field, Labels, Scene, centres

SIDE_PX = 112
# Scenes are drawn finer than they are shown, and wider, so that cut elements have known sizes.
_OVERSAMPLING = 2
_MARGIN_PX = 12

_FAMILIES = {
    "particles": particles.particles,
    "sediment": particles.sediment,
    "pores": particles.pores,
    "cells": mosaics.cells,
    "grains": mosaics.grains,
    "foam": mosaics.foam,
}


class Example(NamedTuple):
    picture: Field  # (side, side), as the network takes it.
    diameter_px: Field  # (cells, cells): 0 where there is no element, and -1 outside the specimen.
    offset_px: Field  # (2, cells, cells): x and y from each cell to its element's centre.


def draw_example(seed: int, index: int) -> Example:
    dice = Dice([seed, index, 0], (SIDE_PX + 2 * _MARGIN_PX) * _OVERSAMPLING)
    sizes = {"finer": (2.2, 6), "near": (6, 36), "coarser": (36, 130)}
    diameter_px = dice.scale(*sizes[dice.pick(finer=11, near=80, coarser=9)])
    scene = _draw_scene(dice, diameter_px * _OVERSAMPLING)
    if dice.chance(0.06):
        scene = camera.captioned(dice, scene)

    shown = slice(_MARGIN_PX * _OVERSAMPLING, -_MARGIN_PX * _OVERSAMPLING)
    grey = np.asarray(scene.grey[shown, shown], np.float32)
    grey = cv2.resize(grey, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
    dice = Dice([seed, index, 1], SIDE_PX)
    valid = camera.specimen_mask(dice)
    picture = standardised(camera.photographed(dice, grey, diameter_px), valid)
    diameters, offsets = _answers(scene.labels)
    diameters[~valid[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]] = -1
    return Example(*(part.astype(np.float16) for part in (picture, diameters, offsets)))


def _draw_scene(dice: Dice, diameter_px: float) -> Scene:
    family = dice.pick(particles=35, sediment=13, pores=2, cells=17, grains=14, foam=5, none=14)
    if family == "none":
        return Scene(plain_texture(dice), np.zeros((dice.side, dice.side), np.int32))
    return _FAMILIES[family](dice, diameter_px)


def _answers(labels: Labels) -> tuple[Field, Field]:
    areas = np.bincount(labels.ravel())
    step, margin = STRIDE * _OVERSAMPLING, _MARGIN_PX * _OVERSAMPLING
    places = np.arange(margin + step // 2, len(labels) - margin, step)
    owners = labels[np.ix_(places, places)]
    x, y = centres(labels)
    offsets = np.array([x[owners] - places, y[owners] - places[:, None]])
    diameters = 2 * np.sqrt(areas[owners] / np.pi) * (owners > 0)
    return diameters / _OVERSAMPLING, offsets / _OVERSAMPLING
