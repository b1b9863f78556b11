import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.needs import need_extra
from texture_scale import extras, synthetic
from texture_scale.errors import MissingExtra
from texture_scale.tables import read_rows
from texture_scale.training.album import Album, Ratings, ground_truth
from texture_scale.training.thesis import printed, write_comparison

SIZES = np.geomspace(6, 70, 8)


@pytest.fixture(scope="module")
def album():
    """Generated textures, rated by the size of their elements."""
    need_extra("research")
    index = np.arange(len(SIZES))
    ratings = Ratings(
        names=[f"T{number}" for number in index],
        jnd=2.2 * np.log2(SIZES),
        jnd_sd=np.full(len(SIZES), 0.3),
        direct_log2_px=np.log2(SIZES),
        regularity=np.where(index % 2, "regular", "irregular"),
        isotropy=index % 4 + 1,
        repeating=index % 2 == 1,
    )
    return Album(ratings, [255 * synthetic.pebbles(640, size) for size in SIZES])


@pytest.fixture(scope="module")
def contenders(album):
    from texture_scale.training.thesis.contenders import measure_contenders

    return measure_contenders(album.frames)


def held_out(contender, jnd, among):
    from texture_scale.training.thesis.contenders import held_out

    return held_out(contender.predictor(jnd), among)


def test_no_prediction_sees_its_own_rating(album, contenders):
    jnd, among = album.ratings.jnd, np.arange(1, 7)
    changed = jnd + 50 * (np.arange(len(jnd)) == among[2])
    for name, contender in contenders.items():
        before, after = (held_out(contender, ratings, among) for ratings in (jnd, changed))
        assert before[2] == after[2], name
        assert (before != after).any(), name


def test_a_subset_is_fitted_alone(album, contenders):
    jnd = album.ratings.jnd
    assert held_out(contenders[printed.MEAN], jnd, np.array([1, 5])) == pytest.approx(jnd[[5, 1]])


def test_tables_and_plots(album, contenders, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "texture_scale.training.thesis.contenders.measure_contenders", lambda _: contenders
    )
    folder = tmp_path / "new" / "folder"
    text = write_comparison(album, {"robust": album.ratings.jnd + 0.25}, folder)
    assert (folder / "comparison.md").read_text("utf-8") == text
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]
    errors = {row[0]: row[1:] for row in rows if len(row) == 6}
    assert errors.keys() > contenders.keys()
    assert errors["robust"] == ["0.25 [0.25, 0.25]", "", "0.25 [0.25, 0.25]", "", ""]
    assert errors[printed.MEAN][1] == "2.5 [2.3, 2.8]"
    assert float(errors[printed.SIMPLIFIED][0][:4]) < 0.5 * float(errors[printed.MEAN][0][:4])
    assert [printed.DIRECT, printed.PAIRS, "1.00 [1.00, 1.00]", "0.90 *"] in rows

    table = read_rows(folder / "predictions.csv", required=["texture", "robust"])
    assert [row.number("robust") for row in table] == pytest.approx(
        album.ratings.jnd + 0.25, abs=1e-3
    )
    for name in ("by_regularity.png", "by_isotropy.png"):
        with Image.open(folder / name) as plot:
            assert round(plot.width / plot.height) == 3  # simplified, complete and robust


def test_the_ratings_give_the_thesis_its_own_correlation():
    ratings = ground_truth()
    stated = printed.CORRELATIONS[printed.DIRECT, printed.PAIRS]
    assert np.corrcoef(ratings.direct_log2_px, ratings.jnd)[0, 1] == pytest.approx(
        stated, abs=0.005
    )


def test_without_the_extra_it_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "is_installed", lambda extra: False)
    with pytest.raises(MissingExtra, match=r"\[research\]"):
        write_comparison(Album(ground_truth(), []), {}, tmp_path)


def test_importing_it_needs_no_extra():
    script = "import sys, texture_scale.comparison; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "texture_scale.training.thesis" in modules
    assert not {"matplotlib", "skimage", "sklearn"} & set(modules)
