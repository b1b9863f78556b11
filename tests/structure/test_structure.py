import dataclasses
import json

import cv2
import numpy as np
import pytest
from PIL import Image

import texture_scale as ts
from tests.needs import need_data
from texture_scale import synthetic
from texture_scale.drawing.scalebar import draw_scale_bar
from texture_scale.errors import BlankImage, ImageTooSmall
from texture_scale.lengths.feature import feature_length
from texture_scale.synthetic import photograph


def codes(result):
    return {warning.code for warning in result.warnings}


def white(shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


@pytest.mark.parametrize("period", [5, 8, 16, 50, 128])
def test_the_length_of_a_sine_wave_is_its_period(period):
    wave = np.tile(np.sin(2 * np.pi * np.arange(640, dtype=np.float32) / period), (640, 1))
    found = ts.analyse(wave)
    assert found.feature_length_px == pytest.approx(period, rel=0.06)
    assert found.repeat_px == pytest.approx([period], rel=0.01)
    assert (found.orientation_deg, len(found.levels)) == (pytest.approx(90, abs=0.5), 1)
    assert not codes(found) & {"structure_too_fine", "structure_too_large"}


def test_it_says_when_structure_is_too_fine_or_too_large():
    assert "structure_too_fine" in codes(ts.analyse(white((400, 400))))
    assert "structure_too_fine" in codes(ts.analyse(photograph(synthetic.dots(300, 3))))
    for element_px in (200, 400):
        assert "structure_too_large" in codes(
            feature_length(photograph(synthetic.dots(400, element_px)))
        )


def test_the_length_is_one_of_two_rival_levels():
    rows, columns = np.mgrid[:480, :480]
    found = ts.analyse(np.cos(2 * np.pi * columns / 8) + np.cos(2 * np.pi * rows / 80))
    assert "rival_levels" in codes(found)
    assert found.feature_length_px in [level.length_px for level in found.levels]
    assert [level.length_px for level in found.levels] == pytest.approx([8, 80], rel=0.05)
    assert found.repeat_px == pytest.approx([8, 80], rel=0.01)


def test_a_shadow_almost_as_strong_does_not_pull_the_length_towards_itself():
    rows, columns = np.mgrid[:300, :300].astype(np.float32)
    found = feature_length(np.cos(2 * np.pi * columns / 11) + 0.9 * np.cos(2 * np.pi * rows / 140))
    assert found.length_px == pytest.approx(11, rel=0.05)


def test_a_length_range_follows_one_level():
    image = photograph(0.35 * synthetic.dots(512, 10) + 0.65 * synthetic.noise(512, 70))
    fine, coarse = (ts.analyse(image, pixel_size=2, length_range=r) for r in ("8-40um", (30, None)))
    assert [fine.feature_length_px, coarse.feature_length_px] == [v.length_px for v in fine.levels]
    assert fine.feature_length_px == pytest.approx(9, rel=0.1)
    assert (fine.length_range_px, coarse.length_range_um) == ((4, 20), (60, None))
    missed = feature_length(image, within=(20, 30))
    assert missed.length_px is None and codes(missed) == {"nothing_in_range"}


@pytest.mark.parametrize("slope", [2, 2.5, 3])
def test_detail_of_every_size_has_no_characteristic_length(slope):
    frequency = np.hypot(np.fft.fftfreq(512)[:, None], np.fft.rfftfreq(512)).clip(1 / 512)
    fractal = np.fft.irfft2(np.fft.rfft2(white((512, 512))) * frequency ** (-slope / 2))
    found = feature_length(cv2.GaussianBlur(fractal.astype(np.float32), (0, 0), 0.7))
    assert found.length_px is None and "no_characteristic_length" in codes(found)


@pytest.mark.parametrize("reduction", [1, 4])
def test_rock_has_no_characteristic_length_at_any_resolution(reduction):
    with Image.open(need_data("photos") / "Rock020_1K_Color.jpg") as rock:
        found = ts.analyse(rock.reduce(reduction))
    assert found.feature_length_px is None and "no_characteristic_length" in codes(found)


def test_elements_are_sized_and_circled_in_colour():
    dots = photograph(synthetic.dots(320, 30))
    found = ts.analyse(np.dstack([dots, 0.5 * dots, 0.2 * dots]), pixel_size=2)
    low, high = found.element_size_interval_um
    assert low < found.element_size_um < high
    assert found.element_size_px == pytest.approx(18, rel=0.06)
    assert 10 <= len(found.circles_px) <= 40
    assert all(dots[round(y), round(x)] > 0.45 for x, y, _ in found.circles_px)
    red, _, blue = np.asarray(dataclasses.replace(found).overlay(), int)[80:].transpose(2, 0, 1)
    assert np.mean(red > blue) > 0.6 and np.mean(blue > red + 100) > 0.005


@pytest.mark.parametrize("name", ["cells", "weave"])
@pytest.mark.parametrize("shape", ["disc", "band", "patches"])
def test_a_third_of_a_texture_has_its_lengths_whatever_is_under_the_mask(name, shape):
    image = photograph(synthetic.FAMILIES[name](480, 16, angle_deg=20, elongation=1.3))
    y, x = np.mgrid[-240:240, -240:240]
    keep = {
        "disc": np.hypot(x, y) < 156,
        "band": np.abs(x - y) < 88,
        "patches": synthetic.noise(480, 160) > 0.556,
    }[shape]
    whole, part = ts.analyse(image), ts.analyse(image, mask=keep)
    assert part == ts.analyse(np.where(keep, image, synthetic.stripes(480, 50)), mask=keep)
    assert part.feature_length_px == pytest.approx(whole.feature_length_px, rel=0.05)
    assert part.repeat_px == pytest.approx(whole.repeat_px, rel=0.005)
    assert part.elongation == pytest.approx(whole.elongation, rel=0.1)
    assert not part.likely_repeat_px


def test_a_small_image_gets_lengths_but_no_window():
    found = ts.analyse(photograph(synthetic.polka(64, 10)))
    assert found.repeat_px == pytest.approx([10, 10], rel=0.02)
    assert found.window_px is found.method is None and "no_window" in codes(found)
    assert found.overlay().width > 64
    with pytest.raises(ImageTooSmall, match="64 px"):
        ts.analyse(synthetic.polka(63, 10))


@pytest.mark.parametrize("method", ["robust", "simplified"])
def test_the_window_and_its_warnings_are_those_of_the_estimate(method):
    image = photograph(synthetic.dots((256, 600), 12))
    with np.errstate(all="raise"):
        found, estimate = (f(image, method=method, pixel_size=1) for f in (ts.analyse, ts.estimate))
    for name in ("method", "model_version", "window_px", "feature_length_px"):
        assert getattr(found, name) == getattr(estimate, name)
    assert "cropped" in codes(estimate) and set(estimate.warnings) <= set(found.warnings)


def test_noise_has_neither_direction_nor_repeat():
    found = ts.analyse(white((400, 400)))
    assert not found.directional and found.repeat_px == [] and found.swatch_px is None


def test_noise_in_the_gaps_of_a_sparse_texture_is_no_level():
    specks = np.zeros((640, 640), np.float32)
    for centre in np.random.default_rng(0).integers(0, 640, (40, 2)).tolist():
        cv2.circle(specks, centre, 12, 0.6, -1)
    found = ts.analyse(photograph(0.2 + specks, grain=0.06))
    assert len(found.levels) == 1
    assert found.feature_length_px == pytest.approx(feature_length(specks).length_px, rel=0.1)


def test_heavy_noise_is_not_taken_for_the_structure():
    clean = synthetic.labyrinth(640, 64)
    found = ts.analyse(clean + 4 * clean.std() * white(clean.shape))
    assert found.feature_length_px == pytest.approx(feature_length(clean).length_px, rel=0.1)
    assert len(found.levels) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda image: -image,
        lambda image: 300 * image + 20_000,
        lambda image: 1e-20 * image,
        lambda image: 1e20 * image,
        lambda image: np.where(white(image.shape) > 4.2, 5000, image),
    ],
    ids=["inverted", "dim on an offset", "tiny", "huge", "hot pixels"],
)
def test_grey_levels_do_not_matter(change):
    image = photograph(synthetic.polka(320, 20, angle_deg=25, elongation=2))
    before, after = ts.analyse(image), ts.analyse(change(image))
    assert after.feature_length_px == pytest.approx(before.feature_length_px, rel=0.02)
    assert after.repeat_px == pytest.approx(before.repeat_px, rel=0.002)
    assert after.elongation == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize(
    ("shape", "period"), [((1500, 1900), 7), ((1500, 1900), 380), ((256, 6000), 24)]
)
def test_large_and_long_images_are_measured_at_their_own_resolution(shape, period):
    found = ts.analyse(photograph(synthetic.polka(shape, period, angle_deg=17)))
    assert found.repeat_px == pytest.approx([period] * 2, rel=0.01)
    assert found.feature_length_px == pytest.approx(0.9 * period, rel=0.08)
    assert len(found.levels) == 1 and not found.directional


def test_a_weave_is_found_under_folds():
    found = ts.analyse(0.25 * synthetic.weave(512, 10) + 0.75 * synthetic.noise(512, 150))
    assert found.repeat_px == pytest.approx([10 * 2**0.5] * 2, rel=0.01)


def test_vectors_point_right_and_down_and_the_swatch_holds_their_cell():
    found = ts.analyse(synthetic.polka(400, 30, angle_deg=30, elongation=2.25))
    short, long = np.array(found.repeat_vectors_px)
    np.testing.assert_allclose(short, [20 * np.sin(np.pi / 6), 20 * np.cos(np.pi / 6)], atol=0.1)
    np.testing.assert_allclose(long, [45 * np.cos(np.pi / 6), -45 * np.sin(np.pi / 6)], atol=0.1)
    assert found.swatch_px == pytest.approx(np.abs(short) + np.abs(long))
    length, breadth = found.oriented_window_px
    assert length / breadth == pytest.approx(2.25, rel=0.1)
    assert length * breadth == pytest.approx(found.window_px**2)


def test_a_region_is_measured_alone():
    image = np.hstack([synthetic.dots(300, 10), synthetic.dots(300, 40)])
    fine, coarse = (ts.analyse(image, region=(x, 0, 300)) for x in (0, 300))
    assert coarse.feature_length_px / fine.feature_length_px == pytest.approx(4, rel=0.1)
    assert coarse.region == ts.Region(300, 0, 300) and ts.analyse(image).region is None


def test_every_length_has_a_twin_and_agrees_with_the_estimate():
    image = synthetic.weave(320, 16)
    found = json.loads(json.dumps(ts.analyse(image, pixel_size="2um").to_dict(), allow_nan=False))
    for part in (found, found["spectrum"], *found["levels"]):
        for key in (k for k in part if k.endswith("_px") and not k.startswith("image_")):
            if part[key] is not None:
                np.testing.assert_allclose(part[key[:-2] + "um"], 2 * np.array(part[key]))
    estimate = ts.estimate(image, pixel_size="2um")
    assert found["feature_length_um"] == estimate.feature_length_um
    assert found["window_um"] == estimate.window_um
    assert sum(level["strength"] for level in found["levels"]) == pytest.approx(1)
    assert ts.analyse(image).repeat_um is None


def test_a_blank_image_is_refused_and_an_almost_blank_one_is_doubted():
    image = np.zeros((300, 300), np.float32)
    with pytest.raises(BlankImage):
        ts.analyse(image)
    image[150, 150] = 1
    for almost in (image, np.tile(np.linspace(0, 1, 300), (300, 1))):
        found = ts.analyse(almost)
        assert found.warnings and not found.repeat_px
        json.dumps(found.to_dict(), allow_nan=False)


def test_the_picture_shows_the_repeat_only_where_there_is_one():
    def yellow(image):
        picture = np.asarray(ts.analyse(image).overlay(image), int)
        return (np.abs(picture - (240, 228, 66)).sum(axis=-1) < 30)[200:].sum()

    assert yellow(synthetic.polka(320, 32)) > 100
    assert yellow(synthetic.dots(320, 32)) == 0


@pytest.mark.parametrize(("um_per_px", "bar_px"), [(0.65, 154), (1, 100), (4e-4, 125), (85, 118)])
def test_the_scale_bar_has_a_round_length(um_per_px, bar_px):
    canvas = Image.new("RGB", (640, 480))
    draw_scale_bar(canvas, um_per_px)
    assert (np.asarray(canvas)[..., 0] == 255).sum(axis=1).max() == bar_px
