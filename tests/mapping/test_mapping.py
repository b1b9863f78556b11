import io
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

import texture_scale as ts
from tests.mapping.trials import distant_pairs, halves_minus_alone
from tests.needs import need_data
from texture_scale import synthetic
from texture_scale.errors import BlankImage, ImageTooLarge, InvalidRegion
from texture_scale.estimators.model import stock_model
from texture_scale.image.picture import Picture
from texture_scale.mapping.background import find_background
from texture_scale.mapping.cells import measure_cells
from texture_scale.mapping.patches import SIDES, affordable_sides
from texture_scale.synthetic import photograph
from texture_scale.training.album import load_album
from texture_scale.training.validation import rmse

ROWS, COLUMNS = np.mgrid[:640, :640]


@pytest.fixture(scope="module")
def tissue():
    return photograph(synthetic.tissue((640, 800)))


@pytest.fixture(scope="module")
def mapped(tissue):
    return ts.scale_map(tissue, pixel_size="0.5um")


def test_each_region_gets_the_scale_that_it_would_have_alone(mapped):
    regions = synthetic.tissue_regions(mapped.jnd.shape)
    for region, element_px in enumerate((10, 20, 40), 1):
        as_in_tissue = cv2.GaussianBlur(synthetic.cells((640, 800), element_px), (0, 0), 0.6)
        alone = ts.estimate(photograph(as_in_tissue)).jnd
        assert np.nanmedian(mapped.jnd[regions == region]) == pytest.approx(alone, abs=0.75)
    assert np.isnan(mapped.jnd[regions == 0]).mean() > 0.7
    assert np.isnan(mapped.jnd[regions > 0]).mean() < 0.02


def test_a_region_as_wide_as_the_resolution_shows_most_of_its_difference(mapped):
    side = int(mapped.resolution_px)
    image, fine = synthetic.dots(640, 36), synthetic.dots(640, 10)
    outside, inside = ts.estimate(image).jnd, ts.estimate(fine).jnd
    image[200 : 200 + side, 290 : 290 + side] = fine[:side, :side]
    found = ts.scale_map(image).scale_of(290, 200, side, side)
    assert 0.5 < (found.jnd - outside) / (inside - outside) < 1.2


def jpeg(image):
    encoded = cv2.imencode(".jpg", (255 * image).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75])
    return cv2.imdecode(encoded[1], cv2.IMREAD_GRAYSCALE).astype(np.float32)


@pytest.mark.parametrize(
    "empty",
    [
        np.hypot(ROWS - 300, COLUMNS - 340) > 150,
        np.hypot(ROWS - 300, COLUMNS - 340) < 130,
        ROWS > 560,
    ],
    ids=["surround", "hole", "margin"],
)
@pytest.mark.parametrize(
    ("shade", "camera"),
    [
        (0, np.float32),
        (0.5, lambda i: photograph(i, grain=0.06)),
        (0.7, lambda i: jpeg(photograph(i, grain=0.02))),
    ],
    ids=["black", "noisy", "jpeg"],
)
def test_background_is_found_whatever_its_shade(empty, shade, camera):
    image = camera(np.where(empty, np.float32(shade), synthetic.labyrinth(640, 16)))
    found, truth = find_background(measure_cells(image)), empty[4::8, 4::8]
    assert found[truth].mean() > 0.75 and found[~truth].mean() < 0.02


@pytest.mark.parametrize(
    "make",
    [
        lambda: synthetic.dots(640, 96),
        lambda: photograph(synthetic.cells(640, 128)),
        lambda: np.where(COLUMNS < 320, 1, 0.12) * synthetic.dots(640, 16),
    ],
    ids=["flat gaps", "flat interiors", "faint beside strong"],
)
def test_texture_is_not_taken_for_background(make):
    assert not find_background(measure_cells(make().astype(np.float32))).any()


def test_the_gaps_in_a_sparse_texture_belong_to_it():
    specks = np.where((ROWS % 150 < 5) & (COLUMNS % 150 < 5), 1, 0)
    found = ts.scale_map(specks)
    assert (found.textured_fraction, found.resolution_px) == (1, 640)
    assert found.warnings[-1].code == "sparse_texture"
    assert found.median_jnd == pytest.approx(ts.estimate(specks).jnd, abs=0.3)


def test_a_thin_specimen_and_dust_do_not_unmask_the_background():
    strip = np.where(np.abs(ROWS - COLUMNS) < 12, synthetic.dots(640, 8), 0.2)
    assert 0.03 < ts.scale_map(strip).textured_fraction < 0.2
    dusty = np.where(COLUMNS < 320, synthetic.dots(640, 16), 0.2)
    dusty[100:103, 500:503] = 1
    assert np.isnan(ts.scale_map(dusty, specimen="all").jnd[:, 45:]).all()


def test_the_scale_of_a_rectangle(mapped):
    fine, coarse = mapped.scale_of(80, 200, 120, 240), mapped.scale_of(560, 200, 160, 240)
    assert fine.jnd == pytest.approx(np.median(mapped.jnd[25:55, 10:25]))
    assert coarse.jnd > fine.jnd + 2.5 and fine.textured_fraction == 1
    assert fine.window_px == pytest.approx(2 ** (5.263 + 0.2046 * fine.jnd))
    assert fine.window_um == fine.window_px / 2
    assert mapped.scale_of(-50, -50, 5000, 5000).jnd == mapped.median_jnd


@pytest.mark.parametrize(
    ("rectangle", "cause"),
    [
        ((0, 0, 30, 30), "only background"),
        ((900, 0, 30, 30), "outside"),
        ((-90, 300, 30, 30), "outside"),
        ((300, 300, 0, 30), "above zero"),
        ((float("nan"), 0, 30, 30), "above zero"),
    ],
)
def test_a_rectangle_without_texture_is_refused(mapped, rectangle, cause):
    with pytest.raises(InvalidRegion, match=cause):
        mapped.scale_of(*rectangle)


def test_json_has_null_for_background(mapped):
    fields = json.loads(json.dumps(mapped.to_dict(), allow_nan=False))
    assert fields["jnd"][0][0] is None
    np.testing.assert_allclose(np.array(fields["jnd"], float), mapped.jnd, atol=0.006)
    assert (fields["step_px"], fields["step_um"]) == ([8, 8], [4, 4])
    assert (fields["resolution_px"], fields["resolution_um"]) == (160, 80)


def test_the_tiff_is_a_calibrated_imagej_float_image(mapped):
    with tifffile.TiffFile(io.BytesIO(mapped.tiff_bytes())) as tiff:
        assert tiff.imagej_metadata["unit"] == "micron"
        assert tiff.pages[0].resolution == (0.25, 0.25)
    with Image.open(io.BytesIO(mapped.tiff_bytes())) as image:
        assert image.mode == "F"
        np.testing.assert_array_equal(image, mapped.jnd)


def test_the_picture_colours_texture_and_leaves_background_grey(mapped, tissue):
    picture = np.asarray(mapped.overlay(tissue), int)
    assert picture.shape == (512, 640, 3)
    assert np.ptp(picture[490:, :20], axis=-1).max() == 0
    fine, coarse = (picture[200:300, x : x + 60].mean(axis=(0, 1)) for x in (80, 480))
    assert fine.argmax() == 2 and coarse.argmin() == 2


def test_a_region_is_its_own_view_but_keeps_the_image_s_coordinates():
    image = np.hstack([synthetic.dots(320, 8), synthetic.dots(320, 24)])
    found = ts.scale_map(image, region="320,0,320")
    assert found.median_jnd == pytest.approx(ts.estimate(image, region="320,0,320").jnd, abs=0.5)
    assert found.scale_of(320, 0, 320, 320).jnd == found.median_jnd
    with pytest.raises(InvalidRegion):
        found.scale_of(0, 0, 300, 300)


def test_the_grid_covers_the_original_when_its_pixels_are_not_square():
    found = ts.scale_map(Picture(synthetic.dots((330, 301), 16), 301, 165, pixel_size_um=1.0))
    assert np.multiply(found.step_px, found.jnd.shape[::-1]) == pytest.approx([301, 165])
    assert np.multiply(found.step_um, found.jnd.shape[::-1]) == pytest.approx([301, 330])


def test_the_far_end_of_a_long_image_is_mapped():
    found = ts.scale_map(np.vstack([synthetic.dots((800, 256), 6), synthetic.dots(256, 24)]))
    assert np.isfinite(found.jnd).all()
    assert found.scale_of(0, 820, 256, 236).jnd > found.scale_of(0, 0, 256, 780).jnd + 2.5


@pytest.mark.parametrize("model", ["robust", "simplified", "lab", "first release"])
def test_the_map_agrees_with_the_estimate_under_any_method_or_model(model):
    stock, image = stock_model("robust"), photograph(synthetic.pebbles((320, 400), 14))
    options = {
        "lab": {"model": replace(stock, head=stock.head.times(1.3))},
        "first release": {
            "model": Path(__file__).parents[1] / "estimators/data/robust-format-1.json"
        },
    }.get(model, {"method": model})
    with np.errstate(all="raise"):
        found, window = ts.scale_map(image, **options), ts.estimate(image, **options)
    for name in ("method", "model_version", "window_px", "specimen_region"):
        assert getattr(found, name) == getattr(window, name)
    assert found.warnings[: len(window.warnings)] == window.warnings
    assert found.window_px_at(found.median_jnd) == pytest.approx(window.window_px, rel=0.02)


def test_another_method_shifts_a_mixed_map_by_its_difference_from_robust(tissue, mapped):
    shift = ts.estimate(tissue, "simplified").jnd - ts.estimate(tissue).jnd
    found = ts.scale_map(tissue, method="simplified")
    np.testing.assert_allclose(found.jnd, mapped.jnd + shift, atol=1e-3)


def test_what_lies_under_a_mask_is_not_mapped_and_changes_nothing():
    image, kept = synthetic.cells(640, 20), np.hypot(ROWS - 200, COLUMNS - 400) > 120
    first, second = (ts.scale_map(np.where(kept, image, under), mask=kept) for under in (0, ROWS))
    assert first.to_dict() == second.to_dict()
    assert (np.isfinite(first.jnd) == kept[4::8, 4::8]).mean() > 0.995
    assert np.nanmax(np.abs(first.jnd - ts.estimate(image).jnd)) < 0.6


@pytest.mark.parametrize(
    "kept",
    [np.abs(ROWS - COLUMNS) < 20, (ROWS % 40 < 20) & (COLUMNS % 40 < 20)],
    ids=["thin", "scattered"],
)
def test_an_awkward_mask_is_mapped_wherever_it_keeps_pixels(kept):
    found = ts.scale_map(synthetic.cells(640, 12), mask=kept)
    area = found.region.width * found.region.height if found.region else kept.size
    assert found.textured_fraction == pytest.approx(kept.sum() / area, rel=0.25)


def test_an_information_bar_is_left_out_and_listed():
    image = photograph(synthetic.cells(400, 14))
    barred = np.pad(image, ((0, 60), (0, 0)))
    barred[420:440, 20:200] = (np.arange(180) // 3) % 2
    found = ts.scale_map(barred)
    assert found.excluded and found.region.height == pytest.approx(400, abs=4)
    assert found.median_jnd == pytest.approx(ts.estimate(image).jnd, abs=0.1)


def test_a_strip_gets_the_patches_that_its_pixels_warrant():
    assert affordable_sides((80, 1250), 256 * 4000) == (80,)
    assert (
        affordable_sides((80, 1250), 640 * 10_000)
        == affordable_sides((80, 160), 256 * 512)
        == SIDES
    )


def test_mosaics_of_the_album_are_mapped_near_their_parts():
    album = load_album(need_data("brodatz"))
    pairs = distant_pairs(album.ratings.jnd, 8)
    errors, ordered = zip(
        *(halves_minus_alone(*(album.frames[i] for i in p)) for p in pairs), strict=True
    )
    assert all(ordered) and rmse(np.array(errors)) < 1.1


def test_doubtful_maps_say_why():
    speck = np.where(np.hypot(ROWS - 300, COLUMNS - 300) < 45, synthetic.dots(640, 8), 0.2)
    noise = np.random.default_rng(0).normal(100, 3, (320, 320))
    for image, code in ((speck, "small_specimen"), (noise, "nearly_blank")):
        assert code in [warning.code for warning in ts.scale_map(image).warnings]


def test_blank_and_endless_images_are_refused():
    with pytest.raises(BlankImage):
        ts.scale_map(np.ones((300, 300)))
    with pytest.raises(ImageTooLarge, match="100 times as long"):
        ts.scale_map(np.eye(256, 26_000, dtype=np.float32))


def test_no_energy_is_negative_in_a_specimen_smaller_than_the_grid():
    assert min(band.min() for band in measure_cells(synthetic.dots(70, 30)).bands) >= 0
