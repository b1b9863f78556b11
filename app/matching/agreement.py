"""How well a descriptor agrees with people's judgements of a folder."""

from pathlib import Path
from typing import Any

import numpy as np

from texture_scale.errors import TextureScaleError
from texture_scale.matching import measures
from texture_scale.matching.descriptors import find_descriptor
from texture_scale.matching.judgements import read_matrix, read_pairs_of_pairs
from texture_scale.matching.pair import concerning
from texture_scale.matching.search import similarity_matrix
from texture_scale_app.matching.folder import Entry, describe_all
from texture_scale_app.terminal import aligned, inert

_TOPS = (10, 20, 40)


def agreement_report(
    entries: dict[str, Entry],
    descriptor: str,
    jobs: int | None,
    matrix: Path | None,
    distances: bool,
    pairs: Path | None,
) -> dict[str, Any]:
    """`entries` are keyed by their paths in the folder. Only those that were judged are read."""
    names = list(entries)
    with concerning("--matrix"):
        rated, human = read_matrix(matrix, names, distances) if matrix else ([], np.empty(0))
    with concerning("--pairs"):
        trials = read_pairs_of_pairs(pairs, names) if pairs else np.empty((0, 4), np.int64)
    judged = sorted({*rated, *trials.ravel().tolist()})
    descriptions = []
    answers = describe_all([entries[names[index]] for index in judged], descriptor, jobs)
    for index, answer in zip(judged, answers, strict=True):
        if isinstance(answer, TextureScaleError):
            with concerning(inert(names[index])):
                raise answer
        descriptions.append(answer)
    computed = similarity_matrix(descriptions)

    report: dict[str, Any] = {"descriptor": find_descriptor(descriptor).name, "images": len(judged)}
    if pairs:
        report["trials"] = len(trials)
        report["pair_agreement"] = measures.pair_agreement(
            computed, np.searchsorted(judged, trials)
        )
    if matrix:
        # In the folder's order, so that ties do not depend on the order of the table's rows.
        order = np.argsort(rated)
        places = np.searchsorted(judged, rated)[order]
        computed, human = computed[np.ix_(places, places)], human[np.ix_(order, order)]
        report["matrix_agreement"] = measures.matrix_agreement(computed, human)
        for top in _TOPS:
            report[f"g_{top}"] = (
                measures.g_measure(computed, human, top) if top < len(human) else None
            )
    return report


def report_table(report: dict[str, Any]) -> str:
    rows: list[tuple[str, object]] = [
        ("Descriptor", report["descriptor"]),
        ("Images", report["images"]),
    ]
    if "trials" in report:
        trials = f"{report['pair_agreement']:.1%} of {report['trials']} trials (chance is 50%)"
        rows.append(("Pairs of pairs", trials))
    if "matrix_agreement" in report:
        implied = f"{report['matrix_agreement']:.1%} of those that it implies (chance is 50%)"
        rows.append(("Matrix's pairs of pairs", implied))
        for top in _TOPS:
            g = report[f"g_{top}"]
            rows.append((f"G, top {top}", f"needs {top + 1} images" if g is None else f"{g:.3f}"))
    return aligned(rows)
