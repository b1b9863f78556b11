"""Simulated labs, whose ratings of generated images have a planted bias."""

import numpy as np
from PIL import Image

import texture_scale as ts
from texture_scale.calibration import RatedImage, StudyResults
from texture_scale.synthetic import FAMILIES, photograph

MATERIALS = ("cells", "pebbles", "weave", "blotches", "bricks")
RATING_SD = 0.5


def write_samples(folder, count=60):
    """Generated images, and the stock model's estimate of each."""
    rng = np.random.default_rng(0)
    paths = [folder / f"sample{index}.png" for index in range(count)]
    for index, path in enumerate(paths):
        texture = FAMILIES[MATERIALS[index % len(MATERIALS)]](320, 2 ** rng.uniform(3, 5.5), index)
        Image.fromarray((255 * photograph(texture, index)).astype(np.uint8)).save(path)
    return paths, np.array([ts.estimate(path).jnd for path in paths])


def planted(stock):
    """What four simulated labs would rate the samples, without noise."""
    is_weave = np.arange(len(stock)) % len(MATERIALS) == MATERIALS.index("weave")
    return {
        "none": stock,
        "shifted by 1.5 jnd": stock + 1.5,
        "stretched by 1.4": stock.mean() + 1.4 * (stock - stock.mean()),
        "weaves 2 jnd larger": stock + 2 * is_weave,
    }


def study(paths, truth, design="window", seed=0):
    noise = np.random.default_rng(seed).normal(0, RATING_SD, len(paths))
    ratings = zip(paths, truth[: len(paths)] + noise, strict=True)
    return StudyResults(design, [RatedImage(path, jnd, RATING_SD) for path, jnd in ratings])
