"""How many workers there are, and what is sent to Dask's."""

import os
import pickle
import sys
from types import SimpleNamespace

import pytest

from texture_scale_app.batch.workers import Cluster
from texture_scale_app.workers import worker_count


@pytest.mark.skipif(sys.platform != "linux", reason="affinity and quotas are Linux's")
def test_the_default_count_follows_affinity_and_a_containers_quota(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(5)))
    (quota := tmp_path / "cpu.max").write_text("max 100000")
    exists, real_open, stand_in = os.path.exists, open, {"/sys/fs/cgroup/cpu.max": quota}
    monkeypatch.setattr(os.path, "exists", lambda path: exists(stand_in.get(path, path)))
    monkeypatch.setattr("builtins.open", lambda p, *a, **k: real_open(stand_in.get(p, p), *a, **k))
    assert worker_count() == 5
    quota.write_text("250000 100000")
    assert worker_count() == 3


@pytest.mark.parametrize(("platform", "expected"), [("win32", 61), ("linux", 100)])
def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert worker_count(100) == expected


def test_dask_is_sent_names_and_no_bytecode():
    cluster = Cluster.__new__(Cluster)
    # Plain pickle refuses whatever cannot travel by name.
    cluster._client = SimpleNamespace(submit=lambda job, pure: pickle.loads(pickle.dumps(job)))
    assert cluster._submit(abs, -2).args == (abs, -2)
