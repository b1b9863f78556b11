"""The batch runner's throughput with one and two jobs, and its time and memory as a run grows.

Run it alone, on a machine with at least two idle cores: python -m benchmarks.batch
"""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil

from benchmarks.unit import dct_seconds
from tests.batches import start
from tests.image_files import pillow_file, texture

_FAMILIES = ("cells", "dots", "weave", "noise")
_LEAST_SPEED_UP = 1.7
# What flat memory and linear time are taken to mean, from the small run to the large.
_MOST_MEMORY_GROWTH = 1.1
_MOST_TIME_PER_IMAGE_GROWTH = 1.15


def fill(folder: Path, count: int) -> Path:
    """Links to a few 640×640 JPEGs, so that ten thousand files take no space."""
    folder.mkdir()
    for index in range(count):
        if index < len(_FAMILIES):
            image = pillow_file(texture(_FAMILIES[index], 640, 640, 32), "JPEG", quality=90)
            (folder / f"{index}.jpg").write_bytes(image)
        else:
            os.link(folder / f"{index % len(_FAMILIES)}.jpg", folder / f"{index}.jpg")
    return folder


class Cost(NamedTuple):
    """From start to exit. Memory is the peak of the main process, of any one, and of all."""

    seconds: float
    processor_s: float
    main_mb: float
    largest_mb: float
    all_mb: float


def watch(*arguments: object, output: Path, rows: int) -> Cost:
    """Run the command, which must give just so many good rows."""
    began, before = time.perf_counter(), os.times()
    run = start(*arguments, "--output", output, "--overwrite")
    peaks = [0, 0, 0]
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            sizes = [process.memory_info().rss for process in (run, *run.children())]
            peaks = list(map(max, peaks, (sizes[0], max(sizes), sum(sizes))))
        time.sleep(0.05)
    seconds, after = time.perf_counter() - began, os.times()
    if run.returncode or output.read_bytes().count(b"\n") != rows + 1:
        raise click.ClickException(f"The run did not give {rows} good rows.")
    processor_s = sum(after[2:4]) - sum(before[2:4])  # Of children, as user and as system.
    return Cost(seconds, processor_s, *(peak / 1e6 for peak in peaks))


def measure(folder: Path, jobs: int) -> Cost:
    rows = len(list(folder.iterdir()))
    return watch("estimate", folder, "--jobs", jobs, output=folder.with_suffix(".csv"), rows=rows)


@click.command()
@click.option("--small", default=1_000, show_default=True)
@click.option("--large", default=10_000, show_default=True)
def main(small: int, large: int) -> None:
    dct = dct_seconds()
    click.echo(f"One DCT is {dct * 1e3:.2f} ms. Times include start-up.")
    click.echo("images  jobs  seconds  images/s  DCTs/image  main MB  all MB")
    runs = []
    with tempfile.TemporaryDirectory() as scratch:
        few, many = fill(Path(scratch, "small"), small), fill(Path(scratch, "large"), large)
        measure(fill(Path(scratch, "warm"), 4), 1)
        for folder, count, jobs in ((few, small, 1), (few, small, 2), (many, large, 2)):
            seconds, _, main_mb, _, all_mb = measure(folder, jobs)
            runs.append((seconds / count, all_mb))
            click.echo(
                f"{count:6}  {jobs:4}  {seconds:7.1f}  {count / seconds:8.1f}  "
                f"{seconds / count / dct:10.1f}  {main_mb:7.0f}  {all_mb:6.0f}"
            )
    (alone, _), (paired, paired_mb), (long, long_mb) = runs
    checks = (
        ("Throughput, two jobs over one", alone / paired, alone / paired >= _LEAST_SPEED_UP),
        (
            "Time per image, large over small",
            long / paired,
            long / paired <= _MOST_TIME_PER_IMAGE_GROWTH,
        ),
        (
            "Memory, large over small",
            long_mb / paired_mb,
            long_mb / paired_mb <= _MOST_MEMORY_GROWTH,
        ),
    )
    for name, ratio, met in checks:
        click.echo(f"{name}: {ratio:.2f} ({'met' if met else 'MISSED'})")
    if not all(met for *_, met in checks):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
