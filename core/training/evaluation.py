"""How well a method predicts the ratings of textures that it was not fitted on."""

import math
from dataclasses import dataclass

import numpy as np

from texture_scale.training.fitting import Fitter
from texture_scale.training.materials import Materials
from texture_scale.training.validation import (
    leave_one_out,
    neighbour_folds,
    out_of_fold,
    rank_correlation,
    rank_correlation_interval,
    rmse,
    rmse_interval,
    thirds,
)
from texture_scale.types import Floats, Indices

FINEST_JND = 3.0
# The rated half of the materials comes in runs of six consecutive numbers.
MATERIALS_IN_A_RUN = 6
# A correlation within a smaller category would be mostly chance.
_SMALLEST_CATEGORY = 20


@dataclass(frozen=True)
class MaterialsEvaluation:
    """Spearman's correlation with the ratings, with each run of materials held out in turn.

    `spearman_neighbours` holds out an eighth of either set at once. The interval is a 95%
    bootstrap, and `jnd` holds each material's held-out estimate.
    """

    spearman: float
    spearman_interval: tuple[float, float]
    spearman_neighbours: float
    spearman_by_category: dict[str, float]
    jnd: dict[str, float]


@dataclass(frozen=True)
class Evaluation:
    """Errors in jnd, leave-one-out unless named `neighbours`. Intervals are 95% bootstraps.

    `bias_finest` is the mean error on textures rated below `FINEST_JND`. `coverage` is the share
    of ratings inside their 90% prediction interval, overall and in each third of the rated range,
    and `margin_jnd` is that interval's mean half-width. `jnd` holds each held-out estimate.
    """

    rmse: float
    rmse_interval: tuple[float, float]
    rmse_repeating: float
    rmse_repeating_interval: tuple[float, float]
    rmse_neighbours: float
    bias_finest: float
    coverage: float
    coverage_thirds: list[float]
    coverage_neighbours: float
    margin_jnd: float
    jnd: dict[str, float]
    materials: MaterialsEvaluation | None


def _held_out(fitter: Fitter, folds: list[Indices]) -> Floats:
    """Estimates and margins. Each fold sizes its interval by a cross-validation of its own."""

    def predict(_: Indices, test: Indices) -> Floats:
        model = fitter.fit(np.setdiff1d(fitter.sets.rows, test))
        features = fitter.training.features[test]
        return np.column_stack([model.jnd(features), model.margin(features)])

    return out_of_fold(predict, folds).T


def held_out_jnd(fitter: Fitter, folds: list[Indices]) -> Floats:
    """The estimates alone, each from all rows outside its fold. That takes a ninth of the time."""

    def predict(_: Indices, test: Indices) -> Floats:
        head = fitter.training.fit(np.setdiff1d(fitter.sets.rows, test))
        return head.predict(fitter.training.features[test])

    return out_of_fold(predict, folds)


def material_runs(fitter: Fitter) -> list[Indices]:
    _, rows = fitter.sets.split(fitter.sets.rows)
    runs = neighbour_folds(len(rows), math.ceil(len(rows) / MATERIALS_IN_A_RUN))
    return [rows[run] for run in runs]


def _on_materials(fitter: Fitter, materials: Materials, hard_jnd: Floats) -> MaterialsEvaluation:
    jnd, ratings = held_out_jnd(fitter, material_runs(fitter)), materials.ratings
    categories = {name: np.array(materials.categories) == name for name in materials.categories}
    return MaterialsEvaluation(
        spearman=rank_correlation(jnd, ratings),
        spearman_interval=rank_correlation_interval(jnd, ratings),
        spearman_neighbours=rank_correlation(hard_jnd, ratings),
        spearman_by_category={
            name: rank_correlation(jnd[among], ratings[among])
            for name, among in categories.items()
            if name and among.sum() >= _SMALLEST_CATEGORY
        },
        jnd=dict(zip(materials.names, jnd.tolist(), strict=True)),
    )


def evaluate(fitter: Fitter) -> Evaluation:
    sets, ratings, second = fitter.sets, fitter.sets.album.ratings, fitter.sets.materials
    count, third = len(ratings.jnd), thirds(ratings.jnd, ratings.jnd.min(), ratings.jnd.max())
    jnd, margins = _held_out(fitter, leave_one_out(count))
    hard_jnd, hard_margins = _held_out(fitter, sets.folds(sets.rows))
    errors, hard_errors = jnd - ratings.jnd, hard_jnd[:count] - ratings.jnd
    covered = np.abs(errors) <= margins
    return Evaluation(
        rmse=rmse(errors),
        rmse_interval=rmse_interval(errors),
        rmse_repeating=rmse(errors[ratings.repeating]),
        rmse_repeating_interval=rmse_interval(errors[ratings.repeating]),
        rmse_neighbours=rmse(hard_errors),
        bias_finest=float(errors[ratings.jnd < FINEST_JND].mean()),
        coverage=float(covered.mean()),
        coverage_thirds=[float(covered[third == index].mean()) for index in range(3)],
        coverage_neighbours=float(np.mean(np.abs(hard_errors) <= hard_margins[:count])),
        margin_jnd=float(margins.mean()),
        jnd=dict(zip(ratings.names, jnd.tolist(), strict=True)),
        materials=_on_materials(fitter, second, hard_jnd[count:]) if second else None,
    )
