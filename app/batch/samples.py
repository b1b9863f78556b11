"""An image file with its place in the experiment, and the sheet that can set it."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from texture_scale.errors import InvalidTable, TextureScaleError
from texture_scale.image.region import Region, parse_region
from texture_scale.tables import Row, TableLike, read_rows
from texture_scale.units import parse_pixel_size

_ALIASES = {
    **dict.fromkeys(("filename", "file_name", "image", "image_name", "path"), "file"),
    **dict.fromkeys(("condition", "treatment"), "group"),
    **dict.fromkeys(("pixelsize", "pixel_width"), "pixel_size"),
    "units": "unit",
}
# The size's unit may be in the header, as in "Pixel size (µm)" or "nm/px".
_SIZE_COLUMN = re.compile(r"pixel_?(?:size|width)(?:_(?:in_(?=.))?(.+))?|(dpi|.m_(?:per_)?p\w*)")

# As R and pandas write a missing value.
_EMPTY = ("", "na", "n/a", "nan")

_Parts = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sample:
    """`group` is the file's folder unless the sheet names one."""

    path: str
    group: str
    pixel_size_um: float | None = None
    region: Region | None = None

    @property
    def name(self) -> str:
        return printable(self.path)


def printable(path: str) -> str:
    """A name in another system's encoding is not valid text until its odd bytes are escaped."""
    return path.encode(errors="backslashreplace").decode()


def samples_of(
    paths: Sequence[str], pixel_size: str | float | None, region: str | None
) -> list[Sample]:
    um = None if pixel_size is None else parse_pixel_size(pixel_size)
    square = None if region is None else parse_region(region)
    groups: dict[str, str] = {}
    folders = (printable(os.path.dirname(path) or ".") for path in paths)  # noqa: PTH120
    return [
        Sample(path, groups.setdefault(folder, folder), um, square)
        for path, folder in zip(paths, folders, strict=True)
    ]


def apply_sheet(
    samples: Sequence[Sample], sheet: TableLike, base: str = ""
) -> tuple[list[Sample], list[str]]:
    """The samples with the sheet's values in place of their own, and notes for the user.

    A row names a file by the end of its path, with or without the extension. Relative sample
    paths start at `base`.
    """
    rows = read_rows(sheet, ["file"], _ALIASES)
    values = _values(rows)
    whole, endings = defaultdict(list), defaultdict(list)
    for row in rows:
        parts = _parts(row["file"])
        whole[parts].append(row)
        for ending in _endings(parts):
            endings[ending].append(row)

    applied, unlisted = [], []
    owners: dict[int, str] = {}
    for sample in samples:
        names = _names(_parts(str(PurePath(base, sample.path))))
        matches = next((whole[name] for name in names if name in whole), None)
        # A sheet from another computer can give more of a path than we have.
        matches = matches or endings.get(_parts(sample.path), [])
        for row in matches:
            if values[row.line] != values[matches[0].line]:
                raise row.error(
                    f"{sample.name} is also on line {matches[0].line}, with other values. "
                    "Keep one of the two, or add each file's folder to its name."
                )
            if owners.setdefault(row.line, sample.name) != sample.name:
                raise row.error(
                    f"{row['file']} could be {owners[row.line]} or {sample.name}. "
                    "Give its folder and extension too."
                )
        if not matches:
            unlisted.append(sample.name)
        applied.append(replace(sample, **values[matches[0].line]) if matches else sample)
    unused = [row for row in rows if row.line not in owners]
    return applied, _notes(unused, unlisted) + _lookalike_groups(rows)


def _lookalike_groups(rows: list[Row]) -> list[str]:
    """Aa and aa can be two genotypes, so such groups are pointed out and not merged."""
    spellings = defaultdict(set)
    for row in rows:
        spellings["".join(_parts(row["group"])).strip(". ")].add(row["group"])
    return [
        f"These are counted as different groups: {' and '.join(sorted(names))}."
        for names in spellings.values()
        if len(names) > 1
    ]


def _notes(unused: list[Row], unlisted: list[str]) -> list[str]:
    # Either alone is a partial sheet or a partial run. Together they look like a slip.
    if unused and unlisted:
        raise unused[0].error(
            f"no image is called {unused[0]['file']}, and no line names {unlisted[0]}. "
            "Correct the name, or give every image a line."
        )
    if unused:
        example = unused[0]["file"]
        return [f"Lines of the sheet that name no image here: {len(unused)}, such as {example}."]
    if unlisted:
        return [f"Images that are not in the sheet: {len(unlisted)}, such as {unlisted[0]}."]
    return []


def _values(rows: list[Row]) -> dict[int, dict[str, Any]]:
    """What each line sets, by its number."""
    columns = {column for row in rows for column in row.cells}
    sizes = sorted(filter(_SIZE_COLUMN.fullmatch, columns))
    misspelt = sorted(column for column in columns if re.search("pixel|px", column))
    if len(sizes) > 1:
        raise InvalidTable(f"The sheet gives pixel sizes twice: {' and '.join(sizes)}. Keep one.")
    if not sizes and (misspelt or not columns & {"group", "region"}):
        raise InvalidTable(
            "Beside file, the sheet's columns are pixel_size, group and region. "
            f"It has: {', '.join(sorted(columns))}."
        )
    size = sizes[0] if sizes else ""
    # One value such as 0,65 shows that the comma in 1,625 is decimal too.
    decimal_comma = any(re.match(r"0,\d|\d+,(\d\d?|\d{4,})(?!\d)", row[size]) for row in rows)
    values: dict[int, dict[str, Any]] = {}
    for row in rows:
        own = values[row.line] = {}
        if row["group"]:
            own["group"] = row["group"]
        if decimal_comma and re.match(r"[1-9]\d{0,2}\.\d{3}(?!\d)", row[size]):
            raise row.error(
                f"other pixel sizes have a decimal comma, so the point in {row[size]} could mark "
                "thousands. Remove it, or make it a comma."
            )
        try:
            if row[size].lower() not in _EMPTY:
                text = row[size].replace(",", ".") if decimal_comma else row[size]
                unit = (row["unit"] or _header_unit(size)) if text[-1].isdigit() else ""
                own["pixel_size_um"] = parse_pixel_size(f"{text} {unit}".strip())
            if row["region"]:
                own["region"] = parse_region(re.sub(r"\s*[,; ]\s*", ",", row["region"]))
        except TextureScaleError as error:
            raise row.error(str(error)) from None
    return values


def _header_unit(column: str) -> str:
    unit = "".join(filter(None, _SIZE_COLUMN.findall(column)[0]))
    return unit.replace("_per_", "/").replace("_", "/")


def _parts(path: str) -> _Parts:
    # macOS stores accents apart from their letters, and spreadsheets join them.
    parts = re.split(r"[\\/]", unicodedata.normalize("NFC", path).casefold())
    return tuple(part for part in parts if part not in ("", ".", ".."))


def _endings(parts: _Parts) -> Iterator[_Parts]:
    return (parts[start:] for start in range(len(parts)))


def _names(parts: _Parts) -> Iterator[_Parts]:
    """Every way in which a sheet might name a file, the most exact first."""
    for *folders, name in _endings(parts):
        stem = name.rpartition(".")[0]
        yield from ((*folders, short) for short in (name, stem, stem.removesuffix(".ome")))
