"""Contours, segments and SDoCS histograms on shapes whose answers are known."""

import math
from itertools import combinations

import cv2
import numpy as np
import pytest

from tests.needs import need_extra
from texture_scale import synthetic
from texture_scale.matching import histograms, sdocs
from texture_scale.matching.contours import segment, trace
from texture_scale.matching.edges import canny, halvings, skeleton, standardise, thin


def lines(*ends, size=128):
    canvas = np.zeros((size, size), np.uint8)
    for start, end in ends:
        cv2.line(canvas, start, end, 1)
    return thin(canvas > 0)


def disc(radius, size=256):
    y, x = np.mgrid[:size, :size] - size // 2
    return (radius - np.hypot(x, y)).clip(-0.5, 0.5).astype(np.float32)


def paths(contours):
    return np.split(contours.points, contours.starts[1:-1])


def noise_skeleton(size=96):
    return skeleton(standardise(synthetic.noise(size, 8)))


@pytest.mark.parametrize(
    ("start", "end", "degrees", "length"),
    [
        ((10, 60), (110, 60), 180, 100),
        ((60, 10), (60, 110), 90, 100),
        ((10, 110), (110, 10), 45, 100 * 2**0.5),
        ((0, 0), (127, 127), 135, 127 * 2**0.5),
    ],
)
@pytest.mark.parametrize("length_px", [3, 5, 7, 9, 11])
def test_a_line_is_cut_evenly(start, end, degrees, length, length_px):
    segments = segment(trace(lines((start, end))), length_px)
    assert len(segments) == length // length_px
    assert segments.orientations_deg == pytest.approx(degrees)
    steps = np.hypot(*np.diff(segments.midpoints, axis=0).T)
    assert steps == pytest.approx(length_px, abs=1e-4)
    nearest_end = min(math.dist(segments.midpoints[0], point) for point in (start, end))
    assert nearest_end == pytest.approx(length_px / 2, abs=1e-4)


def test_a_line_has_every_pair_once_and_never_turns():
    joint = sdocs.joint_histogram(segment(trace(lines(((10, 60), (60, 60)))), 10), 36)
    expected = np.zeros((64, 19))
    expected[1:5, 0] = np.array([4, 3, 2, 1]) / 10
    assert joint == pytest.approx(expected)


def test_contours_count_equally_and_short_ones_are_dropped():
    drawn = lines(((10, 10), (30, 10)), ((10, 50), (40, 50)), ((10, 90), (19, 90)))
    segments = segment(trace(drawn), 10)
    assert segments.starts.tolist() == [0, 2, 5]
    assert sdocs.joint_histogram(segments, 18)[1:3, 0] == pytest.approx([5 / 6, 1 / 6])


def test_a_circle_is_one_closed_contour_with_tangent_chords():
    contours = trace(skeleton(standardise(disc(80))))
    (path,) = paths(contours)
    assert (path[0] == path[-1]).all()
    segments = segment(contours, 11)
    # A chain of pixel steps is about 5.5% longer than the curve that it follows.
    assert len(segments) == pytest.approx(2 * math.pi * 80 * 1.055 / 11, abs=1)
    x, y = (segments.midpoints - 128).T
    assert np.hypot(x, y) == pytest.approx(80, abs=1)
    tangents = np.degrees(np.arctan2(-y, x)) + 90
    assert np.abs((segments.orientations_deg - tangents + 90) % 180 - 90).max() < 6

    # Two points an angle t apart are 2r·sin(t/2) from each other, and their tangents differ by t.
    joint = sdocs.joint_histogram(segments, 36)
    assert joint.sum() == pytest.approx(1)
    for apart, turn in np.argwhere(joint):
        angles = np.radians([5 * turn, 180 - 5 * turn])
        assert np.abs(2 * 80 * np.sin(angles / 2) / 11 - apart).min() < 1.75


def test_a_square_has_only_parallel_and_perpendicular_sides():
    grey = np.zeros((256, 256), np.float32)
    grey[50:200, 50:200] = 1
    contours = trace(skeleton(standardise(grey)))
    assert len(contours) == 1
    segments = segment(contours, 5)
    assert len(segments) == pytest.approx(4 * 149 / 5, abs=2)
    # Smoothing rounds the corners, so only the segments clear of them are exact.
    across, down = np.abs(segments.midpoints - 124.5).T
    assert set(segments.orientations_deg[across < 66]) == {180}
    assert set(segments.orientations_deg[down < 66]) == {90}
    assert np.maximum(across, down) == pytest.approx(75, abs=2)
    turns = sdocs.joint_histogram(segments, 18).sum(axis=0)
    level, upright = np.bincount(sdocs.angle_bins(segments, 18))[[0, 9]]
    assert turns[9] == pytest.approx(level * upright / math.comb(len(segments), 2), abs=0.005)
    parallel = math.comb(level, 2) + math.comb(upright, 2)
    assert turns[0] == pytest.approx(parallel / math.comb(len(segments), 2), abs=0.005)
    counts = sdocs.chain_code_counts(contours)
    assert counts[::2] == pytest.approx(2 * 148, abs=6)
    assert counts[1::2].max() <= 4


@pytest.mark.parametrize(
    ("upright", "degrees"),
    [(((64, 64), (64, 114)), [90, 180, 180]), (((64, 14), (64, 114)), [90, 90, 180, 180])],
)
def test_a_junction_parts_its_arms(upright, degrees):
    segments = segment(trace(lines(((14, 64), (114, 64)), upright)), 9)
    arms = np.split(segments.orientations_deg, segments.starts[1:-1])
    assert [len(arm) for arm in arms] == [5] * len(degrees)
    assert sorted(np.median(arms, axis=1)) == degrees


def test_a_loop_with_a_tail_is_two_contours():
    canvas = np.zeros((128, 128), np.uint8)
    cv2.circle(canvas, (40, 64), 30, 1)
    cv2.line(canvas, (70, 64), (120, 64), 1)
    tail, loop = sorted(paths(trace(thin(canvas > 0))), key=len)
    assert len(tail) == pytest.approx(50, abs=2)
    assert math.dist(loop[0], loop[-1]) <= 2
    assert np.hypot(*(loop - (40, 64)).T) == pytest.approx(30, abs=1.5)


@pytest.mark.parametrize(
    "drawn", [noise_skeleton(), np.random.default_rng(0).random((64, 64)) < 0.4]
)
def test_tracing_takes_single_steps_and_visits_each_line_pixel_once(drawn):
    visits = np.zeros(drawn.shape, int)
    for path in paths(trace(drawn)):
        assert (np.abs(np.diff(path, axis=0)).max(axis=1) == 1).all()
        for x, y in set(map(tuple, path)):
            visits[y, x] += 1
    around = cv2.boxFilter(drawn.astype(np.uint8), -1, (3, 3), None, (-1, -1), False, 0) - drawn
    assert (visits[drawn & np.isin(around, (1, 2))] == 1).all()
    assert not visits[~drawn].any()


def test_thinning_equals_scikit_images():
    need_extra("research")
    from skimage.morphology import thin as reference

    for mask in (canny(standardise(synthetic.noise(96, 8))), synthetic.labyrinth(96, 12) > 0.5):
        assert (thin(mask) == reference(mask)).all()


def test_aura_of_two_parallel_lines():
    segments = segment(trace(lines(((10, 20), (10, 50)), ((14, 20), (14, 50)))), 6)
    aura = sdocs.aura_matrices(segments, 18).dense().reshape(7, 13, 18, 18)
    expected = np.zeros_like(aura)
    for (dy, dx), pairs in {(0, 4): 5, (6, 0): 8, (6, 4): 4, (6, -4): 4}.items():
        expected[dy, dx + 6, 9, 9] = pairs / 21
    assert aura == pytest.approx(expected)


@pytest.mark.parametrize(("bins", "reach"), [(18, 3), (36, 11)])
def test_aura_equals_counting_every_pair(bins, reach):
    segments = segment(trace(noise_skeleton()), reach)
    x, y = np.floor(segments.midpoints + 0.5).astype(int).T
    expected = np.zeros((reach + 1, 2 * reach + 1, bins, bins))
    for first, second in combinations(
        sorted(zip(y, x, sdocs.angle_bins(segments, bins), strict=True)), 2
    ):
        dy, dx = second[0] - first[0], second[1] - first[1]
        if max(dy, abs(dx)) <= reach:
            expected[dy, dx + reach, first[2], second[2]] += 1
    assert expected.sum() > 50
    aura = sdocs.aura_matrices(segments, bins)
    np.testing.assert_allclose(aura.dense(), expected.ravel() / expected.sum(), rtol=1e-6)
    assert aura.cells.size == np.count_nonzero(expected)


def test_chain_codes_do_not_step_between_contours():
    contours = trace(lines(((10, 10), (30, 10)), ((10, 90), (20, 80))))
    assert sdocs.chain_code_counts(contours).tolist() == [20, 10, 0, 0, 20, 10, 0, 0]


def test_levels_halve_and_are_each_standardised():
    levels = list(halvings(synthetic.cells(256) * 900 + 5000, 5))
    assert [len(level) for level in levels] == [256, 128, 64, 32, 16]
    for level in levels:
        assert (level.mean(), level.std()) == pytest.approx((0, 1), abs=1e-4)


def test_chi_square_equals_its_formula_and_allows_for_empty_parts():
    a, b = np.random.default_rng(0).poisson(0.7, (2, 200))
    p, q = (counts[a + b > 0] / counts.sum() for counts in (a, b))
    expected = ((p - q) ** 2 / (p + q)).sum() / 2
    first, second, empty = map(histograms.from_counts, (a, b, 0 * a))
    assert histograms.chi_square(first, [second, first]) == pytest.approx([expected, 0], abs=1e-6)
    joined = [
        histograms.join(parts, [3, 1])
        for parts in ([first, empty], [second, empty], [first, first])
    ]
    assert histograms.chi_square(joined[0], joined[1:]) == pytest.approx(
        [0.75 * expected, 0.25], abs=1e-6
    )


def test_all_lengths_together_is_the_mean_of_each():
    def distance(lengths):
        a, b = (
            sdocs.sdocs(family(128, 16), 36, lengths)
            for family in (synthetic.cells, synthetic.dots)
        )
        return histograms.chi_square(a, [b])[0]

    lengths = (3, 5, 7, 9, 11)
    assert distance(lengths) == pytest.approx(np.mean([distance([px]) for px in lengths]), abs=1e-6)


def test_levels_without_contours_are_described():
    for describe in (lambda grey: sdocs.sdocs(grey, 18, [11]), sdocs.chain_codes):
        assert describe(disc(2, 64)).shares.sum() == pytest.approx(1)
        assert describe(np.zeros((64, 64), np.float32)).shares.sum() == pytest.approx(1)
