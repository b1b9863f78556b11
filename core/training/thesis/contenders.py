"""Every method in the comparison: what it measures in the album, and how that becomes jnd."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from texture_scale.thv import WINDOWS, thv_curves
from texture_scale.training.album import Album
from texture_scale.training.rated import RatedSets
from texture_scale.training.recipes import RECIPES
from texture_scale.training.thesis import histograms, keypoints, mappings, printed
from texture_scale.training.thesis.hong import hong_scale
from texture_scale.training.validation import leave_one_out, out_of_fold
from texture_scale.types import Floats, Grey, Indices

# From the rows to fit on and the rows to predict, to jnd.
Predictor = Callable[[Indices, Indices], Floats]


@dataclass(frozen=True)
class Contender:
    """`features(train)` has a row for every texture. Only the `train` textures may shape it."""

    features: Callable[[Indices], Floats]
    mapping: mappings.Mapping

    def predictor(self, jnd: Floats) -> Predictor:
        def predict(train: Indices, test: Indices) -> Floats:
            table = self.features(train)
            return self.mapping(table[train], jnd[train], table[test])

        return predict


def shipped_predictor(method: str, album: Album) -> Predictor:
    """One of this library's estimators, fitted exactly as it is for use."""
    training = RECIPES[method](RatedSets(album))
    return lambda train, test: training.fit(train).predict(training.features[test])


def held_out(predict: Predictor, among: Indices) -> Floats:
    """Predict each of the textures `among` from the rest of them."""
    return out_of_fold(
        lambda train, test: predict(among[train], among[test]), leave_one_out(len(among))
    )


def measure_contenders(frames: Sequence[Grey]) -> dict[str, Contender]:
    """Measure the frames, whose grey runs from 0 to 255. No rating is seen here."""
    by_count, by_strength, keypoint_curves = zip(*map(_keypoint_features, frames), strict=True)
    distances = [histograms.distance_curves(frame) for frame in frames]
    rates = histograms.odd_one_out_rates(frames)

    def odd_one_out(train: Indices) -> Floats:
        # The third window comes from training textures only.
        return np.asarray(np.nanmean(rates[:, train], axis=1))

    def midpoints(train: Indices) -> Floats:
        return histograms.odd_one_out_midpoints(odd_one_out(train))[:, None]

    middle = _fixed([thv_curves(frame, [WINDOWS[len(WINDOWS) // 2]]).mean() for frame in frames])
    drops = _fixed([histograms.distance_drop(curves) for curves in distances])
    line, ridge = mappings.line, mappings.ridge
    return {
        printed.MEAN: Contender(middle, mappings.mean),
        printed.ARDIZZONE_COUNT: Contender(_fixed(np.log2(by_count)), line),
        printed.ARDIZZONE_STRENGTH: Contender(_fixed(np.log2(by_strength)), line),
        printed.HONG: Contender(_fixed(np.log2([hong_scale(frame) for frame in frames])), line),
        printed.KEYPOINT_CURVES: Contender(_fixed(keypoint_curves), ridge),
        "Histogram distance, 60% point": Contender(drops, line),
        "Histogram distance, all curves": Contender(_fixed(distances), ridge),
        "Odd one out, midpoint": Contender(midpoints, line),
        "Odd one out, whole curve": Contender(odd_one_out, ridge),
        "THV midpoint, line": Contender(middle, line),
        "THV midpoint, quadratic": Contender(middle, mappings.quadratic),
        "THV midpoint, 10 neighbours": Contender(middle, mappings.neighbours),
        "THV midpoint, forest": Contender(middle, mappings.forest),
    }


def _keypoint_features(frame: Grey) -> tuple[float, float, Floats]:
    strengths = keypoints.keypoint_strengths(frame)
    return (
        keypoints.ardizzone_scale(keypoints.strongest(strengths, keypoints.FIXED_COUNT)),
        keypoints.ardizzone_scale(strengths > keypoints.FIXED_STRENGTH),
        keypoints.keypoint_curves(strengths),
    )


def _fixed(values: Floats | Sequence[float] | Sequence[Floats]) -> Callable[[Indices], Floats]:
    """Features that depend on nothing but each texture's own pixels."""
    table = np.reshape(values, (len(values), -1))
    return lambda train: table
