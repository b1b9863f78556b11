import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import texture_scale as ts
from texture_scale import synthetic
from texture_scale.errors import InvalidModel
from texture_scale.estimators.model import load_model, stock_model

IMAGE = synthetic.cells(256, 14)


@pytest.mark.parametrize("method", ["robust", "simplified"])
def test_a_saved_model_keeps_its_version_and_answers(method, tmp_path):
    stock_model(method).save(tmp_path / "model.json")
    assert ts.estimate(IMAGE, model=tmp_path / "model.json") == ts.estimate(IMAGE, method)


@pytest.mark.parametrize(
    ("version", "jnd"), [("robust-2c3babb2", 6.906), ("simplified-af249cd7", 6.418)]
)
def test_a_model_from_the_first_release_still_gives_its_recorded_answer(version, jnd):
    """Labs keep their model files. New features need a new method, never new numbers here."""
    y, x = np.mgrid[:400, :400]
    waves = np.sin(x / 3 + 2 * np.sin(y / 11)) * np.sin(y / 5 + np.sin(x / 17))
    path = Path(__file__).parent / "data" / f"{version.split('-')[0]}-format-1.json"
    result = ts.estimate(2 + waves + 0.3 * np.sin(x * y / 150), model=path)
    assert (result.model_version, result.jnd) == (version, pytest.approx(jnd, abs=0.005))


def test_the_version_follows_the_weights():
    stock = stock_model("robust")
    shifted = replace(stock, head=replace(stock.head, intercept=stock.head.intercept + 1))
    reweighted = replace(stock, head=replace(stock.head, weights=stock.head.weights * 1.001))
    assert len({stock.version, shifted.version, reweighted.version}) == 3
    result = ts.estimate(IMAGE, model=shifted)
    assert result.jnd == pytest.approx(ts.estimate(IMAGE).jnd + 1)
    assert result.model_version == shifted.version


def test_a_model_for_another_method_is_refused():
    with pytest.raises(InvalidModel, match="for the robust method"):
        ts.estimate(IMAGE, "complete", model=stock_model("robust"))


def _lengthen(fields):
    for name in ("low", "high", "weights"):
        fields["head"][name].append(0)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda f: f.update(format_version=2), "Upgrade"),
        (lambda f: f.update(feature_set="shape/2"), "Upgrade"),
        (_lengthen, "Upgrade"),
        (lambda f: f.update(method="os"), "unknown method"),
        (lambda f: f.update(margin_jnd=-1), "damaged"),
        (lambda f: f.update(rated_jnd=[9, 2]), "damaged"),
        (lambda f: f.update(head=[]), "damaged"),
        (lambda f: f.pop("novelty_limit"), "damaged"),
        (lambda f: f["head"].update(intercept=float("nan")), "damaged"),
        (lambda f: f["head"]["weights"].pop(), "damaged"),
        (lambda f: f["head"]["neighbours"]["centres"][3].pop(), "damaged"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(damage, cause, tmp_path):
    fields = json.loads(stock_model("robust").to_json())
    damage(fields)
    (tmp_path / "model.json").write_text(json.dumps(fields))
    with pytest.raises(InvalidModel, match=cause):
        load_model(tmp_path / "model.json")


@pytest.mark.parametrize("content", [b"", b"[]", b"\x80\x04pickle", b'{"format": "text', None])
def test_another_kind_of_file_is_refused(content, tmp_path):
    if content is not None:
        (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(InvalidModel, match=r"not a model file|Cannot read"):
        load_model(tmp_path / "model.json")
