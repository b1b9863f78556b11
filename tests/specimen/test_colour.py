"""Colour counts where luma loses the pattern, and pictures for people keep it."""

import dataclasses
import pickle

import numpy as np
import pytest

import texture_scale as ts
from tests.specimen.frames import at_one_luma
from tests.specimen.test_intrusions import CLOTH, CLOUDS, X, Y, with_bar
from texture_scale.specimen import find_specimen

HUES = np.array([(200, 95, 110), (70, 160, 110), (110, 120, 215)])


@pytest.mark.parametrize("hue_deg", [0, 70, 140])
def test_a_texture_at_one_luma_is_measured_as_its_grey_form(hue_deg):
    result = ts.estimate(at_one_luma(CLOTH, hue_deg))
    grey = ts.estimate(CLOTH)
    assert (result.colour, result.excluded, result.warnings) == ("mix", [], grey.warnings)
    assert result.jnd == pytest.approx(grey.jnd, abs=0.05)


@pytest.mark.parametrize("chequered", [0, 30])
def test_a_check_gets_its_colour_repeat_as_its_swatch(chequered):
    lightness = chequered * ((X // 12 + Y // 12) % 2) + 0.1 * CLOUDS
    check = (HUES[X // 24 % 3] + HUES[Y // 24 % 3]) / 2 + lightness[..., None] - 20
    assert ts.analyse(np.uint8(check)).swatch_px == pytest.approx((72, 72), abs=1)


def test_an_ordinary_tint_is_measured_as_luma():
    tinted = np.uint8(CLOTH[..., None] * [1, 0.7, 0.4])
    found = find_specimen(tinted)
    assert found.colour == "luma"
    np.testing.assert_array_equal(found.grey, ts.load(tinted).grey)


def test_colour_picks_a_channel():
    image = np.dstack([CLOUDS, CLOTH, CLOUDS.T])
    for index, colour in enumerate(("red", "green", "blue")):
        found = find_specimen(image, colour=colour)
        assert found.colour == colour
        np.testing.assert_array_equal(found.grey, image[..., index])
    assert find_specimen(CLOUDS, colour="red").colour == "luma"


def test_the_thesiss_methods_keep_its_grey():
    image = np.dstack([CLOTH, CLOUDS, 255 - CLOTH])
    assert find_specimen(image).colour == "mix"
    result = ts.estimate(image, "simplified")
    assert (result.jnd, result.colour) == (
        ts.estimate(ts.load(image).grey, "simplified").jnd,
        "luma",
    )


def test_pictures_are_in_true_colour_and_hatch_what_was_left_out():
    image = with_bar(np.uint8(CLOTH[..., None] * [1, 0.6, 0.3]))
    found = find_specimen(image)
    shown = np.asarray(found.backdrop(512))
    np.testing.assert_array_equal(shown[found.valid], image[found.valid])
    assert np.mean((shown[~found.valid] == (255, 176, 0)).all(axis=1)) == pytest.approx(
        0.25, abs=0.02
    )


def test_a_white_strip_does_not_blacken_dim_data():
    image = np.pad(np.uint16(CLOUDS), ((0, 40), (0, 0)), constant_values=65535)
    shown = np.asarray(find_specimen(image).preview(552))[:512]
    assert shown.mean() == pytest.approx(128, abs=10) and shown.std() > 35


def test_a_result_still_draws_after_replace_and_pickle():
    picture = ts.load(CLOTH[:300])
    result = ts.estimate(picture)
    copy = pickle.loads(pickle.dumps(dataclasses.replace(result, warnings=[])))
    assert copy.overlay() == result.overlay()
    assert "thumbnail" not in dataclasses.asdict(result)
    assert result.overlay(picture.square(result.region)[1]) == result.overlay(
        find_specimen(picture)
    )


@pytest.mark.parametrize("measure", [ts.estimate, ts.analyse, ts.scale_map])
def test_nothing_fails_when_numpy_raises_on_every_error(measure):
    image = with_bar(at_one_luma(CLOTH, 0))[200:, 200:]
    with np.errstate(all="raise"):
        measure(image).overlay(find_specimen(image))
        assert np.geterr()["under"] == "raise"
