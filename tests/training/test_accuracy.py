"""The figures of docs/model-card.md, on the rated sets."""

import json
from functools import cache

import numpy as np
import pytest
from click.testing import CliRunner

import texture_scale as ts
from tests.needs import need_data, need_extra
from tests.training.trials import held_out_models, shifts
from texture_scale.estimators.model import load_model, stock_model
from texture_scale.training.album import ground_truth, load_album
from texture_scale.training.evaluation import FINEST_JND, held_out_jnd, material_runs
from texture_scale.training.fitting import Fitter
from texture_scale.training.materials import load_materials
from texture_scale.training.validation import leave_one_out, rank_correlation, rmse, thirds
from texture_scale_app.cli import main

RATINGS = ground_truth().jnd
# The encoder takes over a minute to see both sets.
NEURAL = pytest.param("neural", marks=pytest.mark.slow)
# The album's RMSE, the bias on its finest textures, and the correlation on the materials.
PUBLISHED = {"robust": (0.72, 0.96, 0.891), "neural": (0.61, 1.0, 0.907)}
LEAST_COVERED = {"robust": 13 / 15, "neural": 12 / 15}


@cache
def album():
    return load_album(need_data("brodatz"))


@cache
def fitter(method):
    if method == "neural":
        need_extra("neural")
    materials = load_materials(need_data("materials")) if method in PUBLISHED else None
    return Fitter.prepare(method, album(), materials)


@cache
def held_out(method):
    return held_out_jnd(fitter(method), leave_one_out(len(RATINGS)))


def test_the_table_has_every_texture_in_order():
    ratings = ground_truth()
    assert ratings.names == [f"D{number}" for number in range(1, 113)]
    assert ratings.repeating.sum() == 24


@pytest.mark.parametrize("method", ["robust", NEURAL])
def test_the_published_errors_on_both_sets(method):
    error, bias, correlation = PUBLISHED[method]
    errors, runs = held_out(method) - RATINGS, material_runs(fitter(method))
    assert rmse(errors) == pytest.approx(error, abs=0.01)
    assert errors[RATINGS < FINEST_JND].mean() == pytest.approx(bias, abs=0.03)
    ratings = fitter(method).sets.materials.ratings
    found = rank_correlation(held_out_jnd(fitter(method), runs), ratings)
    assert found == pytest.approx(correlation, abs=0.003)


@pytest.mark.parametrize("method", ["robust", NEURAL])
def test_the_shipped_interval_holds_held_out_errors_in_each_third(method):
    model, jnd = stock_model(method), held_out(method)
    covered = np.abs(jnd - RATINGS) <= model.margin_at(jnd)
    third = thirds(RATINGS, *model.rated_jnd)
    assert min(covered[third == index].mean() for index in range(3)) >= LEAST_COVERED[method]


@pytest.mark.parametrize(("method", "error"), [("complete", 1.33), ("simplified", 1.38)])
def test_the_published_errors_of_the_thesis_methods(method, error):
    assert rmse(held_out(method) - RATINGS) == pytest.approx(error, abs=0.01)


@pytest.mark.parametrize("method", ["robust", NEURAL, "complete", "simplified"])
def test_the_shipped_model_is_what_fit_makes_and_what_estimate_uses(method):
    features, fresh, stock = (
        fitter(method).training.features,
        fitter(method).fit(),
        stock_model(method),
    )
    assert stock.jnd(features) == pytest.approx(fresh.jnd(features), abs=0.02)
    assert stock.margin(features) == pytest.approx(fresh.margin(features), abs=0.05)
    assert ts.estimate(album().frames[3], method).jnd == pytest.approx(stock.jnd(features[3]))
    if method in PUBLISHED:
        last = need_data("materials") / fitter(method).sets.materials.names[-1]
        assert ts.estimate(last, method).jnd == pytest.approx(stock.jnd(features[-1]))


def test_the_finest_texture_is_inside_its_interval():
    least, most = ts.estimate(album().frames[15]).jnd_interval
    assert least < RATINGS[15] == 0 < most < 3


@pytest.mark.slow
def test_robust_is_steady_on_held_out_textures():
    models, frames = held_out_models(fitter("robust")), album().frames
    changes = np.array([shifts(frame, models[row], row) for row, frame in enumerate(frames)])
    published = [0.02, 0.05, 0.09, 0.13, 0.06, 0.06, 0.21]  # In the order of `trials.CHANGES`.
    assert np.sqrt((changes**2).mean(axis=0)) == pytest.approx(published, abs=0.015)


def test_robust_is_steady_on_photographs():
    paths = sorted(need_data("photos").iterdir())
    photos = (ts.find_specimen(path).square().grey for path in paths)
    changes = [shifts(photo, stock_model("robust"), seed) for seed, photo in enumerate(photos)]
    published = [0.03, 0.02, 0.02, 0.02, 0.05, 0.03, 0.11]
    assert np.median(np.abs(changes), axis=0) == pytest.approx(published, abs=0.015)


def test_the_commands_fit_and_evaluate(tmp_path, monkeypatch):
    measured = fitter("simplified")
    monkeypatch.setattr(Fitter, "prepare", lambda *_: measured)
    options = ["--album", str(need_data("brodatz")), "--method", "simplified"]
    printed = CliRunner().invoke(main, ["evaluate", *options, "--format", "json"])
    result = json.loads(printed.stdout)["simplified"]
    assert result["rmse_interval"][0] < result["rmse"] < result["rmse_interval"][1]
    assert result["rmse_repeating"] == pytest.approx(1.29, abs=0.01)
    assert min(result["coverage_thirds"]) >= 0.8 and result["materials"] is None

    CliRunner().invoke(main, ["fit", *options, "--output", str(tmp_path / "model.json")])
    weights = load_model(tmp_path / "model.json").head.weights
    assert weights == pytest.approx(stock_model("simplified").head.weights, rel=0.01)


def test_evaluate_reports_the_materials_too():
    options = ["--album", need_data("brodatz"), "--materials", need_data("materials")]
    printed = CliRunner().invoke(main, ["evaluate", *map(str, options), "--method", "simplified"])
    heading, row = printed.stdout.splitlines()[-2:]
    assert heading.split()[-2:] == ["fabric", "wood"]
    assert float(row.split()[1]) == pytest.approx(0.59)


def test_an_incomplete_album_is_named(tmp_path):
    result = CliRunner().invoke(main, ["evaluate", "--album", str(tmp_path)])
    assert result.exit_code == 1 and "lacks 112" in result.output
