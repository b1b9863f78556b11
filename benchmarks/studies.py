"""How well the studies' analyses recover what simulated observers were given.

Run as `python -m benchmarks.studies`. It takes a few minutes, and fails if a target is missed.
"""

import sys
import time

import click
import numpy as np

from texture_scale.study import fit_pairs, fit_windows, next_pairs, thurstone
from texture_scale.study.simulation import adaptive_answers, judge, random_pairs, window_settings
from texture_scale.study.thurstone import Observer, Tally
from texture_scale.training.album import ground_truth
from texture_scale.types import Indices

THESIS_ANSWERS, THESIS_LAPSE = 13_950, 0.064
_SHARES = np.arange(0.3, 0.601, 0.025)


def brodatz_observer() -> Observer:
    jnd = ground_truth().jnd
    return Observer(jnd - jnd.mean(), THESIS_LAPSE)


def named(answers: Indices) -> list[tuple[str, str]]:
    return [(str(larger), str(smaller)) for larger, smaller in answers.tolist()]


def error_jnd(truth: Observer, answers: Indices) -> float:
    """RMS error of the fitted scales, with only the zero point matched."""
    return float(np.std(thurstone.fit(Tally.of(len(truth.jnd), answers)).jnd - truth.jnd))


def _pairs(seeds: int) -> bool:
    truth = brodatz_observer()
    generators = [np.random.default_rng(seed) for seed in range(seeds)]
    random = [judge(truth, random_pairs(112, THESIS_ANSWERS, rng), rng) for rng in generators]
    errors = [error_jnd(truth, answers) for answers in random]
    lapses = np.array([thurstone.fit(Tally.of(112, answers)).lapse for answers in random])
    print(
        f"{THESIS_ANSWERS} random pairs: RMS {np.mean(errors):.3f} jnd (worst {max(errors):.3f}), "
        f"lapse rate {lapses.min():.3f} to {lapses.max():.3f}"
    )
    counts = (_SHARES * THESIS_ANSWERS).round().astype(int)
    adaptive = [adaptive_answers(truth, counts[-1], rng, at_once=5) for rng in generators]
    curve = np.mean([[error_jnd(truth, run[:count]) for count in counts] for run in adaptive], 0)
    for count, error in zip(counts, curve, strict=True):
        print(f"{count:5} adaptive pairs ({count / THESIS_ANSWERS:.1%}): RMS {error:.3f} jnd")
    share = min(_SHARES[curve <= np.mean(errors)], default=np.inf)
    print(f"Adaptive pairs match random ones with {share:.1%} of the answers")

    half = [run[: THESIS_ANSWERS // 2] for run in adaptive]
    for kind, runs in (("Random", random), ("Adaptive, half as many", half)):
        results = [fit_pairs(named(run), 100, 100) for run in runs]
        scales = [item for result in results for item in result.scales.items()]
        inside = np.mean([abs(s.jnd - truth.jnd[int(name)]) < 1.96 * s.sd for name, s in scales])
        print(
            f"{kind}: {inside:.1%} of scales within 1.96 sd of the truth, mean lapse rate "
            f"{np.mean([result.lapse for result in results]):.3f}, deviance accepted in "
            f"{sum(result.deviance.accepted for result in results)} of {seeds}"
        )
    return max(errors) < 0.35 and np.abs(lapses - THESIS_LAPSE).max() < 0.02 and share < 0.601


def _windows(images: int, studies: int = 100) -> bool:
    caught, accused, spreads = [], [], []
    for rng in map(np.random.default_rng, range(studies)):
        truth = {str(n): jnd for n, jnd in enumerate(rng.permutation(ground_truth().jnd)[:images])}
        settings = window_settings("guesser", truth, rng, gain=0, noise=0.7)
        for name in "abcdefgh":
            settings += window_settings(name, truth, rng, rng.normal(0, 0.6), rng.uniform(0.7, 1.3))
        result = fit_windows(settings)
        caught.append(result.observers["guesser"].flag is not None)
        accused += [result.observers[name].flag is not None for name in "abcdefgh"]
        spreads += [(s.raw_log2_px_sd, s.log2_px_sd) for s in result.scales.values()]
    before, after = np.mean(spreads, axis=0)
    print(
        f"Windows on {images} images: deviation {before:.2f} → {after:.2f} log2 px; flagged "
        f"{np.mean(caught):.0%} of guessers and {np.mean(accused):.1%} of honest observers"
    )
    return after < before / 2 and np.mean(caught) > 0.9


def _times() -> bool:
    rng = np.random.default_rng(0)
    answers = judge(brodatz_observer(), random_pairs(112, THESIS_ANSWERS, rng), rng)
    seconds = {}
    for label, work in {
        "One fit": lambda: thurstone.fit(Tally.of(112, answers)),
        "Planning ten pairs": lambda: next_pairs(112, answers, rng),
        "1,000 bootstraps": lambda: fit_pairs(named(answers), 1000, 0),
    }.items():
        start = time.perf_counter()
        work()
        seconds[label] = time.perf_counter() - start
        print(f"{label}: {seconds[label]:.3f} s")
    return seconds["1,000 bootstraps"] < 60


@click.command(help=__doc__)
@click.option("--seeds", default=20, show_default=True, help="Simulated pairs studies.")
@click.option("--times-only", is_flag=True, help="Skip the accuracy figures.")
def main(seeds: int, times_only: bool) -> None:
    met = [_times()]
    if not times_only:
        met += [*map(_windows, (10, 30, 112)), _pairs(seeds)]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
