"""Gaussian-process regression: a linear trend, plus a pull towards similar textures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from texture_scale.estimators.head import Head, Neighbours, likeness
from texture_scale.training.ridge import dual_weights, spread
from texture_scale.types import Floats

# The kernel's reach, in root-mean-square distances of a texture from the average one.
_REACH = 2.0


@dataclass(frozen=True, eq=False)
class Steps:
    """A prior belief: from each row of `before` to that of `after`, the answer rises by `jnd`.

    `weight` is the belief's precision, where the kernel has unit variance.
    """

    before: Floats
    after: Floats
    jnd: float
    weight: float


def fit_process(
    features: Floats,
    jnd: Floats,
    trend: Floats,
    relevance: Floats,
    beliefs: Sequence[Steps] = (),
    unrated: Floats | None = None,
) -> Head:
    """Fit `jnd` (n,) to `features` (n, d), choosing the noise level by leave-one-out.

    `trend` (d,) is the prior variance of each standardised feature's slope. `relevance` (k,)
    weights the first k features in judging likeness. `unrated` (m, d) adds textures that can
    pull too, so that `beliefs` about images far from the rated ones can be met.
    """
    centre, deviation = features.mean(axis=0), spread(features)
    leading = len(relevance)
    scale = relevance / deviation[:leading]
    scale /= _REACH * np.sqrt((features[:, :leading] * scale).var(axis=0).sum())
    low, high = features.min(axis=0), features.max(axis=0)
    textures = features if unrated is None else np.vstack([features, unrated.clip(low, high)])
    centres = textures[:, :leading] * scale
    slopes = (textures - centre) * (trend / deviation**2)

    def covariance(points: Floats) -> Floats:
        points = points.clip(low, high)
        near = likeness(points[:, :leading] * scale, centres)
        return np.asarray(near + (points - centre) @ slopes.T)

    # The beliefs shape the prior over each texture's pull, and the ratings then update it.
    kernel = covariance(textures)
    rated, count = kernel[: len(jnd)], len(textures)
    precision, wanted = kernel + 1e-9 * np.eye(count), np.zeros(count)
    for steps in beliefs:
        moves = covariance(steps.after) - covariance(steps.before)
        precision += steps.weight * moves.T @ moves
        wanted += steps.weight * steps.jnd * moves.sum(axis=0)
    solved = np.linalg.solve(precision, np.column_stack([wanted, rated.T]))
    prior, response = solved[:, 0], solved[:, 1:]
    centring = np.eye(len(jnd)) - 1 / len(jnd)
    dual = dual_weights(centring @ rated @ response @ centring, centring @ (jnd - rated @ prior))
    pulls = prior + response @ dual
    weights = pulls @ slopes
    intercept = float((jnd - rated @ pulls).mean() - centre @ weights)
    return Head(low, high, weights, intercept, Neighbours(scale, centres, pulls))
