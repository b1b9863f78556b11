"""Lengths that follow magnification: the feature length, and each level of structure."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from texture_scale.lengths.spectrum import (
    PER_OCTAVE,
    Bands,
    band_overlap,
    scale_spectrum,
    sharpened,
)
from texture_scale.result import Caution
from texture_scale.types import Floats, Grey, Mask

# The least and the most, in pixels. None leaves that end open.
LengthRange = tuple[float | None, float | None]

_FINEST_PX = 4.0
_FEWEST_REPEATS = 4
# Makes the length of a sine wave its period: a band answers coarser waves more than finer ones.
_CALIBRATION = 1.04

# The rest were chosen on the generated families, the album and the photographs.
# A level needs this share of the strongest one's energy, and a length between these limits.
_WEAKEST_LEVEL = 0.06
_FINEST_LEVEL_PX, _FEWEST_PERIODS = 3, 2.5
# Closer peaks are one shape and its harmonics.
_CLOSEST_RATIO = 3.1
# Within two octaves on its coarse side, a peak falls to this share of its height, or to the
# second share in the valley before another level.
_REACH, _FALL, _VALLEY = 2 * PER_OCTAVE, 0.53, 0.75
# With this many periods across the image, a fall on the coarse side cannot be chance.
_AMPLE_PERIODS = 13
# Under something higher and shapeless, such as a shadow, a peak must fall this far, and be this
# high, to lead. A lesser one is a ripple on that slope.
_CLEAN_FALL, _LEADING = 0.15, 0.3
# Levels this close in height can change places between images of one material.
_RIVAL = 0.8

_TOO_FINE = Caution(
    "structure_too_fine",
    f"The feature length is under {_FINEST_PX:g} pixels, so it may be that of noise or of the "
    "finest detail only. To measure that detail, use a higher magnification or resolution.",
)
_TOO_LARGE = Caution(
    "structure_too_large",
    f"The strongest light and dark repeats fewer than {_FEWEST_REPEATS} times across the image, "
    "too few for a sure feature length. Use a wider view.",
)
_NO_PEAK = Caution(
    "no_characteristic_length",
    "There is no characteristic length, and so no feature length: the light and dark has no one "
    "period, as in rock and clouds. Compare spectra, or follow one level with a length range.",
)
_RIVALS = Caution(
    "rival_levels",
    "Two levels of structure are about equally strong, and the feature length is the stronger "
    "one's. To follow the same level from image to image, give a length range.",
)
_NOTHING_IN_RANGE = Caution(
    "nothing_in_range",
    "There is no feature length, because no level of structure lies in the length range. "
    "Look at the levels, and widen the range.",
)


@dataclass(frozen=True)
class Peak:
    """A level: its `share` of all energy, and its `height` beside the spectrum's highest point.

    `leads` says that it stands out enough to be the feature length.
    """

    length_px: float
    share: float
    height: float
    leads: bool


@dataclass(frozen=True)
class FeatureLength:
    """`length_px` is that of one of the `peaks`, or None with a warning that says why.

    `busiest_px` is where the contrast is greatest, whether or not that is a peak.
    """

    length_px: float | None
    busiest_px: float
    peaks: list[Peak]
    spectrum: Bands
    warnings: list[Caution]

    @property
    def typical_px(self) -> float:
        """A length to work at, even where none is characteristic."""
        return self.length_px or self.busiest_px

    @property
    def scales_px(self) -> list[float]:
        """Every length at which there is structure, fine to coarse."""
        return sorted({self.busiest_px, *(peak.length_px for peak in self.peaks)})


def feature_length(
    grey: Grey, valid: Mask | None = None, within: LengthRange | None = None
) -> FeatureLength:
    """The period of the dominant light and dark in a 2-D array, in its own pixels."""
    bands = scale_spectrum(grey, valid)
    sharp = sharpened(bands)
    peaks = _peaks(bands, sharp)
    busiest = max(peaks, key=lambda peak: peak.height)
    found = FeatureLength(None, busiest.length_px, peaks, sharp, [])
    if within is None:
        eligible = [peak for peak in peaks if peak.leads]
    else:
        least, most = within[0] or 0, within[1] or np.inf
        eligible = [peak for peak in peaks if least <= peak.length_px <= most]
    if not eligible and within is not None:
        return replace(found, warnings=[_NOTHING_IN_RANGE])
    if not eligible:
        too_large = busiest.length_px > min(grey.shape) / _FEWEST_REPEATS
        others = [peak for peak in peaks if peak is not busiest]
        return replace(found, peaks=others, warnings=[_NO_PEAK, *[_TOO_LARGE] * too_large])
    best = max(eligible, key=lambda peak: peak.height)
    doubts = {
        _TOO_FINE: best.length_px < _FINEST_PX,
        _TOO_LARGE: best.length_px > min(grey.shape) / _FEWEST_REPEATS,
        _RIVALS: within is None and sum(peak.height > _RIVAL for peak in peaks) > 1,
    }
    return replace(found, length_px=best.length_px, warnings=[c for c in doubts if doubts[c]])


def _peaks(bands: Bands, sharp: Bands) -> list[Peak]:
    """Each level, fine to coarse."""
    energy, summits = sharp.energy, _summits(sharp)
    valleys = [a + int(energy[a:b].argmin()) for a, b in pairwise(summits)]
    spans = zip(summits, pairwise([0, *valleys, len(energy)]), strict=True)
    # Noise and shadows are no levels, but their summits still keep them out of one.
    levels = {i: slice(*ends) for i, ends in spans if summits[i]}
    total, overlap = sum(energy[span].sum() for span in levels.values()), band_overlap(len(energy))
    peaks = []
    for summit, span in levels.items():
        # The bands as they would be with this level alone.
        own = bands.energy * (overlap[:, span] @ energy[span]) / (overlap @ energy)
        peaks.append(
            Peak(
                length_px=_CALIBRATION * _centre(bands.lengths_px, own, power=5),
                share=float(energy[span].sum() / total),
                height=float(energy[summit] / energy.max()),
                leads=_leads(sharp, summit, valleys),
            )
        )
    return peaks


def _summits(sharp: Bands) -> dict[int, bool]:
    """The bands at which the spectrum peaks, fine to coarse, and whether each is a level."""
    lengths, energy, padded = sharp.lengths_px, sharp.energy, np.pad(sharp.energy, 1)
    maxima = np.flatnonzero((energy > padded[:-2]) & (energy >= padded[2:])).tolist()
    near = {i: slice(max(0, i - 1), i + 2) for i in maxima}
    place = {i: _centre(lengths[near[i]], energy[near[i]], power=3) for i in maxima}
    strongest, *others = sorted(maxima, key=lambda i: -energy[i])
    summits = {strongest: True}
    for i in others:
        distinct = all(abs(np.log(place[i] / place[s])) > np.log(_CLOSEST_RATIO) for s in summits)
        if distinct and energy[i] > _WEAKEST_LEVEL * energy.max():
            in_view = _FINEST_LEVEL_PX <= place[i] <= lengths[-1] / _FEWEST_PERIODS
            summits[i] = bool(in_view and energy[i] > sharp.noise[i] / 2)
    return dict(sorted(summits.items()))


def _leads(sharp: Bands, summit: int, valleys: list[int]) -> bool:
    """Whether the spectrum falls away from a summit, for a reason that lies in the texture.

    Every lens makes it fall on the fine side, so that alone proves nothing. The image's own
    size makes it fall on the coarse side, so the fewer the periods, the more the fine side counts.
    """
    energy = sharp.energy / sharp.energy[summit]
    periods = sharp.lengths_px[-1] / sharp.lengths_px[summit]
    allowed, finest = max(periods - 1, 0.5) / (_AMPLE_PERIODS - 1), max(0, summit - _REACH)
    if periods < _FEWEST_PERIODS:
        return bool(energy[: finest + 1].max() < allowed)
    if energy.max() > 1:
        low = (energy < _CLEAN_FALL) & (energy.max() < 1 / _LEADING)
    else:
        low = energy < _FALL
        low[valleys] |= energy[valleys] < _VALLEY
    return bool(energy[finest : summit + 1].min() < allowed and low[summit:][: _REACH + 1].any())


def _centre(lengths_px: Floats, energy: Floats, power: int) -> float:
    """A soft maximum: a high power picks the peak, yet moves smoothly between close ones."""
    return float(np.exp(np.average(np.log(lengths_px), weights=(energy / energy.max()) ** power)))
