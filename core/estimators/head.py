"""The fitted map from an estimator's features to jnd."""

from dataclasses import dataclass

import numpy as np

from texture_scale.types import Floats


def likeness(points: Floats, centres: Floats) -> Floats:
    """The Matérn 3/2 kernel: 1 for equal rows, falling to about a half at unit distance."""
    squared = (points**2).sum(-1)[..., None] + (centres**2).sum(-1) - 2 * points @ centres.T
    distance = np.sqrt(3 * np.maximum(squared, 0))
    return np.asarray((1 + distance) * np.exp(-distance))


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A pull towards the ratings of similar textures, judged on the leading features."""

    scale: Floats
    centres: Floats
    pulls: Floats

    def predict(self, features: Floats) -> Floats:
        points = features[..., : len(self.scale)] * self.scale
        return np.asarray(likeness(points, self.centres) @ self.pulls)


@dataclass(frozen=True, eq=False)
class Head:
    """A linear function of the features, plus `neighbours` where there are any.

    Each feature is first clipped to the range that it was fitted on. Without that, exactly
    periodic artwork, whose variances vanish, would get absurd answers.
    """

    low: Floats
    high: Floats
    weights: Floats
    intercept: float
    neighbours: Neighbours | None = None

    def clip(self, features: Floats) -> Floats:
        return np.clip(features, self.low, self.high)

    def predict(self, features: Floats) -> Floats:
        """Jnd for each row of `features`, or for a single vector."""
        clipped = self.clip(features)
        pull = self.neighbours.predict(clipped) if self.neighbours else 0
        return np.asarray(clipped @ self.weights + self.intercept + pull)

    def novelty(self, features: Floats) -> Floats:
        """How far the features lie outside their fitted ranges, in ranges, root mean square."""
        span = np.where(self.high > self.low, self.high - self.low, np.inf)
        return np.asarray(np.sqrt((((features - self.clip(features)) / span) ** 2).mean(axis=-1)))
