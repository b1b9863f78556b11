"""Transactions on the SQLite file, and its versioned schema."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from texture_scale.errors import TextureScaleError

# File n takes a database from version n − 1 to n. A released file never changes.
MIGRATIONS = sorted(Path(__file__).with_name("schema").glob("*.sql"))


class StorageUnavailable(TextureScaleError):
    code = "storage_unavailable"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    """Each use opens its own connection, so storage that was full or read-only can come back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # SQLite makes rivals sleep and retry, which starves some. Threads queue here instead.
        self._turn = threading.RLock()
        # Writers wait for the disk. They queue here first, so a reader is behind one at most.
        self._turn_to_write = threading.RLock()

    def must_exist(self) -> "Database":
        """For commands that only read, where a wrong path must not look like an empty database."""
        if not self.path.is_file():
            raise StorageUnavailable(
                f"There is no database at {self.path}. "
                "Set TEXTURE_SCALE_DATABASE to the file that the service uses."
            )
        return self

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.connection() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._turn_to_write, self.connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """To the current schema, outside any transaction."""
        with self._turn:
            try:
                connection = self._open()
            except (OSError, sqlite3.Error) as error:
                raise _unavailable(error) from error
            with closing(connection):
                try:
                    # EXTRA also syncs the folder, so a commit outlasts a power cut.
                    connection.executescript("PRAGMA synchronous=EXTRA; PRAGMA foreign_keys=ON")
                    migrate(connection)
                    yield connection
                except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
                    raise  # The statement is at fault, not the storage.
                except sqlite3.DatabaseError as error:
                    raise _unavailable(error) from error

    def _open(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # Comments are for the operator only.
        connection = sqlite3.connect(self.path, timeout=10, isolation_level=None)
        connection.row_factory = sqlite3.Row
        return connection


def _unavailable(error: Exception) -> StorageUnavailable:
    cause = error.strerror if isinstance(error, OSError) else error
    return StorageUnavailable(
        f"The database cannot be used ({cause}), so nothing was saved. "
        "The operator should check its disk and permissions. Estimates still work."
    )


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    if version_of(connection) > len(MIGRATIONS):
        raise StorageUnavailable("The database is from a newer texture-scale. Upgrade to use it.")
    while (start := version_of(connection)) < len(MIGRATIONS):
        script = MIGRATIONS[start].read_text("utf-8")
        try:
            connection.executescript(
                f"BEGIN IMMEDIATE; {script}; PRAGMA user_version={start + 1}; COMMIT"
            )
        except sqlite3.OperationalError:
            connection.rollback()
            if version_of(connection) == start:  # Otherwise another process has just done it.
                raise
