"""Fitting to two rated sets, on made-up features that take no time to measure."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.needs import need_extra
from texture_scale import synthetic
from texture_scale.errors import InvalidTable
from texture_scale.estimators import detail, tokens
from texture_scale.training import beliefs
from texture_scale.training.album import Album, ground_truth
from texture_scale.training.fitting import Fitter
from texture_scale.training.materials import Materials, load_materials
from texture_scale.training.rated import RatedSets
from texture_scale.training.recipes import RECIPES
from texture_scale.training.validation import rank_correlation, rmse

RNG = np.random.default_rng(0)
# Each image is one row: its size, a quality that only the second raters heed, and its set.
IMAGES = np.column_stack([RNG.uniform(0, 10, 60), RNG.uniform(0, 10, 60), np.arange(60) >= 30])
RATINGS = np.append(IMAGES[:30, 0], IMAGES[30:, :2].sum(axis=1) / 10 - 1)
HELD_OUT = np.isin(np.arange(60), [0, 1, 2, 3, 4, 55, 56, 57, 58, 59])


@pytest.fixture(autouse=True)
def _made_up_features(monkeypatch):
    def features(image, count=detail.FEATURE_COUNT):
        return np.resize(image.ravel(), count)

    monkeypatch.setattr(detail, "features", features)
    monkeypatch.setattr(tokens, "features", lambda image: features(image, 6))
    monkeypatch.setattr(beliefs, "FAULTS", [beliefs.Fault(lambda image, _: image + 0.01)])
    ladder = [features(np.array([size, 5, 0])) for size in range(3, 7)]
    monkeypatch.setattr(beliefs, "ladders", lambda _: np.array([ladder]))


def fitted(method, images=IMAGES, ratings=RATINGS):
    if method == "neural":
        need_extra("neural")
    album = Album(replace(ground_truth(), jnd=ratings[:30]), list(images[:30]))
    sets = RatedSets(album, Materials([], [], ratings[30:], []))
    vars(sets)["squares"] = list(images)
    fitter = Fitter(method, RECIPES[method](sets), sets)
    model = fitter.fit(np.flatnonzero(~HELD_OUT))
    return model, model.jnd(fitter.training.features)


@pytest.mark.parametrize("method", ["robust", "neural"])
def test_each_set_is_followed_on_its_own_kind_of_image(method):
    _, jnd = fitted(method)
    assert rmse((jnd - RATINGS)[:5]) < 0.3
    assert rank_correlation(jnd[30:], RATINGS[30:]) > 0.98  # Size alone gives 0.83.


@pytest.mark.parametrize("method", ["robust", "neural"])
def test_the_album_alone_fixes_the_unit_and_the_zero(method):
    rescaled = np.append(RATINGS[:30], 40 * RATINGS[30:] + 50)
    assert fitted(method, ratings=rescaled)[1] == pytest.approx(fitted(method)[1], abs=1e-6)


@pytest.mark.parametrize("method", ["robust", "neural"])
def test_a_held_out_image_reaches_neither_the_estimate_nor_its_interval(method):
    version = fitted(method)[0].version
    spoiled = fitted(method, IMAGES + 9 * HELD_OUT[:, None], RATINGS + 99 * HELD_OUT)
    assert spoiled[0].version == version
    for row in (10, 40):
        assert fitted(method, ratings=RATINGS + (np.arange(60) == row))[0].version != version


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("materials")
    image = Image.fromarray((255 * synthetic.cells(256, 12)).astype(np.uint8))
    for number in range(1, 25):
        image.save(folder / f"{number:03}.jpg")
    return folder


def test_a_spreadsheets_table_of_materials_is_read_in_the_order_of_the_files(folder):
    rows = "".join(f"{number};{number},5\r\n" for number in range(24, 0, -1))
    (folder / "ratings.csv").write_text(f"File;Scale of pattern\r\n{rows}", "utf-16")
    materials = load_materials(folder)
    assert (materials.names[1], materials.ratings[1]) == ("002.jpg", 2.5)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("1,0\n001.jpg,1", "listed twice"), ("99,0", "no image"), ("1,0\n2,1", "at least 24")],
)
def test_a_faulty_table_of_materials_is_refused(folder, rows, cause):
    (folder / "ratings.csv").write_text(f"file,scale_of_pattern\n{rows}")
    with pytest.raises(InvalidTable, match=cause):
        load_materials(folder)
