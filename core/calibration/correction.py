"""A Bayesian correction to a stock model, which starts at zero and grows with the evidence."""

from dataclasses import dataclass, replace

import numpy as np

from texture_scale.calibration.results import RatedImage, StudyResults
from texture_scale.errors import StudyError, TextureScaleError
from texture_scale.estimation.window import features_for
from texture_scale.estimators.head import Head
from texture_scale.estimators.model import Model, choose_model
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.specimen import find_specimen
from texture_scale.training.fitting import conformal_margin
from texture_scale.training.validation import neighbour_folds, out_of_fold, rmse, rmse_interval
from texture_scale.types import Floats, Indices

FEWEST_IMAGES = 3
_FOLDS = 30
# Prior standard deviations: of a shift in jnd, of a stretch of the scale, and in jnd of all
# that depends on the kind of texture.
_SHIFT_SD, _STRETCH_SD, _DETAIL_SD = 0.5, 0.15, 0.7
# The stock interval counts for as much as this many of the lab's images.
_STOCK_WEIGHT = 10
_NORMAL_90 = 1.645
# The range of a hundred or so normal values, in standard deviations.
_DEVIATIONS_IN_A_RANGE = 5


@dataclass(frozen=True)
class Calibration:
    """A lab's model, and its cross-validated error beside the stock model's, in jnd.

    `mean_change_jnd` is how far it moves the estimates of the study's images, ignoring sign.
    """

    model: Model
    images: int
    design: str
    rmse: float
    rmse_interval: tuple[float, float]
    stock_rmse: float
    stock_rmse_interval: tuple[float, float]
    mean_change_jnd: float


def _measure(image: RatedImage, stock: Model) -> Floats:
    try:
        found = find_specimen(
            image.path, image.region, image.page, specimen=image.specimen, colour=image.colour
        )
        return features_for(stock, found)
    except TextureScaleError as error:
        raise StudyError(f"{image.path}: {error}") from error


def _corrected(head: Head, features: Floats, errors: Floats, variances: Floats) -> Head:
    """`head` plus the posterior mean of `errors`, the ratings less its predictions."""
    clipped, predicted = head.clip(features), head.predict(features)
    span = np.where(head.high > head.low, head.high - head.low, np.inf)
    scale = _DEVIATIONS_IN_A_RANGE * _DETAIL_SD / (span * np.sqrt(len(span)))
    details = (clipped - clipped.mean(axis=0)) * scale
    stretches = (predicted - predicted.mean()) * _STRETCH_SD
    kernel = _SHIFT_SD**2 + np.outer(stretches, stretches) + details @ details.T
    dual = np.linalg.solve(kernel + np.diag(variances), errors)

    stretch, weights = _STRETCH_SD * dual @ stretches, dual @ details * scale
    shift = _SHIFT_SD**2 * dual.sum() - stretch * predicted.mean() - clipped.mean(axis=0) @ weights
    return head.times(1 + stretch).plus(weights, float(shift))


@default_arithmetic
def calibrate(results: StudyResults, method: str | None = None) -> Calibration:
    """Fit a lab's own model, starting from the stock model of `method`.

    A pairs study has no zero point, so its ratings are shifted until their mean is the stock
    model's mean on the same images. In cross-validation, only the training images set that shift.
    """
    stock, count = choose_model(method), len(results.images)
    if count < FEWEST_IMAGES:
        raise StudyError(f"Calibration needs {FEWEST_IMAGES} rated images, and about 30 to help.")
    features = np.array([_measure(image, stock) for image in results.images])
    jnd, sd = np.array([(image.jnd, image.sd) for image in results.images]).T
    predicted, variances = (
        stock.head.predict(features),
        sd**2 + (stock.margin_jnd / _NORMAL_90) ** 2,
    )

    def fit(rows: Indices) -> tuple[Head, Floats]:
        anchor = np.mean(predicted[rows] - jnd[rows]) if results.design == "pairs" else 0
        errors = (jnd + anchor - predicted)[rows]
        return _corrected(stock.head, features[rows], errors, variances[rows]), jnd + anchor

    def judge(train: Indices, test: Indices) -> Floats:
        head, rated = fit(train)
        return np.column_stack([head.predict(features[test]), predicted[test]]) - rated[test, None]

    errors, stock_errors = out_of_fold(judge, neighbour_folds(count, _FOLDS)).T
    head, rated = fit(np.arange(count))
    margins = np.array([conformal_margin(errors), stock.margin_jnd])
    model = replace(
        stock,
        fitted_on=f"{stock.version}, calibrated on {count} images of a {results.design} study",
        margin_jnd=float(np.sqrt(np.average(margins**2, weights=[count, _STOCK_WEIGHT]))),
        novelty_limit=max(stock.novelty_limit, float(np.quantile(head.novelty(features), 0.95))),
        rated_jnd=(float(min(*stock.rated_jnd, *rated)), float(max(*stock.rated_jnd, *rated))),
        head=head,
    )
    return Calibration(
        model=model,
        images=count,
        design=results.design,
        rmse=rmse(errors),
        rmse_interval=rmse_interval(errors),
        stock_rmse=rmse(stock_errors),
        stock_rmse_interval=rmse_interval(stock_errors),
        mean_change_jnd=float(np.abs(head.predict(features) - predicted).mean()),
    )
