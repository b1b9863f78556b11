"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO

from texture_scale.errors import InvalidNumber, InvalidTable
from texture_scale.tables.encoding import BOM, decode
from texture_scale.units import has_decimal_commas, parse_number

__all__ = ["BOM", "Row", "TableLike", "csv_line", "csv_text", "read_grid", "read_rows"]

TableLike = str | os.PathLike[str] | bytes | IO[bytes]

_DELIMITERS = ",;\t|"
_INVISIBLE = str.maketrans("\u00a0\u2007\u2009\u202f", "    ", "\u00ad\u200b\u200e\u200f\u2060")
_LINES_ABOVE_HEADER = 50
# Where a spreadsheet splits at semicolons, what follows one starts a cell too.
_FORMULA = re.compile(r"(^|;)(?='*[\s\"]*[=+\-@])")
_GUARDED_FORMULA = re.compile(r"(^|;)'(?='*[\s\"]*[=+\-@])")


@dataclass(frozen=True)
class Row:
    """One record. `row["name"]` is trimmed text, and "" in an optional column that is absent.

    `decimal_commas` names the columns in which some value, such as 0,65, has a decimal comma.
    """

    line: int
    cells: Mapping[str, str]
    decimal_commas: frozenset[str] = frozenset()

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, message: str) -> InvalidTable:
        return InvalidTable(f"Line {self.line}: {message}", line=self.line)

    def number(self, column: str) -> float:
        """The cell as a finite number, by the rule of `parse_number`."""
        try:
            return parse_number(self[column], column in self.decimal_commas)
        except InvalidNumber as error:
            raise self.error(f"{column} is {self[column][:40]!r}. {error}") from None


def read_rows(
    table: TableLike, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> list[Row]:
    """Read a CSV, given as a path, bytes or a binary file, whose header has `required` columns.

    Names are matched in lower case, with `_` between words: "Pixel size (µm)" is
    `pixel_size_um`. `aliases` maps other names to those. Titles above the header, empty rows
    and repeats of the header are passed over, and a required cell may not be empty.
    """
    text = _decode(table)
    aliases = aliases or {}
    delimiter, header_line, names = _find_header(text, required, aliases)
    rows = []
    for line, cells in _records(text, delimiter, header_line):
        if not any(cells) or _names(cells, aliases) == names:
            continue
        row = Row(line, {name: cell for name, cell in zip(names, cells, strict=False) if name})
        if any(cells[len(names) :]):
            raise row.error(
                f"there are more cells than the header's {len(names)}. "
                f"Put quotes around any value that contains {delimiter!r}."
            )
        for column in required:
            if not row[column]:
                raise row.error(f"{column} is empty. Fill it in or delete the line.")
        rows.append(row)
    if not rows:
        raise InvalidTable("The table has a header but no rows.")
    commas = frozenset(name for name in names if has_decimal_commas(row[name] for row in rows))
    return [replace(row, decimal_commas=commas) for row in rows] if commas else rows


def read_grid(table: TableLike) -> list[tuple[int, list[str]]]:
    """Every record that is not empty, with its line number, for a table without named columns."""
    text = _decode(table)
    lines = [line for line in text.splitlines() if line.strip()]
    # Commas come last, because a table that is split by another mark may have decimal ones.
    marks = (mark for mark in ";\t|" if 2 * sum(mark in line for line in lines) > len(lines))
    return [(line, cells) for line, cells in _records(text, next(marks, ","), 0) if any(cells)]


def csv_line(values: Iterable[object]) -> str:
    """One record with its line ending. None is empty, and text can never run as a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerow(
        _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value for value in values
    )
    return buffer.getvalue()


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """A whole table. Put `BOM` before it when it becomes a file or a download."""
    return csv_line(columns) + "".join(csv_line(map(row.get, columns)) for row in rows)


def _decode(table: TableLike) -> str:
    if isinstance(table, str | os.PathLike):
        table = Path(table).read_bytes()
    return decode(table if isinstance(table, bytes) else table.read())


def _tidy(cell: str) -> str:
    """Text that looks the same is the same: pasted cells bring spaces and marks that don't show."""
    return unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip()


def _names(cells: Sequence[str], aliases: Mapping[str, str]) -> list[str]:
    words = (re.findall(r"[^\W_]+", cell.casefold().replace("μ", "u")) for cell in cells)
    return [aliases.get(name, name) for name in map("_".join, words)]


def _find_header(
    text: str, required: Sequence[str], aliases: Mapping[str, str]
) -> tuple[str, int, list[str]]:
    """The delimiter is whichever splits an early line into the names that are required."""
    for number, line in enumerate(islice(io.StringIO(text, newline=None), _LINES_ABOVE_HEADER), 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            names = _names(cells, aliases)
            if set(required) <= set(names):
                for name in filter(None, names):
                    if names.count(name) > 1:
                        raise InvalidTable(f"Line {number}: two columns are {name}. Rename one.")
                return delimiter, number, names
    raise InvalidTable(f"The table needs a header row with these columns: {', '.join(required)}.")


def _records(text: str, delimiter: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    # Spaces after a line's last quote would offend the strict reader.
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(
        islice(lines, skip, None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = skip + 1
    try:
        for cells in reader:
            yield line, [_GUARDED_FORMULA.sub(r"\1", _tidy(cell)) for cell in cells]
            line = skip + reader.line_num + 1
    except csv.Error:
        raise Row(line, {}).error(
            "a quoted value does not end at its closing quote. Add or remove a quote."
        ) from None
