"""Fit a method to the rated album, with an interval sized by errors that it has not seen."""

import math
from dataclasses import dataclass

import numpy as np

from texture_scale.estimators import find_method
from texture_scale.estimators.model import Model
from texture_scale.training.album import Album
from texture_scale.training.recipes import RECIPES, Training
from texture_scale.training.validation import neighbour_folds, out_of_fold
from texture_scale.types import Floats, Indices

COVERAGE = 0.9
# A one-feature method can leave every rated texture inside its range.
_LEAST_NOVELTY_LIMIT = 0.01


def conformal_margin(errors: Floats) -> float:
    """The size of error that a new texture stays within, nine times in ten."""
    rank = min(math.ceil(COVERAGE * (len(errors) + 1)), len(errors))
    return float(np.sort(np.abs(errors))[rank - 1])


@dataclass(frozen=True, eq=False)
class Fitter:
    """One method's features of the album, measured once, to fit any number of folds."""

    method: str
    training: Training
    jnd: Floats

    @classmethod
    def prepare(cls, method: str, album: Album) -> "Fitter":
        return cls(method, RECIPES[find_method(method).name](album), album.ratings.jnd)

    def fit(self, rows: Indices | None = None) -> Model:
        """A model that has seen only `rows`, by default all of them."""
        seen = np.arange(len(self.jnd)) if rows is None else rows

        def judge(train: Indices, test: Indices) -> Floats:
            head, features = self.training.fit(seen[train]), self.training.features[seen[test]]
            return np.column_stack([head.predict(features), head.novelty(features)])

        # Whole runs of neighbours are held out, since a user's image is a new material too.
        predicted, novelty = out_of_fold(judge, neighbour_folds(len(seen))).T
        jnd = self.jnd[seen]
        return Model(
            method=self.method,
            feature_set=find_method(self.method).feature_set,
            fitted_on=f"{len(seen)} Brodatz textures",
            margin_jnd=conformal_margin(predicted - jnd),
            novelty_limit=max(float(np.quantile(novelty, 0.95)), _LEAST_NOVELTY_LIMIT),
            rated_jnd=(float(jnd.min()), float(jnd.max())),
            head=self.training.fit(seen),
        )
