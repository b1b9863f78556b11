"""Transparency, missing pixels and hot pixels."""

import numpy as np
import pytest

import texture_scale as ts
from tests.image_files import dim, paletted, pillow_file, rgb, texture, tiff_file
from texture_scale.errors import BlankImage

GREY = texture()
RNG = np.random.default_rng(1)
SPOTS = (RNG.integers(0, 256, 30), RNG.integers(0, 288, 30))


@pytest.mark.parametrize(
    "save", [pillow_file, tiff_file, lambda a: pillow_file(a, "WEBP", lossless=True, exact=True)]
)
def test_colour_under_transparency_has_no_effect(save):
    alpha = np.full_like(GREY, 255)
    alpha[:, 200:] = 0
    hidden = np.where(alpha, GREY, texture("dots"))
    first, second = (ts.load(save(np.dstack([rgb(g), alpha]))).grey for g in (GREY, hidden))
    np.testing.assert_array_equal(first, second)
    np.testing.assert_allclose(first[:, :200], GREY[:, :200], atol=1e-3)
    np.testing.assert_allclose(first[:, 200:], GREY[:, :200].mean(), atol=1e-3)


@pytest.mark.parametrize("format", ["PNG", "GIF"])
def test_a_transparent_palette_entry_becomes_the_mean(format):
    holed = GREY.clip(1)
    holed[:40, :40] = 0
    image = paletted(holed)
    grey = ts.load(pillow_file(image, format, transparency=image.getpixel((0, 0)))).grey
    np.testing.assert_allclose(grey[:40, :40], holed[holed > 0].mean(), atol=1e-3)


def test_premultiplied_alpha_matches_straight_alpha():
    alpha = np.broadcast_to(np.linspace(0, 1, 288, dtype=np.float32), GREY.shape)
    straight, premultiplied = (
        ts.load(tiff_file(np.dstack([rgb(grey), alpha]), photometric="rgb", extrasamples=[kind]))
        for grey, kind in ((GREY, "unassalpha"), (GREY * alpha, "assocalpha"))
    )
    np.testing.assert_allclose(premultiplied.grey, straight.grey, atol=1e-2)


def test_black_ink_on_a_clear_ground_is_read_as_it_would_print():
    ink = np.dstack([rgb(np.zeros_like(GREY)), 255 - GREY + GREY.min()])
    np.testing.assert_allclose(ts.load(pillow_file(ink)).grey, GREY - GREY.min(), atol=1e-3)


@pytest.mark.parametrize("missing", ["transparent", "nan"])
def test_a_cut_outs_surround_is_missing(missing):
    alpha = np.zeros_like(GREY)
    alpha[40:200, 100:260] = 255
    image = np.where(alpha, GREY, np.nan) if missing == "nan" else np.dstack([rgb(GREY), alpha])
    np.testing.assert_array_equal(ts.load(image).missing, alpha == 0)
    turned = ts.load(tiff_file(image, extratags=[(274, "H", 1, 5)]))
    np.testing.assert_array_equal(turned.missing, alpha.T == 0)
    assert ts.load(GREY).missing is None


def test_nothing_visible_is_refused():
    with pytest.raises(BlankImage, match="transparent"):
        ts.load(np.dstack([rgb(GREY), np.zeros_like(GREY)]))
    with pytest.raises(BlankImage, match="NaN"):
        ts.load(np.full((256, 256), np.nan))


@pytest.mark.parametrize(
    ("clean", "fault"),
    [
        (GREY / np.float32(255), np.nan),
        (GREY / 255, -np.inf),
        (GREY / np.float32(255), -3.4e38),
        (dim(GREY), 65535),
        (dim(GREY) + 30_000, 0),
    ],
    ids=["nan", "infinity", "no-data value", "hot", "dead"],
)
def test_a_few_bad_pixels_change_nothing_that_matters(clean, fault):
    faulty = clean.copy()
    faulty[SPOTS] = faulty[100:102, 100:102] = fault
    picture = ts.load(tiff_file(faulty))
    assert clean.min() <= picture.grey.min() <= picture.grey.max() <= np.float32(clean.max())
    good = faulty == clean
    np.testing.assert_array_equal(picture.grey[good], np.float32(clean)[good])
    assert ts.estimate(picture).jnd == pytest.approx(ts.estimate(clean).jnd, abs=0.05)


def test_sparse_bright_spots_are_not_taken_for_hot_pixels():
    y, x = np.mgrid[:512, :512] % 256 - 100
    spots = np.random.default_rng(0).normal(100, 3, x.shape) + 4000 * np.exp(-(x**2 + y**2) / 4.5)
    np.testing.assert_array_equal(ts.load(spots).grey, np.float32(spots))


def test_masked_and_missing_areas_become_flat():
    mask = np.zeros(GREY.shape, bool)
    mask[:100] = True
    grey = ts.load(np.ma.masked_array(GREY, mask)).grey
    assert np.ptp(grey[:100]) == 0
    np.testing.assert_array_equal(grey[100:], GREY[100:])
