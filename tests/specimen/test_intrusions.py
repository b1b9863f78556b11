"""Whatever is put on a picture is left out, and nothing else is."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import texture_scale as ts
from tests.needs import need_data
from tests.specimen import frames
from tests.specimen.artwork import KINDS, artwork
from texture_scale import synthetic
from texture_scale.errors import BlankImage
from texture_scale.image.picture import Picture
from texture_scale.specimen import Exclusion, find_specimen


def clouds(side=512, contrast=20, seed=1):
    field = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(side, side)), (0, 0), 2.5)
    return np.uint8((128 + contrast * field / field.std()).clip(0, 255).round())


CLOUDS = clouds()
CLOTH = np.uint8(255 * synthetic.photograph(synthetic.weave(512, 14, angle_deg=3)))
Y, X = np.indices(CLOUDS.shape)


def kinds(image, **options):
    return [one.kind for one in find_specimen(image, **options).excluded]


def with_bar(picture, ink="white"):
    marked = Image.fromarray(picture.copy())  # Pillow can draw through to the array.
    pen = ImageDraw.Draw(marked)
    pen.rectangle((380, 480, 479, 487), ink)
    pen.text((400, 452), "50 um", ink, frames.font(20))
    return np.asarray(marked)


@pytest.mark.parametrize("style", frames.STYLES, ids=lambda style: style.__name__)
def test_the_result_is_that_of_the_specimen_alone(style):
    for seed, picture in enumerate((CLOUDS, CLOTH, np.dstack([CLOUDS, CLOUDS // 2, CLOUDS]))):
        marked, alone = style(picture, np.random.default_rng(seed))
        if seed == 2:
            marked, alone = frames.compressed(marked, 85), frames.compressed(alone, 85)
        result, expected = ts.estimate(marked), ts.estimate(alone)
        # A thin label may pass unseen on a busy picture, where it also does no harm.
        assert result.excluded or (style is frames.label and picture is not CLOUDS)
        assert result.jnd == pytest.approx(expected.jnd, abs=0.25)
        assert result.feature_length_px == pytest.approx(expected.feature_length_px, rel=0.03)


@pytest.mark.parametrize("turns", range(4))
def test_a_bar_on_any_side_is_cut_off_exactly(turns):
    bar = Image.new("L", (512, 48))
    ImageDraw.Draw(bar).text((10, 12), "HV 10.0 kV   WD 8.1 mm   5000 x", 255, frames.font(20))
    found = find_specimen(np.rot90(np.vstack([CLOUDS, bar]), turns))
    box = [(0, 512, 512, 48), (512, 0, 48, 512), (0, 0, 512, 48), (0, 0, 48, 512)][turns]
    assert found.excluded == (Exclusion("information_bar", box),)
    np.testing.assert_array_equal(found.grey, np.rot90(CLOUDS, turns))


def test_a_translucent_bar_is_known_by_its_seam_and_writing():
    dimmed = Image.fromarray(np.where(Y < 470, CLOTH, CLOTH // 2))
    assert kinds(np.asarray(dimmed)) == []
    ImageDraw.Draw(dimmed).text((10, 480), "15 kV   x2,000   10 um", 255, frames.font(20))
    assert find_specimen(dimmed).region.height == pytest.approx(470, abs=1)


def test_a_shaded_bar_as_dark_as_the_specimen_ends_where_its_grain_starts():
    bar = Image.fromarray(np.uint8(np.linspace(60, 140, 512) * np.ones((60, 1))))
    for x in range(10, 512, 100):
        ImageDraw.Draw(bar).text((x, 14), "det ETD\n5.00 kV", 255, frames.font(13))
    assert find_specimen(np.vstack([CLOTH, bar])).region.height == pytest.approx(512, abs=2)


def test_a_bar_that_the_file_states_needs_no_evidence():
    picture = Picture(np.float32(CLOUDS), 512, 512, stated_bars=(ts.Region(0, 450, 512, 62),))
    assert find_specimen(picture).region == ts.Region(0, 0, 512, 450)


def test_all_takes_every_pixel():
    found = find_specimen(framed := np.pad(with_bar(CLOUDS), 20), specimen="all")
    assert found.excluded == ()
    np.testing.assert_array_equal(found.grey, framed)


def test_a_scale_bar_gives_its_ends_in_the_originals_pixels():
    image = np.pad(with_bar(CLOUDS), ((30, 0), (10, 0)))
    assert find_specimen(image).scale_bar == ((390, 514), (490, 514))
    assert find_specimen(image, region="200,200,320").scale_bar == ((390, 514), (490, 514))
    assert find_specimen(CLOUDS).scale_bar is None


def test_ink_is_found_on_dim_fluorescence_and_by_its_colour_alone():
    blue = np.dstack([0 * CLOUDS, 0 * CLOUDS, CLOUDS // 2])
    grey = np.dstack([clouds(contrast=40)] * 3)
    assert kinds(with_bar(blue)) == kinds(with_bar(grey, (255, 60, 0))) == ["scale_bar"]


def test_writing_on_a_surround_goes_with_it():
    field = np.where(np.hypot(X - 256, Y - 256) < 230, CLOUDS, 0)
    found = find_specimen(with_bar(field))
    assert found.valid.mean() == pytest.approx(np.pi / 4, abs=0.02)
    assert found.grey.max() <= CLOUDS.max() and found.grey.min() >= CLOUDS.min()


@pytest.mark.parametrize("level", [0, 128, 255])
def test_an_outline_that_was_painted_round_is_a_surround(level):
    inside = np.hypot(X - 256, Y - 256) < 220 + 25 * np.sin(5 * np.arctan2(Y - 256, X - 256))
    found = find_specimen(np.where(inside, CLOUDS, level).astype(np.uint8))
    assert [one.kind for one in found.excluded] == ["surround"]
    assert inside[found.box.slices][found.valid].all() and found.area_px > 0.9 * inside.sum()


def test_a_blank_frame_is_refused_whatever_its_bar_says():
    for blank in (
        frames.information_bar(np.full((400, 512), 30, np.uint8), np.random.default_rng(0))[0],
        with_bar(0 * CLOUDS),
    ):
        with pytest.raises(BlankImage):
            ts.estimate(blank)


def test_no_ruler_changes_a_repeat():
    expected = ts.analyse(CLOTH).repeat_px
    for seed in range(4):
        result = ts.analyse(frames.ruler(CLOTH, np.random.default_rng(seed))[0])
        assert "ruler" in [one.kind for one in result.excluded]
        assert result.repeat_px == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_artwork_and_background_are_specimen(kind):
    for seed in range(8):
        picture = artwork(kind, (400, 300)[seed % 2], seed)
        found = find_specimen(picture)
        assert found.excluded == ()
        np.testing.assert_array_equal(found.grey, ts.load(picture).grey)


@pytest.mark.parametrize(
    ("name", "rows"),
    [("zeiss-sem-fibres", 1367), ("zeiss-sem", 687), ("jeol-sem", 958), ("fei-sem-blank", 442)],
)
def test_real_information_bars_are_found_without_their_metadata(name, rows):
    grey = ts.load(need_data("instruments") / f"{name}.tif").grey
    found = find_specimen(grey)
    assert found.region.height == pytest.approx(rows, abs=3)
    assert found.region.width == grey.shape[1] and found.scale_bar[0][1] > rows


def test_a_real_scale_bar_is_as_long_as_its_caption_says():
    folder = need_data("instruments")
    for name, length_um in (("zeiss-sem", 200), ("fei-sem-blank", 500)):
        found = find_specimen(folder / f"{name}.tif")
        (left, _), (right, _) = found.scale_bar
        assert found.picture.micrometres(right - left) == pytest.approx(length_um, rel=0.025)
    with pytest.raises(BlankImage):
        ts.estimate(folder / "fei-sem-blank.tif")


def test_next_to_nothing_is_excluded_from_the_album_and_the_materials():
    paths = [*need_data("brodatz").glob("D*"), *need_data("materials").glob("*.jpg")]
    assert sum(bool(find_specimen(path).excluded) for path in paths) <= 2
