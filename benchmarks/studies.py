"""How well the studies' analyses recover what simulated observers were given.

Run as `python -m benchmarks.studies`. It takes a few minutes, and fails if a target is missed.
"""

import sys

import click
import numpy as np

from benchmarks.unit import seconds
from tests.study.simulation import (
    THESIS_ANSWERS,
    THESIS_LAPSE,
    adaptive_answers,
    brodatz_scaling,
    error_jnd,
    judge,
    named,
    random_pairs,
    window_settings,
)
from texture_scale.study import fit_pairs, fit_windows, screen_choosers, thurstone
from texture_scale.study.adaptive import Planner
from texture_scale.study.thurstone import Scaling, Tally
from texture_scale.training.album import ground_truth

_SHARES = np.arange(0.3, 0.601, 0.025)


def _pairs(seeds: int) -> bool:
    truth = brodatz_scaling()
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


def _leavers(images: int, studies: int = 200) -> bool:
    """Five careful observers, and one who answers at random and leaves at any point."""
    moved, counted, kept = [], [], []
    trials = min(4 * images, images * (images - 1) // 2)
    for rng in map(np.random.default_rng, range(studies)):
        jnd = rng.permutation(ground_truth().jnd)[:images]
        truth = dict(zip(map(str, range(images)), jnd, strict=True))
        careful = [
            s for who in "abcde" for s in window_settings(who, truth, rng, rng.normal(0, 0.6))
        ]
        careless = window_settings("gone", truth, rng, rng.normal(), gain=0, noise=0.8)
        before = fit_windows(careful).scales
        after = fit_windows(careful + careless[: rng.integers(1, 1.8 * images)]).scales
        moved.append(max(abs(after[name].jnd - before[name].jnd) for name in truth))

        given = np.split(
            adaptive_answers(Scaling(jnd, THESIS_LAPSE), 6 * trials, rng, 1, trials), 6
        )
        answers = dict(zip("abcdef", given, strict=True))
        answers["f"] = answers["f"][: trials // 2]
        answers["gone"] = random_pairs(images, rng.integers(1, 0.9 * trials), rng)
        verdicts = screen_choosers(images, answers)
        counted.append(verdicts["gone"].flag is None)
        kept.append(verdicts["f"].flag is None)
    spoilt = np.mean(np.array(moved) >= 0.2)
    print(
        f"Leavers at {images} images: a window moved by 0.2 jnd in {spoilt:.1%} of studies (worst "
        f"{max(moved):.2f}); in pairs, counted {np.mean(counted):.1%} of guessers and "
        f"{np.mean(kept):.0%} of careful people who left half way"
    )
    return max(spoilt, np.mean(counted)) <= 0.01


def _large_study_ms(count: int) -> list[float]:
    rng = np.random.default_rng(0)
    truth = Scaling(rng.normal(0, 2.5, 500), THESIS_LAPSE)
    answers = judge(truth, random_pairs(500, count, rng), rng)
    planner = Planner(500, answers)
    works = (
        lambda: Planner(500, answers),
        lambda: planner.next_pairs(rng),
        lambda: fit_pairs(named(answers), None, 12),
    )
    fit, block, results = times = [1000 * seconds(work, 5) for work in works]
    print(
        f"500 images, {count} answers: the planner's fit {fit:.0f} ms, one block {block:.0f} ms, "
        f"the results' analysis {results:.0f} ms"
    )
    return times


def _times() -> bool:
    small, large = _large_study_ms(5000), _large_study_ms(50_000)
    return bool((np.array(large) <= 12 * np.array(small)).all())


@click.command(help=__doc__)
@click.option("--seeds", default=20, show_default=True, help="Simulated pairs studies.")
@click.option("--times-only", is_flag=True, help="Skip the accuracy figures.")
def main(seeds: int, times_only: bool) -> None:
    met = [_times()]
    if not times_only:
        met += [*map(_windows, (10, 30, 112)), *map(_leavers, (6, 12, 30)), _pairs(seeds)]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
