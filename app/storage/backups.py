"""Copying the database to a file, and putting such a copy back."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from texture_scale.errors import TextureScaleError
from texture_scale_app import outputs
from texture_scale_app.storage.database import Database, StorageUnavailable, migrate, version_of

_COLUMNS = (
    "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c"
    " WHERE t.type = 'table'"
)
_HOLDS_DATA = "SELECT EXISTS (SELECT * FROM feedback) OR EXISTS (SELECT * FROM studies)"
_HOW_TO_MAKE_ONE = "Give a file that `texture-scale backup` wrote."


class InvalidBackup(TextureScaleError):
    code = "invalid_backup"


def back_up(database: Database, target: Path) -> None:
    """Copy a consistent snapshot to `target`, while the service goes on writing."""
    with outputs.replacing(target) as draft:
        draft.touch(0o600)
        with database.connection() as source, closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)


def restore(database: Database, backup: BinaryIO, overwrite: bool) -> Path | None:
    """Make the database a copy of `backup`. Returns where its former contents are kept, if any.

    SQLite does the copying, so the file keeps its owner and a running service sees all or nothing.
    """
    folder = database.path.parent
    with outputs.writing(database.path):
        folder.mkdir(parents=True, exist_ok=True)
        # In a container, only the database's own volume is sure to have the room.
        with TemporaryDirectory(prefix=".restore-", dir=folder) as staging:
            staged = Path(staging, "backup")
            with staged.open("wb") as file:
                shutil.copyfileobj(backup, file)
            with closing(sqlite3.connect(staged, isolation_level=None)) as source:
                _check_and_migrate(source)
                kept = _set_aside(database, overwrite)
                with database.connection() as target:
                    source.backup(target)
    return kept


def _check_and_migrate(backup: sqlite3.Connection) -> None:
    try:
        (verdict,) = backup.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise InvalidBackup("The backup is damaged, so nothing was restored. Try an older one.")
        if not version_of(backup):
            raise InvalidBackup(f"The file is empty, or is no backup. {_HOW_TO_MAKE_ONE}")
        migrate(backup)
        with closing(sqlite3.connect(":memory:")) as fresh:
            migrate(fresh)
            if set(fresh.execute(_COLUMNS)) - set(backup.execute(_COLUMNS)):
                raise InvalidBackup(f"The file is another program's database. {_HOW_TO_MAKE_ONE}")
    except sqlite3.DatabaseError as error:
        raise InvalidBackup(
            f"The file is cut short, or is no backup ({error}). {_HOW_TO_MAKE_ONE}"
        ) from error


def _set_aside(database: Database, overwrite: bool) -> Path | None:
    """Keep whatever the database holds under another name, even if it cannot be read."""
    if not database.path.exists():
        return None
    try:
        with database.reading() as connection:
            if not connection.execute(_HOLDS_DATA).fetchone()[0]:
                return None
        readable = True
    except StorageUnavailable:
        readable = False
    if not overwrite:
        state = "holds ratings or studies" if readable else "exists, but cannot be read"
        raise outputs.OutputConflict(
            f"{database.path} {state}. Add --overwrite to replace it. A copy of it will be kept."
        )
    stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    kept = database.path.with_name(f"{database.path.name}.before-{stamp}")
    if readable:
        back_up(database, kept)
    else:
        database.path.rename(kept)
    return kept
