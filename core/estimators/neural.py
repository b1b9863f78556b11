"""`robust`'s Gaussian process, with a linear term on a pretrained encoder's tokens."""

import numpy as np

from texture_scale.estimators import robust
from texture_scale.estimators.encoder import BLOCKS, WIDTH, token_statistics
from texture_scale.estimators.head import Head, Training
from texture_scale.estimators.process import fit_process
from texture_scale.image.frame import resample
from texture_scale.image.lighting import standardised
from texture_scale.training.album import Album
from texture_scale.types import Floats, Grey, Indices

_VIEW_PX = 154  # Eleven patches of 14.
_TOKEN_FEATURES = 2 * len(BLOCKS) * 2 * WIDTH
_TREND = np.concatenate([robust.TREND, np.full(_TOKEN_FEATURES, 0.5 / _TOKEN_FEATURES)])

SIDE = robust.SIDE
FEATURE_COUNT = robust.FEATURE_COUNT + _TOKEN_FEATURES
FEATURE_SET = f"{robust.FEATURE_SET}+dinov2-small/1"


def features(square: Grey) -> Floats:
    """The whole square and a close-up of its centre, each seen in both polarities."""
    margin = (SIDE - _VIEW_PX) // 2
    whole = standardised(resample(square, _VIEW_PX, _VIEW_PX))
    centre = standardised(square[margin:-margin, margin:-margin])
    views = [whole, -np.rot90(whole), np.rot90(centre, 3), -np.rot90(centre, 2)]
    by_view = token_statistics(views).reshape(2, 2, -1)
    return np.concatenate([robust.features(square), *by_view.mean(axis=1)])


def training(album: Album) -> Training:
    table = np.array([features(resample(frame, SIDE, SIDE)) for frame in album.frames])

    def fit(rows: Indices) -> Head:
        return fit_process(table[rows], album.ratings.jnd[rows], _TREND, robust.RELEVANCE)

    return Training(table, fit)
