"""`--tile` on a slide of 1.6 gigapixels: memory, and time beside a slide of a tenth the area.

Run it alone: python -m benchmarks.tiles
"""

import tempfile
from pathlib import Path

import click
import imagecodecs
import numpy as np
import tifffile

from benchmarks.batch import watch
from tests.image_files import texture

_TILE_PX = 1024
_TISSUE_EVERY = 20
_MOST_WORKER_MB = 1_000
_MOST_TIME_PER_TILE_GROWTH = 1.2


def write_slide(path: Path, across: int) -> int:
    """Glass with some tissue, from two colour JPEG tiles. Gives the number that are tissue."""
    noise = np.random.default_rng(0).normal(0, 1.5, (_TILE_PX, _TILE_PX, 3))
    stain = texture("cells", _TILE_PX, _TILE_PX, 24)[..., None] * [0.9, 0.6, 0.8]
    glass, tissue = (
        bytes(imagecodecs.jpeg8_encode(np.clip(pixels + noise, 0, 255).astype(np.uint8), 80))
        for pixels in (238, stain)
    )
    tiles = [glass if index % _TISSUE_EVERY else tissue for index in range(across**2)]
    tifffile.imwrite(
        path,
        iter(tiles),
        shape=(across * _TILE_PX, across * _TILE_PX, 3),
        dtype=np.uint8,
        tile=(_TILE_PX, _TILE_PX),
        compression="jpeg",
        photometric="rgb",
        bigtiff=True,
    )
    return tiles.count(tissue)


@click.command()
@click.option("--jobs", default=2, show_default=True)
def main(jobs: int) -> None:
    click.echo("gigapixels  tiles  rows  seconds  processor s  largest process MB")
    per_tile, largest = [], 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for across in (12, 39):
            slide, rows = Path(scratch, f"{across}.tif"), Path(scratch, f"{across}.csv")
            tissue = write_slide(slide, across)
            options = ("--tile", _TILE_PX, "--jobs", jobs, "--overlays", scratch)
            cost = watch("analyse", slide, *options, output=rows, rows=tissue)
            per_tile.append(cost.processor_s / across**2)
            largest = max(largest, cost.largest_mb)
            click.echo(
                f"{(across * _TILE_PX) ** 2 / 1e9:10.2f}  {across**2:5}  {tissue:4}  "
                f"{cost.seconds:7.1f}  {cost.processor_s:11.1f}  {cost.largest_mb:18.0f}"
            )
    growth = per_tile[1] / per_tile[0]
    click.echo(f"Processor time per tile, large over small: {growth:.2f}")
    if growth > _MOST_TIME_PER_TILE_GROWTH or largest > _MOST_WORKER_MB:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
