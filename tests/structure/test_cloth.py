import numpy as np
import pytest

import texture_scale as ts
from tests.needs import need_data
from tests.structure import cloths
from tests.structure.trials import repeats
from texture_scale import synthetic
from texture_scale.synthetic import photograph

# Red, green and blue of one lightness.
EQUAL_LUMA = [(0.8, 0.35, 0.35), (0.27, 0.62, 0.35), (0.4, 0.45, 0.9)]


def codes(result):
    return {warning.code for warning in result.warnings}


def in_colour(colours, weave=1):
    return np.dstack([photograph(weave * channel) for channel in colours.transpose(2, 0, 1)])


def printed(side, width_px, height_px, contrast=0.3):
    pattern = 1 + contrast * cloths.chevrons(side, width_px, height_px, 5)
    return photograph(synthetic.weave(side, 10, angle_deg=5) * pattern)


def test_threads_are_counted_each_way_and_not_along_the_diagonals():
    cloth = photograph(cloths.cloth(640, (40, 53), angle_deg=12))
    found = ts.analyse(cloth, pixel_size="10um")
    assert found.thread_pitch_px == pytest.approx((40, 53), rel=0.01)
    assert found.threads_per_cm == pytest.approx((25, 1000 / 53), rel=0.01)
    assert found.weave_repeat_px == found.repeat_px == pytest.approx([66.4] * 2, rel=0.01)
    assert ts.analyse(cloth.T).thread_pitch_px == pytest.approx((53, 40), rel=0.01)


@pytest.mark.parametrize(
    "image",
    [
        synthetic.polka(320, 20),
        synthetic.stripes(320, 20),
        cloths.check(400, 20, [(0, 0, 0)])[..., 0],
    ],
    ids=["dots", "stripes", "printed check"],
)
def test_what_is_not_woven_has_a_repeat_but_no_threads(image):
    found = repeats(photograph(image))
    assert found.whole and not found.weave and found.thread_pitch_px is None


@pytest.mark.parametrize(
    ("side", "width", "height", "contrast"), [(640, 260, 200, 0.08), (1400, 600, 400, 0.2)]
)
def test_the_swatch_holds_the_pattern_and_the_weave_is_given_too(side, width, height, contrast):
    found = ts.analyse(printed(side, width, height, contrast))
    assert found.weave_repeat_px == pytest.approx([10 * 2**0.5] * 2, rel=0.005)
    assert found.repeat_px == pytest.approx([height, width], rel=0.01)
    assert found.swatch_px[0] > width and found.swatch_px[1] > height
    assert found.thread_pitch_px == pytest.approx((10, 10), rel=0.005)


@pytest.mark.parametrize("woven", [False, True])
def test_a_check_whose_colours_repeat_every_third_square_gets_the_colour_repeat(woven):
    weave = cloths.cloth(512, (6, 6), seed=1) if woven else 1
    check = in_colour(cloths.check(512, 24, EQUAL_LUMA), weave)
    found = ts.analyse(check)
    assert found.swatch_px == pytest.approx((144, 144), rel=0.02)
    assert found.weave_repeat_px == pytest.approx([6 * 2**0.5 if woven else 48] * 2, rel=0.01)
    assert ts.analyse(check, colour="luma").swatch_px == pytest.approx((48, 48), rel=0.02)


def test_a_herringbone_in_one_yarn_repeats_where_its_twill_does():
    found = repeats(photograph(cloths.cloth(512, (6, 6), "twill 2/2", 7, 2, herringbone=10)))
    assert abs(found.whole[-1]) == pytest.approx(120, rel=0.01)
    assert found.thread_pitch_px == pytest.approx((6, 6), rel=0.01)


def test_perspective_is_undone_and_reported():
    twill = cloths.cloth(860, (9, 11), "twill 2/2", 20)
    found = ts.analyse(photograph(cloths.slanted(twill, 1.4)))
    assert found.keystone == pytest.approx(1.4, abs=0.02)
    assert found.thread_pitch_px == pytest.approx((9, 11), rel=0.005)
    assert repeats(photograph(twill)).keystone is None


def test_a_repeat_seen_less_than_twice_is_likely():
    found = ts.analyse(printed(640, 440, 400))
    assert found.likely_repeat_px == pytest.approx([400, 440], rel=0.02)
    assert "repeat_seen_once" in codes(found) and min(found.swatch_px) > 400
    tiled = repeats(photograph(np.tile(synthetic.pebbles(300, 20), (2, 2))[:420, :420]))
    assert np.abs(tiled.likely) == pytest.approx([300, 300], rel=0.005) and not tiled.whole


def test_a_pattern_that_never_repeats_in_view_puts_the_swatch_in_doubt():
    weave = synthetic.weave(400, 10)
    assert [w.code for w in repeats(weave * synthetic.blotches(400, 90)).warnings] == [
        "pattern_beyond_view"
    ]
    assert not repeats(photograph(weave)).warnings


def test_real_fabrics():
    materials, album = need_data("materials"), need_data("brodatz")
    # Counted on the picture: eleven and a third warp threads across its 500 px, and sixteen weft.
    assert ts.analyse(materials / "040.jpg").thread_pitch_px == pytest.approx((44, 32), rel=0.03)
    [herringbone] = album.glob("D11.*")
    found = ts.analyse(herringbone)
    assert found.swatch_px[0] == pytest.approx(80, rel=0.03) and max(found.weave_repeat_px) < 15
