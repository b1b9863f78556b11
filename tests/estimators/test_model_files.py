import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import texture_scale as ts
from tests.needs import need_extra
from texture_scale import synthetic
from texture_scale.errors import InvalidModel
from texture_scale.estimators.head import Head
from texture_scale.estimators.model import Model, load_model, stock_model

DATA = Path(__file__).parent / "data"
IMAGE = synthetic.cells(256, 14)


@pytest.mark.parametrize("method", ["robust", "simplified"])
def test_a_saved_model_keeps_its_version_and_answers(method, tmp_path):
    stock_model(method).save(tmp_path / "model.json")
    assert ts.estimate(IMAGE, model=tmp_path / "model.json") == ts.estimate(IMAGE, method)


def waves(side):
    y, x = np.mgrid[:side, :side] * 400 / side
    ripples = np.sin(x / 3 + 2 * np.sin(y / 11)) * np.sin(y / 5 + np.sin(x / 17))
    return 2 + ripples + 0.3 * np.sin(x * y / 150)


def first_release_file(method, folder):
    if method != "neural":
        return DATA / f"{method}-format-1.json"
    need_extra("neural")
    fields, tokens = json.loads((DATA / "robust-format-1.json").read_text()), np.arange(9216)
    fields |= {"method": "neural", "feature_set": "shape/1+dinov2-small/1"}
    fields["head"]["low"] += [-9] * len(tokens)
    fields["head"]["high"] += [9] * len(tokens)
    fields["head"]["weights"] += (np.sin(tokens) / 100).round(4).tolist()
    (folder / "neural.json").write_text(json.dumps(fields))
    return folder / "neural.json"


@pytest.mark.parametrize(
    ("version", "side", "jnd", "least"),
    [
        ("robust-2c3babb2", 400, 6.9061, 5.6466),
        ("robust-2c3babb2", 900, 6.8858, 5.6312),
        ("simplified-af249cd7", 400, 6.4185, 4.1447),
        ("neural-d3e6a9ae", 900, 7.0501, 6.0308),
    ],
)
def test_a_model_from_the_first_release_still_gives_its_answer(version, side, jnd, least, tmp_path):
    """Labs keep their model files. These numbers were recorded with 0.1.0, and never change."""
    model = load_model(first_release_file(version.split("-")[0], tmp_path))
    result = ts.estimate(waves(side), model=model)
    assert (result.model_version, result.jnd) == (version, pytest.approx(jnd, abs=0.002))
    assert model.interval(model.measure(waves(side).astype("f")))[0] == pytest.approx(
        least, abs=0.002
    )


def test_the_interval_widens_by_third_of_the_range():
    head = Head(np.array([0.0]), np.array([12.0]), np.ones(1), 0)
    model = Model("simplified", "", "", 1.5, 1, (0, 12), head, widening=np.array([2, 1, 1.2]))
    assert model.margin(np.array([[0], [2], [4], [6], [12]])) == pytest.approx(
        [3, 3, 2.25, 1.5, 1.8]
    )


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
    del fields["head"]["adjustment"]
    for name in ("low", "high", "weights"):
        fields["head"][name].append(0)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda f: f.update(format_version=3), "Upgrade"),
        (lambda f: f.update(feature_set="shape/3"), "Upgrade"),
        (lambda f: f.update(feature_set="shape/1"), "Upgrade"),
        (_lengthen, "Upgrade"),
        (lambda f: f.update(method="os"), "unknown method"),
        (lambda f: f.update(margin_jnd=-1), "damaged"),
        (lambda f: f.update(rated_jnd=[9, 2]), "damaged"),
        (lambda f: f.update(widening=[1, 0, 1]), "damaged"),
        (lambda f: f["head"]["adjustment"]["share"]["pulls"].pop(), "damaged"),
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
