"""The default method: contrast-normalised statistics of local shape, and a Gaussian process."""

import numpy as np

from texture_scale.estimators import beliefs
from texture_scale.estimators.head import Head, Training
from texture_scale.estimators.process import fit_process
from texture_scale.estimators.pyramid import SIDES
from texture_scale.estimators.shape import measure_shape
from texture_scale.image.frame import resample
from texture_scale.training.album import Album
from texture_scale.types import Floats, Grey, Indices

_TYPICAL_LEVELS = 6
_LEVEL_OF = np.repeat(range(len(SIDES)), 38)

SIDE = SIDES[0]
FEATURE_COUNT = _TYPICAL_LEVELS + len(_LEVEL_OF)
FEATURE_SET = "shape/1"

# Only the typical levels have a linear trend. They follow the size of any element, so an
# image unlike all the rated ones still gets an answer that grows with its elements.
TREND = np.concatenate([np.full(_TYPICAL_LEVELS, 0.1), np.zeros(len(_LEVEL_OF))])
# Coarse levels have few pixels, so their statistics are noisy and count for less.
RELEVANCE = np.concatenate([np.ones(_TYPICAL_LEVELS), 2 ** (-0.25 * _LEVEL_OF)])


def features(square: Grey) -> Floats:
    shape = measure_shape(square)
    return np.concatenate([shape.typical_level, shape.levels.ravel()])


def _measure(frame: Grey) -> Floats:
    return features(resample(frame, SIDE, SIDE))


def training(album: Album) -> Training:
    rng = np.random.default_rng(0)
    table = np.array([_measure(frame) for frame in album.frames])
    copies = np.array([[*map(_measure, beliefs.degraded(frame, rng))] for frame in album.frames])
    growth, generated = beliefs.growth(_measure)

    def fit(rows: Indices) -> Head:
        known = beliefs.steadiness(table[rows], copies[rows]), growth
        return fit_process(table[rows], album.ratings.jnd[rows], TREND, RELEVANCE, known, generated)

    return Training(table, fit)
