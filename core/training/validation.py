"""Out-of-fold predictions, and their errors."""

from collections.abc import Callable, Sequence

import numpy as np

from texture_scale.types import Floats, Indices

_BOOTSTRAPS = 2000


def neighbour_folds(count: int, folds: int = 8) -> list[Indices]:
    """Runs of neighbours. In the album these are often one material, which makes a hard test."""
    return np.array_split(np.arange(count), min(folds, count))


def leave_one_out(count: int) -> list[Indices]:
    return neighbour_folds(count, count)


def out_of_fold(predict: Callable[[Indices, Indices], Floats], folds: Sequence[Indices]) -> Floats:
    """Call `predict(train, test)` for each fold, and put the answers in the items' order."""
    everything = np.concatenate(folds)
    answers = [predict(np.setdiff1d(everything, test), test) for test in folds]
    return np.concatenate(answers)[np.argsort(everything)]


def rmse(errors: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


def rmse_interval(errors: Floats) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the RMSE, over items."""
    draws = np.random.default_rng(0).choice(errors, (_BOOTSTRAPS, len(errors)))
    low, high = np.percentile(np.sqrt(np.mean(draws**2, axis=1)), [2.5, 97.5])
    return float(low), float(high)


def with_interval(value: float, interval: tuple[float, float]) -> str:
    return f"{value:.2f} ({interval[0]:.2f} to {interval[1]:.2f})"
