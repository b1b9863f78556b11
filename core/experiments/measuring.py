"""`measure`: files, folders and arrays as flat rows."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from texture_scale.errors import TextureScaleError
from texture_scale.estimators.model import ModelLike
from texture_scale.experiments.discovery import find_images
from texture_scale.experiments.parts import check_tile, parts_of
from texture_scale.experiments.recipe import Recipe, recipe_of
from texture_scale.experiments.records import failure, measure_part, place_of
from texture_scale.experiments.rows import FlatRow, Record, flatten
from texture_scale.experiments.samples import Sample, Selection, samples_of, selection_of
from texture_scale.experiments.sheet import apply_sheet
from texture_scale.image.region import RegionLike
from texture_scale.reading import ImageLike, open_image
from texture_scale.specimen import MaskLike
from texture_scale.tables import TableLike

Images = ImageLike | Iterable[ImageLike]


def measure(
    paths_or_images: Images | Mapping[str, Images],
    command: str = "analyse",
    *,
    pixel_size: str | float | None = None,
    region: RegionLike | None = None,
    page: int | None = None,
    mask: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
    method: str | None = None,
    model: ModelLike | None = None,
    precision: float | str | None = None,
    length_range: tuple[float | None, float | None] | str | None = None,
    tile: int | None = None,
    sheet: TableLike | None = None,
) -> list[FlatRow]:
    """A row for each plane of each image, with the columns of `command`'s CSV.

    Give a file, a folder, an array or any other image, a list of those, or a dictionary of them by
    group. `command` is `analyse`, `estimate` or `map`, and the options are that command's. An
    image that cannot be measured gets a row with an `error`. A bad option raises.
    """
    recipe = recipe_of(command, method, model, precision=precision, length_range=length_range)
    check_tile(tile, recipe.limits)
    selection = selection_of(pixel_size, region, mask, specimen, colour)
    given = paths_or_images if isinstance(paths_or_images, Mapping) else {None: paths_or_images}
    in_memory: dict[str, Any] = {}
    samples = [
        sample if group is None else replace(sample, group=str(group))
        for group, images in given.items()
        for sample in _samples(images, selection, in_memory)
    ]
    samples, notes = apply_sheet(samples, sheet, str(Path.cwd()))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return [
        flatten(command, sample.labels | record)
        for sample in samples
        for record in _records(recipe, in_memory.get(sample.path, sample.path), sample, page, tile)
    ]


def _samples(images: Any, selection: Selection, in_memory: dict[str, Any]) -> list[Sample]:
    """Images that are not files are numbered, and put into `in_memory` under their names."""
    is_one = isinstance(images, str | bytes | bytearray | memoryview | np.ndarray)
    many = isinstance(images, Iterable) and not (is_one or hasattr(images, "read"))
    names = []
    for image in images if many else [images]:
        if isinstance(image, str | os.PathLike):
            names += find_images([image]).files
        else:
            names.append(f"<image {len(in_memory) + 1}>")
            in_memory[names[-1]] = image
    if not names:
        raise TextureScaleError("No images were found. Check the path.")
    return samples_of(dict.fromkeys(names), selection)


def _records(
    recipe: Recipe, image: Any, sample: Sample, page: int | None, tile: int | None
) -> Iterator[Record]:
    try:
        with open_image(image) as opened:
            for part in parts_of(opened, page, tile, sample.selection.region):
                if record := measure_part(recipe, opened, sample.selection, part).record:
                    yield record
    except TextureScaleError as error:
        yield place_of(None) | failure(error)
