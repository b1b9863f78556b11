"""The trials behind docs/elements.md. The benchmark runs them in full, and the tests in part."""

import csv
import math
from functools import cache

import cv2
import numpy as np

import texture_scale as ts
from tests.elements import fields
from texture_scale.elements import measure_elements

SIEVES_UM = (355, 500, 710, 1000, 1400)


def size(grey, valid=None):
    return measure_elements(np.float32(grey), valid).size_px or math.nan


def errors(sizes, truths):
    """Relative errors. No size at all counts as an infinite one."""
    return np.nan_to_num(np.abs(np.divide(sizes, truths) - 1), nan=math.inf)


def outlined(folder, family):
    """(path, mask or None, true size) for each real image of a family."""
    with (folder / "truth.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["family"] == family]
    return [
        (
            folder / row["file"],
            folder / row["mask"] if row["mask"] else None,
            float(row["element_size_px"]),
        )
        for row in rows
    ]


def real_sizes(folder, family):
    """What `analyse` gives with its defaults, and the truths."""
    images = outlined(folder, family)
    sizes = [ts.analyse(path, mask=mask).element_size_px or math.nan for path, mask, _ in images]
    return np.array(sizes), np.array([truth for *_, truth in images])


def sands(folder):
    return [ts.load(folder / "sand" / f"{sieve}um.jpg").grey for sieve in SIEVES_UM]


def sand_sizes(folder):
    return [ts.analyse(grey).element_size_px or math.nan for grey in sands(folder)]


def log_slope(x, y):
    return np.polyfit(np.log(x), np.log(y), 1)[0]


def _halved(grey):
    return cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


# Each gives the size that a changed copy of a picture implies for the original.
CHANGES = {
    "Blur of 1.2 px": lambda grey: size(cv2.GaussianBlur(grey, (0, 0), 1.2)),
    "Half the resolution": lambda grey: 2 * size(_halved(grey)),
    "Inversion": lambda grey: size(grey.max() - grey),
}


def moves(greys):
    """For each change, how far it moves each picture's size."""
    before = [size(grey) for grey in greys]
    return {name: errors(list(map(change, greys)), before) for name, change in CHANGES.items()}


def spacings(seeds, low=16, high=48):
    return [(np.random.default_rng(seed).uniform(low, high), seed) for seed in seeds]


def wall_moves(seeds):
    pairs = [
        [size(fields.cells(320, spacing, seed, wall)[0]) for wall in (0.16, 0.08)]
        for spacing, seed in spacings(seeds)
    ]
    return errors(*np.transpose(pairs))


def spread_moves(seeds):
    pairs = [
        [size(fields.scattered(320, diameter, seed, apart)[0]) for apart in (2, 1)]
        for diameter, seed in spacings(seeds, 12, 32)
    ]
    return errors(*np.transpose(pairs))


def etched_errors(seeds):
    pictures = [fields.etched(448, spacing, seed) for spacing, seed in spacings(seeds, 20, 80)]
    truths = [fields.median_diameter(areas) for _, areas in pictures]
    return errors([size(grey) for grey, _ in pictures], truths)


def refusals(name, seeds):
    """Whether each texture of a family without elements gets no size."""
    return [
        math.isnan(size(fields.without_elements(name, 384, length, seed)))
        for length, seed in spacings(seeds, 8, 64)
    ]


@cache
def _cell_size_in_spacings():
    return (
        fields.median_diameter(np.concatenate([fields.cells(600, 8, seed)[1] for seed in (0, 1)]))
        / 8
    )


def covers(grey, truth):
    """Whether the interval holds the truth, or None if there is no interval."""
    interval = measure_elements(np.float32(grey)).interval_px
    return interval and bool(interval[0] <= truth <= interval[1])


def generated_fields(across, seeds):
    """Cells and discs in turn, `across` elements wide, each with its population's true size."""
    for size_px, seed in spacings(seeds, min(16, 800 / across), min(40, 1200 / across)):
        side = round(across * size_px)
        if seed % 2:
            yield fields.cells(side, size_px / _cell_size_in_spacings(), seed)[0], size_px
        else:
            yield fields.scattered(side, size_px, seed)[0], size_px


def tile_coverage(grey, side):
    """Whether each tile's interval holds the size of the whole picture."""
    truth, starts = size(grey), range(0, min(grey.shape) - side + 1, side)
    return [covers(grey[y : y + side, x : x + side], truth) for y in starts for x in starts]
