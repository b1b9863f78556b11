"""The figures in docs/specimen.md, and the time that finding the specimen takes.

    python -m benchmarks.specimen DATA [--time]

DATA holds brodatz/, materials/ and photos/.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import texture_scale as ts
from benchmarks import specimen_styles
from benchmarks.unit import dct_seconds, seconds
from tests.specimen import artwork, frames
from texture_scale.specimen import find_specimen
from texture_scale.types import Samples

CASES = 30
SEED = 2024


def pixels(path: Path) -> Samples:
    picture = ts.load(path)
    return picture.grey.astype(np.uint8) if picture.rgb is None else picture.rgb


def errors(result: ts.Estimate, alone: ts.Estimate) -> tuple[float, float]:
    """In jnd, and as a share of the length. Gaining or losing a length counts as all of it."""
    found, wanted = result.feature_length_px, alone.feature_length_px
    length = abs(found / wanted - 1) if found and wanted else float(found != wanted)
    return abs(result.jnd - alone.jnd), length


def row(name: str, found: list[tuple[float, float]]) -> None:
    shares = [
        np.mean(np.less_equal(found, most).all(axis=1)) for most in ((0.25, 0.1), (0.1, 0.03))
    ]
    print(f"| {name} | {len(found)} | {shares[0]:.0%} | {shares[1]:.0%} |")


def additions(paths: list[Path], styles: list[Callable[..., tuple[Samples, Samples]]]) -> None:
    """A quarter of the cases are saved as JPEG."""
    rng, everything = np.random.default_rng(SEED), []
    for style in styles:
        found = []
        for case in range(CASES):
            pair = style(pixels(paths[rng.integers(len(paths))]), rng)
            marked, alone = (one if case % 4 else frames.compressed(one, 85) for one in pair)
            found.append(errors(ts.estimate(marked), ts.estimate(alone)))
        row(style.__name__, found)
        everything += found
    row("all", everything)


def masks(paths: list[Path]) -> None:
    for name in ("disc", "third"):
        shifts, lengths = [], []
        for path in paths:
            picture = ts.load(path)
            y, x = np.indices(picture.grey.shape) / len(picture.grey) - 0.5
            mask = np.hypot(x, y) < 0.5 if name == "disc" else abs(x - y) < 1 - (2 / 3) ** 0.5
            result, whole = ts.estimate(picture, mask=mask), ts.estimate(picture)
            shifts.append(result.jnd - whole.jnd)
            if whole.feature_length_px:
                lengths.append(errors(result, whole)[1])
        print(
            f"Masked to a {name}: median shift {np.median(shifts):+.2f} jnd, median size "
            f"{np.median(np.abs(shifts)):.2f}; length moves by {np.median(lengths):.1%} (median), "
            f"and by under 10% in {np.mean(np.less(lengths, 0.1)):.0%} of {len(lengths)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--time", action="store_true", help="Only time the search.")
    options = parser.parse_args()
    album, materials, photos = (
        sorted(options.data.glob(names))
        for names in ("brodatz/D*", "materials/*.jpg", "photos/*.jpg")
    )
    if options.time:
        times = np.array([seconds(partial(find_specimen, ts.load(path))) for path in album])
        middle, high = np.percentile(times, [50, 90]) * 1e3
        dcts = middle / 1e3 / dct_seconds()
        print(f"Median {middle:.1f} ms ({dcts:.1f} DCTs), 90th percentile {high:.1f} ms")
        return

    for styles in (frames.STYLES, specimen_styles.STYLES):
        additions(album + materials, styles)
    real = album + materials + photos
    print(
        "Something excluded:", [p.name for p in real if find_specimen(p).excluded], "of", len(real)
    )
    drawn = [artwork.artwork(kind, 512, SEED + n) for kind in artwork.KINDS for n in range(CASES)]
    print(
        "From artwork:", sum(bool(find_specimen(one).excluded) for one in drawn), "of", len(drawn)
    )
    masks((album + materials)[::3])
    shifts = [
        ts.estimate(frames.at_one_luma(grey, 37 * number)).jnd - ts.estimate(grey).jnd
        for number, grey in enumerate(map(pixels, album))
    ]
    print(f"The album at one luma: {np.sqrt(np.mean(np.square(shifts))):.2f} jnd RMS")


if __name__ == "__main__":
    main()
