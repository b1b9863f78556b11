"""Pictures of a specimen in which a pattern may show that its grey does not: colour and grain."""

from dataclasses import dataclass

import cv2
import numpy as np

from texture_scale.lengths.patch import Patch
from texture_scale.structure.scene import Scene
from texture_scale.types import Grey, Samples

# A layer needs this much variance: for colour, as a share of the grey's, and for grain, of the
# most that there could be. Chosen on the album and the materials.
_FAINTEST_COLOUR, _FAINTEST_GRAIN = 0.01, 0.01


@dataclass(frozen=True)
class Layer:
    """A pattern in it counts only with a variance of `floor`, once the patch is flat."""

    patch: Patch
    floor: float


def colour_layers(scene: Scene, rgb: Samples) -> list[Layer]:
    """Up to two mixtures of the colours that lightness cannot explain, fully reduced."""
    whole, valid = scene.halvings[-1], scene.halvings[0].valid
    pixels = rgb if rgb.dtype in (np.uint8, np.uint16) else np.asarray(rgb, np.float32)
    if valid is not None:
        pixels = np.dstack([np.where(valid[..., None], pixels, 0).astype(np.float32), valid])
    for _ in scene.halvings[1:]:
        pixels = cv2.pyrDown(pixels)
    channels = np.array(cv2.split(pixels), np.float32)
    if valid is not None:
        channels = channels[:3] / np.maximum(channels[3], 1e-3)
    colours = _centred(whole, channels)
    # Not the specimen's grey, from which faults that these still hold may have been removed.
    grey = cv2.cvtColor(cv2.merge(list(colours[:, None])), cv2.COLOR_RGB2GRAY)[0]
    explained = np.outer(colours @ grey / (grey @ grey + 1e-20), grey)
    floor = _FAINTEST_COLOUR * float(np.square(explained).mean())
    return _principal(whole, colours - explained, floor)[:2]


def grain_layers(scene: Scene, length_px: float) -> list[Layer]:
    """How the direction of fine structure varies, as in a herringbone, at the same reduction."""
    level = int(np.clip(np.log2(length_px / 4), 0, len(scene.halvings) - 1))
    flat = scene.halvings[level].flat().grey
    across, down = cv2.Sobel(flat, -1, 1, 0), cv2.Sobel(flat, -1, 0, 1)
    squares = across * across, down * down
    parts = [squares[0] - squares[1], 2 * across * down]
    for _ in scene.halvings[level + 1 :]:
        parts = [cv2.pyrDown(part) for part in parts]
    energy = sum(float(square.mean()) for square in squares) + 1e-20
    sigma = max(1, length_px / scene.coarsest / 2)
    directions = np.array([cv2.GaussianBlur(part / energy, (0, 0), sigma) for part in parts])
    whole = scene.halvings[-1]
    return _principal(whole, _centred(whole, directions, rescale=False), _FAINTEST_GRAIN)[:1]


def _centred(whole: Patch, channels: Grey, rescale: bool = True) -> Grey:
    """One row for each channel, with a mean of zero, and zero where nothing is valid."""
    rows = channels.reshape(len(channels), -1)
    where = np.True_ if whole.valid is None else whole.valid.ravel()
    rows = (rows - rows.mean(axis=1, where=where, keepdims=True)) * where
    return np.asarray(rows / (np.abs(rows).max() or 1) if rescale else rows, np.float32)


def _principal(whole: Patch, rows: Grey, floor: float) -> list[Layer]:
    """The mixtures of the rows whose variance passes `floor`, strongest first."""
    variances, mixtures = np.linalg.eigh(rows @ rows.T / rows.shape[1])
    strong = mixtures.T[variances > max(floor, 1e-6)][::-1]
    patches = [Patch.of((mix @ rows).reshape(whole.grey.shape), whole.valid) for mix in strong]
    return [Layer(patch, floor / (patch.levels[1] - patch.levels[0]) ** 2) for patch in patches]
