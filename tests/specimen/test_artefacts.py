"""What the camera did is removed where that is safe, and otherwise named."""

import cv2
import numpy as np
import pytest

import texture_scale as ts
from tests.specimen.frames import compressed
from tests.specimen.test_intrusions import CLOTH, CLOUDS, X, Y, clouds
from texture_scale import synthetic
from texture_scale.specimen import find_specimen


def codes(result):
    return [warning.code for warning in result.warnings]


@pytest.mark.parametrize("drifting", [0, 0.2])
def test_a_raw_mosaic_is_removed(drifting):
    gains = np.array([[0.55, 1], [1, 0.4]])[Y % 2, X % 2]
    gains *= 1 + drifting * np.sin(X / 40) * (X % 2 + Y % 2 - 1) / gains / 2
    result, expected = ts.estimate(np.uint8(CLOUDS * gains + 0.5)), ts.estimate(CLOUDS)
    assert codes(result) == ["raw_mosaic"]
    assert result.jnd == pytest.approx(expected.jnd, abs=0.1)
    assert result.feature_length_px == pytest.approx(expected.feature_length_px, rel=0.02)


@pytest.mark.parametrize(("tile_px", "fall"), [(128, 0.15), (256, 0.3), (93.5, 0.3)])
def test_tile_shading_is_removed_and_makes_no_repeat(tile_px, fall):
    faint = clouds(contrast=10)
    shading = 1 - 2 * fall * ((X / tile_px % 1 - 0.5) ** 2 + (Y / tile_px % 1 - 0.5) ** 2)
    stitched = np.uint8(faint * shading + 0.5)
    result, expected = ts.analyse(stitched), ts.analyse(faint)
    assert "tile_shading" in codes(result) and result.repeat_px == []
    assert result.window_px == pytest.approx(expected.window_px, rel=0.015)
    assert find_specimen(stitched, specimen="all").warnings == ()


def test_soft_real_patterns_are_not_taken_for_shading():
    waves = 15 * (np.sin(X / 20) + np.sin(Y / 20))
    discs = 40 * synthetic.polka(512, 128)
    for pattern in (waves, discs):
        assert find_specimen(CLOUDS + pattern).warnings == ()


@pytest.mark.parametrize("spot_px", [3, 5, 12])
def test_a_grid_of_spots_is_not_taken_for_shading(spot_px):
    rows, columns = np.indices((640, 640)) % 150
    spots = np.float32((rows < spot_px) & (columns < spot_px))
    assert np.array_equal(find_specimen(spots).grey, spots)


@pytest.mark.parametrize(("offset", "share"), [(100, 0.29), (150, 0.68), (-100, 0.28)])
def test_clipping_is_named_and_widens_the_interval(offset, share):
    found = find_specimen(np.uint8(np.clip(128 + offset + 2.4 * (CLOUDS - 128.0), 0, 255)))
    assert found.clipped == pytest.approx(share, abs=0.03)
    result = ts.estimate(found)
    unnamed = ts.estimate(found.grey * 0.7 + 1)
    assert "clipped" in codes(result) and "clipped" not in codes(unnamed)
    assert np.ptp(result.jnd_interval) > np.ptp(unnamed.jnd_interval) + 1


def test_a_black_background_and_white_artwork_are_not_clipped():
    sparse = np.uint8(np.clip(4 * (CLOUDS - 150.0), 0, 250))
    artwork = np.uint8(np.clip(425 * (synthetic.polka(512, 24) - 0.2) + 0.5, 0, 255))
    assert find_specimen(sparse).clipped == find_specimen(artwork).clipped == 0


def test_heavy_blur_is_named_and_its_interval_reaches_the_sharp_value():
    sharp = synthetic.pebbles(512, 30)
    result, expected = ts.estimate(cv2.GaussianBlur(sharp, (0, 0), 5)), ts.estimate(sharp)
    assert "blurred" in codes(result) and "blurred" not in codes(expected)
    assert result.jnd_interval[0] < expected.jnd
    assert result.jnd - result.jnd_interval[0] > result.jnd_interval[1] - result.jnd + 1


def test_the_sharpness_number_is_the_width_of_edges_whatever_their_spacing():
    for period_px in (64, 128):
        stripes = np.float32((X + Y // 3) // (period_px // 2) % 2)
        blurred = find_specimen(cv2.GaussianBlur(stripes, (0, 0), 3))
        assert find_specimen(stripes).blur_px < 1
        assert blurred.blur_px == pytest.approx(np.hypot(3, 1), rel=0.05)
    assert find_specimen(0 * CLOTH).blur_px is None


def test_labels_and_heights_are_not_blank():
    field = (CLOUDS - 128.0) / 20
    labels = np.uint8(np.digitize(field, [-0.5, 0.5]))
    for data in (labels, labels + 1, np.float32(100 + 0.5 * field)):
        result, scaled = ts.estimate(data), ts.estimate(data * 50.0)
        assert "nearly_blank" not in codes(result)
        assert result.jnd_interval == pytest.approx(scaled.jnd_interval, abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_a_compressed_blank_wall_is_blank(seed):
    rng = np.random.default_rng(seed)
    light = rng.uniform(60, 220) + rng.uniform(0, 30) * (X - (Y - 256) ** 2 / 256) / 512
    wall = light[..., None] * [1, 0.95, 0.85] + rng.normal(0, rng.uniform(1, 6), (512, 512, 3))
    image = compressed(np.uint8(wall.clip(0, 255)), 50)
    assert "nearly_blank" in codes(ts.estimate(image if seed % 2 else image[..., 0]))
