import numpy as np
import pytest

from tests.needs import need_extra
from texture_scale import synthetic
from texture_scale.training.thesis import histograms
from texture_scale.training.thesis.counting import window_counts
from texture_scale.training.thesis.hong import hong_scale


@pytest.fixture
def keypoints():
    need_extra("research")
    from texture_scale.training.thesis import keypoints

    return keypoints


def lattice(period, size=600):
    mask = np.zeros((size, size), bool)
    mask[period // 2 :: period, period // 2 :: period] = True
    return mask


def test_window_counts():
    mask = np.random.default_rng(0).random((20, 30)) < 0.5
    counts = window_counts(mask, np.array([0, 13]), np.array([5, 23]), 7)
    assert counts.tolist() == [mask[:7, 5:12].sum(), mask[13:, 23:].sum()]


@pytest.mark.parametrize("period", [9, 15, 23])
def test_hong_finds_the_side_of_a_repeated_tile(period):
    tile = np.random.default_rng(0).random((period, period), np.float32) * 255
    assert hong_scale(np.tile(tile, (80, 80))[:640, :640]) == pytest.approx(period, rel=0.1)


def test_the_strongest_keypoints_are_the_blobs(keypoints):
    y, x = np.indices((256, 256))
    light, dark = (np.exp(-((y - a) ** 2 + (x - b) ** 2) / 40) for a, b in [(90, 80), (150, 170)])
    strengths = keypoints.keypoint_strengths(np.float32(128 + 100 * (light - dark)))
    found = np.argwhere(keypoints.strongest(strengths, 2))
    assert found == pytest.approx(np.array([(90, 80), (150, 170)]), abs=2)


@pytest.mark.parametrize("period", [12, 20, 50])
def test_ardizzone_finds_a_lattice_of_keypoints(keypoints, period):
    assert keypoints.ardizzone_scale(lattice(period)) == pytest.approx(period)


def test_keypoint_curves_count_by_strength(keypoints):
    curves = keypoints.keypoint_curves(lattice(8, 640) * 0.0015)
    assert 2 ** curves[:2, -1] == pytest.approx((128 / 8) ** 2, rel=0.01)
    assert (2 ** curves[2:] < 0.1).all()


def test_no_keypoints_still_give_numbers(keypoints):
    strengths = keypoints.keypoint_strengths(np.zeros((256, 256), np.float32))
    assert keypoints.ardizzone_scale(keypoints.strongest(strengths, 1000)) == 128
    assert np.isfinite(keypoints.keypoint_curves(strengths)).all()


def test_histogram_distance_falls_later_for_coarser_textures():
    fine, coarse = (histograms.distance_curves(synthetic.cells(640, size)) for size in (8, 64))
    assert (np.diff(coarse.mean(axis=0)) < 0).all()
    assert histograms.distance_drop(coarse) > histograms.distance_drop(fine) + 0.5


def test_odd_one_out_is_chance_for_twins_and_certain_for_strangers():
    frames = [synthetic.noise(640, 6, seed) for seed in (0, 1)] + [synthetic.stripes(640, 16)]
    rates = histograms.odd_one_out_rates(frames)
    assert rates[0, 1, :8] == pytest.approx(1 / 3, abs=0.08)
    assert rates[0, 2, -4:] == pytest.approx(1, abs=0.01)
    assert np.isnan(rates[1, 1]).all()


def test_the_error_function_fit_finds_the_halfway_side():
    curve = 2 / 3 + np.tanh(np.log2(histograms.SIDES) - 4.3) / 3
    assert histograms.odd_one_out_midpoints(curve[None]) == pytest.approx([4.3], abs=0.06)
