"""Records streamed out as CSV or JSON, and the summary as either."""

import json
from typing import IO, Protocol

from texture_scale.experiments.rows import Record, columns, flatten
from texture_scale.experiments.summary import SUMMARY_COLUMNS, Summary
from texture_scale.tables import BOM, csv_line, csv_text


class Writer(Protocol):
    def add(self, record: Record) -> None: ...

    def finish(self, summary: Summary | None) -> None: ...


class CsvWriter:
    def __init__(self, stream: IO[str], command: str) -> None:
        self._stream, self._command = stream, command
        stream.write(csv_line(columns(command)))

    def add(self, record: Record) -> None:
        self._stream.write(csv_line(flatten(self._command, record).values()))

    def finish(self, summary: Summary | None) -> None:
        pass


class JsonWriter:
    """One list, with a record to a line."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream, self._separator = stream, "\n"
        stream.write("[")

    def add(self, record: Record) -> None:
        self._stream.write(self._separator + json.dumps(record))
        self._separator = ",\n"

    def finish(self, summary: Summary | None) -> None:
        self._stream.write("\n]\n")


def summary_text(summary: Summary, format: str) -> str:
    """The whole file."""
    if format == "json":
        return json.dumps(summary.rows, indent=2) + "\n"
    return BOM + csv_text(SUMMARY_COLUMNS, summary.rows)
