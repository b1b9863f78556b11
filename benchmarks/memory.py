"""A worker's memory: `python -m benchmarks.memory`.

First its peak on the costliest files within the default limits, then its growth over many uploads.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.unit import peak_mb
from tests.image_files import texture
from tests.instrument_files import MAKERS
from tests.server import Server
from tests.service.samples import encode, photo, tiff
from texture_scale import synthetic
from texture_scale.estimators import METHODS


def uploads() -> Iterator[tuple[str, bytes, str]]:
    """A name, a file and the method to ask for."""
    grey = np.tile(np.uint8(255 * synthetic.cells(200, 40).clip(0, 1)), (41, 42))
    alpha = np.full_like(grey, 255)
    alpha[:3000] = 0
    webp = encode(np.dstack([grey, grey, grey, alpha]), "WEBP", lossless=True, method=0)
    yield "69-megapixel WebP with transparency", webp, "robust"
    floats = tiff(np.where(alpha, grey, np.nan), compression="zstd")
    yield (
        "69-megapixel float64 TIFF with gaps, padded to 120 MB",
        floats + bytes(120 << 20),
        "robust",
    )
    for method in ("robust", "neural"):
        if METHODS[method].available:
            yield f"640 px with {method}", photo(640), method


def peaks() -> None:
    for name, content, method in uploads():
        with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
            estimate = {"method": method, "pixel_size": "1um", "explain": True}
            for path, fields in (("/estimate", estimate), ("/map", {}), ("/analyse", {})):
                server.post(path, content, downscale=True, **fields).raise_for_status()
            own, worker = (
                peak_mb(Path(f"/proc/{process.pid}/status").read_text())
                for process in (server.process, *server.workers())
            )
        print(f"{name}: server {own:.0f} MB, worker {worker:.0f} MB", flush=True)


def growth(count: int = 200) -> bool:
    """Large files in turn: some accepted, some over the limit on a side, and some cut short."""
    grey = np.tile(texture(width=256), (16, 16))
    forms = [tiff, *(MAKERS[name] for name in ("czi", "nd2", "lif", "mrc", "dm3")), tiff]
    files = [save(part) for part in (grey[:2000, :2000], grey) for save in forms]
    files += [file[: len(file) // 2] for file in files[-4:]]
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), max_side=2048) as server:
        held_mb, statuses = [], Counter[int]()
        for content in islice(cycle(files), count):
            statuses[server.post("/estimate", content).status_code] += 1
            held_mb.append(server.workers()[0].memory_info().rss / 2**20)
    # The first round imports the readers.
    early, late = max(held_mb[len(files) : 2 * len(files)]), max(held_mb[-len(files) :])
    print(f"{count} uploads, {dict(statuses)}: worker {early:.0f} MB early, {late:.0f} MB late")
    return late < 1.1 * early and max(statuses) < 500


if __name__ == "__main__":
    peaks()
    sys.exit(not growth())
