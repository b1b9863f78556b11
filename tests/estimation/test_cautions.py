import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import texture_scale as ts
from tests.training.trials import mosaics, slanted, warning_rates
from texture_scale import synthetic
from texture_scale.estimators.model import stock_model

RNG = np.random.default_rng(0)


def codes(image, **options):
    return [warning.code for warning in ts.estimate(image, **options).warnings]


@pytest.mark.parametrize("family", ["cells", "pebbles", "blotches"])
def test_an_ordinary_photograph_gets_no_warning(family):
    assert codes(synthetic.photograph(synthetic.FAMILIES[family](640, 28))) == []


@pytest.mark.parametrize("family", ["polka", "stripes", "checks", "weave", "bricks"])
@pytest.mark.parametrize("element_px", [12, 32, 64])
def test_a_regular_pattern_is_not_blank_mixed_or_slanted(family, element_px):
    assert set(codes(synthetic.FAMILIES[family](640, element_px))) <= {"unfamiliar"}


@pytest.mark.parametrize("method", ["robust", "simplified"])
def test_two_textures_are_mixed(method):
    halves = np.hstack([synthetic.cells((640, 320), 14), synthetic.cells((640, 320), 40)])
    assert "mixed_textures" in codes(halves, method=method)


def test_a_background_is_mixed_unless_it_is_left_out():
    image = np.pad(synthetic.pebbles(400, 16), 120, constant_values=0.5)
    assert "mixed_textures" in codes(image, specimen="all")
    assert codes(image) == codes(image, region=(120, 120, 400)) == []


def test_most_generated_mosaics_are_mixed():
    names = ("cells", "pebbles", "bricks", "weave", "labyrinth", "dots")
    frames = [synthetic.FAMILIES[name](640, 14 + 5 * i) for i, name in enumerate(names)]
    assert warning_rates(mosaics(frames, 20))["mixed_textures"] >= 0.8


@pytest.mark.parametrize("family", ["cells", "bricks", "weave"])
def test_perspective_is_slanted(family):
    image = synthetic.FAMILIES[family](640, 20)
    assert "slanted" in codes(np.rot90(slanted(image, 1.6)))
    assert "slanted" not in codes(image)


@pytest.mark.parametrize(
    "image",
    [
        RNG.normal(128, 1, (400, 400)).astype(np.uint8),
        RNG.poisson(100, (900, 900)).astype(np.uint16),
        (128 + 3 * synthetic.cells(400)).astype(np.uint8),
        np.add.outer(np.arange(400.0), np.arange(400)),
        np.pad(np.ones((3, 3)), 200),
    ],
    ids=["grain", "dark frame", "three levels", "gradient", "speck"],
)
def test_a_nearly_blank_frame_gets_no_confident_answer(image):
    result = ts.estimate(image)
    assert [warning.code for warning in result.warnings] == ["nearly_blank"]
    least, most = stock_model("robust").rated_jnd
    assert result.jnd_interval[0] <= least and result.jnd_interval[1] >= most


@pytest.mark.parametrize(
    ("family", "side", "element_px"),
    [("cells", 640, 12), ("cells", 1024, 20), ("cells", 2048, 32), ("dots", 1024, 8)],
)
def test_many_small_elements_are_not_taken_for_pixel_noise(family, side, element_px):
    image = synthetic.FAMILIES[family](side, element_px, seed=element_px)
    noise = np.random.default_rng(1).normal(0, 0.15 * image.std(), image.shape)
    assert "nearly_blank" not in codes(image + noise)


def test_noise_that_a_camera_has_smoothed_is_still_blank():
    noise = np.random.default_rng(1).normal(128, 12, (2048, 2048))
    assert codes(gaussian_filter(noise, 1)) == ["nearly_blank"]


def test_faint_data_with_many_levels_or_a_mask_is_not_blank():
    image = synthetic.blotches(400, 16)
    for form in ((30_000 + 100 * image).astype(np.uint16), image * 1e-9, image > 0.5):
        assert "nearly_blank" not in codes(form)


def test_an_unfamiliar_image_gets_a_wider_interval():
    result = ts.estimate(synthetic.checks(640, 32))
    assert "unfamiliar" in [warning.code for warning in result.warnings]
    assert result.jnd - result.jnd_interval[0] > 1.1 * stock_model("robust").margin_jnd


@pytest.mark.parametrize(
    ("image", "advice"),
    [(synthetic.dots(640, 300), "wider view"), (synthetic.checks(640, 6), "Zoom in")],
    ids=["coarse", "fine"],
)
def test_a_scale_beyond_the_rated_range_says_which_way(image, advice):
    messages = {warning.code: warning.message for warning in ts.estimate(image).warnings}
    assert advice in messages["beyond_rated_range"]


def test_leaving_out_much_of_the_image_is_reported_unless_the_user_chose_to():
    image = synthetic.cells((300, 1200), 14)
    (warning,) = ts.estimate(image).warnings
    assert warning.code == "cropped" and "75%" in warning.message
    assert codes(image, region="0,0,300") == codes(image[:, :400]) == []
