import os

import pytest
from click.testing import CliRunner

from tests.batches import pngs, write
from texture_scale_app.batch import runner
from texture_scale_app.batch.workers import Workers
from texture_scale_app.cli import main


class InProcess(Workers):
    """Spares each test the start of a pool, which test_processes.py covers."""

    def map(self, work, items, known=lambda _: None):
        return ((item, known(item) or work(item)) for item in items)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line beside `exp/fine` and `exp/coarse`, of three images each."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(runner, "Workers", InProcess)
    write(tmp_path, pngs(3, "exp/fine/img{}.png", 12) | pngs(3, "exp/coarse/img{}.png", 40))

    def call(line, status=0):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return call
