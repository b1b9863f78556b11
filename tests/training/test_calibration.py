import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import texture_scale as ts
from tests.training.labs import planted, study, write_samples
from texture_scale.calibration import RatedImage, StudyResults, calibrate, read_results
from texture_scale.errors import InvalidTable, StudyError
from texture_scale.estimation.window import features_for
from texture_scale.estimators.model import stock_model
from texture_scale.specimen import find_specimen
from texture_scale.training.validation import rmse
from texture_scale_app.cli import main

HEADER = "image,jnd,sd,design\n"


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return write_samples(tmp_path_factory.mktemp("samples"))


@cache
def features(path):
    return features_for(stock_model("robust"), find_specimen(path))


def estimates(paths, model):
    return model.jnd(np.array([features(path) for path in paths]))


@pytest.mark.parametrize("bias", ["shifted by 1.5 jnd", "stretched by 1.4", "weaves 2 jnd larger"])
def test_thirty_images_with_a_planted_bias_beat_stock_on_thirty_others(samples, bias):
    paths, stock = samples
    truth = planted(stock)[bias]
    result = calibrate(study(paths[:30], truth))
    assert rmse(estimates(paths[30:], result.model) - truth[30:]) < 0.65 * rmse(
        (stock - truth)[30:]
    )
    assert result.rmse < result.stock_rmse


def test_few_images_stay_close_to_stock(samples):
    paths, stock = samples
    model = calibrate(study(paths[:3], stock + 1.5)).model
    assert 0 < np.mean(estimates(paths[30:40], model) - stock[30:40]) < 0.75


def test_cross_validation_gains_nothing_from_ratings_that_are_noise(samples):
    paths, stock = samples
    result = calibrate(study(paths[:20], stock))
    assert result.rmse > 0.95 * result.stock_rmse
    assert result.mean_change_jnd < 0.2


def test_an_uncertain_rating_counts_for_less(samples):
    paths, stock = samples
    images = study(paths[:5], stock).images
    outliers = (replace(images[0], jnd=images[0].jnd + 5, sd=sd) for sd in (0.3, 6))
    sure, unsure = (calibrate(StudyResults("window", [o, *images[1:]])) for o in outliers)
    assert unsure.mean_change_jnd < sure.mean_change_jnd / 3


def test_a_pairs_study_takes_its_zero_from_the_stock_model(samples):
    paths, stock = samples
    truth = planted(stock)["stretched by 1.4"]
    first, second = (calibrate(study(paths[:15], truth + zero, "pairs")) for zero in (-6, 20))
    jnd = estimates(paths[:15], first.model)
    assert jnd == pytest.approx(estimates(paths[:15], second.model))
    assert jnd.mean() == pytest.approx(stock[:15].mean())
    assert jnd.std() > 1.1 * stock[:15].std()
    assert first.rmse == pytest.approx(second.rmse) and first.rmse < first.stock_rmse


def test_fit_writes_a_model_that_estimate_and_the_library_accept(samples, tmp_path):
    (paths, stock), table, output = samples, tmp_path / "results.csv", tmp_path / "lab.json"
    rows = (
        f"{path.name},{jnd + 2},,window\n" for path, jnd in zip(paths[:12], stock, strict=False)
    )
    table.write_text(HEADER + "".join(rows))
    fit = ["fit", "--results", table, "--images", paths[0].parent, "--output", output]

    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)))

    report = json.loads(run(*fit, "--format", "json").stdout)
    assert report["rmse"] < report["stock_rmse"] == pytest.approx(2)
    (row,) = json.loads(run("estimate", paths[40], "--model", output, "--format", "json").stdout)
    assert row["model_version"] == report["model_version"]
    assert row["jnd"] == ts.estimate(paths[40], model=output).jnd > stock[40] + 0.7

    assert "--overwrite" in run(*fit).output
    assert "stock robust" in run(*fit, "--overwrite").output
    assert "is an input" in run(*fit[:-1], table, "--overwrite").output
    assert "is an input" in run(*fit[:-1], paths[0], "--overwrite").output
    assert "either" in run("fit", "--results", table, "--output", tmp_path / "new.json").output


def test_the_part_of_each_image_that_was_shown_is_the_part_measured(samples, tmp_path):
    paths, stock = samples
    for path in paths[:4]:
        shown = np.asarray(Image.open(path))
        beside = np.hstack([shown, np.asarray(Image.open(paths[-1])), shown[::-1]])
        Image.fromarray(beside).save(tmp_path / path.name)
    rows = (f'{p.name},{j},0.3,window,"0,0,320"\n' for p, j in zip(paths, stock[:4], strict=False))
    table = "image,jnd,sd,design,region\n" + "".join(rows)
    assert calibrate(read_results(table.encode(), tmp_path)).stock_rmse < 0.001


def test_a_spreadsheets_copy_reads_the_same(samples):
    paths, _ = samples
    saved = "Lab 2\r\nImage;JND;SD;Design;Page\r\nsample0;5,25;0,5;Window;1\r\n;;;;\r\n"
    expected = StudyResults("window", [RatedImage(paths[0], 5.25, 0.5, 1)])
    assert read_results(saved.encode("utf-16"), paths[0].parent) == expected


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("absent.png,5,1,window", "Line 2: there is no image"),
        ("sample0.png,5,1,blind", "Only window and pairs"),
        ("sample0.png,120,1,window", "pixels"),
        ("sample0.png,5,-1,window", "sd is -1"),
        ("sample0.png,5,1,window\nsample0,6,1,window", "Line 3: 'sample0' is listed twice"),
        ("sample0.png,5,1,window\nsample1.png,6,1,pairs", "design changes"),
        ("sample0.png,5,1,pairs\nsample1.png,160,1,pairs", "too far apart"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(samples, rows, cause):
    with pytest.raises(InvalidTable, match=cause):
        read_results((HEADER + rows).encode(), samples[0][0].parent)


def test_too_few_or_unusable_images_are_refused(samples, tmp_path):
    paths, stock = samples
    with pytest.raises(StudyError, match="needs 3"):
        calibrate(study(paths[:2], stock))
    Image.new("L", (300, 300)).save(tmp_path / "empty.png")
    with pytest.raises(StudyError, match=r"empty\.png: .*blank"):
        calibrate(study([*paths[:2], tmp_path / "empty.png"], stock))
