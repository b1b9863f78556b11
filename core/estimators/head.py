"""The fitted map from a method's features to jnd."""

from dataclasses import dataclass, replace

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

    def likeness(self, features: Floats) -> Floats:
        return likeness(features[..., : len(self.scale)] * self.scale, self.centres)


@dataclass(frozen=True, eq=False)
class Term:
    """A linear function of the features, plus a pull from each of a head's neighbours."""

    weights: Floats
    intercept: float
    pulls: Floats

    def at(self, features: Floats, near: Floats) -> Floats:
        return np.asarray(features @ self.weights + self.intercept + near @ self.pulls)

    def times(self, gain: float) -> "Term":
        return Term(gain * self.weights, gain * self.intercept, gain * self.pulls)


@dataclass(frozen=True, eq=False)
class Adjustment:
    """What a second set of raters adds: a `shift` in jnd, and the `share` of it that applies.

    The share runs from 0 to 1 as an image comes to resemble those that they rated.
    """

    shift: Term
    share: Term

    def at(self, features: Floats, near: Floats) -> Floats:
        return np.asarray(self.share.at(features, near).clip(0, 1) * self.shift.at(features, near))


@dataclass(frozen=True, eq=False)
class Head:
    """A linear function of the features, plus `neighbours` and an `adjustment` if it has them.

    Each feature is first clipped to the range that it was fitted on. Without that, exactly
    periodic artwork, whose variances vanish, would get absurd answers.
    """

    low: Floats
    high: Floats
    weights: Floats
    intercept: float
    neighbours: Neighbours | None = None
    adjustment: Adjustment | None = None

    def clip(self, features: Floats) -> Floats:
        return np.clip(features, self.low, self.high)

    def predict(self, features: Floats) -> Floats:
        """Jnd for each row of `features`, or for a single vector."""
        clipped = self.clip(features)
        jnd = clipped @ self.weights + self.intercept
        if self.neighbours:
            near = self.neighbours.likeness(clipped)
            jnd += near @ self.neighbours.pulls
            if self.adjustment:
                jnd += self.adjustment.at(clipped, near)
        return np.asarray(jnd)

    def novelty(self, features: Floats) -> Floats:
        """How far the features lie outside their fitted ranges, in ranges, root mean square."""
        span = np.where(self.high > self.low, self.high - self.low, np.inf)
        return np.asarray(np.sqrt((((features - self.clip(features)) / span) ** 2).mean(axis=-1)))

    def times(self, gain: float) -> "Head":
        """The head whose every prediction is `gain` times this one's."""
        near, adjustment = self.neighbours, self.adjustment
        return replace(
            self,
            weights=gain * self.weights,
            intercept=gain * self.intercept,
            neighbours=near and replace(near, pulls=gain * near.pulls),
            adjustment=adjustment and replace(adjustment, shift=adjustment.shift.times(gain)),
        )

    def plus(self, weights: Floats, intercept: float) -> "Head":
        """This head with a linear function of the clipped features added."""
        return replace(self, weights=self.weights + weights, intercept=self.intercept + intercept)
