"""The batch page's jobs. They are the command line's own steps, so the two cannot disagree."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from texture_scale.errors import TextureScaleError
from texture_scale.estimators.model import choose_model
from texture_scale.reading import list_planes
from texture_scale.reading.formats import HEAD_BYTES, readable_format
from texture_scale.tables import csv_text
from texture_scale_app.batch.discovery import is_passed_over, natural_order
from texture_scale_app.batch.report import means_html
from texture_scale_app.batch.rows import FlatRow, columns, flatten
from texture_scale_app.batch.samples import apply_sheet, samples_of
from texture_scale_app.batch.summary import Summary
from texture_scale_app.batch.wording import plane_words
from texture_scale_app.batch.work import Recipe, Task, measure
from texture_scale_app.service.jobs.calculator import model_for
from texture_scale_app.service.jobs.upload import Upload

_MAX_FILES = 10_000
# A long stack takes several requests, so that none outlasts the job timeout or holds up others.
_PLANES_AT_ONCE = 16

_Text = Annotated[str, Field(max_length=4096)]
_Number = Annotated[int | float, Field(gt=-1e15, lt=1e15)]


def recognise(heads: bytes) -> list[bool]:
    starts = range(0, len(heads), HEAD_BYTES)
    return [readable_format(heads[start : start + HEAD_BYTES]) is not None for start in starts]


def plan(
    names: bytes, sheet: bytes | None, pixel_size: str | None, region: str | None
) -> dict[str, Any]:
    """The files worth sending, in the command line's order, each with its settings."""
    paths = [path for path in _names(names) if not is_passed_over(path.split("/"))]
    paths.sort(key=lambda path: [natural_order(part) for part in path.split("/")])
    samples, notes = samples_of(paths, pixel_size, region), list[str]()
    if sheet is not None and samples:
        samples, notes = apply_sheet(samples, sheet)
    files = [
        {
            "name": sample.path,
            "group": sample.group,
            "pixel_size": sample.pixel_size_um and f"{sample.pixel_size_um!r}um",
            "region": sample.region and ",".join(map(str, astuple(sample.region))),
        }
        for sample in samples
    ]
    return {"files": files, "notes": notes}


def rows(upload: Upload, method: str | None, model_path: Path | None) -> dict[str, Any]:
    """Rows from `upload.page` onwards, and the page to ask for next, if any."""
    own = model_for(method, model_path)
    model = choose_model(method, own)
    recipe = Recipe("estimate", model.method, model.version, own, limits=upload.limits)
    first = upload.page or 1
    try:
        count = len(list_planes(upload.content))
    except TextureScaleError:
        count = 0  # `measure` meets the same error, and makes a row of it.
    pages = range(first, min(first + _PLANES_AT_ONCE, max(count, first) + 1))
    task = Task(recipe, upload.content, pages, upload.region, upload.pixel_size, thumbnail=True)
    results = [
        {
            "row": flatten("estimate", outcome.record),
            "plane": plane_words(outcome.record) or (f"page {page}" if count > 1 else ""),
            "thumbnail": outcome.thumbnail,
            "warnings": outcome.record.get("warnings", []),
        }
        for page, outcome in zip(pages, measure(task), strict=False)
    ]
    return {"results": results, "next_page": pages.stop if pages.stop <= count else None}


def csv(rows: bytes) -> str:
    return csv_text(columns("estimate"), _rows(rows))


def means(rows: bytes) -> str:
    summary = Summary("estimate")
    for row in _rows(rows):
        summary.add(row)
    return means_html(summary)


def too_many() -> TextureScaleError:
    return TextureScaleError(
        f"That is more than this page takes, which is {_MAX_FILES:,} files. Use the command line: "
        "texture-scale estimate FOLDER --output rows.csv"
    )


def _names(content: bytes) -> list[str]:
    names: list[str] = _parse(content, list[_Text])
    if len(names) > _MAX_FILES:
        raise too_many()
    return names


def _rows(content: bytes) -> list[FlatRow]:
    rows: list[FlatRow] = _parse(content, list[dict[str, _Text | _Number | None]])
    return rows


def _parse(content: bytes, shape: Any) -> Any:
    try:
        return TypeAdapter(Annotated[shape, Field(fail_fast=True)]).validate_json(content)
    except ValidationError:
        raise TextureScaleError("The list is not one that the batch page sends.") from None
