"""Train the network with PyTorch, and turn it into the plain arrays that NumPy runs."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from texture_scale.elements import network
from texture_scale.elements.network import BINS_LOG2_PX, LAYERS, STRIDE, Layer, Weights
from texture_scale.training.elements.examples import SIDE_PX, Example

_BATCH = 24
# The coarsest octaves of a picture are tiny, so this share of the batches is cropped to match.
_SMALL_SHARE = 0.08
_LEARNING_RATE = 4e-3


class Trainee(nn.Module):
    """The network's layers, with batch normalisation that is folded away after training."""

    def __init__(self) -> None:
        super().__init__()
        # As matrices, which is how both the Muon optimiser and the NumPy network take them.
        self.kernels = nn.ParameterDict(
            {
                name: nn.Linear(layer.side**2 * layer.inputs, layer.outputs).weight
                for name, layer in LAYERS.items()
            }
        )
        self.norms = nn.ModuleDict(
            {
                name: nn.BatchNorm2d(layer.outputs)
                for name, layer in LAYERS.items()
                if name != "vote"
            }
        )
        self.bias = nn.Parameter(torch.zeros(LAYERS["vote"].outputs))

    def forward(self, pictures: Tensor) -> Tensor:
        return network.forward(pictures, self._convolve, _doubled)

    def _convolve(self, name: str, maps: Tensor) -> Tensor:
        layer: Layer = LAYERS[name]
        kernel = self.kernels[name].view(layer.outputs, layer.side, layer.side, layer.inputs)
        maps = functional.conv2d(
            maps, kernel.permute(0, 3, 1, 2), None, layer.stride, layer.padding
        )
        if name == "vote":
            return maps.float() + self.bias[:, None, None]
        return functional.relu(self.norms[name](maps), inplace=True)

    @torch.no_grad()
    def weights(self) -> Weights:
        """For each layer, a matrix whose last row is the bias."""
        folded = {}
        for name, kernel in self.kernels.items():
            bias: Tensor = self.bias
            if isinstance(norm := dict(self.norms).get(name), nn.BatchNorm2d):
                assert norm.running_var is not None and norm.running_mean is not None
                gain = norm.weight / (norm.running_var + norm.eps).sqrt()
                kernel, bias = kernel * gain[:, None], norm.bias - gain * norm.running_mean
            folded[name] = torch.vstack([kernel.T, bias]).numpy()
        return folded


def _doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2)


def train(examples: Example, seed: int, steps: int, advance: Callable[[], object]) -> Trainee:
    """Fit a new network. `advance` is called after each step."""
    rng = np.random.default_rng(seed)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        trainee = Trainee()
    hidden = [trainee.kernels[name] for name in list(LAYERS)[1:-1]]
    others = [part for part in trainee.parameters() if all(part is not one for one in hidden)]
    optimisers = [
        torch.optim.Muon(hidden, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=0, fused=True),
    ]
    for step in range(steps):
        pictures, diameters, offsets = _batch(examples, rng)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = trainee(pictures)
        _loss(outputs, diameters, offsets).backward()  # type: ignore[no-untyped-call]
        for optimiser in optimisers:
            rate = min((step + 1) / 100, 1, (1 - step / steps) / 0.7)
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * rate
            optimiser.step()
            optimiser.zero_grad()
        advance()
    return trainee.eval()


def _batch(examples: Example, rng: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
    """Random examples, all turned or mirrored in one random way."""
    chosen = rng.integers(len(examples.picture), size=_BATCH)
    pictures, diameters, offsets = (torch.from_numpy(part[chosen]).float() for part in examples)
    for turn in range(rng.integers(8)):
        # Mirrors in the diagonal and in the vertical, taken in turn, give all eight symmetries.
        if turn % 2:
            pictures, diameters, offsets = (
                part.flip(-1) for part in (pictures, diameters, offsets)
            )
            offsets[:, 0] *= -1
        else:
            pictures, diameters, offsets = pictures.mT, diameters.mT, offsets.mT.flip(1)
    if rng.random() < _SMALL_SHARE:
        cells = int(rng.choice([8, 12, 16]))
        pictures = pictures[:, : cells * STRIDE, : cells * STRIDE]
        diameters, offsets = diameters[:, :cells, :cells], offsets[:, :, :cells, :cells]
    # Standardising settles the polarity of most pictures, but not of all.
    signs = torch.from_numpy(np.where(rng.random((_BATCH, 1, 1)) < 0.25, -1, 1))
    pictures = (pictures * signs)[:, None].contiguous(memory_format=torch.channels_last)
    return pictures, diameters, offsets


def _loss(outputs: Tensor, diameters: Tensor, offsets: Tensor) -> Tensor:
    """Cross-entropy over the size bins, and the errors of the size and centre where in range."""
    bins = torch.from_numpy(BINS_LOG2_PX)
    outputs = outputs.contiguous()
    logits, centres = outputs[:, :-2], outputs[:, -2:]
    sizes = diameters.clamp(min=1).log2()
    place = ((sizes - bins[0]) / (bins[1] - bins[0])).clamp(0, len(bins) - 1.001)
    present = diameters > 0
    lower, upper_share = (place.long() + 1) * present, place.frac() * present
    chances = logits.log_softmax(1)
    surprise = -torch.lerp(
        chances.gather(1, lower[:, None])[:, 0],
        chances.gather(1, lower[:, None] + 1)[:, 0],
        upper_share,
    )
    expected = (logits[:, 1:].softmax(1) * bins[:, None, None]).sum(1)
    radii = diameters.clamp(min=1)[:, None] / 2
    errors = 2 * (expected - sizes).abs() + 0.5 * (centres - offsets / radii).abs().sum(1)
    in_range = (sizes > math.log2(5)) & (sizes < math.log2(40))
    return (surprise * (diameters >= 0) + errors * in_range).sum() / (
        _BATCH * (SIDE_PX / STRIDE) ** 2
    )
