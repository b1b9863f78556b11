"""From rows to independent samples: planes are averaged in their file, and files in a replicate."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from texture_scale.experiments.inference import Interval, mean_interval
from texture_scale.experiments.measures import Quantity, Row
from texture_scale.experiments.rows import label, number

Trace = list[tuple[float, float]]

# The columns that can place a plane in time or depth, the best first, with their axes' titles.
AXES = {
    "time": {"time_s": "Time (s)", "t": "Frame"},
    "depth": {"depth_um": "Depth (µm)", "z": "Slice"},
    "page": {"page": "Page"},
}
_POSITION_DECIMALS = 9


@dataclass(frozen=True)
class Point:
    """The mean of the samples that reach a time or depth."""

    position: float
    mean: float
    interval: Interval | None


@dataclass(frozen=True)
class Course:
    """A measure along time or depth. `traces` has each sample's own, and both are by group."""

    axis: str
    title: str
    traces: dict[str, list[Trace]]
    means: dict[str, list[Point]]


def sample_values(quantity: Quantity, rows: Iterable[Row]) -> list[float]:
    """One additive value for each sample of a group."""
    return [
        fmean(fmean(value for _, value in planes) for planes in files)
        for files in _samples(quantity, rows)
    ]


def courses(quantity: Quantity, groups: dict[str, list[Row]]) -> list[Course]:
    """Along each axis that some file has several planes on."""
    rows = [row for of_group in groups.values() for row in of_group]
    found: list[Course] = []
    for axis, (*_, index) in AXES.items():
        stacked = _in_stacks(rows, index)
        if axis == "page":  # A last resort, for planes that the file does not name.
            stacked = [] if found else [row for row in stacked if not label(row, "series")]
        if not stacked:
            continue
        positions = {column: {number(row, column) for row in stacked} for column in AXES[axis]}
        column = next((c for c, at in positions.items() if None not in at and len(at) > 1), index)
        traces = {
            group: [_sample_trace(files, column) for files in _samples(quantity, own)]
            for group, own in grouped(stacked, lambda row: label(row, "group")).items()
        }
        means = {group: _points(quantity, own) for group, own in traces.items()}
        natural = {
            group: [[(at, quantity.natural(value)) for at, value in trace] for trace in own]
            for group, own in traces.items()
        }
        found.append(Course(axis, AXES[axis][column], natural, means))
    return found


def grouped(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[key(row)].append(row)
    return dict(found)


_Planes = list[tuple[Row, float]]


def _samples(quantity: Quantity, rows: Iterable[Row]) -> list[list[_Planes]]:
    """For each sample, for each of its files, the rows and their additive values."""
    samples: dict[tuple[str, str], dict[str, _Planes]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if (value := quantity.of(row)) is not None:
            file, replicate = label(row, "file"), label(row, "replicate")
            samples[replicate, "" if replicate else file][file].append(
                (row, quantity.additive(value))
            )
    return [list(files.values()) for files in samples.values()]


def _in_stacks(rows: Sequence[Row], index: str) -> list[Row]:
    placed = (row for row in rows if number(row, index) is not None)
    files = grouped(placed, lambda row: label(row, "file")).values()
    return [row for own in files if len({row[index] for row in own}) > 1 for row in own]


def _sample_trace(files: list[_Planes], column: str) -> Trace:
    traces = []
    for planes in files:
        at = defaultdict(list)
        for row, value in planes:
            at[round(row[column], _POSITION_DECIMALS)].append(value)
        traces.append(sorted((position, fmean(values)) for position, values in at.items()))
    return [(position, fmean(values)) for position, values in _aligned(traces)]


def _points(quantity: Quantity, traces: list[Trace]) -> list[Point]:
    points = []
    for position, values in _aligned(traces):
        ends = mean_interval(values)
        interval = ends and (quantity.natural(ends[0]), quantity.natural(ends[1]))
        points.append(Point(position, quantity.natural(fmean(values)), interval))
    return points


def _aligned(traces: list[Trace]) -> list[tuple[float, list[float]]]:
    """The values of all traces at the positions of the longest, where they reach that far.

    No two movies have quite the same time stamps, so values between them are interpolated.
    """
    grid = np.array(max(traces, key=lambda trace: trace[-1][0] - trace[0][0]))[:, 0]
    slack = np.diff(grid).min() / 2 if len(grid) > 1 else 0
    values: list[list[float]] = [[] for _ in grid]
    for positions, own in (np.array(trace).T for trace in traces):
        reached = np.flatnonzero((grid >= positions[0] - slack) & (grid <= positions[-1] + slack))
        for index, value in zip(reached, np.interp(grid[reached], positions, own), strict=True):
            values[index].append(float(value))
    return list(zip(grid.tolist(), values, strict=True))
