"""Regions, masks and missing pixels, and the filling of what they leave out."""

import io

import numpy as np
import pytest
from PIL import Image

import texture_scale as ts
from tests.specimen.test_intrusions import CLOTH, CLOUDS, X, Y, with_bar
from texture_scale import synthetic
from texture_scale.errors import BlankImage, InvalidMask, InvalidOption, InvalidRegion
from texture_scale.specimen import Exclusion, find_specimen

DISC = np.hypot(X - 256, Y - 256) < 256
THIRD = abs(X - Y) < 94


def saved(mask, format):
    buffer = io.BytesIO()
    Image.fromarray(np.uint8(mask)).save(buffer, format)
    return buffer.getvalue()


@pytest.mark.parametrize("measure", [ts.estimate, ts.analyse, ts.scale_map])
def test_what_lies_under_a_mask_changes_no_number(measure):
    dim = np.uint16(CLOUDS[:320, :320])
    dim[100, 90] = dim[200, 210] = 4000
    mask = THIRD[:320, :320]
    junk = np.random.default_rng(0).integers(0, 65535, dim.shape, np.uint16)
    first, second = (measure(np.where(mask, dim, under), mask=mask) for under in (dim, junk))
    np.testing.assert_equal(first.to_dict(), second.to_dict())


def test_colours_under_a_mask_choose_no_colour():
    tinted = np.dstack([CLOUDS, CLOUDS, CLOUDS // 2])
    gaudy = np.dstack([X // 32 % 2 * 255, 0 * X, Y // 32 % 2 * 255]).astype(np.uint8)
    covered = np.where(THIRD[..., None], tinted, gaudy)
    assert ts.estimate(covered, mask=THIRD) == ts.estimate(tinted, mask=THIRD)


@pytest.mark.parametrize("picture", [CLOUDS, CLOTH, synthetic.cells(512, 20)], ids=range(3))
def test_the_filling_is_neutral(picture):
    whole = ts.estimate(picture)
    for mask, jnd in ((DISC, 0.15), (THIRD, 0.25)):
        result = ts.estimate(picture, mask=mask)
        assert result.jnd == pytest.approx(whole.jnd, abs=jnd)
        assert result.feature_length_px == pytest.approx(whole.feature_length_px, rel=0.03)
        assert result.excluded == []


def test_copies_make_no_repeat_and_lose_none():
    assert ts.analyse(CLOUDS, mask=THIRD).repeat_px == []
    repeat = ts.analyse(CLOTH).repeat_px
    assert ts.analyse(CLOTH, mask=THIRD).repeat_px == pytest.approx(repeat, rel=0.01)


def test_the_specimens_own_pixels_are_kept():
    found = find_specimen(CLOUDS, mask=THIRD)
    np.testing.assert_array_equal(found.valid, THIRD)
    np.testing.assert_array_equal(found.grey[THIRD], CLOUDS[THIRD])


@pytest.mark.parametrize(
    "form",
    [
        lambda m: m * 7.5,
        lambda m: saved(m, "PNG"),
        lambda m: saved(255 * m, "JPEG"),
        Image.fromarray,
    ],
    ids=["numbers", "ones", "JPEG", "Pillow"],
)
def test_a_mask_means_the_same_in_any_form(form):
    expected = find_specimen(CLOUDS, "100,50,400,300", mask=THIRD)
    found = find_specimen(CLOUDS, "100,50,400,300", mask=form(THIRD))
    assert found.region == expected.region == ts.Region(100, 50, 343, 300)
    np.testing.assert_array_equal(found.valid, expected.valid)


@pytest.mark.parametrize(
    ("mask", "cause"),
    [(DISC[:500], "512×500"), (0 * DISC, "0×0"), (X < 20, "20×512"), (b"no", "cannot be used")],
    ids=["size", "empty", "narrow", "unreadable"],
)
def test_a_bad_mask_is_refused_with_its_cause(mask, cause):
    with pytest.raises(InvalidMask, match=cause):
        ts.estimate(CLOUDS, mask=mask)


def test_a_small_mask_gets_a_warning_and_a_wide_interval():
    result = ts.estimate(CLOUDS, mask=(X < 129) & (Y < 122))
    assert "small_specimen" in [warning.code for warning in result.warnings]
    assert np.ptp(result.jnd_interval) > 2 * np.ptp(ts.estimate(CLOUDS).jnd_interval)


def test_marks_are_still_found_inside_a_mask():
    assert [one.kind for one in find_specimen(with_bar(CLOUDS), mask=THIRD).excluded] == [
        "scale_bar"
    ]


@pytest.mark.parametrize("missing", ["transparent", "nan"])
def test_missing_pixels_are_a_mask(missing):
    nan, clear = np.where(DISC, CLOUDS, np.nan), np.dstack([CLOUDS, np.uint8(255) * DISC])
    result = ts.estimate(nan if missing == "nan" else Image.fromarray(clear))
    assert result.excluded == [Exclusion("missing", (0, 0, 512, 512))]
    assert result.jnd == pytest.approx(ts.estimate(CLOUDS, mask=DISC).jnd, abs=1e-3)


def test_a_mere_strip_of_data_is_refused():
    with pytest.raises(BlankImage, match="No specimen is left"):
        ts.estimate(np.where(X == 100, CLOUDS, np.nan))


def test_specks_of_nan_are_mended_and_not_listed():
    assert find_specimen(np.where((X + 7 * Y) % 97 == 0, np.nan, CLOUDS)).excluded == ()


def test_the_window_is_judged_where_the_specimen_is():
    mask = np.hstack([X >= 0, Y < 10, Y < 10])
    assert ts.estimate(np.tile(CLOUDS, 3), mask=mask).region == ts.Region(0, 0, 512)


def test_every_measure_names_the_same_area():
    image = np.pad(CLOUDS[:300, :400], ((0, 40), (0, 0)))
    found = find_specimen(image)
    for result in (ts.estimate(found), ts.analyse(found), ts.scale_map(found)):
        assert result.specimen_region == ts.Region(0, 0, 400, 300)
        assert result.excluded == [Exclusion("border", (0, 300, 400, 40))]
    assert find_specimen(found) is found
    assert find_specimen(found, pixel_size="2um").picture.pixel_size_um == 2


def test_a_region_is_a_square_or_a_rectangle():
    assert ts.Region(1, 2, 300) == ts.Region(x=1, y=2, size=300) == ts.Region(1, 2, 300, 300)
    assert [str(ts.Region(1, 2, 300)), str(ts.Region(1, 2, 400, 300))] == ["1,2,300", "1,2,400,300"]
    region = ts.estimate(CLOUDS, region=(1, 2, 400, 300)).to_dict()["region"]
    assert region == {"x": 51, "y": 2, "size": 300, "width": 300, "height": 300}
    for bad in ("1,2", "1,2,300,300,300", "0,0,300,100", "0,300,300,300", "a,b,c"):
        with pytest.raises(InvalidRegion):
            ts.estimate(CLOUDS, region=bad)


def test_an_unknown_choice_lists_the_others():
    with pytest.raises(InvalidOption, match="luma, red"):
        ts.estimate(CLOUDS, colour="cyan")
