"""The thesis's maps from curve data to jnd. Each takes (features, jnd, unseen features)."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor

from texture_scale.training.ridge import fit_ridge
from texture_scale.types import Floats

Mapping = Callable[[Floats, Floats, Floats], Floats]

_NEIGHBOURS = 10
_TREES, _LEAVES = 50, 40


def mean(features: Floats, jnd: Floats, unseen: Floats) -> Floats:
    return np.full(len(unseen), jnd.mean())


def line(features: Floats, jnd: Floats, unseen: Floats) -> Floats:
    return _polynomial(features, jnd, unseen, degree=1)


def quadratic(features: Floats, jnd: Floats, unseen: Floats) -> Floats:
    return _polynomial(features, jnd, unseen, degree=2)


def neighbours(features: Floats, jnd: Floats, unseen: Floats) -> Floats:
    model = KNeighborsRegressor(min(_NEIGHBOURS, len(jnd)))
    return np.asarray(model.fit(features, jnd).predict(unseen))


def forest(features: Floats, jnd: Floats, unseen: Floats) -> Floats:
    model = RandomForestRegressor(_TREES, max_leaf_nodes=_LEAVES, random_state=0)
    return np.asarray(model.fit(features, jnd).predict(unseen))


def ridge(features: Floats, jnd: Floats, unseen: Floats) -> Floats:
    return fit_ridge(features, jnd).predict(unseen)


def _polynomial(features: Floats, jnd: Floats, unseen: Floats, degree: int) -> Floats:
    """Least squares on one feature, clipped to its fitted range as in every estimator."""
    terms = np.linalg.lstsq(np.vander(features[:, 0], degree + 1), jnd)[0]
    return np.asarray(np.polyval(terms, np.clip(unseen[:, 0], features.min(), features.max())))
