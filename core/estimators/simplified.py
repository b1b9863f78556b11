"""The thesis's simplified method: a line through the mean texture curve at one window."""

import numpy as np

from texture_scale.estimators.head import Head, Training
from texture_scale.estimators.ridge import winsorised
from texture_scale.image.frame import FRAME_PX
from texture_scale.thv import thv_curves
from texture_scale.training.album import Album
from texture_scale.types import Floats, Grey, Indices

SIDE = FRAME_PX
FEATURE_COUNT = 1
FEATURE_SET = "thv-mean-at-4/1"


def features(square: Grey) -> Floats:
    return np.array([thv_curves(square, windows=(4.0,)).mean()])


def training(album: Album) -> Training:
    table = np.array([features(frame) for frame in album.frames])

    def fit(rows: Indices) -> Head:
        values = winsorised(table[rows])
        slope, intercept = np.polyfit(values[:, 0], album.ratings.jnd[rows], 1)
        return Head(values.min(axis=0), values.max(axis=0), np.array([slope]), float(intercept))

    return Training(table, fit)
