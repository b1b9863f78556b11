import os
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from scipy import ndimage

import texture_scale as ts
from tests.needs import need_data, need_extra
from tests.oracle import literal_curves, literal_ratios
from texture_scale import synthetic
from texture_scale.thv import FLOOR, GAMMAS, SIGMAS, WINDOWS, explain, thv_curve
from texture_scale.thv.bif import to_surface
from texture_scale.thv.kernels.labelling import label_codes, labels_at
from texture_scale.thv.parseval import exact_ratios
from texture_scale.thv.shortcut import approximate_ratios


def noise(*shape):
    return np.random.default_rng(0).random(shape)


def artwork(kind, period, shape):
    y, x = np.indices(shape) % period + 0.5 - period / 2
    return {
        "dots": np.hypot(y - 0.1, x - 0.1) < 0.3 * period,
        "stripes": np.cos(2 * np.pi * x / period) + (x > 0) * (period == 2),
        "checks": (y > 0) ^ (x > 0),
    }[kind]


@cache
def blur_matrix(size, window):
    return ndimage.gaussian_filter1d(np.eye(size), window, axis=0, truncate=7)


def blur(layer, window):
    """scipy's own blur, as a matrix so that it is quick, and with no tail cut off."""
    return blur_matrix(layer.shape[0], window) @ layer @ blur_matrix(layer.shape[1], window).T


def assert_matches_oracle(array):
    expected = [
        [literal_ratios(ts.bif_labels(array, sigma, gamma), blur=blur) for gamma in GAMMAS]
        for sigma in SIGMAS
    ]
    allowed = np.maximum(0.01 * np.array(expected), 1e-9)
    assert (np.abs(np.exp(ts.thv_curves(array)) - expected) <= allowed).all()
    window_4 = np.exp(ts.thv_curves(array, windows=[4]))
    assert (np.abs(window_4 - expected) <= allowed)[..., WINDOWS.index(4)].all()


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 9), (5, 2), (31, 40), (32, 32), (33, 129), (150, 64)]
)
def test_noise_of_any_shape(shape):
    assert_matches_oracle(noise(*shape))


@pytest.mark.parametrize("family", ["pebbles", "weave"])
def test_generated_textures(family):
    assert_matches_oracle(synthetic.photograph(synthetic.FAMILIES[family]((97, 140), 12), seed=0))


@pytest.mark.parametrize("name", ["brick", "grass"])
def test_photographs(name):
    need_extra("research")
    import skimage.data

    assert_matches_oracle(getattr(skimage.data, name)()[:120, :101])


@pytest.mark.parametrize("period", range(2, 18))
@pytest.mark.parametrize("kind", ["dots", "stripes", "checks"])
def test_exactly_periodic_artwork(kind, period):
    # Whole periods down the image make the variance vanish; a part of one across does not.
    shape = (period * (48 // period + 1), period * (60 // period) + (kind == "checks"))
    assert_matches_oracle(artwork(kind, period, shape))


def test_one_odd_pixel():
    grey = np.ones((100, 120))
    grey[40, 70] = 1.4
    assert_matches_oracle(grey)


def test_the_whole_method_against_the_literal_one():
    grey = synthetic.photograph(synthetic.cells((90, 100), element_px=14), seed=1)
    windows = WINDOWS[:17:4]
    assert ts.thv_curves(grey, windows) == pytest.approx(literal_curves(grey, windows), abs=0.01)


def assert_bounds_hold(grey, sigmas):
    for sigma in sigmas:
        codes = label_codes(to_surface(grey), sigma, GAMMAS)
        ratios, bounds = approximate_ratios(codes, WINDOWS)
        exact = np.array([exact_ratios(labels_at(codes, level), WINDOWS) for level in range(5)])
        assert (np.abs(ratios - exact) <= np.maximum(bounds + 1e-3 * exact, 5e-10)).all()


@pytest.mark.parametrize("period", [3, 7, 10, 16, 20])
def test_error_bounds_hold_at_full_size(period):
    assert_bounds_hold(artwork("stripes", period, (640, 640)), [1])
    assert_bounds_hold(artwork("dots", period, (640, 640)), [2])


def test_error_bounds_hold_on_the_album():
    assert_bounds_hold(ts.load(need_data("brodatz") / "D21.gif").grey, SIGMAS)


def test_one_class_is_the_limit_of_a_lone_pixel():
    labels = np.zeros((200, 200), np.uint8)
    one_class = thv_curve(labels, WINDOWS[:9])
    labels[100, 100] = 3
    assert one_class == pytest.approx(thv_curve(labels, WINDOWS[:9]), abs=0.01)
    assert ts.thv_curves(np.full((64, 64), 7))[..., :9] == pytest.approx(
        np.tile(one_class, (5, 5, 1))
    )


def test_vanishing_variance_stops_at_the_floor():
    assert thv_curve(np.tile([[0, 1, 1, 0]], (8, 16)))[-1] == np.log(FLOOR)


@pytest.mark.parametrize("windows", [[4], [128, 1], np.array([2.0, 4.0]), [0.5, 3, 300]])
def test_chosen_windows(windows):
    grey = noise(80, 90)
    expected = np.maximum(literal_ratios(ts.bif_labels(grey, 2, 0.02), windows, blur), FLOOR)
    assert ts.thv_curves(grey, windows)[1, 2] == pytest.approx(np.log(expected), abs=0.01)


@pytest.mark.parametrize("windows", [4, [], [0], [np.nan], "4", None])
def test_bad_windows(windows):
    with pytest.raises(ts.TextureScaleError, match="window"):
        ts.thv_curves(noise(8, 8), windows)


@pytest.mark.parametrize("labels", [noise(8, 8), [[-1, 0]], [[0, 256]]])
def test_bad_labels(labels):
    with pytest.raises(ts.TextureScaleError, match="Labels"):
        thv_curve(labels)


def test_the_explanation_ignores_gain_and_offset():
    grey = synthetic.photograph(synthetic.pebbles(200), seed=0)
    shown, dim = explain(grey), explain(grey * 20 + 3000)
    assert len(np.unique(shown.labels)) == 7
    assert (shown.labels == dim.labels).mean() > 0.999
    assert shown.curve == pytest.approx(np.log(literal_ratios(shown.labels, blur=blur)), abs=0.01)


def test_the_explanation_looks_closer_at_fine_textures():
    fine, coarse = (explain(synthetic.weave(256, element_px)) for element_px in (4, 48))
    assert fine.sigma < coarse.sigma
    assert (fine.labels > 0).mean() > 0.8


def run(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


def test_the_explanation_does_not_load_numba():
    script = (
        "import sys, texture_scale.thv as t; t.explain([[1, 2]]); print('numba' in sys.modules)"
    )
    assert run(script) == "False"


KERNEL = """
from texture_scale.thv.kernels.simd import compiled

@compiled
def inner(x):
    return x + 1

@compiled
def outer(x):
    return 2 * inner(x)
"""


def call_kernel(folder, before="", cache="cache"):
    """Its answer, and how many compilations the cache saved."""
    if not (folder / "kernel.py").exists():
        (folder / "kernel.py").write_text(KERNEL)
    return run(
        f"{before}import kernel; print(kernel.outer(3), len(kernel.outer.stats.cache_hits))",
        PYTHONPATH=str(folder),
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
        NUMBA_CACHE_DIR=str(folder / cache),
    )


def test_kernels_need_no_writable_cache(tmp_path):
    assert call_kernel(tmp_path, cache="kernel.py/cache") == "8 0"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_kernels_run_on_a_full_disk_and_are_cached_once_there_is_room(tmp_path):
    # The cache's small index can still be written, but not the machine code that it lists.
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000));"
    assert [call_kernel(tmp_path, before) for before in (full, "", "")] == ["8 0", "8 0", "8 1"]
