"""What a worker does: some planes of one file become records."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import texture_scale as ts
from texture_scale.drawing.backdrop import png_bytes
from texture_scale.errors import InvalidModel, TextureScaleError
from texture_scale.estimators.model import Model, choose_model
from texture_scale.image.picture import Picture
from texture_scale.image.region import RegionLike
from texture_scale.reading import Limits, OpenImage, Plane, open_image
from texture_scale.reading.limits import DEFAULT_LIMITS
from texture_scale.reading.planes import plane_index
from texture_scale.result import Result
from texture_scale_app.inline import jpeg_url

Record = dict[str, Any]

_THUMBNAIL_PX = 160


@dataclass(frozen=True)
class Recipe:
    """What is the same for every image. `model` is None for the method's stock one."""

    command: str
    method: str
    model_version: str
    model: Model | None = None
    overlay: bool = False
    tiff: bool = False
    limits: Limits = DEFAULT_LIMITS


@dataclass(frozen=True)
class Task:
    """`pages` is None for all of the file's planes."""

    recipe: Recipe
    image: str | bytes = field(repr=False)
    pages: Sequence[int] | None = None
    region: RegionLike | None = None
    pixel_size: str | float | None = None
    thumbnail: bool = False


@dataclass(frozen=True)
class Outcome:
    """One plane's JSON, and its pictures. `files` is keyed by extension."""

    record: Record
    planes_in_file: int = 1
    thumbnail: str | None = None
    files: dict[str, bytes] = field(default_factory=dict)


def count_planes(paths: Sequence[str]) -> list[int | None]:
    """None where that cannot be told, which `measure` will go on to explain."""
    counts: list[int | None] = [None] * len(paths)
    for index, path in enumerate(paths):
        with suppress(TextureScaleError, OSError):
            if Path(path).is_file():  # A pipe can be read only once.
                counts[index] = len(ts.list_planes(path))
    return counts


def measure(task: Task) -> list[Outcome]:
    try:
        with open_image(task.image) as image:
            pages = task.pages or range(1, len(image.planes) + 1)
            return [_measure_plane(task, image, page) for page in pages]
    except TextureScaleError as error:
        return [failure(error)]


def failure(error: TextureScaleError, page: int | None = None) -> Outcome:
    return Outcome({"page": page, "error": {"code": error.code, "message": str(error)}})


def _measure_plane(task: Task, image: OpenImage, page: int) -> Outcome:
    place: Record = {"page": page}
    try:
        place = _place(image.planes[plane_index(image.planes, page)])
        picture = ts.load(image.load(page, task.recipe.limits), pixel_size=task.pixel_size)
        result = _result(task, picture)
        provenance = {"method": task.recipe.method, "model_version": task.recipe.model_version}
        record = place | provenance | result.to_dict()
        return Outcome(record, len(image.planes), *_pictures(task, picture, result))
    except TextureScaleError as error:
        problem = error
    except Exception as error:  # One odd image must not end a run of a million.
        problem = TextureScaleError(f"Measuring failed unexpectedly with {type(error).__name__}.")
        problem.code = "internal_error"
    return Outcome(failure(problem).record | place, len(image.planes))


def _place(plane: Plane) -> Record:
    return {name: getattr(plane, name) for name in ("page", "series", "channel", "z", "t")}


def _result(task: Task, picture: Picture) -> Result:
    recipe = task.recipe
    model = choose_model(recipe.method, recipe.model)
    if model.version != recipe.model_version:
        raise InvalidModel(
            f"A worker has model {model.version}, not {recipe.model_version}. "
            "Install the same version of texture-scale everywhere."
        )
    if recipe.command == "estimate":
        return ts.estimate(picture, region=task.region, model=model)
    if recipe.command == "analyse":
        return ts.analyse(picture, region=task.region)
    return ts.scale_map(picture, region=task.region)


def _pictures(task: Task, picture: Picture, result: Result) -> tuple[str | None, dict[str, bytes]]:
    thumbnail, files = None, {}
    if task.thumbnail:
        small = result.overlay()
        small.thumbnail((_THUMBNAIL_PX, _THUMBNAIL_PX))
        thumbnail = jpeg_url(small)
    if task.recipe.overlay:
        whole = task.region is None and task.recipe.command != "estimate"
        analysed = picture.grey if whole else picture.square(task.region)[1]
        files["png"] = png_bytes(result.overlay(analysed))
    if task.recipe.tiff and isinstance(result, ts.ScaleMap):
        files["tif"] = result.tiff_bytes()
    return thumbnail, files
