import numpy as np
import pytest
from click.testing import CliRunner

from tests.needs import need_extra
from texture_scale.elements import network
from texture_scale.training.elements.examples import SIDE_PX, draw_example, draw_examples
from texture_scale_app.cli import main


class InProcess:
    def map(self, function, values, chunksize):
        return map(function, values)


@pytest.fixture(scope="module")
def examples():
    # The shipped weights saw seed 0 only.
    return draw_examples(1, 80, InProcess(), int)


def test_examples_depend_on_their_seed_and_number_alone(examples):
    assert np.array_equal(draw_example(1, 7).picture, examples.picture[7])
    assert not np.array_equal(draw_example(2, 7).picture, examples.picture[7])
    assert all(np.isfinite(part).all() for part in examples)


def test_the_shipped_weights_agree_with_the_generator_on_sizes_and_centres(examples):
    pictures, diameters, offsets = (part.astype(np.float32) for part in examples)
    outputs = np.array([network.run(picture, network.shipped_weights()) for picture in pictures])
    judged = (diameters > 10) & (diameters < 30)
    sizes = network.BINS_LOG2_PX[outputs[judged][:, 1:-2].argmax(axis=1)]
    assert np.median(np.abs(sizes - np.log2(diameters[judged]))) < 1 / 5
    in_radii = offsets.transpose(0, 2, 3, 1)[judged] / diameters[judged, None] * 2
    assert np.median(np.abs(outputs[judged][:, -2:] - in_radii)) < 0.2
    assert (outputs[diameters == 0][:, :-2].argmax(axis=1) == 0).mean() > 0.9


def test_numpy_runs_the_network_that_pytorch_trained(examples):
    need_extra("training")
    import torch

    from texture_scale.training.elements.fitting import train

    trainee = train(examples, seed=0, steps=3, advance=int)
    picture = examples.picture[0].astype(np.float32)
    expected = trainee(torch.from_numpy(picture)[None, None])[0].detach().permute(1, 2, 0).numpy()
    assert expected.shape[:2] == (SIDE_PX // network.STRIDE,) * 2
    assert network.run(picture, trainee.weights()) == pytest.approx(expected, abs=1e-4)


def test_the_command_writes_the_same_weights_from_the_same_seed(tmp_path, monkeypatch):
    need_extra("training")
    from texture_scale.training.elements.fitting import train

    monkeypatch.setattr("texture_scale_app.workers.prepare_process", int)
    output = tmp_path / "weights.npz"
    arguments = ["train-elements", "--pictures=4", "--steps=2", "--seed=3", f"--output={output}"]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    again = train(draw_examples(3, 4, InProcess(), int), seed=3, steps=2, advance=int).weights()
    with np.load(output) as written:
        for name, shipped in network.shipped_weights().items():
            assert written[name].shape == shipped.shape
            assert written[name] == pytest.approx(again[name], abs=2e-3)
    assert "--overwrite" in CliRunner().invoke(main, arguments).output
