"""The server process's own work for one `POST /estimate`: `python -m benchmarks.server_time`."""

import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.targets import sender
from benchmarks.unit import dct_seconds
from tests.server import Server
from tests.service.samples import photo

# Processor time is counted in ticks of 10 ms, so a run must be long.
_REQUESTS = 300


def server_seconds(server: Server, send: Callable[[], None]) -> float:
    """Processor time for one request, without the workers', as the median of five runs."""

    def run() -> float:
        before = sum(server.process.cpu_times()[:2])
        for _ in range(_REQUESTS):
            send()
        return (sum(server.process.cpu_times()[:2]) - before) / _REQUESTS

    send()
    return statistics.median(run() for _ in range(5))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        image = Path(folder) / "photo.jpg"
        image.write_bytes(photo(640, format="JPEG"))
        seconds = server_seconds(server, sender(server, "/estimate", {"image": image}))
    print(f"{1000 * seconds:.2f} ms, {seconds / dct_seconds():.2f} DCTs (floor 2, aim 1)")


if __name__ == "__main__":
    main()
