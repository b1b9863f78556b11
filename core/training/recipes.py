"""How each method's head is fitted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from texture_scale.estimators import METHODS, shape, tokens
from texture_scale.estimators.head import Head
from texture_scale.estimators.model import measure
from texture_scale.training import beliefs
from texture_scale.training.album import Album
from texture_scale.training.process import fit_process
from texture_scale.training.ridge import fit_ridge, winsorised
from texture_scale.types import Floats, Indices

_LEVEL_OF = np.repeat(range(len(shape.SIDES)), shape.LEVEL_STATISTICS)
_TREND = np.concatenate([np.full(shape.TYPICAL_LEVELS, 0.1), np.zeros(len(_LEVEL_OF))])
_RELEVANCE = np.concatenate([np.ones(shape.TYPICAL_LEVELS), 2 ** (-0.25 * _LEVEL_OF)])


@dataclass(frozen=True, eq=False)
class Training:
    """The features of the rated textures, one row each, and a fit that sees only given rows."""

    features: Floats
    fit: Callable[[Indices], Head]


def _table(method: str, album: Album) -> Floats:
    return np.array([measure(METHODS[method].feature_set, frame) for frame in album.frames])


def _simplified(album: Album) -> Training:
    table = _table("simplified", album)

    def fit(rows: Indices) -> Head:
        values = winsorised(table[rows])
        slope, intercept = np.polyfit(values[:, 0], album.ratings.jnd[rows], 1)
        return Head(values.min(axis=0), values.max(axis=0), np.array([slope]), float(intercept))

    return Training(table, fit)


def _complete(album: Album) -> Training:
    table, jnd = _table("complete", album), album.ratings.jnd
    return Training(table, lambda rows: fit_ridge(winsorised(table[rows]), jnd[rows]))


def _robust(album: Album) -> Training:
    rng, features = np.random.default_rng(0), partial(measure, METHODS["robust"].feature_set)
    table = _table("robust", album)
    copies = np.array([[*map(features, beliefs.degraded(frame, rng))] for frame in album.frames])
    growth, generated = beliefs.growth(features)

    def fit(rows: Indices) -> Head:
        known = beliefs.steadiness(table[rows], copies[rows]), growth
        jnd = album.ratings.jnd[rows]
        return fit_process(table[rows], jnd, _TREND, _RELEVANCE, known, generated)

    return Training(table, fit)


def _neural(album: Album) -> Training:
    table, jnd = _table("neural", album), album.ratings.jnd
    trend = np.concatenate([_TREND, np.full(tokens.FEATURE_COUNT, 0.5 / tokens.FEATURE_COUNT)])
    return Training(table, lambda rows: fit_process(table[rows], jnd[rows], trend, _RELEVANCE))


RECIPES = {"robust": _robust, "neural": _neural, "complete": _complete, "simplified": _simplified}
