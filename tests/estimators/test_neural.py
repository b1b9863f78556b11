import subprocess
import sys

import numpy as np
import pytest

import texture_scale as ts
from tests.needs import need_extra
from texture_scale import synthetic
from texture_scale.estimators import encoder

IMAGE = synthetic.cells(320, 16)


@pytest.fixture(autouse=True)
def _extra():
    need_extra("neural")


@pytest.fixture(scope="module")
def fine():
    need_extra("neural")
    with np.errstate(all="raise"):
        return ts.estimate(IMAGE, "neural")


def test_neural_follows_the_element_and_ignores_gain_and_offset(fine):
    coarse = ts.estimate(synthetic.cells(320, 48), "neural")
    assert fine.method == "neural" and coarse.jnd > fine.jnd + 1.5
    assert ts.estimate(IMAGE * 90 + 1000, "neural").jnd == pytest.approx(fine.jnd, abs=0.01)


def test_a_folder_gives_the_same_answer(fine, tmp_path, monkeypatch):
    monkeypatch.setenv(encoder.SETTING, str(encoder.weights_file(encoder.HUB_NAME).parent))
    assert ts.estimate(IMAGE, "neural") == fine


def test_other_weights_are_refused(tmp_path, monkeypatch):
    from safetensors.numpy import save_file

    layer = "embeddings.patch_embeddings.projection.weight"
    save_file({layer: np.ones((384, 3, 14, 14), np.float32)}, tmp_path / "model.safetensors")
    monkeypatch.setenv(encoder.SETTING, str(tmp_path))
    with pytest.raises(encoder.EncoderUnavailable, match="does not hold"):
        ts.estimate(IMAGE, "neural")


@pytest.mark.parametrize("name", ["", "absent"])
def test_a_missing_encoder_says_how_to_supply_it(name, tmp_path, monkeypatch):
    monkeypatch.setenv(encoder.SETTING, str(tmp_path / name))
    with pytest.raises(encoder.EncoderUnavailable, match=encoder.SETTING):
        ts.estimate(IMAGE, "neural")


def test_an_estimate_loads_no_framework_and_no_training_code():
    script = (
        "import sys, texture_scale as ts, texture_scale.synthetic as s;"
        "ts.estimate(s.bricks(256), 'neural');"
        "assert not {'torch', 'transformers', 'texture_scale.training'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
