"""Out-of-fold predictions, and their errors."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy.stats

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


def rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's correlation: how far two series put the items in one order."""
    return float(scipy.stats.spearmanr(first, second).statistic)


def bootstrap_draws(count: int) -> Indices:
    """Many samples, a row each, of `count` items drawn with replacement."""
    return np.random.default_rng(0).integers(count, size=(_BOOTSTRAPS, count))


def central_95(values: Floats) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def rmse_interval(errors: Floats) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the RMSE, over items."""
    return central_95(np.sqrt(np.mean(errors[bootstrap_draws(len(errors))] ** 2, axis=1)))


def rank_correlation_interval(first: Floats, second: Floats) -> tuple[float, float]:
    draws = bootstrap_draws(len(first))
    return central_95(np.array([rank_correlation(first[rows], second[rows]) for rows in draws]))


def thirds(values: Floats, least: float, most: float) -> Indices:
    """In which third of a range each value lies, from 0 to 2. The outer two have no far end."""
    return np.digitize(values, np.linspace(least, most, 4)[1:-1])


def with_interval(value: float, interval: tuple[float, float]) -> str:
    return f"{value:.2f} ({interval[0]:.2f} to {interval[1]:.2f})"
