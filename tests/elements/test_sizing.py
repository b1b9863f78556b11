import math

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.elements import fields, trials
from texture_scale import synthetic
from texture_scale.elements import measure_elements, network


def codes(found):
    return [warning.code for warning in found.warnings]


@pytest.mark.parametrize("spacing_px", [6, 9, 14, 22, 35, 56])
def test_cells_get_their_true_size_at_any_magnification(spacing_px):
    grey, areas = fields.cells(8 * spacing_px + 64, spacing_px)
    found = measure_elements(grey)
    assert found.size_px == pytest.approx(fields.median_diameter(areas), rel=0.06)
    assert found.count == pytest.approx(len(areas), rel=0.25)
    assert [population.share for population in found.populations] == [1]
    assert found.warnings == []


@pytest.mark.parametrize(
    ("family", "size_in_elements"),
    [("dots", 0.6), ("polka", 0.6), ("honeycomb", math.sqrt(2 * math.sqrt(3) / math.pi))],
)
def test_size_is_a_diameter_and_not_a_period(family, size_in_elements):
    grey = synthetic.photograph(synthetic.FAMILIES[family](320, 30, angle_deg=20))
    assert trials.size(grey) == pytest.approx(30 * size_in_elements, rel=0.04)


def test_the_median_is_weighted_by_area():
    diameters = np.exp(np.random.default_rng(0).normal(math.log(16), 0.45, 160))
    grey, areas = fields.discs(400, diameters)
    assert fields.median_diameter(areas) > 1.35 * np.median(diameters)
    assert trials.size(grey) == pytest.approx(fields.median_diameter(areas), rel=0.08)


def test_two_populations_are_both_reported():
    found = measure_elements(fields.discs(400, [48] * 20 + [12] * 200)[0])
    assert [one.size_px for one in found.populations] == pytest.approx([12, 48], rel=0.05)
    assert found.populations[0].share == pytest.approx(200 / (200 + 20 * 16), abs=0.08)
    assert codes(found) == ["two_populations"]


def test_one_large_piece_of_debris_is_not_the_element_size():
    grey, _ = fields.discs(320, [12] * 80)
    grey[np.hypot(*(np.indices(grey.shape) - 160)) < 60] = 0.7
    assert trials.size(grey) == pytest.approx(12, rel=0.05)


def test_texture_inside_elements_is_not_counted():
    grey, _ = fields.discs(448, [70] * 18)
    pores = synthetic.polka(448, 10, angle_deg=10)
    found = measure_elements(np.where(grey > 0.45, grey * (0.7 + 0.4 * pores), grey))
    assert [one.size_px for one in found.populations] == pytest.approx([70], rel=0.05)


def test_circles_lie_on_the_elements_one_each():
    centres = np.mgrid[30:300:50, 25:400:50].reshape(2, -1).T + 0.0
    centres += np.random.default_rng(0).uniform(-6, 6, centres.shape)
    distance = KDTree(centres).query(np.indices((320, 410)).transpose(1, 2, 0) + 0.5)[0]
    valid = np.ones(distance.shape, bool)
    valid[:, :50] = False
    circles = measure_elements(np.float32(13.5 - distance).clip(0, 1), valid).circles
    astray, nearest = KDTree(centres).query([(circle.y_px, circle.x_px) for circle in circles])
    assert sorted(nearest) == list(np.flatnonzero(centres[:, 1] > 50))
    assert astray.max() < 3
    assert [circle.diameter_px for circle in circles] == pytest.approx([26] * 42, rel=0.1)


def test_pixels_outside_the_mask_have_no_effect():
    grey, _ = fields.cells(256, 20)
    valid = np.hypot(*(np.indices(grey.shape) - 120)) < 100
    found = measure_elements(grey, valid)
    for outside in (fields.cells(256, 8)[0], np.nan, 1e30):
        assert measure_elements(np.float32(np.where(valid, grey, outside)), valid) == found
    assert found.size_px == pytest.approx(trials.size(grey), rel=0.05)
    assert found.measured_area_px == valid.sum()


@pytest.mark.parametrize(
    ("gain", "offset"), [(-1, 1), (65535, 0), (1e-12, 0), (1e20, 0), (20, 3e4)]
)
def test_the_range_and_polarity_of_the_greys_do_not_matter(gain, offset):
    grey, _ = fields.cells(128, 16)
    with np.errstate(all="raise"):
        assert trials.size(grey * gain + offset) == pytest.approx(trials.size(grey), rel=1e-3)


@pytest.mark.parametrize("shape", [(64, 64), (65, 127), (64, 3001), (3001, 67)])
def test_small_and_narrow_pictures_are_sized(shape):
    assert trials.size(synthetic.dots(shape, 14)) == pytest.approx(0.6 * 14, rel=0.07)


def test_a_few_elements_get_no_number():
    found = measure_elements(synthetic.polka(200, 100))
    assert (found.size_px, found.interval_px, found.circles) == (None, None, [])
    assert codes(found) == ["too_few_elements"]


@pytest.mark.parametrize("valid", [None, np.zeros((99, 99), bool), np.eye(99, dtype=bool)])
def test_a_blank_or_empty_specimen_gets_no_number(valid):
    found = measure_elements(np.ones((99, 99), np.float32), valid)
    assert found.size_px is None
    assert len(found.warnings) == 1


def test_a_large_picture_is_sampled_within_a_bound(monkeypatch):
    read_px, run = [], network.run
    monkeypatch.setattr(network, "run", lambda *given: read_px.append(given[0].size) or run(*given))
    found = measure_elements(np.tile(synthetic.polka(480, 24), (6, 6)))
    assert found.size_px == pytest.approx(0.6 * 24, rel=0.04)
    assert sum(read_px) < 1.2e6
    assert found.measured_area_px < 0.1 * 2880**2


def test_sampling_finds_sparse_particles_in_a_large_picture():
    grey, areas = fields.scattered(160, 16, apart=10)
    assert trials.size(grey) == pytest.approx(fields.median_diameter(areas), rel=0.1)
