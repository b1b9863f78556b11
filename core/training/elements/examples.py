"""Training examples: a small generated picture, and the right answer at each of its cells."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from texture_scale.elements.contrast import standardised
from texture_scale.elements.network import STRIDE
from texture_scale.image.frame import resample
from texture_scale.training.elements import camera, mosaics, particles
from texture_scale.training.elements.plain import plain_texture
from texture_scale.training.elements.scene import Dice, Field, Labels, Scene, centres

SIDE_PX = 112
# Scenes are drawn finer than they are shown, and wider, so that cut elements have known sizes.
_OVERSAMPLING = 2
_MARGIN_PX = 12

_FAMILIES = {
    "particles": particles.particles,
    "rods": particles.rods,
    "silhouettes": particles.silhouettes,
    "nuclei": particles.nuclei,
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


def draw_examples(seed: int, count: int, pool: Executor, advance: Callable[[], object]) -> Example:
    """`count` examples stacked as one. They do not depend on how the pool shares them out."""
    stacked = Example(
        *(np.empty((count, *part.shape), part.dtype) for part in draw_example(seed, 0))
    )
    drawn = pool.map(partial(draw_example, seed), range(count), chunksize=100)
    for index, example in enumerate(drawn):
        for stack, part in zip(stacked, example, strict=True):
            stack[index] = part
        advance()
    return stacked


def draw_example(seed: int, index: int) -> Example:
    dice = Dice([seed, index, 0], (SIDE_PX + 2 * _MARGIN_PX) * _OVERSAMPLING)
    sizes = {"finer": (2, 6), "near": (6, 42), "coarser": (42, 160)}
    diameter_px = dice.scale(*sizes[dice.pick(finer=12, near=80, coarser=8)])
    scene = _draw_scene(dice, diameter_px * _OVERSAMPLING)
    if dice.chance(0.08):
        scene = camera.captioned(dice, scene)

    shown = slice(_MARGIN_PX * _OVERSAMPLING, -_MARGIN_PX * _OVERSAMPLING)
    grey = resample(np.asarray(scene.grey[shown, shown], np.float32), SIDE_PX, SIDE_PX)
    dice = Dice([seed, index, 1], SIDE_PX)
    valid = camera.specimen_mask(dice)
    picture = standardised(camera.photographed(dice, grey, diameter_px), valid)
    diameters, offsets = _answers(scene.labels)
    diameters[~valid[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]] = -1
    return Example(*(part.astype(np.float16) for part in (picture, diameters, offsets)))


def _draw_scene(dice: Dice, diameter_px: float) -> Scene:
    family = dice.pick(
        particles=24,
        silhouettes=7,
        rods=8,
        nuclei=3,
        sediment=11,
        pores=2,
        cells=13,
        grains=13,
        foam=4,
        none=15,
    )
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
