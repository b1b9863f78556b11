"""Fitting `neural`: the mean of `robust` and a ridge regression on the encoder's tokens."""

from dataclasses import replace

import numpy as np

from texture_scale.estimators import tokens
from texture_scale.estimators.head import Adjustment, Head, Term
from texture_scale.training import robust
from texture_scale.training.rated import RatedSets, Training
from texture_scale.training.ridge import fit_ridge
from texture_scale.types import Indices


def _extended(term: Term, line: Head) -> Term:
    """`term` on the leading features, plus `line` on the rest."""
    return Term(np.append(term.weights, line.weights), term.intercept + line.intercept, term.pulls)


def prepare(sets: RatedSets) -> Training:
    plain = robust.prepare(sets)
    table = np.array([tokens.features(square) for square in sets.squares])

    def fit(rows: Indices) -> Head:
        album, materials = sets.split(rows)
        head, line = plain.fit(rows), fit_ridge(table[album], sets.ratings[album])
        line = replace(line, low=table[rows].min(axis=0), high=table[rows].max(axis=0))
        adjustment = head.adjustment
        if adjustment:
            jnd = line.predict(table[materials])
            shift = fit_ridge(table[materials], robust.linked(sets.ratings[materials], jnd) - jnd)
            share = _extended(adjustment.share, shift.times(0))
            adjustment = Adjustment(_extended(adjustment.shift, shift), share)
        return Head(
            np.append(head.low, line.low),
            np.append(head.high, line.high),
            np.append(head.weights, line.weights),
            head.intercept + line.intercept,
            head.neighbours,
            adjustment,
        ).times(0.5)

    return Training(np.hstack([plain.features, table]), fit)
