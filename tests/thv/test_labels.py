import csv
import re

import numpy as np
import pytest
from PIL import Image

import texture_scale as ts
from tests.needs import need_data
from tests.oracle import literal_labels
from texture_scale import synthetic
from texture_scale.thv.bif import CLASS_NAMES, to_surface, uncompiled_labels

NOISE = np.random.default_rng(0).integers(0, 256, (90, 130), np.uint8)
Y, X = np.mgrid[-30:31, -30:31] / 30


def read(path):
    with Image.open(path) as image:
        return np.asarray(image if image.mode == "L" else image.convert("L"))


def test_reference_shapes():
    folder = need_data("bif-reference") / "shapes"
    rows = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert len(rows) == 49
    for row in rows:
        labels = ts.bif_labels(read(folder / row["file"]), float(row["sigma"]), float(row["gamma"]))
        assert (labels[49:51, 49:51] == int(row["centre_label"])).all(), row["file"]


def test_reference_label_maps():
    paths = list((need_data("bif-reference") / "labels").glob("*.png"))
    assert len(paths) == 15
    for path in paths:
        name, sigma, gamma = re.split("_sigma|_gamma", path.stem)
        labels = ts.bif_labels(read(need_data("brodatz") / f"{name}.gif"), int(sigma), float(gamma))
        inside = slice(5 * int(sigma), -5 * int(sigma))
        assert (labels == read(path))[inside, inside].mean() > 0.999, path.name


def test_each_class_on_its_own_polynomial():
    surfaces = [0 * X, X + Y, X**2 + Y**2, -(X**2) - Y**2, X**2, -(Y**2), X * Y]
    names = tuple(CLASS_NAMES[ts.bif_labels(surface, 3, 0)[30, 30]] for surface in surfaces)
    assert names == (
        "flat",
        "slope",
        "dark blob",
        "light blob",
        "dark line",
        "light line",
        "saddle",
    )


@pytest.mark.parametrize("sigma", [0.5, 1, 1.8, 1.9, 2, 3.3, 8, 16])
@pytest.mark.parametrize("gamma", [0, 0.05])
def test_agrees_with_literal_filters_up_to_the_borders(sigma, gamma):
    grey = synthetic.photograph(synthetic.pebbles((131, 203), element_px=20), seed=0)
    labels = ts.bif_labels(grey, sigma, gamma)
    assert labels.dtype == np.uint8
    assert (labels == literal_labels(grey, sigma, gamma)).mean() > 0.9995
    assert (labels == uncompiled_labels(to_surface(grey), sigma, gamma)).mean() > 0.9995


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (2, 3), (7, 5), (17, 33)])
@pytest.mark.parametrize("sigma", [1, 4, 16])
def test_arrays_smaller_than_the_filter(shape, sigma):
    grey = NOISE[: shape[0], : shape[1]]
    labels = ts.bif_labels(grey, sigma, 0.001)
    assert labels.shape == shape
    assert (labels == literal_labels(grey, sigma, 0.001)).mean() > 0.99


@pytest.mark.parametrize("value", [0, 0.1, 255, -3, 1e300])
def test_a_constant_is_flat(value):
    assert not ts.bif_labels(np.full((50, 70), value), 2, 0).any()


@pytest.mark.parametrize("sigma", [1, 2, 3, 8, 16])
def test_rounding_does_not_label_constant_areas(sigma):
    grey = np.repeat(np.float32([[0.1, 0.7, 1 / 3, 977.7]]), 200, axis=1).repeat(37, axis=0)
    labels = ts.bif_labels(grey, sigma, 0)
    from_step = np.abs(np.arange(800)[:, None] - [199.5, 399.5, 599.5]).min(axis=1)
    assert not labels[:, from_step > 5.5 * sigma].any()
    assert labels[:, from_step < sigma].all()


@pytest.mark.parametrize(
    "same",
    [
        NOISE.astype(">u2") * 257,
        NOISE.astype(np.int64),
        NOISE.astype(np.float16),
        NOISE.astype(np.longdouble),
        NOISE * 1e-300,
        NOISE * 7e305,
        NOISE.astype(np.float32) * 1e36,
        NOISE.astype(np.int16) - 128,
        (NOISE.astype(np.int16) - 128).astype(np.int8),
        np.asfortranarray(NOISE),
        NOISE.repeat(2, axis=1)[:, ::2],
        NOISE.tolist(),
        Image.fromarray(NOISE),
    ],
)
def test_type_unit_and_layout_do_not_matter(same):
    assert (ts.bif_labels(same, 2, 0.05) == ts.bif_labels(NOISE, 2, 0.05)).mean() > 0.9998


def test_faint_structure_on_a_large_offset_survives():
    assert np.array_equal(ts.bif_labels(NOISE + 1e12, 4, 0), ts.bif_labels(NOISE, 4, 0))
    assert not ts.bif_labels(NOISE + 1e12, 4, 0.01).any()


def test_booleans_count_as_zero_and_one():
    mask = NOISE > 100
    assert np.array_equal(ts.bif_labels(mask, 1, 0.1), ts.bif_labels(mask * 255, 1, 0.1))


def test_the_input_is_left_alone():
    grey = NOISE.astype(np.float32)
    ts.bif_labels(grey, 1, 0)
    assert np.array_equal(grey, NOISE)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((8, 8, 3)), "colour"),
        (np.zeros(8), "2-D"),
        (np.zeros((0, 8)), "shape"),
        (np.zeros((8, 8), complex), "real"),
        ("photo.jpg", "load"),
        (None, "2-D"),
        ([[1, 2], [3]], "length"),
        ([[1, np.nan]], "NaN"),
        ([[1, -np.inf]], "infinite"),
        (np.ma.masked_equal(NOISE, 0), "masked"),
        (Image.fromarray(NOISE).convert("P"), "palette"),
    ],
)
def test_bad_arrays_are_named(array, cause):
    with pytest.raises(ts.TextureScaleError, match=cause):
        ts.bif_labels(array, 1, 0)
    with pytest.raises(ts.TextureScaleError, match=cause):
        ts.thv_curves(array)


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "2", None, [1, 2]])
def test_bad_parameters_are_named(bad):
    with pytest.raises(ts.TextureScaleError, match="sigma"):
        ts.bif_labels(NOISE, bad, 0)
    with pytest.raises(ts.TextureScaleError, match="gamma"):
        ts.bif_labels(NOISE, 1, bad)
