"""The service under overload and faults, on loopback: `python -m benchmarks.load [SECONDS]`.

64 clients send good and bad files of mixed sizes and formats to each measure, and rate their
estimates, while a worker is killed every five seconds.
It exits with an error if a promise of docs/deployment.md is broken.
"""

import random
import socket
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import numpy as np
import psutil

from tests.image_files import texture
from tests.instrument_files import MAKERS
from tests.server import Server
from tests.service.samples import encode, micrograph, photo, request_head, tiff
from texture_scale import synthetic

CLIENTS = 64
WORKERS = 2
KILL_EVERY_S = 5
ROUTES = {"/estimate": 6, "/analyse": 3, "/map": 1}
# Under the bound of docs/deployment.md, which also covers the files of `benchmarks.memory`.
MEMORY_BOUND_MB = 1200 + 1500 * WORKERS


def uploads() -> dict[bytes, int]:
    """Each file, and how often it is sent."""
    tile = np.uint8(255 * synthetic.cells(1000).clip(0, 1))
    large = np.tile(tile, (4, 4))
    return {
        photo(256): 20,
        photo(640, format="JPEG"): 30,
        photo(1000): 10,
        encode(large[:3000], "JPEG"): 8,
        encode(np.tile(tile, (8, 8)), "JPEG"): 1,
        tiff(large * np.uint16(16)): 3,
        tiff(np.dstack([large * np.uint16(16)] * 3)): 1,
        **{write(texture()): 1 for write in MAKERS.values()},
        micrograph(): 5,
        photo(640)[:9000]: 5,
        photo(100): 5,
        b"%PDF-1.7": 5,
        b"": 2,
    }


def client(url: str, files: dict[bytes, int], seed: int, end: float) -> Counter[str]:
    rng, seen = random.Random(seed), Counter[str]()
    with httpx.Client(base_url=url, timeout=90, trust_env=False, verify=False) as http:
        while time.time() < end:
            (content,) = rng.choices(list(files), list(files.values()))
            (route,) = rng.choices(list(ROUTES), list(ROUTES.values()))
            answer = http.post(route, files={"image": content}, data={"downscale": True})
            if answer.is_success:
                seen[f"200 {route}"] += 1
                if route != "/estimate":
                    continue
                rating = {"estimate_id": answer.json()["estimate_id"], "rating": "about_right"}
                rating["rater"] = f"{seed}-{seen.total()}"
                seen[f"rating {http.post('/feedback', json=rating).status_code}"] += 1
            else:
                seen[f"{answer.status_code} {answer.json()['error']['code']}"] += 1
                if answer.status_code == 503:
                    time.sleep(int(answer.headers["Retry-After"]))
    return seen


def crowd(url: str, seconds: float) -> Counter[str]:
    files = uploads()
    end = time.time() + seconds
    with ThreadPoolExecutor(CLIENTS) as threads:
        return sum(threads.map(lambda n: client(url, files, n, end), range(CLIENTS)), Counter())


def memory_mb(server: Server) -> float:
    total = 0
    for process in (server.process, *server.workers()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20


def refusals(server: Server) -> dict[str, bool]:
    """Time the refusal of two inputs that are far too large."""
    gif = bytearray(photo(256, format="GIF"))
    gif[6:10] = (50_000).to_bytes(2, "little") * 2
    before, start = memory_mb(server), time.perf_counter()
    code = server.post("/estimate", bytes(gif), downscale=True).json()["error"]["code"]
    header_s, start = time.perf_counter() - start, time.perf_counter()
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(request_head(f"Content-Length: {2**30}"))
        status = connection.recv(12)
        body_s = time.perf_counter() - start
        for _ in range(1024):  # A client that sends on regardless.
            connection.sendall(bytes(2**20))
    growth = memory_mb(server) - before
    return {
        f"50,000×50,000 header: {code} in {header_s * 1000:.0f} ms": header_s < 1,
        f"1 GB body: {status.decode()} in {body_s * 1000:.0f} ms": body_s < 1 and b"413" in status,
        f"memory grew by {growth:.0f} MB over both": growth < 20,
    }


def overload(server: Server, seconds: float) -> dict[str, bool]:
    pings, peak, kills, next_kill = [], 0.0, 0, time.time() + KILL_EVERY_S
    # The crowd has its own process, so that its threads do not delay the health probe.
    with ProcessPoolExecutor(1) as outside:
        running = outside.submit(crowd, server.url, seconds)
        while not running.done():
            start = time.perf_counter()
            server.client.get("/healthz").raise_for_status()
            pings.append(time.perf_counter() - start)
            peak = max(peak, memory_mb(server))
            if time.time() > next_kill and (workers := server.workers()):
                workers[kills % len(workers)].kill()
                kills, next_kill = kills + 1, time.time() + KILL_EVERY_S
            time.sleep(0.02)
        seen = running.result()  # A hang or a dropped connection raises here.
    print(*(f"{count:6} × {outcome}" for outcome, count in sorted(seen.items())), sep="\n")
    p99 = np.percentile(pings, 99) * 1000
    stored = server.client.get("/feedback/summary").json()["total"]
    lost, sent = seen["503 worker_lost"], seen["200 /estimate"]
    return {
        "no 5xx but 503": not any(o[0] == "5" and not o.startswith("503") for o in seen),
        f"{kills} workers killed cost {lost} requests": lost <= kills,
        f"{stored} ratings stored of {sent} sent": stored == sent > 0,
        f"/healthz p99 {p99:.0f} ms, worst {max(pings) * 1000:.0f} ms": p99 < 100,
        f"peak memory {peak:.0f} MB, bound {MEMORY_BOUND_MB}": peak < MEMORY_BOUND_MB,
    }


def main(seconds: float = 60) -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), workers=WORKERS) as server:
        checks = refusals(server) | overload(server, seconds)
    for claim, holds in checks.items():
        print("ok    " if holds else "FAILED", claim)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
