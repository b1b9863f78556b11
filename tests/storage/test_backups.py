import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

import texture_scale_app
from tests.study.running import rows_of
from texture_scale_app.cli import main
from texture_scale_app.storage import feedback, studies
from texture_scale_app.storage.database import MIGRATIONS, Database

# A rating, and a window study with one answer, as version 0.1.0 wrote them.
RELEASED_ROWS = """
    INSERT INTO feedback VALUES ('a', 'then', 'about_right', 'fine', 'robust', 'v', 1, 2, 3, 4);
    INSERT INTO studies VALUES (7, 'link', 'Old', 'window', '2027-01-01', 1, 1, 200, 2, 'robust-1');
    INSERT INTO study_images VALUES (7, 0, 'wool.tif', 70, x'00');
    INSERT INTO study_participants VALUES (1, 7, 1, 'token');
    INSERT INTO study_trials
        VALUES (1, 1, 'then', 0, 0, NULL, NULL, NULL, 'later', 900, 1, 2, 64, NULL, NULL);
    PRAGMA user_version=2
"""


def write_database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


@pytest.fixture
def released(tmp_path):
    schema = "".join(file.read_text() for file in MIGRATIONS[:2])
    return write_database(tmp_path / "released.sqlite3", schema + RELEASED_ROWS)


@pytest.fixture
def live(tmp_path):
    return Database(tmp_path / "data/live.sqlite3")


def run(database, *arguments, **options):
    env = {"TEXTURE_SCALE_DATABASE": str(database.path)}
    return CliRunner().invoke(main, map(str, arguments), env=env, catch_exceptions=False, **options)


def rate(database, comment):
    feedback.save(database, feedback.Rated("b", "robust", "v", 1, 2, 3, 4), "about_right", comment)


def comments(database):
    return [row["comment"] for row in feedback.rows(database)]


def test_a_database_of_the_first_release_opens_whole(released):
    database = Database(released)
    (row,) = rows_of(run(database, "study", "export", 7).stdout)
    assert (row["image"], row["window_px_640"], row["page"]) == ("wool.tif", "64.0", "2")
    assert studies.by_link(database, "link").shown == studies.Shown(page=2)
    assert comments(database) == ["fine"]
    assert run(database, "study", "leave-out", 7, "P1").exit_code == 0


def test_restore_migrates_a_backup_from_standard_input(released, live):
    done = run(live, "restore", "-", input=released.read_bytes())
    assert "Ratings: 1. Studies: 1." in done.stdout
    assert [path.name for path in live.path.parent.iterdir()] == [live.path.name]
    assert comments(live) == ["fine"]


def test_restore_asks_before_replacing_data_and_then_keeps_it(released, live):
    rate(live, "newer")
    before, inode = released.read_bytes(), live.path.stat().st_ino
    assert "--overwrite" in run(live, "restore", released).stderr
    assert comments(live) == ["newer"]
    kept = Path(run(live, "restore", released, "--overwrite").stdout.split("kept in ")[1].strip())
    assert (comments(live), comments(Database(kept))) == (["fine"], ["newer"])
    # The same file, and so the same owner.
    assert (live.path.stat().st_ino, released.read_bytes()) == (inode, before)


def test_a_backup_replaces_a_damaged_database(live, tmp_path):
    rate(live, "saved")
    assert run(live, "backup", tmp_path / "copy").exit_code == 0
    live.path.write_bytes(b"damage" * 999)
    assert "cannot be read" in run(live, "restore", tmp_path / "copy").stderr
    assert run(live, "restore", tmp_path / "copy", "--overwrite").exit_code == 0
    assert comments(live) == ["saved"]
    assert [kept.read_bytes()[:6] for kept in live.path.parent.glob("*.before-*")] == [b"damage"]


def test_what_is_no_whole_backup_changes_nothing(released, live, tmp_path):
    rate(live, "stays")
    whole = released.read_bytes()
    foreign = write_database(tmp_path / "foreign", "CREATE TABLE t (x); PRAGMA user_version=3")
    for content, message in (
        (b"", "empty"),
        (b"rated_at,rating\n" * 99, "no backup"),
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-4096] + bytes(4096), "damaged|cut short"),
        (foreign.read_bytes(), "another program"),
        (write_database(released, "PRAGMA user_version=99").read_bytes(), "newer"),
    ):
        assert re.search(message, run(live, "restore", "-", "--overwrite", input=content).stderr)
    assert comments(live) == ["stays"]
    assert list(live.path.parent.iterdir()) == [live.path]


def test_no_statement_needs_more_than_sqlite_3_34():
    later = r"\b(RETURNING|DROP COLUMN|STRICT|MATERIALIZED|(RIGHT|FULL) JOIN|unixepoch)\b|->>"
    storage = Path(texture_scale_app.__file__).with_name("storage")
    files = [*storage.glob("*.py"), *MIGRATIONS]
    assert [file.name for file in files if re.search(later, file.read_text("utf-8"))] == []
