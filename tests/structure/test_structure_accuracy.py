"""The published accuracy on constructed truth. `benchmarks.structure` runs more of each trial."""

import numpy as np
import pytest

from tests.needs import need_data
from tests.structure import cloths, trials
from texture_scale.training.album import load_album

SEEDS_OF_LARGE_ELEMENTS = (2, 4)


@pytest.mark.parametrize("name", ["dots", "cells", "noise", "stripes", "honeycomb", "marble"])
def test_feature_length_follows_element_size(name):
    slope, _ = trials.length_slope(name)
    assert slope == pytest.approx(1, abs=0.07)


def test_feature_length_survives_magnification_and_half_resolution():
    magnified, halved = trials.magnification_errors(load_album(need_data("brodatz")).frames).T
    assert np.nanmedian(magnified) <= 0.045
    assert np.nanquantile(magnified, 0.9) <= 0.13
    assert np.nanmedian(halved) <= 0.10
    assert np.isnan(halved).mean() <= 0.2


@pytest.mark.parametrize("keystone", [1, 1.4])
@pytest.mark.parametrize("name", [*trials.LATTICES, "wallpaper"])
def test_lattice_lengths_at_any_rotation_and_under_perspective(name, keystone):
    # Small bricks and threads are slow to draw, for the sake of their grain.
    seeds = SEEDS_OF_LARGE_ELEMENTS if name in ("bricks", "weave") else (len(name), 9 + len(name))
    assert max(trials.lattice_error(name, seed, keystone) for seed in seeds) <= 0.005


@pytest.mark.parametrize(("seed", "name"), list(enumerate(trials.RANDOM)))
def test_random_textures_get_no_repeat(seed, name):
    assert not trials.false_repeat(name, seed)


@pytest.mark.parametrize(("number", "plan"), list(enumerate(cloths.PLANS)))
def test_thread_pitches_at_any_angle(number, plan):
    assert max(trials.thread_error(plan, 4 * number + n) for n in range(4)) <= 0.01


@pytest.mark.parametrize(("across", "tiles"), [(5, 7), (20, 7), (50, 7)])
def test_phase_intervals_cover_the_truth(across, tiles):
    held = [h for name in trials.SEGMENTED for h in trials.phase_coverage(name, across, 0, tiles)]
    assert 0.90 <= np.mean(held) <= 0.98


def test_two_levels_are_both_found():
    found = [trials.finds_two_levels(trials.PLAIN, seed) for seed in range(5)]
    found += [trials.finds_two_levels(trials.ONE_LEVEL, seed) for seed in range(10, 15)]
    assert np.mean(found) >= 0.9


@pytest.mark.parametrize(("seed", "name"), list(enumerate(trials.ONE_LEVEL)))
def test_one_level_gives_one(seed, name):
    assert trials.level_count(name, seed) == 1


@pytest.mark.parametrize("name", ["dots", "noise", "pebbles", "spatter"])
@pytest.mark.parametrize("elongation", [1, 1.5, 4])
def test_orientation_and_elongation(name, elongation):
    angle_error, elongation_error = trials.direction_errors(name, elongation, int(2 * elongation))
    assert elongation_error <= 0.17
    assert elongation == 1 or angle_error <= 3
