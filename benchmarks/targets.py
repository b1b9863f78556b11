"""The speed that the project holds itself to. Part of `python -m benchmarks.speed`."""

import http.client
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import httpx
import numpy as np
from skimage import data

import texture_scale as ts
from benchmarks.inputs import Files, photograph, write_jpeg
from benchmarks.unit import dct_seconds, seconds
from tests.server import Server
from texture_scale.estimators import METHODS
from texture_scale.structure.phases import measure_phases

COMMAND = str(Path(sys.executable).with_name("texture-scale"))

# What was measured, the figure, its unit, the floor and the aim.
Row = tuple[str, float, str, float, float | None]

_METHOD_DCTS = {
    "robust": (25, 12),
    "simplified": (25, 15),
    "complete": (55, 35),
    "neural": (600, 250),
}
# Processor time is counted in ticks of 10 ms, so a run must be long.
_REQUESTS = 200


def sender(
    server: Server, path: str, files: dict[str, Path], **fields: object
) -> Callable[[], None]:
    """A call that posts a file. The client shares the cores, so its own work is kept small."""
    contents = {name: file.read_bytes() for name, file in files.items()}
    request = httpx.Request("POST", server.url, files=contents, data=fields)
    body, headers = request.read(), dict(request.headers)
    connection = http.client.HTTPConnection("127.0.0.1", server.port)

    def send() -> None:
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise RuntimeError(content)

    return send


def _extra_seconds(work: Callable[[], object], base: Callable[[], object]) -> float:
    """By turns, so that a drift in the machine's speed cancels."""
    return statistics.median(seconds(work, 3) - seconds(base, 3) for _ in range(15))


def _server_seconds(server: Server, send: Callable[[], None]) -> float:
    """The server's processor time for one request, without its workers'."""

    def run() -> float:
        before = sum(server.process.cpu_times()[:2])
        for _ in range(_REQUESTS):
            send()
        return (sum(server.process.cpu_times()[:2]) - before) / _REQUESTS

    send()
    return statistics.median(run() for _ in range(5))


def _library(folder: Path, dct: float) -> Iterator[Row]:
    arrays = [photograph(640, 640, name) for name in ("gravel", "grass", "brick")]

    def slowest(measure: Callable[..., object], *more: object) -> float:
        return max(seconds(partial(measure, array, *more)) for array in arrays) / dct

    for name, limits in _METHOD_DCTS.items():
        if METHODS[name].available:
            yield f"`{name}`", slowest(ts.estimate, name), "DCTs", *limits
    colour = data.immunohistochemistry()
    stained = partial(ts.estimate, cv2.resize(colour, (640, 640), interpolation=cv2.INTER_CUBIC))
    yield "`robust` in colour", seconds(stained) / dct, "DCTs", *_METHOD_DCTS["robust"]
    found = max(seconds(partial(ts.find_specimen, ts.load(array))) for array in arrays)
    yield "Finding the specimen", found / dct, "DCTs", 4, None
    yield "`analyse`", slowest(ts.analyse), "DCTs", 110, 55
    large = write_jpeg(folder / "2048.jpg", photograph(2048, 2048))
    yield "The same on a 2048 px JPEG", seconds(partial(ts.analyse, large)) / dct, "DCTs", 300, 100
    phases = np.float32(data.binary_blobs(518, rng=0))
    sampling = seconds(partial(measure_phases, phases)) / dct
    yield "Sampling of one phase at 518 px", sampling, "DCTs", 30, 10
    yield "`scale_map`", slowest(ts.scale_map), "DCTs", 140, 70
    yield "`similarity`", slowest(ts.similarity, arrays[0][::-1]), "DCTs", 90, 45


def _service(files: Files, folder: Path, dct: float) -> Iterator[Row]:
    small = files[640, "jpg"]
    start = time.perf_counter()
    with Server(folder, [COMMAND], workers=2) as server:
        yield "`serve` until ready", time.perf_counter() - start, "s", 4, None
        idle = max(worker.memory_info().rss for worker in server.workers()) / 2**20
        yield "An idle worker", idle, "MB", 250, 120
        post = partial(sender, server, "/estimate")
        plain = post({"image": small})
        own = _server_seconds(server, plain) / dct
        yield "The server's own processor time for `POST /estimate`", own, "DCTs", 2, 1
        extra = _extra_seconds(post({"image": small}, explain=True), plain) / dct
        yield "The page's picture, curve and BIF map, over a plain request", extra, "DCTs", 60, 25
        large = seconds(post({"image": files[4000, "jpg"]})) / dct
        yield "4000×3000 JPEG, upload to answer", large, "DCTs", 180, 100


def _command_line(image: Path) -> Iterator[Row]:
    def cold(*arguments: object) -> float:
        command = [COMMAND, *map(str, arguments)]
        return seconds(partial(subprocess.run, command, check=True, capture_output=True), 5)

    yield "`texture-scale --help`", cold("--help"), "s", 0.3, None
    yield "One image from a cold command line", cold("estimate", image), "s", 1.5, None
    if METHODS["neural"].available:
        yield "The same with `neural`", cold("estimate", image, "--method", "neural"), "s", 4, 2


def targets(files: Files, folder: Path) -> Iterator[Row]:
    dct = dct_seconds()
    yield from _library(folder, dct)
    yield from _service(files, folder, dct)
    yield from _command_line(files[640, "jpg"])
