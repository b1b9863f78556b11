"""Remove each observer's own taste for large, small or extreme windows."""

from dataclasses import dataclass

import numpy as np

from texture_scale.types import Floats, Mask

# How far offsets (log2 px) and gains are expected to stray. They matter only for an observer
# with a handful of answers, whose line would otherwise be anything at all.
_OFFSET_SD, _GAIN_SD = 0.7, 0.4
_MIN_GAIN = 0.2


@dataclass(frozen=True, eq=False)
class Alignment:
    """Observer o set image i near centre + offset[o] + gain[o]·(consensus[i] − centre).

    `aligned` (observers, images) has that line undone, and `noise` is what the lines leave.
    """

    consensus: Floats
    offset: Floats
    gain: Floats
    aligned: Floats
    noise: float


def align(sizes: Floats, finished: Mask) -> Alignment:
    """Fit every observer's line to the consensus, and the consensus to the lines, in turn.

    `sizes` is (observers, images) in log2 pixels, NaN where unanswered, with no empty row or
    column. The average `finished` observer has offset 0 and gain 1, so the consensus keeps its
    spread, and the taste of someone who left early moves no image that they did not see.
    Regressing the mean on each observer instead would shrink it by their noise.
    """
    answered = ~np.isnan(sizes)
    counts = answered.sum(axis=1)
    centre = np.nanmean(sizes[finished])
    given = np.where(answered, sizes - centre, 0)
    consensus = given.sum(axis=0) / answered.sum(axis=0)
    freedom = counts.sum() - len(consensus) - 2 * (len(sizes) - 1)
    variance = 0.1
    for _ in range(500):
        offset, gain = _lines(given, answered, consensus, variance)
        gain = np.maximum(gain, _MIN_GAIN)
        gain /= np.average(gain, weights=counts * finished)
        offset -= gain * np.average(offset, weights=counts * finished)
        before = consensus
        consensus = gain @ (answered * (given - offset[:, None])) / (gain**2 @ answered)
        left = answered * (given - offset[:, None] - np.outer(gain, consensus))
        if freedom > 0:
            variance = max(float(np.sum(left**2) / freedom), 1e-9)
        if np.abs(consensus - before).max() < 1e-7:
            break
    aligned = centre + (sizes - centre - offset[:, None]) / gain[:, None]
    return Alignment(centre + consensus, offset, gain, aligned, variance**0.5)


def _lines(
    given: Floats, answered: Mask, consensus: Floats, variance: float
) -> tuple[Floats, Floats]:
    """Each observer's offset and gain, by least squares drawn gently towards 0 and 1."""
    design = np.column_stack([np.ones_like(consensus), consensus])
    pull = variance / np.array([_OFFSET_SD, _GAIN_SD]) ** 2
    normal = np.einsum("oi,ij,ik->ojk", answered, design, design) + np.diag(pull)
    offset, gain = np.linalg.solve(normal, (given @ design + pull * [0, 1])[..., None])[..., 0].T
    return offset, gain
