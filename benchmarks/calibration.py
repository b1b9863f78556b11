"""Calibrate to simulated ratings with a planted bias, and test on 30 other images.

python -m benchmarks.calibration
"""

import tempfile
from pathlib import Path

import texture_scale as ts
from tests.training.labs import planted, study, write_samples
from texture_scale.calibration import calibrate
from texture_scale.training.validation import rmse
from texture_scale_app.terminal import aligned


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
