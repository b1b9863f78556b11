import math

import numpy as np
import pytest

import texture_scale as ts
from tests.needs import need_data
from texture_scale import synthetic
from texture_scale.errors import InvalidOption
from texture_scale.structure.options import length_range_px, parse_precision
from texture_scale.structure.phases import measure_phases


def phases(result):
    return [row for row in result.sampling if row.quantity == "phase_fraction"]


def test_independent_pixels_get_the_binomial_interval():
    coins = np.random.default_rng(0).random((20, 128, 128)) < 0.3
    widths = [np.ptp(measure_phases(coin.astype(np.float32))[0].interval) for coin in coins]
    assert np.mean(widths) == pytest.approx(2 * 2.03 * math.sqrt(0.3 * 0.7) / 128, rel=0.08)


def test_two_levels_give_the_brighter_phase_and_more_give_each():
    labels = np.digitize(synthetic.noise(256, 16), [0.45, 0.62]).astype(np.uint8)
    found = phases(ts.analyse(labels))
    assert [row.label for row in found] == [0, 1, 2]
    assert [row.value for row in found] == pytest.approx(np.bincount(labels.ravel()) / labels.size)
    [brighter] = phases(ts.analyse(np.uint8(200) * (labels == 2), specimen="all"))
    assert (brighter.label, brighter.interval) == (200, pytest.approx(found[2].interval))


def test_photographs_have_no_phases_however_dim():
    photo = synthetic.photograph(synthetic.dots(128, 12))
    assert not measure_phases(photo) and not measure_phases(np.round(20 + 5 * photo))


def test_stretched_photon_counts_are_not_phases():
    light = 1 + 3 * synthetic.cells(256, 20)
    counts = np.random.default_rng(0).poisson(light).clip(0, 7)
    assert measure_phases(np.float32(36 * counts)) == []
    assert len(measure_phases(np.float32(36 * np.round(5 * synthetic.noise(256, 40))))) > 3


def test_only_the_masked_area_counts():
    labels = (synthetic.blotches(384, 12) > 0.5).astype(np.uint8)
    keep = np.tri(384, dtype=bool)
    [whole], [half] = (phases(ts.analyse(labels, mask=mask)) for mask in (None, keep))
    assert half.value == pytest.approx(labels[keep].mean())
    assert np.ptp(half.interval) / np.ptp(whole.interval) == pytest.approx(2**0.5, rel=0.25)
    assert phases(ts.analyse(np.where(keep, labels, 7), mask=keep)) == [half]


def test_half_the_error_needs_twice_the_side():
    image = (synthetic.dots(256, 20) > 0.5).astype(np.uint8)
    usual, fine = (ts.analyse(image, precision=p, pixel_size=2).sampling for p in (0.004, "0.2%"))
    assert [row.quantity for row in usual] == ["element_size", "phase_fraction"]
    for row, finer in zip(usual, fine, strict=True):
        assert finer.side_um == pytest.approx(4 * row.side_px)
        assert finer.fields == math.ceil((finer.side_px / 256) ** 2)
    phase = usual[1]
    assert phase.side_px == pytest.approx(256 * np.ptp(phase.interval) / 2 / phase.value / 0.004)


def test_the_side_always_holds_enough_elements_to_size():
    [row] = ts.analyse(synthetic.photograph(synthetic.dots(256, 20)), precision=0.2).sampling
    assert (row.side_px, row.fields) == (pytest.approx(5 * row.value), 1)


def test_the_electrode_needs_about_the_sides_that_imagerep_gives():
    found = phases(ts.analyse(need_data("sized/phases") / "electrode.tif"))
    assert [row.label for row in found] == [85, 170, 255]
    ratios = np.array([row.side_px for row in found]) / [1232, 2053, 5681]
    assert ratios == pytest.approx([0.77, 0.91, 0.89], abs=0.02)


@pytest.mark.parametrize("typed", ["5%", "5 %", "±5%", "0,05", 0.05])
def test_a_precision_as_people_type_it(typed):
    assert parse_precision(typed) == 0.05


@pytest.mark.parametrize("typed", [5, 0, -0.1, "fine", "", math.nan, True])
def test_a_doubtful_precision_is_refused(typed):
    with pytest.raises(InvalidOption, match=r"such as 5% or 0\.05"):
        parse_precision(typed)


@pytest.mark.parametrize(
    "typed",
    [(10, 40), ["10", "40"], "10,40", "10-40 px", "5um,20um", "5 to 20 µm", "5000nm–0,02mm"],
)
def test_a_length_range_as_people_type_it(typed):
    assert length_range_px(typed, 0.5) == pytest.approx((10, 40))


@pytest.mark.parametrize("typed", ["40,10", "10", ",", "1,2,3", "5um,40", "1,9 cubits", (-1, 5), 7])
def test_a_doubtful_length_range_is_refused(typed):
    with pytest.raises(InvalidOption, match="8,40 or 5um,20um"):
        length_range_px(typed, 0.5)


def test_a_length_range_with_a_unit_needs_a_pixel_size():
    assert length_range_px(",40", None) == (None, 40)
    with pytest.raises(InvalidOption, match="no pixel size"):
        length_range_px("5um,20um", None)
