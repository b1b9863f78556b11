"""How each method is fitted. The thesis's two learn from the album alone, as they did there."""

from collections.abc import Callable

import numpy as np

from texture_scale.estimators import complete, simplified
from texture_scale.estimators.head import Head
from texture_scale.training import neural, robust
from texture_scale.training.rated import RatedSets, Training
from texture_scale.training.ridge import fit_ridge, winsorised
from texture_scale.types import Floats, Grey, Indices

Recipe = Callable[[RatedSets], Training]


def _fit_line(features: Floats, jnd: Floats) -> Head:
    slope, intercept = np.polyfit(features[:, 0], jnd, 1)
    return Head(features.min(axis=0), features.max(axis=0), np.array([slope]), float(intercept))


def _on_curves(
    measure: Callable[[Grey], Floats], regress: Callable[[Floats, Floats], Head]
) -> Recipe:
    def prepare(sets: RatedSets) -> Training:
        materials = sets.materials.specimens if sets.materials else []
        squares = [*sets.album.frames, *(found.square().lightness for found in materials)]
        table = np.array([measure(square) for square in squares])

        def fit(rows: Indices) -> Head:
            album, _ = sets.split(rows)
            return regress(winsorised(table[album]), sets.ratings[album])

        return Training(table, fit, learns_materials=False)

    return prepare


RECIPES: dict[str, Recipe] = {
    "robust": robust.prepare,
    "neural": neural.prepare,
    "complete": _on_curves(complete.features, fit_ridge),
    "simplified": _on_curves(simplified.features, _fit_line),
}
