"""What every command shares."""

import errno
import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from texture_scale_app.cli import main


def test_redirected_output_is_utf_8_whatever_the_code_page():
    script = (
        "import click; from texture_scale_app.cli import main; "
        "main.add_command(click.Command('show', help='640\\u00d7640 \\u03c3')); main()"
    )
    env = os.environ | {"PYTHONIOENCODING": "cp437"}
    run = subprocess.run([sys.executable, "-c", script, "-h"], env=env, capture_output=True)
    assert "640×640 σ" in run.stdout.decode("utf-8"), run.stderr


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (
            OSError(errno.EEXIST, "File exists", "out"),
            "out: a file stands where a folder is needed.",
        ),
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full."),
    ],
)
def test_the_systems_errors_are_told_in_words(error, message, monkeypatch):
    def fail():
        raise error

    monkeypatch.setitem(main.commands, "fail", click.Command("fail", callback=fail))
    result = CliRunner().invoke(main, ["fail"])
    assert (result.exit_code, result.stderr) == (1, f"Error: {message}\n")
