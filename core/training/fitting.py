"""Fit a method to the rated sets, with an interval sized by errors that it has not seen."""

import math
from dataclasses import dataclass

import numpy as np

from texture_scale.estimators import find_method
from texture_scale.estimators.model import Model
from texture_scale.training.album import Album
from texture_scale.training.materials import Materials
from texture_scale.training.rated import RatedSets, Training
from texture_scale.training.recipes import RECIPES
from texture_scale.training.validation import out_of_fold, thirds
from texture_scale.types import Floats, Indices

COVERAGE = 0.9
# The share of new textures that count as familiar.
_FAMILIAR = 0.95
# A one-feature method can leave every rated texture inside its range.
_LEAST_NOVELTY_LIMIT = 0.01


def conformal_margin(errors: Floats) -> float:
    """The size of error that a new texture stays within, nine times in ten."""
    rank = min(math.ceil(COVERAGE * (len(errors) + 1)), len(errors))
    return float(np.sort(np.abs(errors))[rank - 1])


def _margins_by_third(predicted: Floats, jnd: Floats) -> Floats:
    """For each third of the range, from the textures that were rated or predicted to lie in it."""
    rated, guessed = (thirds(values, jnd.min(), jnd.max()) for values in (jnd, predicted))
    members = ((rated == third) | (guessed == third) for third in range(3))
    errors = np.abs(predicted - jnd)
    # An outer third holds so few that a conformal margin would be its one worst error.
    return np.array([np.quantile(errors[rows], COVERAGE) for rows in members])


@dataclass(frozen=True, eq=False)
class Fitter:
    """One method's features of the rated sets, measured once, to fit any number of folds."""

    method: str
    training: Training
    sets: RatedSets

    @classmethod
    def prepare(cls, method: str, album: Album, materials: Materials | None = None) -> "Fitter":
        sets = RatedSets(album, materials)
        return cls(method, RECIPES[find_method(method).name](sets), sets)

    def fit(self, rows: Indices | None = None) -> Model:
        """A model that has seen only `rows`, by default all of them."""
        album, materials = self.sets.split(self.sets.rows if rows is None else rows)
        seen = np.append(album, materials) if self.training.learns_materials else album

        def judge(train: Indices, test: Indices) -> Floats:
            head, features = self.training.fit(train), self.training.features[test]
            return np.column_stack([head.predict(features), head.novelty(features)])

        # Whole runs of neighbours are held out, since a user's image is a new material too.
        predicted, novelty = out_of_fold(judge, self.sets.folds(seen)).T
        # Only the album's ratings are in jnd, so they alone size the interval.
        predicted, jnd = predicted[: len(album)], self.sets.ratings[album]
        margin = conformal_margin(predicted - jnd)
        others = f" and {len(materials)} materials" if len(seen) > len(album) else ""
        return Model(
            method=self.method,
            feature_set=find_method(self.method).feature_set,
            fitted_on=f"{len(album)} Brodatz textures{others}",
            margin_jnd=margin,
            novelty_limit=max(float(np.quantile(novelty, _FAMILIAR)), _LEAST_NOVELTY_LIMIT),
            rated_jnd=(float(jnd.min()), float(jnd.max())),
            head=self.training.fit(seen),
            widening=_margins_by_third(predicted, jnd) / margin,
        )
