"""The sample sheet: a table that gives single images their own group, replicate and options."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from texture_scale.errors import InvalidTable, TextureScaleError
from texture_scale.experiments.samples import Sample
from texture_scale.image.choices import COLOUR_CHOICES, SPECIMEN_CHOICES
from texture_scale.image.region import parse_region
from texture_scale.tables import Row, TableLike, read_rows
from texture_scale.tables.names import FileNames
from texture_scale.units import parse_pixel_size

_ALIASES = {
    **dict.fromkeys(("filename", "file_name", "image", "image_name", "path"), "file"),
    **dict.fromkeys(("condition", "treatment"), "group"),
    **dict.fromkeys(("replicates", "biological_replicate", "replicate_id"), "replicate"),
    **dict.fromkeys(("pixelsize", "pixel_width"), "pixel_size"),
    "units": "unit",
    "color": "colour",
}
# The size's unit may be in the header, as in "Pixel size (µm)" or "nm/px".
_SIZE_COLUMN = re.compile(r"pixel_?(?:size|width)(?:_(?:in_(?=.))?(.+))?|(dpi|.m_(?:per_)?p\w*)")
_LABELS = ("group", "replicate")
_CHOICES = {"specimen": SPECIMEN_CHOICES, "colour": COLOUR_CHOICES}
_COLUMNS = (*_LABELS, "region", "mask", *_CHOICES)
# As R and pandas write a missing value.
_EMPTY = ("", "na", "n/a", "nan")


@dataclass(frozen=True)
class _Line:
    """What one line sets."""

    labels: dict[str, Any]
    options: dict[str, Any]


def apply_sheet(
    samples: Sequence[Sample], sheet: TableLike | None, base: str = ""
) -> tuple[list[Sample], list[str]]:
    """The samples with the sheet's values in place of their own, and notes for the user.

    A line names a file by the end of its path, with or without the extension. Relative sample
    paths start at `base`. A file that is named as a mask is no longer a sample.
    """
    if sheet is None or not samples:
        return list(samples), []
    path = Path(sheet) if isinstance(sheet, str | os.PathLike) else None
    try:
        return _apply(samples, read_rows(sheet, ["file"], _ALIASES), base, path and path.parent)
    except InvalidTable as error:
        raise InvalidTable(f"{path or 'The sheet'}: {error}", **error.details) from None


def _apply(
    samples: Sequence[Sample], rows: list[Row], base: str, folder: Path | None
) -> tuple[list[Sample], list[str]]:
    lines, notes = _read_lines(rows)
    masks = _find_masks(rows, samples, base, folder)
    for number, mask in masks.items():
        lines[number].options["mask"] = mask
    taken = {os.path.normpath(Path(base, mask)) for mask in masks.values()}
    applied = [s for s in samples if os.path.normpath(Path(base, s.path)) not in taken]

    named = FileNames([sample.path for sample in applied], base).rows_by_file(rows, "file")
    for index, (first, *others) in named.items():
        sample, line = applied[index], lines[first.line]
        for row in others:
            if lines[row.line] != line:
                raise row.error(
                    f"{sample.name} is also on line {first.line}, with other values. "
                    "Keep one of the two, or add each file's folder to its name."
                )
        selection = replace(sample.selection, **line.options)
        applied[index] = replace(sample, selection=selection, **line.labels)
    used = {row.line for matches in named.values() for row in matches}
    unused = [row for row in rows if row.line not in used]
    unlisted = [sample.name for index, sample in enumerate(applied) if index not in named]
    return applied, notes + _leftovers(unused, unlisted) + _lookalikes(rows)


def _read_lines(rows: list[Row]) -> tuple[dict[int, _Line], list[str]]:
    """What each line sets but its mask, by its number, and notes."""
    columns = {column for row in rows for column in row.cells}
    size = _size_column(columns)
    choices, notes = [], []
    for column, allowed in _CHOICES.items():
        # Sheets often have such a column for their own ends: the specimen's name, or its dye.
        if odd := next((r for r in rows if _cell(r, column).lower() not in ("", *allowed)), None):
            notes.append(
                f"The sheet's column {column} is not used, because line {odd.line} has "
                f"{odd[column][:40]}, and not one of {', '.join(allowed)}."
            )
        elif any(_cell(row, column) for row in rows):
            choices.append(column)
            notes.append(f"The sheet's column {column} sets that option for each image.")
    lines = {}
    for row in rows:
        # pandas writes animal 1 as 1.0 once the column has a gap.
        replicate = re.sub(r"^(\d+)\.0$", r"\1", _cell(row, "replicate"))
        labels = {"group": row["group"], "replicate": replicate}
        options: dict[str, Any] = {column: _cell(row, column).lower() for column in choices}
        try:
            if text := _cell(row, size):
                unit = (row["unit"] or _header_unit(size)) if text[-1].isdigit() else ""
                typed = f"{text} {unit}".strip()
                options["pixel_size_um"] = parse_pixel_size(typed, size in row.decimal_commas)
            if text := _cell(row, "region"):
                options["region"] = parse_region(re.sub(r"\s*[,; ]\s*", ",", text))
        except TextureScaleError as error:
            raise row.error(str(error)) from None
        lines[row.line] = _Line(*({k: v for k, v in d.items() if v} for d in (labels, options)))
    return lines, notes


def _cell(row: Row, column: str) -> str:
    return "" if row[column].lower() in _EMPTY else row[column]


def _size_column(columns: set[str]) -> str:
    sizes = sorted(filter(_SIZE_COLUMN.fullmatch, columns))
    if len(sizes) > 1:
        raise InvalidTable(f"It gives pixel sizes twice: {' and '.join(sizes)}. Keep one.")
    misspelt = any(re.search("pixel|^px|per_px", column) for column in columns)
    if not sizes and (misspelt or not columns & set(_COLUMNS)):
        raise InvalidTable(
            f"Beside file, a sheet's columns are pixel_size, {', '.join(_COLUMNS)}. "
            f"This one has: {', '.join(sorted(columns))}."
        )
    return sizes[0] if sizes else ""


def _header_unit(column: str) -> str:
    unit = "".join(filter(None, _SIZE_COLUMN.findall(column)[0]))
    return unit.replace("_per_", "/").replace("_", "/")


def _find_masks(
    rows: list[Row], samples: Sequence[Sample], base: str, folder: Path | None
) -> dict[int, str]:
    """Each line's mask: a path from the sheet's folder or from `base`, or one of the images."""
    named = [row for row in rows if _cell(row, "mask")]
    images = FileNames([sample.path for sample in samples] if named else [], base)
    # An uploaded sheet has no folder, and must not reach the server's files.
    folders = [] if folder is None else [Path(base, folder), Path(base)]
    masks = {}
    for row in named:
        paths = (start / row["mask"].replace("\\", "/") for start in folders)
        on_disk = next((str(path) for path in paths if os.path.isfile(path)), None)  # noqa: PTH113
        masks[row.line] = on_disk or samples[images.find(row["mask"], row.line)].path
    return masks


def _leftovers(unused: list[Row], unlisted: list[str]) -> list[str]:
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


def _lookalikes(rows: list[Row]) -> list[str]:
    """Aa and aa can be two genotypes, so such names are pointed out and not merged."""
    spellings = defaultdict(set)
    for row in rows:
        for column in _LABELS:
            visible = re.sub(r"[\s\x00-\x1f]", "", row[column].casefold())
            spellings[column, visible.strip(".")].add(row[column])
    return [
        f"These are counted as different {column}s: {' and '.join(sorted(names))}."
        for (column, _), names in spellings.items()
        if len(names) > 1
    ]
