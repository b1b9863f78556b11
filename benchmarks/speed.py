"""Every feature through every interface: `python -m benchmarks.speed [--targets-only]`.

It prints the tables of docs/speed.md. Run it on Linux with nothing else running.
"""

import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import texture_scale as ts
from benchmarks.inputs import Files, write_inputs
from benchmarks.targets import sender, targets
from benchmarks.unit import dct_seconds, peak_mb, seconds
from tests.server import Server
from texture_scale import synthetic
from texture_scale.estimators import METHODS

# The command line, reporting its own peak. The kernel's figure for a child includes its parent's.
_WITH_PEAK = (
    "import atexit, sys; from texture_scale_app.cli import main; "
    "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); main()"
)

# A feature's name, its library call, its request and its command's arguments.
Feature = tuple[str, Callable[[], object], Callable[[], None], list[object]]


def features(server: Server, file: Path) -> Iterator[Feature]:
    post, image = partial(sender, server), {"image": file}
    for name in (name for name, method in METHODS.items() if method.available):
        request = post("/estimate", image, method=name)
        yield name, partial(ts.estimate, file, name), request, ["estimate", file, "--method", name]
    yield "analyse", partial(ts.analyse, file), post("/analyse", image), ["analyse", file]
    yield "map", partial(ts.scale_map, file), post("/map", image), ["map", file]
    copy = Path(shutil.copy(file, file.with_stem("copy")))  # `similar` leaves out the query.
    request = post("/similarity", {"a": file, "b": copy})
    yield "similarity", partial(ts.similarity, file, copy), request, ["similar", file, copy]


def cold_command(arguments: list[object]) -> tuple[float, float]:
    """Seconds from start to exit, and peak megabytes."""
    command = [sys.executable, "-c", _WITH_PEAK, *map(str, arguments)]
    start = time.perf_counter()
    status = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return time.perf_counter() - start, peak_mb(status)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def print_features(files: Files, folder: Path, dct: float) -> None:
    measured: dict[tuple[str, int], list[tuple[float, ...]]] = {}
    with Server(folder) as server:
        for (size, _), file in files.items():
            for name, call, request, arguments in features(server, file):
                warm = (seconds(work, 3 if size > 640 else 7) / dct for work in (call, request))
                measured.setdefault((name, size), []).append((*warm, *cold_command(arguments)))
    print("\nEach cell is JPEG / PNG / 16-bit TIFF.")
    print_head("Feature", "Side", "Library, DCTs", "HTTP, DCTs", "Cold command, s", "Its peak, MB")
    names = list(dict.fromkeys(name for name, _ in measured))
    for name, size in sorted(measured, key=lambda key: names.index(key[0])):
        columns = zip(zip(*measured[name, size], strict=True), (0, 0, 1, 0), strict=True)
        cells = (
            " / ".join(f"{value:.{places}f}" for value in values) for values, places in columns
        )
        print_row(f"`{name}`", size, *cells)


def main() -> None:
    dct, missed = dct_seconds(), False
    print(f"One DCT is {dct * 1000:.2f} ms, with Python {platform.python_version()}.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = write_inputs(folder)
        print(f"The 4000×3000 JPEG is {files[4000, 'jpg'].stat().st_size / 1e6:.1f} MB.")
        print_head("One core, 640×640 unless stated", "Measured", "Floor", "Aim")
        for name, figure, unit, floor, aim in targets(files, folder):
            holds = figure <= floor
            missed |= not holds
            print_row(name, f"{figure:.3g} {unit}{'' if holds else ' (missed)'}", floor, aim or "")
        dots = (synthetic.polka(640, period) for period in (8, 9, 16))
        worst = max(seconds(partial(ts.estimate, image, "simplified")) for image in dots)
        print(f"\n`simplified` on exactly periodic dots: at worst {worst / dct:.0f} DCTs")
        if "--targets-only" not in sys.argv:
            print_features(files, folder, dct)
    sys.exit(missed)


if __name__ == "__main__":
    main()
