"""The pretrained vision transformer behind `neural`, loaded on first use."""

import math
import os
from functools import cache
from typing import Any

import numpy as np

from texture_scale.errors import MissingExtra
from texture_scale.types import Floats, Grey

HUB_NAME = "facebook/dinov2-small"
SETTING = "TEXTURE_SCALE_NEURAL_ENCODER"
BLOCKS = range(5, 11)
WIDTH = 384

# The sum of the first layer's absolute weights. Our head means nothing on other weights.
_FINGERPRINT = 1182.861


class EncoderUnavailable(MissingExtra):
    """The encoder could not be fetched, or is not the one that the head was fitted to."""


def _fetch(source: str) -> Any:
    from transformers import Dinov2Model
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        # A cached copy comes first, so that an offline machine does not wait on the hub.
        return Dinov2Model.from_pretrained(source, use_safetensors=True, local_files_only=True)
    except OSError:
        return Dinov2Model.from_pretrained(source, use_safetensors=True)


@cache
def _load(source: str) -> Any:
    import torch

    torch.set_num_threads(1)
    remedy = (
        f"Connect to the model hub once, or download {HUB_NAME} elsewhere and set {SETTING} "
        "to its folder. The robust method needs no download."
    )
    try:
        encoder = _fetch(source)
    except Exception as error:  # The hub, its client and safetensors each raise their own.
        raise EncoderUnavailable(f"Could not load the encoder '{source}'. {remedy}") from error
    first_layer = encoder.embeddings.patch_embeddings.projection.weight.detach()
    if not math.isclose(float(first_layer.abs().sum()), _FINGERPRINT, rel_tol=1e-4):
        raise EncoderUnavailable(f"'{source}' does not hold {HUB_NAME}'s weights. {remedy}")
    encoder.encoder.layer = encoder.encoder.layer[: max(BLOCKS)]
    return encoder.eval()


def token_statistics(views: list[Grey]) -> Floats:
    """The mean and log standard deviation of the patch tokens: (views, BLOCKS, 2, WIDTH)."""
    import torch

    encoder = _load(os.environ.get(SETTING) or HUB_NAME)
    pixels = torch.from_numpy(np.stack(views))[:, None].expand(-1, 3, -1, -1)
    with torch.inference_mode():
        states = encoder(pixels, output_hidden_states=True).hidden_states
    tokens = np.stack([states[block][:, 1:].numpy() for block in BLOCKS], axis=1)
    return np.stack([tokens.mean(axis=2), np.log(tokens.std(axis=2) + 1e-6)], axis=2, dtype=float)
