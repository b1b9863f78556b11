"""How well a method predicts the ratings of textures that it was not fitted on."""

from dataclasses import dataclass

import numpy as np

from texture_scale.training.album import Album
from texture_scale.training.fitting import Fitter
from texture_scale.training.validation import (
    leave_one_out,
    neighbour_folds,
    out_of_fold,
    rmse,
    rmse_interval,
)
from texture_scale.types import Floats, Indices


@dataclass(frozen=True)
class Evaluation:
    """Errors in jnd, leave-one-out unless named `neighbours`. Intervals are 95% bootstraps.

    `coverage` is the share of ratings inside their 90% prediction interval, and `margin_jnd`
    is that interval's mean half-width. `jnd` holds each texture's held-out estimate.
    """

    rmse: float
    rmse_interval: tuple[float, float]
    rmse_repeating: float
    rmse_repeating_interval: tuple[float, float]
    rmse_neighbours: float
    coverage: float
    coverage_neighbours: float
    margin_jnd: float
    jnd: dict[str, float]


def _held_out(fitter: Fitter, folds: list[Indices]) -> Floats:
    """Estimates and margins. Each fold sizes its interval by a cross-validation of its own."""

    def predict(train: Indices, test: Indices) -> Floats:
        model, features = fitter.fit(train), fitter.training.features[test]
        return np.column_stack([model.jnd(features), model.margin(features)])

    return out_of_fold(predict, folds).T


def evaluate(fitter: Fitter, album: Album) -> Evaluation:
    ratings, count = album.ratings, len(album.frames)
    jnd, margins = _held_out(fitter, leave_one_out(count))
    hard_jnd, hard_margins = _held_out(fitter, neighbour_folds(count))
    errors, hard_errors = jnd - ratings.jnd, hard_jnd - ratings.jnd
    return Evaluation(
        rmse=rmse(errors),
        rmse_interval=rmse_interval(errors),
        rmse_repeating=rmse(errors[ratings.repeating]),
        rmse_repeating_interval=rmse_interval(errors[ratings.repeating]),
        rmse_neighbours=rmse(hard_errors),
        coverage=float(np.mean(np.abs(errors) <= margins)),
        coverage_neighbours=float(np.mean(np.abs(hard_errors) <= hard_margins)),
        margin_jnd=float(margins.mean()),
        jnd=dict(zip(ratings.names, jnd.tolist(), strict=True)),
    )
