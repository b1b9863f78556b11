"""Fitting `robust`: the album gives the answer, and the materials adjust it for their kind.

The two sets of raters were asked different questions, and one smooth function cannot follow both.
So each set has a Gaussian process and a noise level, and a third process tells their images apart.
"""

import numpy as np

from texture_scale.estimators import detail, pyramid, shape
from texture_scale.estimators.head import Adjustment, Head
from texture_scale.training import beliefs
from texture_scale.training.process import Belief, Process
from texture_scale.training.rated import RatedSets, Training
from texture_scale.types import Floats, Indices

_LEVELS: Floats = np.repeat(np.arange(len(pyramid.SIDES), dtype=float), shape.LEVEL_STATISTICS)
_TYPICAL = np.ones(shape.TYPICAL_LEVELS)
_FINE = np.ones(detail.FINE_STATISTICS)

# The constants below were chosen by cross-validation on both sets, as the model card says.

# Only the typical levels have a linear trend. They follow the size of any element, so an
# image unlike all the rated ones still gets an answer that grows with its elements.
_TREND: Floats = 0.05 * np.concatenate([_TYPICAL, 0 * _LEVELS, _TYPICAL, 0 * _FINE])
# Coarse levels have few pixels, so their statistics are noisy and count for less. Those of the
# fine detail are few, and count for more.
_RELEVANCE = np.concatenate([_TYPICAL, 2 ** (-_LEVELS / 4), 2 * _TYPICAL, 2 * _FINE])
# How firmly the beliefs are held, in the answer and in the materials' shift of it.
_STEADINESS, _GROWTH = 65.0, 150.0
_SHIFT_STEADINESS, _SHIFT_GROWTH = 10.0, 50.0
# The share is stretched about a half, so that a clear case gets none of the shift, or all.
_SHARE_CONTRAST = 2.5


def linked(ratings: Floats, jnd: Floats) -> Floats:
    """Ratings on another scale as jnd, by the line that gives them the mean and spread of `jnd`."""
    return np.asarray(jnd.mean() + (ratings - ratings.mean()) * jnd.std() / ratings.std())


def _faulty_copies(sets: RatedSets) -> tuple[Indices, Floats, Floats]:
    """Each copy's original row, its weight and its features.

    A texture of the album gets every fault. To save time, the materials take them in turn.
    """
    rng, count, copies = np.random.default_rng(0), len(beliefs.FAULTS), []
    for row, square in enumerate(sets.squares):
        faults = beliefs.FAULTS if row < len(sets.album.frames) else [beliefs.FAULTS[row % count]]
        for apply, weight in faults:
            copies.append((row, weight * count / len(faults), detail.features(apply(square, rng))))
    rows, weights, features = map(np.array, zip(*copies, strict=True))
    return rows, weights, features


def prepare(sets: RatedSets) -> Training:
    table = np.array([detail.features(square) for square in sets.squares])
    originals, weights, copies = _faulty_copies(sets)
    ladders = beliefs.ladders(detail.features)

    def fit(rows: Indices) -> Head:
        album, materials = sets.split(rows)
        unrated = ladders.reshape(-1, table.shape[1])
        process = Process.over(table[rows], unrated, table[album], _TREND, _RELEVANCE)
        places = np.arange(len(process.kernel))
        in_album, in_materials, generated = np.split(places, [len(album), len(rows)])

        def faults(among: Indices) -> Floats:
            seen = np.isin(originals, among)
            before = process.kernel[np.searchsorted(rows, originals[seen])]
            return np.asarray(
                (process.covariance(copies[seen]) - before) * weights[seen, None] ** 0.5
            )

        album_faults = faults(album)
        rungs = np.vstack(
            list(np.diff(process.kernel[generated.reshape(len(ladders), -1)], axis=1))
        )
        known = Belief(album_faults, 0, _STEADINESS), Belief(rungs, beliefs.JND_PER_RUNG, _GROWTH)
        answer = process.fit(in_album, sets.ratings[album], known)
        if not len(materials):
            return process.head(answer)

        all_faults = np.vstack([album_faults, faults(materials)])
        jnd = process.head(answer).predict(table[materials])
        unmoved = Belief(all_faults, 0, _SHIFT_STEADINESS), Belief(rungs, 0, _SHIFT_GROWTH)
        shift = process.fit(in_materials, linked(sets.ratings[materials], jnd) - jnd, unmoved)
        is_material = 0.5 + _SHARE_CONTRAST * (np.isin(places, in_materials) - 0.5)
        share = process.fit(places, is_material, [Belief(all_faults, 0, _STEADINESS)])
        return process.head(answer, Adjustment(shift, share))

    return Training(table, fit)
