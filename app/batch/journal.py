"""A hidden file beside the output that remembers finished work, so that a run can resume."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from texture_scale_app.batch.work import Outcome, Task
from texture_scale_app.outputs import START_AFRESH, OutputConflict

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -256;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS done (
    file TEXT, first_page INTEGER, fingerprint TEXT, outcomes TEXT, PRIMARY KEY (file, first_page)
);
"""


class Journal:
    """The output is rewritten from these entries on every run, so a torn line cannot survive."""

    def __init__(self, database: sqlite3.Connection, output: Path) -> None:
        self._database, self._output = database, output

    def can_resume(self, settings: Mapping[str, Any], files: set[str]) -> bool:
        """Whether the output is this run's, unfinished or not. Raises if it is another's."""
        output = self._output
        if not output.exists() or not (self._fact("settings") or output.stat().st_size):
            return False
        if (earlier := self._fact("settings")) is None:
            raise OutputConflict(f"{output} already exists. {START_AFRESH}")
        for name, value in settings.items():
            if earlier.get(name) != value:
                raise OutputConflict(
                    f"{output} was made with other settings: {name} was "
                    f"{earlier.get(name) or 'not set'}, and is now {value or 'not set'}. "
                    f"{START_AFRESH}"
                )
        if self._fact("finished") not in (None, stamp(output)):
            raise OutputConflict(f"{output} has been edited since it was written. {START_AFRESH}")
        for (key,) in self._database.execute("SELECT DISTINCT file FROM done"):
            if (file := json.loads(key)) not in files:
                raise OutputConflict(
                    f"{output} has a row for {file}, which is not in this run. {START_AFRESH}"
                )
        return True

    def begin(self, settings: Mapping[str, Any], resume: bool) -> None:
        if not resume:
            self._database.execute("DELETE FROM done")
        self._set_fact("finished", None)
        self._set_fact("settings", settings)

    def finish(self) -> None:
        self._set_fact("finished", stamp(self._output))

    def recall(self, task: Task, file_stamp: str) -> list[Outcome] | None:
        """The task's outcomes, unless the file or its own settings have changed since."""
        query = "SELECT outcomes FROM done WHERE file = ? AND first_page = ? AND fingerprint = ?"
        found = self._database.execute(query, _key(task, file_stamp)).fetchone()
        return None if found is None else [Outcome(*fields) for fields in json.loads(found[0])]

    def remember(self, task: Task, file_stamp: str, outcomes: list[Outcome]) -> None:
        # A failure is tried again, since its cause may have passed.
        if not any("error" in outcome.record for outcome in outcomes):
            text = json.dumps([[o.record, o.planes_in_file, o.thumbnail] for o in outcomes])
            self._database.execute(
                "REPLACE INTO done VALUES (?, ?, ?, ?)", (*_key(task, file_stamp), text)
            )

    def _fact(self, name: str) -> Any:
        found = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return found and json.loads(found[0])

    def _set_fact(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """Holds a lock, so that two runs cannot write one output."""
    path = output.with_name(f".{output.name}.resume")
    try:
        database = sqlite3.connect(path, timeout=0, isolation_level=None)
        try:
            database.executescript(_SCHEMA)
            try:
                yield Journal(database, output)
            except OutputConflict:
                if not database.execute("SELECT 1 FROM facts").fetchone():
                    database.close()
                    path.unlink()  # A refused run leaves nothing behind.
                raise
        finally:
            database.close()
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise OutputConflict(f"Another run is writing {output}. Wait for it to end.") from None
        raise OutputConflict(
            f"Progress cannot be kept in {path}: {error}. Check that the folder is writable "
            "and has space, or delete that file."
        ) from error


def stamp(path: str | Path) -> str:
    """Changes whenever the file does."""
    try:
        status = Path(path).stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _key(task: Task, file_stamp: str) -> tuple[str, int, str]:
    fingerprint = (file_stamp, task.pages, task.region, task.pixel_size, task.thumbnail)
    return json.dumps(task.image), task.pages[0] if task.pages else 0, repr(fingerprint)
