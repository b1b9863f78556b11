"""The cost of decoding: `python -m benchmarks.reading`. It fails if a floor is missed."""

import io
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pillow_heif
import tifffile
from PIL import Image

import texture_scale as ts
from benchmarks.unit import peak_mb, seconds
from tests.image_files import pillow_file, texture, tiff_file
from tests.instrument_files import (
    czi_stack,
    gatan_file,
    lif_file,
    mrc_file,
    nd2_file,
    zarr_files,
    zipped,
)
from texture_scale.reading import open_image
from texture_scale.types import Samples

SLIDE_PX, TILE_PX = 40_000, 512
REGION_FLOOR_S, REGION_FLOOR_MB = 1, 600
# Ten times the frames may cost this many times as much.
GROWTH_FLOOR = 12

_MEASURE_REGION = """
import sys, time, pathlib, texture_scale as ts
ts.estimate(sys.argv[1], region="0,0,256")
start = time.process_time()
ts.estimate(sys.argv[1], region="20000,20000,2048")
print(time.process_time() - start, pathlib.Path("/proc/self/status").read_text())
"""


def _animation(format: str, **options: object) -> Callable[[Samples], bytes]:
    def save(stack: Samples) -> bytes:
        first, *others = map(Image.fromarray, stack)
        return pillow_file(first, format, save_all=True, append_images=others, **options)

    return save


def _heic(stack: Samples) -> bytes:
    images = pillow_heif.HeifFile()
    for frame in stack:
        images.add_frombytes("L", frame.shape[::-1], frame.tobytes())
    images.save(buffer := io.BytesIO(), enc_params={"preset": "ultrafast"})
    return buffer.getvalue()


STACKS: dict[str, Callable[[Samples], bytes]] = {
    "GIF": _animation("GIF"),
    "APNG": _animation("PNG", compress_level=1),
    "WebP": _animation("WEBP", method=0),
    "AVIF": _animation("AVIF", speed=10),
    "HEIC": _heic,
    "TIFF": lambda stack: tiff_file(stack, compression="zlib", metadata=None),
    "OME-TIFF": lambda stack: tiff_file(stack, ome=True),
    "CZI": lambda stack: czi_stack(stack[:, None, None]),
    "ND2": lambda stack: nd2_file(stack[:, None, None]),
    "LIF": lambda stack: lif_file(stack[:, None, None]),
    "MRC": mrc_file,
    "DM4": lambda stack: gatan_file(stack.astype("u2")),
    "OME-Zarr": lambda stack: zipped(zarr_files(stack[:, None, None], chunks=(1, 1, 1, 256, 256))),
}


def _every_plane_s(data: bytes) -> float:
    """Processor time, which includes the threads of any decoder."""
    times = []
    for _ in range(5):
        start = time.process_time()
        with open_image(data) as image:
            for plane in image.planes:
                image.load(plane.page)
        times.append(time.process_time() - start)
    return float(np.median(times))


def stacks() -> bool:
    frames = np.stack([np.roll(texture(width=256), shift, axis=1) for shift in range(200)])
    growths = []
    for name, save in STACKS.items():
        few, many = (_every_plane_s(save(frames[:count])) for count in (20, 200))
        growths.append(many / few)
        print(f"{name}: {1000 * many / 200:.2f} ms a frame; 10× the frames cost {many / few:.1f}×")
    return max(growths) <= GROWTH_FLOOR


def photograph() -> None:
    colour = np.dstack([texture(family, 1000, 1000) for family in ("cells", "dots", "weave")])
    data = pillow_file(np.tile(colour, (3, 4, 1)), "JPEG", quality=90)
    print(f"12-megapixel colour JPEG: {1000 * seconds(lambda: ts.load(data), 5):.0f} ms")


def slide() -> bool:
    tile = zlib.compress(texture(width=TILE_PX, height=TILE_PX).tobytes(), 1)
    tiles = (tile for _ in range((SLIDE_PX // TILE_PX + 1) ** 2))
    with tempfile.TemporaryDirectory() as folder:
        path, shape = Path(folder, "slide.tif"), (SLIDE_PX, SLIDE_PX)
        options = {"tile": (TILE_PX, TILE_PX), "compression": "zlib", "bigtiff": True}
        tifffile.imwrite(path, tiles, shape=shape, dtype="u1", **options)
        report = subprocess.check_output([sys.executable, "-c", _MEASURE_REGION, path], text=True)
    time_s, held_mb = float(report.split()[0]), peak_mb(report)
    print(f"2048 px of a 1.6-gigapixel TIFF, estimated: {1000 * time_s:.0f} ms, {held_mb:.0f} MB")
    return time_s < REGION_FLOOR_S and held_mb < REGION_FLOOR_MB


if __name__ == "__main__":
    photograph()
    sys.exit(not all([slide(), stacks()]))
