"""A window study's settings as one size per image, and a verdict on each observer."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, median
from typing import Any

import numpy as np

from texture_scale.errors import StudyError
from texture_scale.image.caution import Caution
from texture_scale.image.frame import LOG2_PX_PER_JND, jnd_of_window
from texture_scale.study import screening
from texture_scale.study.alignment import Alignment, align
from texture_scale.study.names import some_of
from texture_scale.study.reliability import (
    MIN_SHARED,
    Agreement,
    agreement,
    laggards,
    mean_correlation,
)
from texture_scale.types import Floats

# In log2 pixels: under one per cent, which no hand repeats on different images.
_SAME_SIZE = 0.01
_FEW_OBSERVERS = 3
# The thesis dropped an observer at about this correlation.
_POOR_AGREEMENT = 0.5


@dataclass(frozen=True)
class Setting:
    """One square that an observer drew. An observer's repeats are given in order."""

    observer: str
    image: str
    size_px_640: float
    seconds: float | None = None


@dataclass(frozen=True)
class Observer:
    """`within` correlates first and second showings, and `between` with the others' mean.

    `flag` says why the observer was left out. `offset` (log2 px) and `gain` are their bias.
    """

    images: int
    median_seconds: float | None
    within: float | None
    between: float | None
    offset: float | None
    gain: float | None
    flag: str | None


@dataclass(frozen=True)
class RatedWindow:
    """One image's aligned mean. `sd` is that mean's standard error, in jnd.

    `log2_px_sd` is the deviation between observers, and `raw_log2_px_sd` that before alignment.
    """

    jnd: float
    sd: float | None
    window_px_640: float
    log2_px: float
    log2_px_sd: float | None
    raw_log2_px_sd: float | None
    observers: int


@dataclass(frozen=True)
class WindowResult:
    """Windows from largest to smallest, and the mean correlations of the observers kept."""

    answers: int
    within: float | None
    between: float | None
    scales: dict[str, RatedWindow]
    observers: dict[str, Observer]
    warnings: list[Caution]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def fit_windows(settings: Sequence[Setting]) -> WindowResult:
    """Flag unreliable observers, align the rest, and average each image's log2 size."""
    if not settings:
        raise StudyError("There are no answers yet.")
    people = list(dict.fromkeys(setting.observer for setting in settings))
    images = sorted({setting.image for setting in settings})
    sizes, first, second = _tabulate(settings, people, images)
    within = {who: agreement(first[who], second[who]) for who in range(len(people))}
    answers = list(Counter(setting.observer for setting in settings).values())
    flags, between = _screen(sizes, within, answers)
    kept = [who for who in within if who not in flags]
    finished = ~screening.unfinished(answers)[kept]
    if not finished.any():
        raise StudyError("No observer has given usable answers yet. Collect more.")
    rated = np.flatnonzero(~np.isnan(sizes[kept]).all(axis=0))
    usable = sizes[kept][:, rated]
    fitted = align(usable, finished)
    scales = {
        images[rated[column]]: _window(usable, fitted, column)
        for column in np.argsort(-fitted.consensus, kind="stable")
    }

    seconds = defaultdict(list)
    for setting in settings:
        if setting.seconds is not None:
            seconds[setting.observer].append(setting.seconds)
    observers = {
        name: Observer(
            images=int(np.sum(~np.isnan(sizes[who]))),
            median_seconds=median(seconds[name]) if seconds[name] else None,
            within=_r(within[who]),
            between=_r(between[who]),
            offset=None if who in flags else float(fitted.offset[kept.index(who)]),
            gain=None if who in flags else float(fitted.gain[kept.index(who)]),
            flag=flags.get(who),
        )
        for who, name in enumerate(people)
    }
    mean_within = _mean(_r(within[who]) for who in kept)
    mean_between = mean_correlation(usable)
    warnings = _cautions(scales, observers, [mean_within, mean_between])
    return WindowResult(len(settings), mean_within, mean_between, scales, observers, warnings)


def _tabulate(settings: Sequence[Setting], people: list[str], images: list[str]) -> Floats:
    """(3, observers, images) log2 sizes: the mean, the first showing, and the later ones."""
    logs = defaultdict(list)
    for setting in settings:
        if not 0 < setting.size_px_640 < math.inf:
            raise StudyError(f"A window on {setting.image} is not a positive size. Remove it.")
        logs[setting.observer, setting.image].append(math.log2(setting.size_px_640))
    row, column = ({name: i for i, name in enumerate(names)} for names in (people, images))
    table = np.full((3, len(people), len(images)), np.nan)
    for (observer, image), values in logs.items():
        later = fmean(values[1:]) if values[1:] else np.nan
        table[:, row[observer], column[image]] = fmean(values), values[0], later
    return table


def _screen(
    sizes: Floats, within: dict[int, Agreement | None], answers: list[int]
) -> tuple[dict[int, str], dict[int, Agreement | None]]:
    """Why each unreliable observer is left out, and everyone's agreement with the others."""
    counts = np.sum(~np.isnan(sizes), axis=1)
    too_few = screening.too_few(answers) | (counts < min(3, counts.max()))
    flags = dict.fromkeys(np.flatnonzero(too_few).tolist(), screening.TOO_FEW)
    checked = {who: found for who, found in within.items() if who not in flags}
    flags |= dict.fromkeys(laggards(checked), "disagrees with their own repeats")
    for who in checked:
        if counts[who] >= MIN_SHARED and np.nanstd(sizes[who]) < _SAME_SIZE:
            flags[who] = "always the same size"
    unfinished = np.flatnonzero(screening.unfinished(answers)).tolist()
    with_finishers = _with_others(sizes, {*flags, *unfinished})
    for who in unfinished:
        evidence = with_finishers[who] or within[who]
        if not (evidence and evidence.is_beyond_chance):
            flags.setdefault(who, screening.UNCHECKED)
    while True:
        between = _with_others(sizes, flags)
        behind = laggards({who: between[who] for who in within if who not in flags})
        if not behind:
            return flags, between
        # One at a time, since a guesser also drags down the others' figures.
        flags[min(behind, key=lambda who: _r(between[who]) or 0)] = "disagrees with the others"


def _with_others(sizes: Floats, left_out: Container[int]) -> dict[int, Agreement | None]:
    """Each observer's agreement with the mean of the others who are not left out."""
    # Without their offsets, who happened to see an image does not colour its mean.
    centred = sizes - np.nanmean(sizes, axis=1, keepdims=True)
    trusted = ~np.isnan(sizes) & np.array([[who not in left_out] for who in range(len(sizes))])
    values = np.where(trusted, centred, 0)
    with np.errstate(invalid="ignore"):
        others = (values.sum(axis=0) - values) / (trusted.sum(axis=0) - trusted)
    return dict(enumerate(map(agreement, sizes, others)))


def _window(sizes: Floats, fitted: Alignment, column: int) -> RatedWindow:
    rated = ~np.isnan(sizes[:, column])
    count, mean = int(rated.sum()), float(fitted.consensus[column])
    spread = raw = error = None
    if count > 1:
        weights = fitted.gain[rated] ** 2
        spread = float(np.sqrt(np.cov(fitted.aligned[rated, column], aweights=weights)))
        raw = float(np.std(sizes[rated, column], ddof=1))
        # Two or three observers can agree by luck, so the study's noise counts as two more.
        pooled = ((count - 1) * spread**2 + 2 * fitted.noise**2) / (count + 1)
        error = math.sqrt(pooled / weights.sum()) / LOG2_PX_PER_JND
    return RatedWindow(jnd_of_window(2**mean), error, 2**mean, mean, spread, raw, count)


def _cautions(
    scales: dict[str, RatedWindow],
    observers: dict[str, Observer],
    correlations: list[float | None],
) -> list[Caution]:
    found = {}
    if flagged := [name for name, observer in observers.items() if observer.flag]:
        found["observers_left_out"] = f"Left out as unreliable or unchecked: {some_of(flagged)}."
    if len(observers) > 1 and all(observer.between is None for observer in observers.values()):
        found["unchecked_observers"] = (
            f"No observer shares {MIN_SHARED} images with the others, so careless ones cannot be "
            "told from the rest. Look through the answers before relying on them."
        )
    if few := [name for name, scale in scales.items() if scale.observers < _FEW_OBSERVERS]:
        found["few_observers"] = (
            f"Fewer than {_FEW_OBSERVERS} observers for {some_of(few)}. "
            "Collect more before relying on them."
        )
    if any(r is not None and r < _POOR_AGREEMENT for r in correlations):
        found["low_agreement"] = (
            "The settings agree poorly: the thesis found 0.83 within observers and 0.73 between. "
            "The images may be too alike in scale, and a pairs study would separate them better."
        )
    return [Caution(code, message) for code, message in found.items()]


def _r(found: Agreement | None) -> float | None:
    return found.r if found else None


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
