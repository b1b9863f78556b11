"""A hidden file beside the output. It remembers finished work, and which files are this run's."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from texture_scale_app.batch.plan import Step, absolute
from texture_scale_app.batch.work import Outcome, digest
from texture_scale_app.outputs import OutputConflict

# Nothing is committed before `begin`, so a refused run changes nothing. The tables that
# version 0.1.0 keeps in this file have other names, and are never touched.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -256;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS settings (json TEXT);
CREATE TABLE IF NOT EXISTS written (path TEXT PRIMARY KEY, before TEXT, after TEXT);
CREATE TABLE IF NOT EXISTS measured (
    file TEXT, part TEXT, fingerprint TEXT, outcome TEXT, PRIMARY KEY (file, part)
);
"""


class Journal:
    """Paths are stored as JSON, since a file's name need not be valid text."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @property
    def settings(self) -> dict[str, Any] | None:
        found = self._database.execute("SELECT json FROM settings").fetchone()
        return dict(json.loads(found[0])) if found else None

    def files(self) -> list[str]:
        """Those that have good rows."""
        query = "SELECT DISTINCT file FROM measured"
        return [json.loads(file) for (file,) in self._database.execute(query)]

    def begin(self, settings: Mapping[str, Any], kept_files: set[str]) -> None:
        """Forgets the work on every other file."""
        others = [(json.dumps(file),) for file in self.files() if file not in kept_files]
        self._database.executemany("DELETE FROM measured WHERE file = ?", others)
        self._database.execute("DELETE FROM settings")
        self._database.execute("INSERT INTO settings VALUES (?)", [json.dumps(settings)])
        self._database.execute("COMMIT")

    def recall(self, step: Step) -> list[Outcome] | None:
        """The step's outcomes, if all were good and neither the file nor its options changed."""
        if step.content is None:
            return None
        query = "SELECT outcome FROM measured WHERE file = ? AND part = ? AND fingerprint = ?"
        found = [
            self._database.execute(query, (*key, _fingerprint(step))).fetchone()
            for key in _keys(step)
        ]
        return [Outcome(*json.loads(text)) for (text,) in found] if found and all(found) else None

    def remember(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        """A failure is not kept, since its cause may pass."""
        for key, outcome in zip(_keys(step), outcomes, strict=False):
            if not outcome.failed:
                text = json.dumps([outcome.record, outcome.planes_in_file, outcome.thumbnail])
                values = (*key, _fingerprint(step), text)
                self._database.execute("REPLACE INTO measured VALUES (?, ?, ?, ?)", values)

    def forget(self, step: Step, index: int) -> bool:
        """Drop what is known of one part of the step, or else of its file. False if nothing was."""
        keys = _keys(step)
        where = "file = ? AND part = ?" if keys else "file = ?"
        key = keys[index] if keys else [json.dumps(step.task.source.path)]
        return self._database.execute(f"DELETE FROM measured WHERE {where}", key).rowcount > 0

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        self._database.execute("BEGIN")
        with self._database:
            yield

    def will_write(self, path: Path, before: str | None, after: str) -> None:
        """Both digests count as ours, since the run can be killed on either side of the write."""
        values = json.dumps(absolute(path)), before, after
        self._database.execute("REPLACE INTO written VALUES (?, ?, ?)", values)

    def has_written(self, path: Path) -> bool:
        return bool(self._digests(path))

    def is_as_written(self, path: Path) -> bool:
        digests = self._digests(path)
        return bool(digests) and digest(path) in digests

    def _digests(self, path: Path) -> tuple[str | None, ...]:
        query = "SELECT before, after FROM written WHERE path = ?"
        return self._database.execute(query, [json.dumps(absolute(path))]).fetchone() or ()


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """Holds a lock, so that two runs cannot write one output."""
    path = output.with_name(f".{output.name}.resume")
    is_new = not path.exists()
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            database.executescript(_SCHEMA)
            journal = Journal(database)
            try:
                yield journal
            except OutputConflict:
                if is_new and journal.settings is None:
                    database.close()
                    path.unlink()  # A refused run leaves nothing behind.
                raise
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise OutputConflict(f"Another run is writing {output}. Wait for it to end.") from None
        raise OutputConflict(
            f"Progress cannot be kept in {path}: {error}. Check that the folder is writable "
            "and has space, or delete that file."
        ) from error


def _keys(step: Step) -> list[tuple[str, str]]:
    file = json.dumps(step.task.source.path)
    return [(file, f"{part.page} {part.tile}") for part in step.task.parts or ()]


def _fingerprint(step: Step) -> str:
    return ascii((step.content, step.task.source.selection, step.pictures_in, step.task.thumbnail))
