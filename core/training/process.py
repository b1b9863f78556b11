"""Gaussian-process regression: a linear trend, plus a pull towards similar textures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from texture_scale.estimators.head import Adjustment, Head, Neighbours, Term, likeness
from texture_scale.training.ridge import dual_weights, spread
from texture_scale.types import Floats, Indices

# The kernel's reach, in root-mean-square distances of a texture from the average one.
_REACH = 2.0
# Keeps the kernel invertible where two textures have the same features.
_JITTER = 1e-9


class Belief(NamedTuple):
    """A prior belief that the answer rises by `jnd` over each of some steps between images.

    A row of `moves` is what one step does to the covariances. `weight` is the belief's
    precision, where the kernel has unit variance.
    """

    moves: Floats
    jnd: float
    weight: float


@dataclass(frozen=True, eq=False)
class Process:
    """The textures that can pull, and how alike two images are. Any term can be fitted on it."""

    low: Floats
    high: Floats
    mean: Floats
    scale: Floats
    centres: Floats
    slopes: Floats

    @classmethod
    def over(
        cls, rated: Floats, unrated: Floats, typical: Floats, trend: Floats, relevance: Floats
    ) -> "Process":
        """The textures are the rows of `rated` and then of `unrated`, each with d features.

        The `typical` rows set each feature's unit. `trend` (d,) is the prior variance of each
        feature's slope in those units, and `relevance` (d,) its weight in judging likeness.
        """
        mean, deviation = typical.mean(axis=0), spread(typical)
        scale = relevance / deviation
        scale /= _REACH * np.sqrt((typical * scale).var(axis=0).sum())
        low, high = rated.min(axis=0), rated.max(axis=0)
        textures = np.vstack([rated, unrated.clip(low, high)])
        slopes = (textures - mean) * (trend / deviation**2)
        return cls(low, high, mean, scale, textures * scale, slopes)

    def covariance(self, points: Floats) -> Floats:
        """(points, textures)."""
        points = points.clip(self.low, self.high)
        trended = self.slopes.any(axis=0)
        linear = (points - self.mean)[:, trended] @ self.slopes[:, trended].T
        return np.asarray(likeness(points * self.scale, self.centres) + linear)

    @cached_property
    def kernel(self) -> Floats:
        """The covariances between the textures themselves."""
        return self.covariance(self.centres / self.scale)

    def fit(self, rows: Indices, targets: Floats, beliefs: Sequence[Belief] = ()) -> Term:
        """Fit `targets` at the textures `rows`, choosing their noise level by leave-one-out."""
        # The beliefs shape the prior over each texture's pull, and the targets then update it.
        count, rated = len(self.kernel), self.kernel[rows]
        precision, wanted = self.kernel + _JITTER * np.eye(count), np.zeros(count)
        for moves, jnd, weight in beliefs:
            precision += weight * (moves.T @ moves)
            wanted += weight * jnd * moves.sum(axis=0)
        solved = np.linalg.solve(precision, np.column_stack([wanted, rated.T]))
        prior, response = solved[:, 0], solved[:, 1:]
        pulls = prior + response @ dual_weights(rated @ response, targets - rated @ prior)
        weights = pulls @ self.slopes
        return Term(weights, float((targets - rated @ pulls).mean() - self.mean @ weights), pulls)

    def head(self, term: Term, adjustment: Adjustment | None = None) -> Head:
        near = Neighbours(self.scale, self.centres, term.pulls)
        return Head(self.low, self.high, term.weights, term.intercept, near, adjustment)
