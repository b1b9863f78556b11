"""The pretrained vision transformer behind `neural`, run in NumPy from its published weights.

It follows Oquab and others, "DINOv2" (2023). Ten of its blocks are a few matrix products, which
take less time than importing a deep-learning framework does.
"""

import math
import os
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_scale.errors import MissingExtra
from texture_scale.types import Floats, Grey

HUB_NAME = "facebook/dinov2-small"
SETTING = "TEXTURE_SCALE_NEURAL_ENCODER"
BLOCKS = range(5, 11)

# From the encoder's config.json.
WIDTH = 384
PATCH_PX = 14
_HEADS = 6
_NORM_EPSILON = 1e-6

_FILE = "model.safetensors"
_PATCH_LAYER = "embeddings.patch_embeddings.projection"
# The sum of the first layer's absolute weights. Our head means nothing on other weights.
_FINGERPRINT = 1182.861
# The normal distribution function is (1 + tanh(x·p(x²))) / 2 to within 4e-6 with this polynomial,
# a least-squares fit up to `_NORMAL_REACH`. NumPy's tanh is fifty times as fast as SciPy's erf.
_NORMAL_POLYNOMIAL = (8.6641945e-07, -2.8011238e-05, -0.00012660673, 0.036446429, 0.79785299)
_NORMAL_REACH = 5.0

_Tensor = NDArray[np.float32]
_Weights = dict[str, _Tensor]


class EncoderUnavailable(MissingExtra):
    """The encoder could not be fetched, or is not the one that the head was fitted to."""


def weights_file(source: str) -> Path:
    """The weights in the folder `source`, or else those of the hub's model of that name."""
    if Path(source).is_dir():
        return Path(source) / _FILE
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # A cached copy comes first, so that an offline machine does not wait on the hub.
    cached = try_to_load_from_cache(source, _FILE)
    return Path(cached if isinstance(cached, str) else hf_hub_download(source, _FILE))


@cache
def _load(source: str) -> _Weights:
    from safetensors.numpy import load_file

    remedy = (
        f"Connect to the model hub once, or download {HUB_NAME} elsewhere and set {SETTING} "
        "to its folder. The robust method needs no download."
    )
    try:
        weights: _Weights = load_file(weights_file(source))
    except Exception as error:  # The hub, its client and safetensors each raise their own.
        raise EncoderUnavailable(f"Could not load the encoder '{source}'. {remedy}") from error
    first_layer = weights.get(f"{_PATCH_LAYER}.weight", np.zeros(0))
    if not math.isclose(float(np.abs(first_layer).sum()), _FINGERPRINT, rel_tol=1e-4):
        raise EncoderUnavailable(f"'{source}' does not hold {HUB_NAME}'s weights. {remedy}")
    return weights


def _embed(views: _Tensor, weights: _Weights) -> _Tensor:
    """(views, 1 + patches, WIDTH): the class token, then one for each patch, with positions."""
    count, across = len(views), views.shape[1] // PATCH_PX
    patches = views.reshape(count, across, PATCH_PX, across, PATCH_PX).swapaxes(2, 3)
    # A grey view feeds the three colour channels alike.
    filters = weights[f"{_PATCH_LAYER}.weight"].sum(axis=1).reshape(WIDTH, -1)
    tokens = patches.reshape(count, across**2, -1) @ filters.T + weights[f"{_PATCH_LAYER}.bias"]
    [positions] = weights["embeddings.position_embeddings"]
    trained = math.isqrt(len(positions) - 1)
    identity = np.eye(trained, dtype=np.float32)
    resize = cv2.resize(identity, (trained, across), interpolation=cv2.INTER_CUBIC)
    grid = np.kron(resize, resize) @ positions[1:]
    first = np.repeat(weights["embeddings.cls_token"] + positions[0], count, axis=0)
    return np.concatenate([first, tokens + grid], axis=1)


def _gelu(x: _Tensor) -> _Tensor:
    bounded = x.clip(-_NORMAL_REACH, _NORMAL_REACH)
    squared, series = bounded * bounded, np.zeros_like(x)
    for coefficient in _NORMAL_POLYNOMIAL:
        series *= squared
        series += coefficient
    series *= bounded
    return np.asarray(x * (0.5 + 0.5 * np.tanh(series, out=series)))


def _block(tokens: _Tensor, weights: _Weights, index: int) -> _Tensor:
    def weight(name: str) -> _Tensor:
        return weights[f"encoder.layer.{index}.{name}"]

    def linear(x: _Tensor, name: str) -> _Tensor:
        product = x.reshape(-1, x.shape[-1]) @ weight(f"{name}.weight").T
        product += weight(f"{name}.bias")
        return product.reshape(*x.shape[:-1], -1)

    def normalised(x: _Tensor, name: str) -> _Tensor:
        centred = x - x.mean(axis=-1, keepdims=True)
        centred /= np.sqrt(np.mean(centred**2, axis=-1, keepdims=True) + _NORM_EPSILON)
        return np.asarray(centred * weight(f"{name}.weight") + weight(f"{name}.bias"))

    seen, by_head = normalised(tokens, "norm1"), (*tokens.shape[:2], _HEADS, -1)
    query, key, value = (
        linear(seen, f"attention.attention.{part}").reshape(by_head).swapaxes(1, 2)
        for part in ("query", "key", "value")
    )
    scores = query @ key.swapaxes(2, 3) / math.sqrt(WIDTH // _HEADS)
    attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
    mixed = attention @ value / attention.sum(axis=-1, keepdims=True)
    attended = linear(mixed.swapaxes(1, 2).reshape(tokens.shape), "attention.output.dense")
    tokens = tokens + attended * weight("layer_scale1.lambda1")
    hidden = _gelu(linear(normalised(tokens, "norm2"), "mlp.fc1"))
    return np.asarray(tokens + linear(hidden, "mlp.fc2") * weight("layer_scale2.lambda1"))


@np.errstate(under="ignore")
def token_statistics(views: list[Grey]) -> Floats:
    """The mean and log standard deviation of the patch tokens: (views, BLOCKS, 2, WIDTH)."""
    weights = _load(os.environ.get(SETTING) or HUB_NAME)
    tokens, statistics = _embed(np.stack(views), weights), []
    for index in range(max(BLOCKS)):
        tokens = _block(tokens, weights, index)
        if index + 1 in BLOCKS:
            patches = tokens[:, 1:]
            statistics.append([patches.mean(axis=1), np.log(patches.std(axis=1) + _NORM_EPSILON)])
    return np.array(statistics, float).transpose(2, 0, 1, 3)
