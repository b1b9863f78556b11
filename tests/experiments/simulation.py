"""Experiments whose truth is known, as the rows that they would give."""

import math

import numpy as np

from texture_scale.experiments import summarise


def row(group, file, size_um, **more):
    return {
        "file": f"{group}/{file}",
        "group": group,
        "element_size_um": size_um,
        "element_size_px": size_um and size_um / 0.5,
        "pixel_size_um": 0.5,
    } | more


def simulated_rows(rng, groups, samples, replicates):
    """No group differs. Animals vary by 10%, and the one to four images of each by 5%."""
    return [
        row(f"g{group}", f"{animal}.{image}", math.exp(size + rng.normal(0, 0.05)))
        | ({"replicate": f"m{animal}"} if replicates else {})
        for group in range(groups)
        for animal, size in enumerate(rng.normal(3, 0.1, samples))
        for image in range(rng.integers(1, 5) if replicates else 1)
    ]


def error_rates(groups, samples, replicates, runs, seed=0):
    """How often any p is under 0.05, all ratios' intervals cover, and a mean's interval does."""
    rng, outcomes = np.random.default_rng(seed), []
    for _ in range(runs):
        control, *others = summarise(simulated_rows(rng, groups, samples, replicates), "g0").rows
        outcomes.append(
            (
                any(other["p"] < 0.05 for other in others),
                all(other["ratio_low"] < 1 < other["ratio_high"] for other in others),
                control["low"] < math.exp(3) < control["high"],
            )
        )
    return np.mean(outcomes, axis=0)
