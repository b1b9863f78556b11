"""The figures of docs/structure.md.

python -m benchmarks.structure [--album DIR] [--only lengths|cloth|sampling|album|growth]
"""

import argparse
import tracemalloc
from functools import partial
from itertools import product

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.unit import dct_seconds, seconds
from tests.structure import cloths, trials
from texture_scale import analyse, synthetic
from texture_scale.lengths.feature import feature_length
from texture_scale.structure.phases import measure_phases
from texture_scale.training.album import load_album

# Seeds that played no part in choosing any constant.
_SEEDS = range(3000, 3020)


def _label(name: str) -> str:
    return f"  {name + ('*' if name in trials.UNTUNED else ''):11}"


def lengths() -> None:
    print("* marks a family that was not used for tuning\nFeature length: slope, length / element")
    for name in trials.ALL:
        print(_label(name), "{:.2f}  {:.2f}".format(*trials.length_slope(name, _SEEDS[0])))
    ones = [trials.level_count(n, s) == 1 for n in trials.ONE_LEVEL for s in _SEEDS[:10]]
    print(f"One level gives one: {sum(ones)} of {len(ones)}")
    for label, names in (
        ("plain", trials.PLAIN),
        ("all", trials.ONE_LEVEL),
        ("last*", trials.LAST),
    ):
        found = sum(
            trials.finds_two_levels(names, seed) for seed in range(_SEEDS[0], _SEEDS[0] + 100)
        )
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


def cloth() -> None:
    for keystone in (1, 1.4):
        print(f"Lattice at a keystone of {keystone}: within 3% of {len(_SEEDS)}, worst of those")
        for name in (*trials.LATTICES, "wallpaper"):
            errors = np.array([trials.lattice_error(name, seed, keystone) for seed in _SEEDS])
            print(_label(name), f"{(errors <= 0.03).sum()}  {errors[errors <= 0.03].max():.2%}")
    print(f"Given a repeat that is not there, of {len(_SEEDS)}")
    for name in trials.RANDOM:
        print(_label(name), sum(trials.false_repeat(name, seed) for seed in _SEEDS))
    print(f"Threads, of {len(_SEEDS)}: within 2%, withheld, worst error among those given")
    for number, plan in enumerate(cloths.PLANS):
        errors = np.array([trials.thread_error(plan, seed + 100 * number) for seed in _SEEDS])
        given = errors[np.isfinite(errors)]
        print(
            _label(plan), f"{(given <= 0.02).sum()}  {len(errors) - len(given)}  {given.max():.2%}"
        )


def sampling() -> None:
    print("Phase fraction: the share of intervals that hold the truth, by elements across")
    for across in (5, 10, 30, 100):
        held = {
            name: trials.phase_coverage(name, across, _SEEDS[0], 10) for name in trials.SEGMENTED
        }
        each = "  ".join(f"{name} {np.mean(h):.0%}" for name, h in held.items())
        every = np.concatenate(list(held.values()))
        print(f"{across:5}  {every.mean():.1%} of {len(every)}  {each}")


def album(folder: str) -> None:
    rated = load_album(folder)
    frames = rated.frames
    magnified, halved = trials.magnification_errors(frames).T
    typical, rare = np.nanquantile(magnified, (0.5, 0.9))
    print(f"Length on the central half at 2×: median {typical:.1%}, 90th percentile {rare:.1%}")
    print(f"At half resolution: median {np.nanmedian(halved):.1%}")
    print(f"No feature length: {sum(not feature_length(f).length_px for f in frames)}")
    repeats = np.array([bool(trials.repeats(frame).whole) for frame in frames])
    for kind in np.unique(rated.ratings.regularity):
        among = repeats[rated.ratings.regularity == kind]
        print(f"Given a repeat, {kind}: {among.sum()} of {len(among)}")
    # The middle 512 px, which is as much as a slanted view of the frame can fill.
    face_on = [trials.repeats(frame[64:576, 64:576]).lattices for frame in frames]
    slanted = [
        (lattices, trials.repeats(cloths.slanted(frame, 1.4, 512)).lattices)
        for frame, lattices in zip(frames, face_on, strict=True)
        if lattices
    ]
    kept = sum(
        any(len(a) == len(b) and np.allclose(np.abs(a), np.abs(b), 0.06) for a, b in product(*both))
        for both in slanted
    )
    print(f"The same repeat, within 6%, at a keystone of 1.4: {kept} of {len(slanted)}")


def growth() -> None:
    unit = dct_seconds()
    print("Side: DCTs and peak MB beyond the image")
    for side in (640, 1000, 2000, 4000):
        measure = partial(analyse, synthetic.photograph(synthetic.labyrinth(side, 32)))
        cost = seconds(measure, repeats=3) / unit
        tracemalloc.start()
        measure()
        print(f"{side:6} {cost:6.0f} {tracemalloc.get_traced_memory()[1] / 1e6:4.0f}")
        tracemalloc.stop()
    segmented = (synthetic.blotches(518, 30) > 0.5).astype(np.float32)
    print(f"One phase at 518 px: {seconds(partial(measure_phases, segmented)) / unit:.1f} DCTs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--album", help="the folder of Brodatz textures, D1 to D112")
    parser.add_argument("--only", choices=["lengths", "cloth", "sampling", "album", "growth"])
    options = parser.parse_args()
    threadpool_limits(1)
    cv2.setNumThreads(1)
    if options.only == "album" and not options.album:
        parser.error("--only album needs --album DIR")
    for part in (lengths, cloth, sampling):
        if options.only in (None, part.__name__):
            part()
    if options.only in (None, "album") and options.album:
        album(options.album)
    if options.only in (None, "growth"):
        growth()
