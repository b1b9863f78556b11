"""The figures of docs/structure.md.

python -m benchmarks.structure [--album DIR] [--only constructed|album|growth]
"""

import argparse
import tracemalloc

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.unit import dct_seconds, seconds
from tests.structure import trials
from texture_scale import analyse, synthetic
from texture_scale.training.album import load_album

# Seeds that played no part in choosing any constant.
_SEEDS = range(1000, 1020)


def _label(name: str) -> str:
    return f"  {name + ('*' if name in trials.UNTUNED else ''):11}"


def constructed() -> None:
    print("* marks a family that was not used for tuning\nFeature length: slope, length / element")
    for name in trials.ALL:
        print(_label(name), "{:.2f}  {:.2f}".format(*trials.length_slope(name, _SEEDS[0])))
    print(f"Lattice: within 3% of {len(_SEEDS)}, worst error among those")
    for name in (*trials.LATTICES, "wallpaper"):
        errors = np.array([trials.lattice_error(name, seed) for seed in _SEEDS])
        print(_label(name), f"{(errors <= 0.03).sum()}  {errors[errors <= 0.03].max():.2%}")
    print(f"Given a repeat that is not there, of {len(_SEEDS)}")
    for name in trials.RANDOM:
        print(_label(name), sum(trials.false_repeat(name, seed) for seed in _SEEDS))
    ones = [trials.level_count(n, s) == 1 for n in trials.ONE_LEVEL for s in _SEEDS[:10]]
    print(f"One level gives one: {sum(ones)} of {len(ones)}")
    for label, names in (
        ("plain", trials.PLAIN),
        ("all", trials.ONE_LEVEL),
        ("last*", trials.LAST),
    ):
        found = sum(trials.finds_two_levels(names, seed) for seed in range(1000, 1100))
        print(f"Two levels, {label} families: {found} of 100")
    print("Direction, of 12 and 15: within 3°, worst angle; within 20%, worst elongation")
    for name in trials.RANDOM:
        stretches = enumerate(np.repeat([1, 1.5, 2, 3, 4], 3), _SEEDS[0])
        angles, ratios = np.transpose([trials.direction_errors(name, e, s) for s, e in stretches])
        print(
            _label(name),
            f"{(angles[3:] <= 3).sum()}  {angles[3:].max():.1f}°",
            f" {(ratios <= 0.2).sum()}  {ratios.max():.0%}",
        )


def album(folder: str) -> None:
    rated = load_album(folder)
    frames = rated.frames
    magnified, halved = trials.magnification_errors(frames).T
    print(
        f"Length on the central half at 2×: median {np.median(magnified):.1%}, 90th percentile "
        f"{np.quantile(magnified, 0.9):.1%}. At half resolution: median {np.median(halved):.1%}"
    )
    repeats = np.array([bool(analyse(frame).repeat_px) for frame in frames])
    for kind in np.unique(rated.ratings.regularity):
        among = repeats[rated.ratings.regularity == kind]
        print(f"Given a repeat, {kind}: {among.sum()} of {len(among)}")


def growth() -> None:
    unit = dct_seconds()
    print("Side: DCTs and peak MB beyond the image, for analyse")
    for side in (640, 1000, 2000, 4000):
        image, figures = synthetic.photograph(synthetic.labyrinth(side, 32)), []
        for measure in (analyse,):
            cost = seconds(lambda: measure(image), repeats=3) / unit  # noqa: B023
            tracemalloc.start()
            measure(image)
            figures.append(f"{cost:6.0f} {tracemalloc.get_traced_memory()[1] / 1e6:4.0f}")
            tracemalloc.stop()
        print(f"{side:6}", *figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--album", help="the folder of Brodatz textures, D1 to D112")
    parser.add_argument("--only", choices=["constructed", "album", "growth"])
    options = parser.parse_args()
    threadpool_limits(1)
    if options.only == "album" and not options.album:
        parser.error("--only album needs --album DIR")
    if options.only in (None, "constructed"):
        constructed()
    if options.only in (None, "album") and options.album:
        album(options.album)
    if options.only in (None, "growth"):
        growth()
