"""The figures of docs/elements.md: those on real images in full, the others on fewer pictures."""

import numpy as np
import pytest

from tests.elements import fields, trials
from tests.needs import need_data
from texture_scale import synthetic
from texture_scale.elements import measure_elements

SEEDS = range(1000, 1004)


def test_real_particles():
    errors = trials.errors(*trials.real_sizes(need_data("sized"), "particles"))
    assert np.median(errors) < 0.033
    assert (errors <= 0.25).sum() >= 20


def test_real_cornea():
    sizes, truths = trials.real_sizes(need_data("sized"), "cornea")
    assert np.median(trials.errors(sizes, truths)) < 0.03
    assert np.corrcoef(np.log([sizes, truths]))[0, 1] > 0.97


def test_real_gravel():
    assert np.median(trials.errors(*trials.real_sizes(need_data("sized"), "gravel"))) < 0.2


def test_real_sands_follow_their_sieves():
    sizes = trials.sand_sizes(need_data("sized"))
    assert trials.log_slope(trials.SIEVES_UM, sizes) == pytest.approx(1, abs=0.03)


def test_etched_metal_of_a_family_that_training_never_saw():
    assert np.median(trials.etched_errors(SEEDS)) < 0.06


def test_blur_resolution_and_polarity_do_not_move_the_size():
    greys = [make(256, 24, seed)[0] for make in (fields.cells, fields.scattered) for seed in (0, 1)]
    for name, moves in trials.moves(greys).items():
        assert np.median(moves) < 0.02, name


@pytest.mark.parametrize("trial", [trials.wall_moves, trials.spread_moves])
def test_walls_and_gaps_do_not_move_the_size(trial):
    assert np.median(trial(SEEDS)) < 0.02


@pytest.mark.parametrize("name", fields.WITHOUT_ELEMENTS)
def test_textures_without_elements_get_no_size(name):
    assert all(trials.refusals(name, SEEDS[:3]))


def test_the_reason_for_no_size_is_given():
    [warning] = measure_elements(synthetic.stripes(256, 20)).warnings
    assert warning.code == "no_elements"


def test_intervals_hold_the_truth_without_being_much_too_wide():
    pictures = list(trials.generated_fields(8, range(1000, 1040)))
    found = [measure_elements(grey) for grey, _ in pictures]
    misses = np.log([one.size_px / truth for one, (_, truth) in zip(found, pictures, strict=True)])
    reaches = np.log([one.interval_px[1] / one.size_px for one in found])
    assert (np.abs(misses) < reaches).mean() >= 0.9
    assert (np.abs(misses) < reaches / 2).mean() < 0.8


def test_sampling_error_halves_as_the_side_doubles():
    def typical(side, seeds):
        greys = [fields.cells(side, 12, seed)[0] for seed in seeds]
        return np.median([measure_elements(grey).relative_error for grey in greys])

    assert typical(320, range(7)) == pytest.approx(typical(160, range(7, 22)) / 2, rel=0.25)


def test_a_patchy_field_gets_a_wider_interval_than_a_mixed_one():
    fine, coarse = (fields.cells(384, spacing)[0] for spacing in (16, 21))
    rows, columns = np.indices(fine.shape)
    patchy, mixed = (
        measure_elements(np.where((rows // side + columns // side) % 2, fine, coarse))
        for side in (192, 32)
    )
    assert patchy.relative_error > 1.5 * mixed.relative_error
