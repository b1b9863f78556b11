"""Calibrate to simulated ratings with a planted bias, and test on 30 other images.

python -m benchmarks.calibration
"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import texture_scale as ts
from texture_scale.calibration import RatedImage, StudyResults, calibrate
from texture_scale.synthetic import FAMILIES, photograph
from texture_scale.training.validation import rmse
from texture_scale.types import Floats
from texture_scale_app.terminal import aligned

MATERIALS = ("cells", "pebbles", "weave", "blotches", "bricks")
RATING_SD = 0.5


def write_samples(folder: Path, count: int = 60) -> tuple[list[Path], Floats]:
    """Generated images, and the stock model's estimate of each."""
    rng = np.random.default_rng(0)
    paths = [folder / f"sample{index}.png" for index in range(count)]
    for index, path in enumerate(paths):
        texture = FAMILIES[MATERIALS[index % len(MATERIALS)]](320, 2 ** rng.uniform(3, 5.5), index)
        Image.fromarray((255 * photograph(texture, index)).astype(np.uint8)).save(path)
    return paths, np.array([ts.estimate(path).jnd for path in paths])


def planted(stock: Floats) -> dict[str, Floats]:
    """What four simulated labs would rate the samples, without noise."""
    is_weave = np.arange(len(stock)) % len(MATERIALS) == MATERIALS.index("weave")
    return {
        "none": stock,
        "shifted by 1.5 jnd": stock + 1.5,
        "stretched by 1.4": stock.mean() + 1.4 * (stock - stock.mean()),
        "weaves 2 jnd larger": stock + 2 * is_weave,
    }


def study(paths: list[Path], truth: Floats, design: str = "window", seed: int = 0) -> StudyResults:
    noise = np.random.default_rng(seed).normal(0, RATING_SD, len(paths))
    ratings = zip(paths, truth[: len(paths)] + noise, strict=True)
    return StudyResults(design, [RatedImage(path, jnd, RATING_SD) for path, jnd in ratings])


def main() -> None:
    table = [["planted bias", "stock", "3 images", "10 images", "30 images"]]
    with tempfile.TemporaryDirectory() as folder:
        paths, stock = write_samples(Path(folder))
        for name, truth in planted(stock).items():
            estimates = [stock[30:]]
            for count in (3, 10, 30):
                model = calibrate(study(paths[:count], truth)).model
                estimates.append([ts.estimate(path, model=model).jnd for path in paths[30:]])
            table.append([name, *(f"{rmse(jnd - truth[30:]):.2f}" for jnd in estimates)])
    print(f"RMSE in jnd against the planted truth, on 30 other images\n{aligned(table)}")


if __name__ == "__main__":
    main()
