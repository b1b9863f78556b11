"""Real pools, a real Dask cluster, and what happens when their processes are killed."""

import os
import signal

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from tests.batches import (
    dask_cluster,
    pngs,
    rows_of,
    run,
    sample,
    stack,
    start,
    wait_for,
    wait_for_rows,
    write,
)
from tests.image_files import tiff_file
from tests.needs import need_extra
from tests.server import is_alive
from texture_scale.experiments import measure
from texture_scale.tables import BOM, csv_text
from texture_scale_app.batch.journal import open_journal
from texture_scale_app.batch.workers import WorkerLost, Workers
from texture_scale_app.outputs import OutputConflict


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """A folder, and the CSV of its rows from the library."""
    scratch = tmp_path_factory.mktemp("experiment")
    write(folder := scratch / "images", pngs(50) | {"img30.tif": stack(9)})
    with threadpool_limits(1):
        rows = measure(folder, "estimate")
    return folder, (BOM + csv_text(list(rows[0]), rows)).encode()


def test_dask_gives_the_same_rows_even_when_a_worker_is_killed(experiment, tmp_path):
    need_extra("cluster")
    folder, expected = experiment
    wounded = tmp_path / "wounded.csv"
    with dask_cluster(tmp_path / "cluster") as (address, workers):
        batch = start("estimate", folder, "--scheduler", address, "-o", wounded)
        wait_for_rows(wounded, 3)
        workers[0].kill()
        assert len(wounded.read_bytes()) < len(expected)
        assert batch.wait(300) == 0
        write(tmp_path, {"slide.tif": tiff_file(np.tile(sample(0), (3, 3)), tile=(256, 256))})
        options = ("--tile", 256, "--overlays", tmp_path, "--scheduler", address)
        tiled = run("estimate", tmp_path / "slide.tif", *options, "--format", "csv")
    assert len({row["jnd"] for row in rows_of(tiled.stdout)}) == 1
    assert (b"9 measured" in tiled.stderr, (tmp_path / "slide.tif.estimate.png").exists()) == (
        True,
        True,
    )
    assert wounded.read_bytes() == expected


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_run_stopped_halfway_resumes_to_the_same_rows(experiment, cli, tmp_path, blow):
    folder, expected = experiment
    output = tmp_path / "rows.csv"
    batch = start("estimate", folder, "-j", 2, "-o", output)
    wait_for_rows(output, 10)
    batch.suspend()
    children = batch.children()
    with pytest.raises(OutputConflict, match="Another run"), open_journal(output):
        pass
    batch.send_signal(blow)
    batch.resume()
    assert batch.wait(60) != 0
    wait_for(lambda: not any(map(is_alive, children)))
    written = len(rows_of(output.read_bytes()))
    assert written < len(rows_of(expected))

    with threadpool_limits(1):
        totals = cli(f"estimate {folder} -o {output}").stderr
    assert int(totals.split()[2]) >= written
    assert output.read_bytes() == expected


def test_a_worker_that_dies_costs_only_its_own_item(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    # SIGCHLD is ignored, and SIGKILL ends whichever worker raises it.
    items = [*[signal.SIGCHLD] * 5, signal.SIGKILL, *[signal.SIGCHLD] * 40]
    with Workers(2) as workers:
        answers = list(workers.map(signal.raise_signal, items))
    assert [item for item, _ in answers] == items
    assert [i for i, (_, answer) in enumerate(answers) if isinstance(answer, WorkerLost)] == [5]
