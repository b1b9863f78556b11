"""Scatter plots of held-out estimates against people's ratings: thesis figures 4.22 to 4.24."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from texture_scale.training.album import Ratings
from texture_scale.training.validation import rmse
from texture_scale.types import Floats

Groups = Mapping[str, NDArray[np.bool_]]

# Okabe and Ito's colours, which colour-blind readers can tell apart, each with its own marker.
_STYLES = (("#d55e00", "o"), ("#e69f00", "s"), ("#009e73", "^"), ("#0072b2", "D"), ("#000000", "v"))
_ISOTROPY = ("1, anisotropic", "2", "3", "4", "5, isotropic")


def groupings(ratings: Ratings) -> dict[str, Groups]:
    """The ways to colour the textures, each a mask for every class."""
    classes = np.unique(ratings.regularity).tolist()
    return {
        "regularity": {name.replace("_", "-"): ratings.regularity == name for name in classes},
        "isotropy": {name: ratings.isotropy == rank for rank, name in enumerate(_ISOTROPY, 1)},
    }


def scatter(jnd: Floats, predictions: Mapping[str, Floats], title: str, groups: Groups) -> Figure:
    """A panel for each method. The legend gives each class's mean error, where a bias shows."""
    figure = Figure(figsize=(4.6 * len(predictions), 4.8), layout="constrained")
    every = np.concatenate([jnd, *predictions.values()])
    limits = (np.floor(every.min() - 0.2), np.ceil(every.max() + 0.2))
    panels = figure.subplots(1, len(predictions), squeeze=False)[0]
    for panel, (method, predicted) in zip(panels, predictions.items(), strict=True):
        panel.plot(limits, limits, color="0.7", linewidth=1, zorder=0)
        for (name, members), (colour, marker) in zip(groups.items(), cycle(_STYLES)):
            if members.any():
                label = f"{name}: {np.mean((predicted - jnd)[members]):+.2f}"
                panel.scatter(
                    predicted[members], jnd[members], 18, colour, marker=marker, label=label
                )
        panel.set(xlim=limits, ylim=limits, aspect="equal")
        panel.set(xlabel="Held-out estimate (jnd)", ylabel="People's rating (jnd)")
        panel.set_title(f"{method}, RMSE {rmse(predicted - jnd):.2f} jnd")
        panel.legend(
            title=f"{title.capitalize()}: mean error",
            loc="lower right",
            fontsize=8,
            title_fontsize=8,
        )
    return figure
