"""The batch page's jobs. They are the command line's own steps, so the two cannot disagree."""

import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from texture_scale.errors import TextureScaleError
from texture_scale.experiments.discovery import is_passed_over, natural_order
from texture_scale.experiments.groups import likely_control
from texture_scale.experiments.parts import parts_of
from texture_scale.experiments.recipe import Recipe, check_command, recipe_of
from texture_scale.experiments.records import Measured, failure, measure_part, place_of
from texture_scale.experiments.rows import LARGEST, FlatRow, columns, flatten
from texture_scale.experiments.samples import Sample, Selection, samples_of, selection_of
from texture_scale.experiments.sheet import apply_sheet
from texture_scale.experiments.summary import SUMMARY_COLUMNS, summarise
from texture_scale.reading import Limits, open_image
from texture_scale.reading.formats import HEAD_BYTES, readable_format
from texture_scale.tables import csv_text
from texture_scale_app.batch.report import Report, summary_html
from texture_scale_app.batch.wording import cells, left_out, plane_words, warning_words
from texture_scale_app.batch.work import thumbnail_url
from texture_scale_app.service.jobs.calculator import model_for

LONGEST_TEXT = 4096
_MAX_FILES = 10_000
# A long stack takes several requests, so that none outlasts the job timeout or holds up others.
_SECONDS_AT_ONCE = 3

_Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
_Row = dict[str, _Text | bool | Annotated[int | float, Field(gt=-LARGEST, lt=LARGEST)] | None]


class _Result(BaseModel):
    """As `rows` gave it."""

    row: _Row
    plane: _Text = ""
    thumbnail: str | None = Field(None, pattern=r"^data:image/jpeg;base64,[A-Za-z0-9+/=]*$")
    warnings: list[tuple[_Text, _Text]] = []


@dataclass(frozen=True)
class Settings:
    limits: Limits
    lab_model: Path | None
    command: str
    method: str | None
    page: int | None
    pixel_size: str | None
    region: str | None
    specimen: str
    colour: str
    precision: str | None
    length_range: str | None

    def recipe(self) -> Recipe:
        model = model_for(self.method, self.lab_model)
        options = {"precision": self.precision, "length_range": self.length_range}
        return recipe_of(self.command, self.method, model, self.limits, **options)

    def selection(self, mask: bytes | None = None) -> Selection:
        return selection_of(self.pixel_size, self.region, mask, self.specimen, self.colour)


def recognise(heads: bytes) -> list[bool]:
    starts = range(0, len(heads), HEAD_BYTES)
    return [readable_format(heads[start : start + HEAD_BYTES]) is not None for start in starts]


def plan(names: bytes, sheet: bytes | None, settings: Settings) -> dict[str, Any]:
    """The files worth sending, in the command line's order, each with its own settings."""
    settings.recipe()  # A mistyped option is reported once, and not for every file.
    paths = [path for path in _names(names) if not is_passed_over(path.split("/"))]
    paths.sort(key=lambda path: [natural_order(part) for part in path.split("/")])
    samples, notes = apply_sheet(samples_of(paths, settings.selection()), sheet)
    return {"files": [_planned(sample) for sample in samples], "notes": notes}


def rows(image: bytes, mask: bytes | None, settings: Settings, start: int) -> dict[str, Any]:
    """Results for the planes after the first `start`, and the `start` to ask for next, if any."""
    recipe, selection = settings.recipe(), settings.selection(mask)
    deadline = time.monotonic() + _SECONDS_AT_ONCE
    results: list[dict[str, Any]] = []
    try:
        with open_image(image) as opened:
            for index, part in enumerate(
                parts_of(opened, settings.page, None, None)[start:], start
            ):
                if results and time.monotonic() > deadline:
                    return {"results": results, "next": index}
                measured = measure_part(recipe, opened, selection, part)
                results.append(_result(recipe.command, measured, len(opened.planes)))
    except TextureScaleError as error:
        results = [_result(recipe.command, Measured(place_of(None) | failure(error)), 1)]
    return {"results": results, "next": None}


def control(groups: bytes) -> str | None:
    return likely_control(_names(groups))


def csv(rows: bytes, command: str) -> str:
    check_command(command)
    return csv_text(columns(command), _rows(rows))


def means(rows: bytes, control: str | None) -> str:
    return summary_html(summarise(_rows(rows), control))


def summary_csv(rows: bytes, control: str | None) -> str:
    return csv_text(SUMMARY_COLUMNS, summarise(_rows(rows), control).rows)


def report(content: bytes, command: str, control: str | None) -> str:
    check_command(command)
    results: list[_Result] = _parse(content, list[_Result])
    sheet = Report(command)
    for result in results:
        sheet.add(result.row, result.plane, result.thumbnail, result.warnings)
    return sheet.html(summarise((result.row for result in results), control))


def too_many() -> TextureScaleError:
    return TextureScaleError(
        f"That is more than this page takes, which is {_MAX_FILES:,} files. Use the command line: "
        "texture-scale analyse FOLDER --output rows.csv"
    )


def _planned(sample: Sample) -> dict[str, Any]:
    own = sample.selection
    fields = {
        "pixel_size": own.pixel_size_um and f"{own.pixel_size_um!r}um",
        "region": own.region and str(own.region),
        "specimen": own.specimen,
        "colour": own.colour,
    }
    return sample.labels | {"mask": own.mask, "fields": fields}


def _result(command: str, measured: Measured, planes_in_file: int) -> dict[str, Any]:
    assert measured.record is not None
    row = flatten(command, measured.record)
    return {
        "row": {column: cell for column, cell in row.items() if cell is not None},
        "plane": plane_words(row, planes_in_file),
        "thumbnail": measured.result and thumbnail_url(measured.result.overlay()),
        "cells": {heading: asdict(cell) for heading, cell in cells(command, row).items()},
        "left_out": left_out(row),
        "warnings": warning_words(measured.record),
    }


def _names(content: bytes) -> list[str]:
    names: list[str] = _parse(content, list[_Text])
    if len(names) > _MAX_FILES:
        raise too_many()
    return names


def _rows(content: bytes) -> list[FlatRow]:
    rows: list[FlatRow] = _parse(content, list[_Row])
    return rows


def _parse(content: bytes, shape: Any) -> Any:
    try:
        return TypeAdapter(Annotated[shape, Field(fail_fast=True)]).validate_json(content)
    except ValidationError:
        raise TextureScaleError("The list is not one that the batch page sends.") from None
