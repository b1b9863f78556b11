import cv2
import numpy as np
import pytest

from texture_scale import synthetic
from texture_scale.estimators import detail, shape
from texture_scale.estimators.model import stock_model
from texture_scale.image.lighting import standardised

FINE = synthetic.photograph(synthetic.pebbles(640, 9), grain=0.01)


def jnd(square):
    model = stock_model("robust")
    return float(model.jnd(model.measure(square)))


def test_the_features_begin_with_those_of_the_first_release():
    assert detail.features(FINE)[: shape.FEATURE_COUNT] == pytest.approx(shape.features(FINE))


def test_a_stack_gives_each_image_the_features_that_it_has_alone():
    images = [FINE, synthetic.stripes(640, 40)]
    stacked = detail.of_parts(np.array([standardised(image) for image in images]))
    assert stacked == pytest.approx(np.array([*map(detail.features, images)]), abs=0.05)


def test_detail_finer_than_half_the_frame_is_seen():
    assert jnd(FINE) > jnd(synthetic.photograph(synthetic.pebbles(640, 5), grain=0.01)) + 1


@pytest.mark.parametrize("side", [641, 700, 960, 1280, 1501])
def test_a_copy_with_more_pixels_reads_the_same(side):
    larger = cv2.resize(FINE, (side, side), interpolation=cv2.INTER_LANCZOS4)
    assert jnd(larger) == pytest.approx(jnd(FINE), abs=0.1)
