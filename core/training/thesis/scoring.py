"""Errors and correlations of held-out predictions, each beside the thesis's figure."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from texture_scale.training.album import Album
from texture_scale.training.thesis import printed
from texture_scale.training.thesis.contenders import Contender, held_out, shipped_predictor
from texture_scale.training.thesis.printed import Figure
from texture_scale.training.validation import bootstrap_draws, central_95, rmse, rmse_interval
from texture_scale.types import Floats


class Errors(NamedTuple):
    """Leave-one-out RMSE in jnd.

    `repeating` picks the repeating textures' errors out of those of the whole album.
    `repeating_alone` fits on nothing but the other repeating textures.
    """

    method: str
    whole: Figure
    repeating: Figure
    repeating_alone: Figure | None
    thesis_whole: Figure | None
    thesis_repeating: Figure | None


class Correlation(NamedTuple):
    """Pearson's r over the whole album."""

    first: str
    second: str
    ours: Figure
    thesis: float | None


@dataclass(frozen=True, eq=False)
class Comparison:
    """The tables, and each method's leave-one-out jnd in the album's order."""

    errors: list[Errors]
    correlations: list[Correlation]
    predictions: dict[str, Floats]


def score(
    album: Album, contenders: Mapping[str, Contender], ours: Mapping[str, Floats]
) -> Comparison:
    """Hold out each texture in turn. `ours` adds methods whose predictions are already held out."""
    ratings = album.ratings
    jnd, repeating = ratings.jnd, np.flatnonzero(ratings.repeating)
    everything = np.arange(len(jnd))
    predictors = {name: contender.predictor(jnd) for name, contender in contenders.items()}
    predictors |= {name: shipped_predictor(name, album) for name in printed.ESTIMATORS}
    added = [name for name in ours if name not in predictors]
    predictions = {
        name: ours[name] if name in ours else held_out(predictors[name], everything)
        for name in dict.fromkeys([*printed.ERRORS, *added, *predictors])
    }

    errors = []
    for name, predicted in predictions.items():
        misses = predicted - jnd
        alone = None
        if name in predictors:
            alone = _rmse(held_out(predictors[name], repeating) - jnd[repeating])
        stated = printed.ERRORS.get(name, (None, None))
        errors.append(Errors(name, _rmse(misses), _rmse(misses[repeating]), alone, *stated))

    series = {printed.DIRECT: ratings.direct_log2_px, printed.PAIRS: jnd, **predictions}
    # These two give a length with no fitting, and a fitted line would hide its sign.
    for name in (printed.HONG, printed.ARDIZZONE_STRENGTH):
        series[name] = contenders[name].features(everything)[:, 0]
    people = (printed.DIRECT, printed.PAIRS)
    pairs = [*printed.CORRELATIONS, *((study, name) for name in added for study in people)]
    correlations = [
        Correlation(a, b, _correlation(series[a], series[b]), printed.CORRELATIONS.get((a, b)))
        for a, b in pairs
    ]
    return Comparison(errors, correlations, predictions)


def _rmse(misses: Floats) -> Figure:
    return Figure(rmse(misses), *rmse_interval(misses))


def _correlation(first: Floats, second: Floats) -> Figure:
    draws = np.vstack([np.arange(len(first)), bootstrap_draws(len(first))])
    a, b = (values[draws] - values[draws].mean(axis=1, keepdims=True) for values in (first, second))
    scale = np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    r = np.divide((a * b).sum(axis=1), scale, out=np.zeros_like(scale), where=scale > 0)
    return Figure(float(r[0]), *central_95(r[1:]))
