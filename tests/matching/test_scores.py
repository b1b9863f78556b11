"""What users expect of a similarity score."""

import pickle
from functools import cache

import cv2
import numpy as np
import pytest

import texture_scale as ts
from tests.image_files import pillow_file, texture, tiff_file
from tests.matching import retrieval
from tests.needs import need_data, need_extra
from texture_scale import matching, synthetic
from texture_scale.errors import InvalidRegion, NoContours, PageRequired
from texture_scale.matching.descriptors import DESCRIPTORS, UnknownDescriptor
from texture_scale.matching.framing import Ladder
from texture_scale.matching.meaning import meaning_of
from texture_scale.matching.patterns import TURNS, ternary_patterns

KINDS = ["fusion", "sdocs", "sdocs-36-ms", "chain-codes", "bif-columns", "lbp"]
FAMILIES = ("cells", "dots", "labyrinth", "weave", "pebbles")


@cache
def photo(family="cells", seed=0, size=256, element_px=20):
    return synthetic.photograph(synthetic.FAMILIES[family](size, element_px, seed), seed)


def shrunk(grey, side):
    return cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA)


def matched(a, b, size_a=None, size_b=None):
    return matching.match(ts.load(a, pixel_size=size_a), ts.load(b, pixel_size=size_b))


@pytest.mark.parametrize("descriptor", KINDS)
def test_scores_are_symmetric_one_for_identical_and_ignore_other_images(descriptor):
    if descriptor == "lbp":
        need_extra("research")
    a, b, c = photo(), photo("weave", size=300), photo(seed=1)
    assert ts.similarity(a, a.copy(), descriptor) == 1
    score = ts.similarity(a, b, descriptor)
    assert type(score) is float
    assert 0 < score == ts.similarity(b, a, descriptor) < ts.similarity(a, c, descriptor) < 1

    described = [pickle.loads(pickle.dumps(matching.describe(x, descriptor))) for x in (a, b, c)]
    assert matching.compare(described[0], described[::-1])[1].similarity == score
    matrix = matching.similarity_matrix(described)
    assert matrix[0, 1] == score
    assert (matrix == matrix.T).all()


def test_another_sample_of_the_texture_is_nearest():
    gallery = [matching.describe(photo(family)) for family in FAMILIES]
    for index, family in enumerate(FAMILIES):
        matches = matching.compare(matching.describe(photo(family, seed=1)), gallery)
        assert np.argmax([match.similarity for match in matches]) == index
        assert matches[index].verdict == "close"
    assert matching.compare(gallery[0], gallery)[3].verdict == "different"
    assert matching.compare(gallery[0], []) == []


@pytest.mark.parametrize("descriptor", ["fusion", "sdocs"])
def test_bit_depth_and_exposure_play_no_part(descriptor):
    grey = texture()
    for copy in (tiff_file(grey.astype(np.uint16) * 9 + 3000), grey * 1e-9, grey - 500.0):
        assert ts.similarity(pillow_file(grey), copy, descriptor) > 0.99


@pytest.mark.parametrize("degrees", [20, 45, 90, 115])
def test_a_turned_swatch_is_still_nearest_to_its_own_texture(degrees):
    turned = synthetic.photograph(synthetic.weave(256, 20, angle_deg=degrees), 1)
    best = max(FAMILIES, key=lambda family: ts.similarity(turned, photo(family)))
    assert best == "weave"
    assert matched(turned, photo("weave")).verdict != "different"


def test_a_softer_or_compressed_copy_still_matches():
    grey = (photo().clip(0, 1) * 255).astype(np.uint8)
    for copy in (cv2.GaussianBlur(grey, (0, 0), 0.7), pillow_file(grey, "JPEG", quality=85)):
        assert matched(grey, copy).verdict == "close"


def test_both_a_crop_and_a_resized_copy_match_their_original():
    large = photo(size=900, element_px=40)
    crop, copy = matched(large, large[:400, :400]), matched(large, shrunk(large, 400))
    assert (crop.verdict, crop.basis) == ("close", "pixels")
    assert (copy.verdict, copy.basis) == ("close", "view")
    assert matched(large, photo("weave", size=400)).verdict == "different"


def test_noise_does_not_make_large_coarse_textures_match():
    names = ("noise", "blotches", "labyrinth", "pebbles", "noise")
    photos = [
        synthetic.photograph(synthetic.FAMILIES[name](640, 70, seed), seed, grain=0.1)
        for seed, name in enumerate(names)
    ]
    query, *others = map(matching.describe, photos)
    verdicts = [match.verdict for match in matching.compare(query, others)]
    assert verdicts == ["different", "different", "different", "close"]


def test_pixel_sizes_put_two_magnifications_at_one_scale():
    scene = photo(size=900, element_px=45)
    near, far = scene[:600, :600], shrunk(scene, 300)
    right = matched(near, far, "0.4um", "1.2um")
    assert (right.verdict, right.basis, right.warnings) == ("close", "physical", [])
    assert ts.similarity(far, near, pixel_size_a=1.2, pixel_size_b=0.4) == right.similarity
    # The same picture, of things three times the size, is another texture.
    assert matched(near, near, 0.4, 1.2).verdict == "different"
    assert matched(near, near, 0.4, None).similarity == 1
    apart = matched(near, far, "1nm", "1mm")
    assert [caution.code for caution in apart.warnings] == ["magnifications_too_far_apart"]


def test_every_pair_of_ladders_shares_a_framing_that_each_describes():
    random = np.random.default_rng(0)
    sizes = [None, 0.5, 1, *2 ** random.uniform(-4, 4, 8)]
    ladders = [
        Ladder(side, size, 768, 384) for side in (40, 256, 385, 768, 769, 4000) for size in sizes
    ]
    for a in ladders:
        for b in ladders:
            shared = a.shared_framings(b)
            assert shared == b.shared_framings(a)
            assert shared
            assert set(shared) <= set(a.framings())


def test_regions_and_pages_belong_to_their_own_image():
    wide = np.hstack([photo(), photo("weave")])
    stack = tiff_file(np.array([photo("weave"), photo()]), imagej=True)
    assert ts.similarity(wide, stack, region_a="0,0,256", page_b=2) == 1
    assert ts.similarity(stack, wide, page_a=1, region_b=(256, 0, 256)) == 1
    with pytest.raises(PageRequired, match=r"^Image b: ") as raised:
        ts.similarity(wide, stack)
    assert len(raised.value.details["planes"]) == 2
    with pytest.raises(InvalidRegion, match=r"^Image a: "):
        ts.similarity(wide, wide, region_a="400,0,256")


@pytest.mark.parametrize("descriptor", ["fusion", "sdocs", "chain-codes"])
def test_an_image_without_contours_gets_a_clear_message(descriptor):
    ramp = np.tile(np.arange(256, dtype=np.uint8), (256, 1))
    for blank in (np.zeros((256, 256)), np.full((900, 900), 0.1), ramp):
        with pytest.raises(NoContours, match="Image b: The image has no contours"):
            ts.similarity(photo(), blank, descriptor)


def test_textures_that_vanish_when_shrunk_do_not_match_as_blanks():
    upright = np.tile([0, 0, 0, 1, 1, 1], (1536, 256))
    assert ts.similarity(upright, np.tile(upright, (2, 2)).T, "chain-codes") < 0.5


def test_mistakes_are_named():
    with pytest.raises(UnknownDescriptor, match="sdocs-36-7"):
        ts.similarity(photo(), photo(), "sdocs-24-4")
    with pytest.raises(ts.TextureScaleError, match="same descriptor"):
        matching.compare(matching.describe(photo()), [matching.describe(photo(), "sdocs")])


def test_ternary_patterns_of_a_ramp_and_its_quarter_turn():
    ramp = np.tile(np.arange(32, dtype=np.float32), (32, 1))
    lighter, darker = ternary_patterns(ramp, 3, 0.5)[0]
    assert (lighter[0b10000011], darker[0b00111000]) == (0.5, 0.5)
    turned = ternary_patterns(np.rot90(photo()), 3, 0.5)
    np.testing.assert_allclose(turned[..., TURNS[2]], ternary_patterns(photo(), 3, 0.5), atol=1e-4)


def test_every_descriptor_has_a_measured_meaning():
    for name in DESCRIPTORS:
        meaning = meaning_of(name)
        assert meaning.different.median < meaning.similar_from < meaning.close_from <= 1
        assert meaning.different.median < meaning.same.median
    meaning = retrieval.measure_meaning(np.array([0.5, 0.96, 1, 1]), np.linspace(0, 1, 1001))
    assert (meaning.similar_from, meaning.close_from) == (0.95, 0.998)
    assert meaning.same.shares == {"close": 0.5, "similar": 0.25, "different": 0.25}


@pytest.mark.slow
def test_the_default_gives_the_published_figures_on_the_album():
    scores = retrieval.album_scores(need_data("brodatz"), "fusion")
    assert retrieval.misses(scores)[1].sum() == pytest.approx(26, abs=1)
    measured, stored = retrieval.held_out_meaning(scores), meaning_of("fusion")
    assert (measured.close_from, measured.similar_from) == pytest.approx(
        (stored.close_from, stored.similar_from), abs=0.002
    )


@pytest.mark.parametrize("period_px", [4, 8, 13])
def test_counting_part_of_a_periodic_picture_favours_no_phase(period_px):
    tile = np.random.default_rng(0).random((period_px, period_px), np.float32)
    cloth = np.tile(tile, (160, 160))[:640, :640]
    whole, part = (ternary_patterns(cloth, 3, 0.5, share) for share in (1, 0.12))
    assert np.abs(whole - part).sum() / len(whole) < 0.2


def test_a_quarter_turn_or_a_small_shift_costs_little():
    whole = photo(size=640)
    assert ts.similarity(whole, np.rot90(whole)) > 0.9
    assert ts.similarity(whole[:600, :600], whole[6:606, 10:610]) > 0.85


def test_what_lies_under_a_mask_changes_no_score():
    mask = np.ones((320, 320), bool)
    mask[60:180, 100:260] = False
    whole, other = photo(size=320), photo(seed=1)
    scores = {
        ts.similarity(np.where(mask, whole, under), other, mask_a=mask)
        for under in (0, photo("weave", size=320))
    }
    assert len(scores) == 1 and meaning_of("fusion").verdict(scores.pop()) == "close"


def test_scores_are_the_same_under_strict_arithmetic():
    expected = ts.similarity(photo(), photo("weave"))
    with np.errstate(all="raise"):
        assert ts.similarity(photo(), photo("weave")) == expected
