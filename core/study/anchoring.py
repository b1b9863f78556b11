"""From a pairs study's differences to windows in pixels."""

import statistics
from collections.abc import Mapping
from dataclasses import replace

from texture_scale.errors import StudyError
from texture_scale.image.caution import Caution
from texture_scale.image.frame import jnd_of_window, window_px_640
from texture_scale.study.names import some_of
from texture_scale.study.pairs import PairsResult
from texture_scale.study.reliability import correlation


def anchor(result: PairsResult, known_px_640: Mapping[str, float], source: str) -> PairsResult:
    """Shift the scales to agree on average with windows known for some of the same images.

    The unit stays the jnd, so only the zero point is borrowed. `source` names the windows.
    """
    shared = [name for name in result.scales if name in known_px_640]
    if not shared:
        raise StudyError(
            f"None of the compared images ({some_of(list(result.scales))}) is among {source}. "
            "Use the same names in both."
        )
    known = [jnd_of_window(known_px_640[name]) for name in shared]
    fitted = [result.scales[name].jnd for name in shared]
    shift = statistics.fmean(known) - statistics.fmean(fitted)
    scales = {
        name: replace(scale, jnd=scale.jnd + shift, window_px_640=window_px_640(scale.jnd + shift))
        for name, scale in result.scales.items()
    }
    agreement = correlation(known, fitted)
    note = (
        f"The zero point matches the mean of {source}, "
        f"over {len(shared)} of the {len(scales)} images."
    )
    if agreement is not None:
        note += f" The two correlate at {agreement:.2f}."
    warnings = list(result.warnings)
    if unused := [name for name in known_px_640 if name not in scales]:
        message = f"No comparison names {some_of(unused)}, so the zero point does not use them."
        warnings.append(Caution("unused_anchors", message))
    return replace(result, scales=scales, anchor=note, warnings=warnings)
