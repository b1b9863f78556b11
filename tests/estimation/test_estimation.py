import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import texture_scale as ts
from tests.training.trials import ELEMENTS_PX, asymmetry, growth
from texture_scale import extras, synthetic
from texture_scale.errors import BlankImage, MissingExtra, UnknownMethod
from texture_scale.estimators import METHODS
from texture_scale.estimators.model import stock_model

BUILT_IN = ["robust", "simplified", "complete"]
Y, X = np.mgrid[:640, :640].astype(np.float32)


def dots(period, radius=0.3):
    return np.hypot(X % period - period / 2, Y % period - period / 2) < radius * period


def test_the_window_follows_from_the_jnd_in_the_originals_pixels():
    result = ts.estimate(synthetic.cells((400, 500), 20))
    assert (result.method, result.region) == ("robust", ts.Region(50, 0, 400))
    assert result.window_px_640 == pytest.approx(2 ** (5.263 + 0.2046 * result.jnd))
    assert result.window_px == pytest.approx(result.window_px_640 * 400 / 640)
    assert result.jnd_interval[0] < result.jnd < result.jnd_interval[1]
    assert result.window_interval_px[0] < result.window_px < result.window_interval_px[1]
    assert result.window_um is result.feature_length_um is None
    assert 8 < result.feature_length_px < 25
    assert json.loads(json.dumps(result.to_dict()))["model_version"] == result.model_version
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_pixel_size_adds_micrometres_and_the_feature_length():
    result = ts.estimate(synthetic.dots(400, 20), pixel_size="0.5 um")
    assert result.window_um == pytest.approx(result.window_px / 2)
    assert result.window_interval_um == pytest.approx(np.array(result.window_interval_px) / 2)
    assert result.feature_length_um == pytest.approx(10, rel=0.25)
    assert result.feature_length_px == pytest.approx(2 * result.feature_length_um)


def test_a_region_is_the_same_as_a_crop():
    image = synthetic.pebbles((400, 700), 20)
    cropped = image[50:350, 10:310]
    assert ts.estimate(image, region="10,50,300").jnd == ts.estimate(cropped).jnd
    assert ts.estimate(image, region="10,50,450,300").jnd == ts.estimate(image[50:350, 10:460]).jnd


@pytest.mark.parametrize("method", BUILT_IN)
def test_a_blank_square_is_refused(method):
    image = np.full((300, 600), 90, np.uint8)
    image[:, :100] = 0
    with pytest.raises(BlankImage, match="Choose"):
        ts.estimate(image, method)


def test_an_unknown_method_lists_the_others():
    with pytest.raises(UnknownMethod, match="robust, neural"):
        ts.estimate(dots(32), "best")


def test_neural_without_its_extra_gives_the_install_command(monkeypatch):
    stock_model.cache_clear()
    monkeypatch.setattr(extras, "is_installed", lambda extra: False)
    assert [name for name, method in METHODS.items() if not method.available] == ["neural"]
    with pytest.raises(MissingExtra, match=r'pip install "\.\[neural\]"'):
        ts.estimate(dots(32), "neural")


def test_the_default_loads_no_heavy_library():
    script = (
        "import sys, texture_scale.estimators; assert 'numpy' not in sys.modules;"
        "import texture_scale as ts, texture_scale.synthetic as s; ts.estimate(s.bricks(256));"
        "assert not {'numba', 'scipy', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def _sparse_artwork():
    image = np.zeros((257, 300), np.float32)
    image[40:90, 21:23], image[200:203, 100:250] = 255, 128
    return image


@pytest.mark.parametrize(
    "make",
    [
        lambda: 255 * synthetic.pebbles((333, 334), 30),
        lambda: np.round(12 * synthetic.weave((701, 450), 20)),
        lambda: 255 * dots(16)[:511].astype(np.float32),
        lambda: 255 * ((X // 64 + Y // 64) % 2),
        lambda: np.round(X / 5),
        _sparse_artwork,
    ],
    ids=["odd margin", "twelve levels", "flat dots", "flat checks", "gradient", "sparse"],
)
def test_robust_ignores_gain_offset_inversion_flips_and_turns(make):
    assert asymmetry(make()) < 0.05


def test_robust_ignores_the_datas_type_and_units():
    image = np.round(200 * synthetic.cells(300, 16))
    forms = [(image + 60_000).astype(np.uint16), image * 1e-30, image * 1e30, image - 5000]
    expected = ts.estimate(image.astype(np.uint8)).jnd
    assert [ts.estimate(form).jnd for form in forms] == pytest.approx([expected] * 4, abs=0.01)


@pytest.mark.parametrize("method", BUILT_IN)
@pytest.mark.parametrize(("radius", "ground", "ink"), [(0.3, 0, 255), (0.25, 220, 40)])
def test_periodic_dots_of_16_and_17_px_agree(method, radius, ground, ink):
    images = [np.where(dots(period, radius), ink, ground).astype(np.uint8) for period in (16, 17)]
    first, second = (ts.estimate(image, method).jnd for image in images)
    assert abs(first - second) < 1
    assert 1 < first < 6


def assert_rises(jnd):
    assert np.diff(jnd).min() > -0.3
    assert jnd[-1] - jnd[0] > 4


@pytest.mark.parametrize("family", ["dots", "bricks", "weave", "noise"])
def test_robust_rises_with_the_element(family):
    assert_rises(growth(family))


@pytest.mark.parametrize(
    "draw",
    [
        lambda p: dots(p, 0.2),
        lambda p: (Y % p >= p // 8) & ((X + Y // p % 2 * p) % (2 * p) >= p // 8),
        lambda p: np.sin(2 * np.pi * X / p) * np.sin(2 * np.pi * Y / p),
        lambda p: np.sin(4 * np.pi * np.where((X // p + Y // p) % 2, X, Y) / p),
    ],
    ids=["dots", "bricks", "waves", "basket"],
)
def test_robust_rises_on_patterns_from_outside_its_fit(draw):
    assert_rises([ts.estimate(np.float32(draw(round(px)))).jnd for px in ELEMENTS_PX])


@pytest.mark.parametrize("method", BUILT_IN)
def test_extreme_images_get_a_sane_window(method):
    for image in (X, (X + Y) % 2, X > 320, (X == 9) & (Y == 9), dots(640), dots(3)):
        result = ts.estimate(np.float32(image), method)
        assert 28 < result.window_px < 270
        assert 15 < result.window_interval_px[0] < result.window_interval_px[1] <= 640
        assert result.warnings or method == "simplified"  # One number cannot look unfamiliar.
