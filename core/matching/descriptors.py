"""The ways of describing a texture, by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_scale import extras
from texture_scale.errors import TextureScaleError
from texture_scale.matching import histograms
from texture_scale.matching.histograms import Histogram
from texture_scale.types import Grey

DEFAULT_DESCRIPTOR = "fusion"

_SEGMENT_LENGTHS_PX = (3, 5, 7, 9, 11)
_PAPER_SIDE_PX = 1024
# Crosier and Griffin's four scales.
_COLUMN_SIGMAS = (1, 2, 4, 8)
# The five-level setting that did best on the half of the album kept for choosing.
_ALIASES = {"sdocs": "sdocs-18-3"}


class UnknownDescriptor(TextureScaleError):
    code = "unknown_descriptor"


def _one_minus_chi_square(query: Histogram, others: Sequence[Histogram]) -> NDArray[np.float64]:
    return 1 - histograms.chi_square(query, others)


@dataclass(frozen=True)
class Descriptor:
    """`scores` rates one result of `extract` against many. `Ladder` explains the two sizes."""

    name: str
    extract: Callable[[Grey], Any]
    scores: Callable[[Any, Sequence[Any]], NDArray[np.float64]] = _one_minus_chi_square
    longest_px: int = _PAPER_SIDE_PX
    overview_px: int = _PAPER_SIDE_PX
    extra: str | None = None


# These load Numba or scikit-image, which a process that only looks up names should not.
def _fusion(grey: Grey) -> Any:
    from texture_scale.matching.fusion import fusion

    return fusion(grey)


def _fusion_scores(query: Any, others: Sequence[Any]) -> NDArray[np.float64]:
    from texture_scale.matching.fusion import fusion_scores

    return fusion_scores(query, others)


def _bif_columns(grey: Grey) -> Histogram:
    from texture_scale.matching.columns import bif_columns

    return histograms.from_counts(*bif_columns(grey, [_COLUMN_SIGMAS]))


def _sdocs(grey: Grey, bins: int, lengths_px: Sequence[int], levels: int) -> Histogram:
    from texture_scale.matching.sdocs import sdocs

    return sdocs(grey, bins, lengths_px, levels)


def _chain_codes(grey: Grey) -> Histogram:
    from texture_scale.matching.sdocs import chain_codes

    return chain_codes(grey)


def _lbp(grey: Grey, rings: Sequence[tuple[int, int]], method: str) -> Histogram:
    from skimage.feature import local_binary_pattern

    # scikit-image wants integers, so that equal values stay equal.
    whole = np.rint((grey - grey.min()) / np.ptp(grey) * 65535).astype(np.uint16)
    parts = []
    for points, radius in rings:
        codes = local_binary_pattern(whole, points, radius, method)[radius:-radius, radius:-radius]
        parts.append(histograms.from_samples(codes, points * (points - 1) + 3))
    return histograms.join(parts)


def _sdocs_settings() -> list[Descriptor]:
    lengths = {str(px): (px,) for px in _SEGMENT_LENGTHS_PX} | {"ms": _SEGMENT_LENGTHS_PX}
    return [
        Descriptor(
            f"sdocs-{bins}-{length}{suffix}",
            partial(_sdocs, bins=bins, lengths_px=lengths[length], levels=levels),
        )
        for suffix, levels in (("", 5), ("-single", 1))
        for bins in (18, 36)
        for length in lengths
    ]


DESCRIPTORS = {
    descriptor.name: descriptor
    for descriptor in (
        Descriptor("fusion", _fusion, _fusion_scores, longest_px=768, overview_px=384),
        Descriptor("bif-columns", _bif_columns),
        Descriptor(
            "lbp",
            partial(_lbp, rings=((8, 1), (8, 2), (8, 3)), method="nri_uniform"),
            extra="research",
        ),
        Descriptor(
            "lbp-invariant",
            partial(_lbp, rings=((8, 1), (16, 2), (24, 3)), method="uniform"),
            extra="research",
        ),
        Descriptor("chain-codes", _chain_codes),
        *_sdocs_settings(),
    )
}


def find_descriptor(name: str) -> Descriptor:
    key = str(name).strip().lower()
    descriptor = DESCRIPTORS.get(_ALIASES.get(key, key))
    if descriptor is None:
        plain = ", ".join(known for known in DESCRIPTORS if not known.startswith("sdocs"))
        raise UnknownDescriptor(
            f"There is no descriptor called {key[:40]!r}. Choose {plain}, sdocs, or a setting "
            "such as sdocs-36-7: 18 or 36 bins, then a segment length of 3, 5, 7, 9, 11 or ms."
        )
    if descriptor.extra:
        extras.require(descriptor.extra, f"The {descriptor.name} descriptor")
    return descriptor
