"""The floors of accuracy on constructed truth. `benchmarks.structure` runs more of each trial."""

import numpy as np
import pytest

from tests.needs import need_data
from tests.structure import trials
from texture_scale.training.album import load_album


@pytest.fixture(scope="module")
def album():
    return load_album(need_data("brodatz"))


@pytest.mark.parametrize("name", trials.ALL)
def test_feature_length_follows_element_size(name):
    slope, _ = trials.length_slope(name)
    assert slope == pytest.approx(1, abs=0.1)


def test_feature_length_survives_magnification_and_half_resolution(album):
    magnified, halved = trials.magnification_errors(album.frames).T
    assert np.median(magnified) <= 0.05
    assert np.quantile(magnified, 0.9) <= 0.25
    assert np.median(halved) <= 0.10


@pytest.mark.parametrize("name", [*trials.LATTICES, "wallpaper"])
def test_lattice_lengths_at_any_rotation(name):
    assert max(trials.lattice_error(name, seed) for seed in range(4)) <= 0.03


def test_random_textures_are_seldom_given_a_repeat():
    given = [trials.false_repeat(name, seed) for seed, name in enumerate(trials.RANDOM * 3)]
    assert np.mean(given) <= 0.05


def test_two_levels_are_both_found():
    found = [trials.finds_two_levels(trials.PLAIN, seed) for seed in range(10)]
    found += [trials.finds_two_levels(trials.ONE_LEVEL, seed) for seed in range(10, 30)]
    assert np.mean(found) >= 0.9


@pytest.mark.parametrize(("seed", "name"), list(enumerate(trials.ONE_LEVEL)))
def test_one_level_gives_one(seed, name):
    assert trials.level_count(name, seed) == 1


@pytest.mark.parametrize("name", ["dots", "noise", "pebbles", "spatter"])
@pytest.mark.parametrize("elongation", [1, 1.5, 2.5, 4])
def test_orientation_and_elongation(name, elongation):
    angle_error, elongation_error = trials.direction_errors(name, elongation, int(2 * elongation))
    assert elongation_error <= 0.2
    assert elongation == 1 or angle_error <= 3
