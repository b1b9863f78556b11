"""The service under faults. A suspended worker stands in for a slow or hung one."""

import http.client
import json
import re
import signal
import socket
import sys
import time
from contextlib import closing, contextmanager

import numpy as np
import psutil
import pytest

from tests.needs import need
from tests.server import Server, is_alive
from tests.service.samples import error_of, multipart, photo, rate, request_head, tiff


@pytest.fixture(autouse=True)
def linux():
    need(sys.platform == "linux", "needs Linux's signals and resource limits")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A service with one worker and tight limits, for the faults that it recovers from."""
    limits = {"max_queue": 1, "max_upload_mb": 2, "max_in_flight_mb": 2, "upload_timeout_s": 3}
    with Server(tmp_path_factory.mktemp("small"), **limits) as running:
        yield running


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def gauge(server, name):
    return float(re.search(rf"\ntexture_scale_{name} (.*)", server.client.get("/metrics").text)[1])


@contextmanager
def sending(server, data):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(data)
        yield connection


def answer(connection):
    with closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return response.status, json.load(response)


def forbid_file_writes(server):
    for process in (server.process, *server.workers()):
        process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))


def test_dead_worker_costs_only_its_own_request(small):
    (worker,) = small.workers()
    worker.suspend()
    with sending(small, multipart(photo())) as doomed:
        until(lambda: gauge(small, "jobs") == 1)
        with sending(small, multipart(photo())) as queued:
            until(lambda: gauge(small, "jobs") == 2)
            worker.kill()
            status, body = answer(doomed)
            assert (status, body["error"]["code"]) == (503, "worker_lost")
            assert answer(queued)[0] == 200
    (idle,) = small.workers()
    idle.kill()
    until(lambda: not idle.is_running())
    assert small.post("/estimate", photo()).status_code == 200


def test_hung_worker_is_replaced(tmp_path):
    with Server(tmp_path, job_timeout_s=3) as server:
        (worker,) = server.workers()
        worker.suspend()
        assert error_of(server.post("/estimate", photo()), 503)["code"] == "worker_timeout"
        assert not is_alive(worker)
        assert server.post("/estimate", photo()).status_code == 200


def test_full_queue_says_retry_and_work_of_clients_that_left_is_dropped(small):
    small.workers()[0].suspend()
    with sending(small, multipart(photo())), sending(small, multipart(photo())):
        until(lambda: gauge(small, "jobs") == 2)
        refused = small.post("/estimate", photo())
        assert error_of(refused, 503)["code"] == "overloaded"
        assert int(refused.headers["Retry-After"]) > 0
        assert small.client.get("/healthz").status_code == 200
    until(lambda: gauge(small, "jobs") == 0)
    assert small.post("/estimate", photo()).status_code == 200
    assert 'route="/estimate",status="499"} 2.0' in small.client.get("/metrics").text


def test_sigterm_to_every_process_drains_and_leaves_no_worker(tmp_path):
    with Server(tmp_path) as server:
        (worker,) = server.workers()
        worker.suspend()
        with sending(server, multipart(photo())) as waiting:
            until(lambda: gauge(server, "jobs") == 1)
            for process in (server.process, worker):
                process.send_signal(signal.SIGTERM)
            until(lambda: "Shutting down" in server.log.read_text())
            worker.resume()
            assert answer(waiting)[0] == 200
        server.process.wait(30)
        assert not is_alive(worker)


def test_no_worker_outlives_a_killed_server(tmp_path):
    with Server(tmp_path, workers=2) as server:
        workers = server.workers()
        assert len(workers) == 2
        server.process.kill()
        until(lambda: not any(map(is_alive, workers)))


def test_large_upload_touches_no_file_and_a_full_disk_stops_only_ratings(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 4096, (3200, 3200), np.uint16)
    content = tiff(pixels)
    assert len(content) > 20e6
    with Server(tmp_path) as server:
        forbid_file_writes(server)
        estimate = server.post("/estimate", content, overlay=True)
        assert estimate.status_code == 200
        refused = rate(server, estimate_id=estimate.json()["estimate_id"])
        assert error_of(refused, 503)["code"] == "storage_unavailable"
        server.process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        assert rate(server, estimate_id=estimate.json()["estimate_id"]).status_code == 201


def test_refused_uploads_do_not_pile_up(server):
    stack = tiff(np.zeros((3, 1200, 1200), np.uint16), imagej=True)
    mistakes = [(stack, {}), (stack, {"page": 9}), (stack[: len(stack) // 2], {"page": 3})]

    def memory_after(rounds):
        for content, fields in mistakes * rounds:
            error_of(server.post("/estimate", content, **fields), 422)
        return sum(each.memory_info().rss for each in (server.process, *server.workers()))

    before = memory_after(2)
    assert memory_after(12) - before < 5 * len(stack)


def test_declared_gigabyte_is_refused_before_it_is_sent(server):
    with sending(server, request_head(f"Content-Length: {10**9}")) as connection:
        status, body = answer(connection)
    assert status == 413
    assert "command line" in body["error"]["message"]


def test_bodies_are_bounded_in_size_sum_and_pace(small):
    opening = multipart(b"").partition(b"\r\n\r\n")[2].removesuffix(b"\r\n--b--\r\n")
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    undeclared = iter([opening, *[bytes(2**20)] * 3])
    error_of(small.client.post("/estimate", content=undeclared, headers=headers), 413)

    large = photo() + bytes(2**20)
    with sending(small, multipart(bytes(1_900_000))[:-10]) as stalled:
        until(lambda: gauge(small, "upload_bytes") > 1_800_000)
        assert error_of(small.post("/estimate", large), 503)["code"] == "overloaded"
        status, body = answer(stalled)
        assert (status, body["error"]["code"]) == (408, "upload_stalled")
    assert small.post("/estimate", large).status_code == 200
