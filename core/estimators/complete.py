"""The thesis's complete method: ridge regression on all 25 texture curves."""

import numpy as np

from texture_scale.estimators.head import Training
from texture_scale.estimators.ridge import fit_ridge, winsorised
from texture_scale.image.frame import FRAME_PX
from texture_scale.thv import thv_curves
from texture_scale.training.album import Album
from texture_scale.types import Floats, Grey

SIDE = FRAME_PX
FEATURE_COUNT = 725
FEATURE_SET = "thv-725/1"


def features(square: Grey) -> Floats:
    return thv_curves(square).ravel()


def training(album: Album) -> Training:
    table = np.array([features(frame) for frame in album.frames])
    jnd = album.ratings.jnd
    return Training(table, lambda rows: fit_ridge(winsorised(table[rows]), jnd[rows]))
