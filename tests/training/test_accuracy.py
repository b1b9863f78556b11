"""The accuracy floors, on the rated album."""

import json
from functools import cache

import numpy as np
import pytest
from click.testing import CliRunner

import texture_scale as ts
from benchmarks.steadiness import CHANGES, held_out_shifts, mosaics, shifts, warning_rates
from tests.needs import need_data, need_extra
from texture_scale.estimators.model import load_model, stock_model
from texture_scale.training.album import ground_truth, load_album
from texture_scale.training.evaluation import evaluate
from texture_scale.training.fitting import Fitter
from texture_scale_app.cli import main

FLOORS = {"simplified": 1.45, "complete": 1.35, "robust": 1.0, "neural": 0.75}


@cache
def album():
    return load_album(need_data("brodatz"))


@cache
def fitter(method):
    if method == "neural":
        need_extra("neural")
    return Fitter.prepare(method, album())


def test_the_table_has_every_texture_in_order():
    ratings = ground_truth()
    assert ratings.names == [f"D{number}" for number in range(1, 113)]
    assert ratings.repeating.sum() == 24


@pytest.mark.parametrize("method", FLOORS)
def test_held_out_error_and_coverage(method):
    result = evaluate(fitter(method), album())
    assert result.rmse <= FLOORS[method]
    assert result.rmse_neighbours <= result.rmse + 0.12
    assert 0.85 <= result.coverage <= 0.95
    assert 0.85 <= result.coverage_neighbours <= 0.95


@pytest.mark.parametrize("method", FLOORS)
def test_the_shipped_model_is_what_fit_makes(method):
    features, fresh, stock = (
        fitter(method).training.features,
        fitter(method).fit(),
        stock_model(method),
    )
    assert stock.jnd(features) == pytest.approx(fresh.jnd(features), abs=0.02)
    assert stock.margin_jnd == pytest.approx(fresh.margin_jnd, abs=0.02)
    assert ts.estimate(album().frames[0], method).jnd == pytest.approx(stock.jnd(features[0]))


def test_robust_is_steady_on_held_out_textures():
    changes = held_out_shifts(fitter("robust"), album())
    assert np.sqrt((changes**2).mean(axis=0)).max() <= 0.25, list(CHANGES)


def test_robust_is_steady_on_photographs():
    photos = [ts.load(path).square()[1] for path in sorted(need_data("photos").iterdir())]
    changes = [shifts(photo, stock_model("robust"), seed) for seed, photo in enumerate(photos)]
    assert np.median(np.abs(changes), axis=0).max() <= 0.25


def test_the_mixed_warning_fires_on_mosaics_and_seldom_on_the_album():
    assert warning_rates(mosaics(album().frames, 60))["mixed_textures"] >= 0.8
    assert warning_rates(album().frames)["mixed_textures"] <= 0.1


def test_the_commands_fit_and_evaluate(tmp_path):
    options = ["--album", str(need_data("brodatz")), "--method", "simplified"]
    printed = CliRunner().invoke(main, ["evaluate", *options, "--format", "json"])
    result = json.loads(printed.stdout)["simplified"]
    assert result["rmse_interval"][0] < result["rmse"] < result["rmse_interval"][1]
    assert 0.5 < result["rmse_repeating"] < 2

    CliRunner().invoke(main, ["fit", *options, "--output", str(tmp_path / "model.json")])
    weights = load_model(tmp_path / "model.json").head.weights
    assert weights == pytest.approx(stock_model("simplified").head.weights, rel=0.01)


def test_an_incomplete_album_is_named(tmp_path):
    result = CliRunner().invoke(main, ["evaluate", "--album", str(tmp_path)])
    assert result.exit_code == 1 and "lacks 112" in result.output
