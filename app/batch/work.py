"""What a worker does: it looks into files, and turns parts of one into records and pictures."""

import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

import texture_scale as ts
from texture_scale.drawing.backdrop import png_bytes
from texture_scale.errors import TextureScaleError
from texture_scale.experiments.parts import Part, parts_of
from texture_scale.experiments.recipe import Recipe
from texture_scale.experiments.records import Measured, failure, measure_part, place_of
from texture_scale.experiments.rows import Record
from texture_scale.experiments.samples import Selection
from texture_scale.reading import OpenImage, open_image
from texture_scale_app.inline import jpeg_url

_THUMBNAIL_PX = 160


@dataclass(frozen=True)
class Source:
    """A file, with its absolute path, and what is wanted of it."""

    path: str
    selection: Selection
    page: int | None
    tile: int | None


@dataclass(frozen=True)
class Survey:
    """`parts` is None where they cannot be told, which `measure` will go on to explain.

    `content` identifies the file and its mask. It is None unless both were read.
    """

    parts: list[Part] | None = None
    content: str | None = None


@dataclass(frozen=True)
class Task:
    """`pictures` are the extensions of those wanted. One long file's tasks share a `series`."""

    recipe: Recipe
    source: Source
    parts: Sequence[Part] | None
    pictures: tuple[str, ...] = ()
    thumbnail: bool = False
    series: str | None = None


@dataclass(frozen=True)
class Outcome:
    """One part's JSON, or None for an empty tile, and its pictures. `files` is by extension."""

    record: Record | None
    planes_in_file: int = 1
    thumbnail: str | None = None
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def failed(self) -> bool:
        return self.record is not None and "error" in self.record


def survey(identify: bool, sources: Sequence[Source]) -> list[Survey]:
    found = []
    for source in sources:
        parts = content = None
        with suppress(TextureScaleError, OSError):
            if os.path.isfile(source.path) or os.path.isdir(source.path):  # noqa: PTH112, PTH113
                # A pipe is left alone, since it can be read only once.
                if identify:
                    files = filter(None, (source.path, source.selection.mask))
                    content = " ".join(digest(Path(str(file))) for file in files)
                with open_image(source.path) as image:
                    parts = parts_of(image, source.page, source.tile, source.selection.region)
        found.append(Survey(parts, content))
    return found


def digest(path: Path) -> str:
    """Of a file's content, or of all that is in a folder such as an OME-Zarr."""
    if path.is_dir():
        inside = sorted(file for file in path.rglob("*") if file.is_file())
        listing = ascii([(file.relative_to(path).as_posix(), digest(file)) for file in inside])
        return hashlib.sha256(listing.encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def measure(task: Task) -> list[Outcome]:
    source = task.source
    try:
        with _opened(task) as image:
            parts = task.parts or parts_of(image, source.page, source.tile, source.selection.region)
            return [
                _outcome(task, measure_part(task.recipe, image, source.selection, part), image)
                for part in parts
            ]
    except TextureScaleError as error:
        return failures(task, error)


def failures(task: Task, error: TextureScaleError) -> list[Outcome]:
    parts: Sequence[Part | None] = task.parts or [None]
    return [Outcome(place_of(part) | failure(error)) for part in parts]


def thumbnail_url(picture: Image.Image, side: int = _THUMBNAIL_PX) -> str:
    picture.thumbnail((side, side))
    return jpeg_url(picture)


def _outcome(task: Task, measured: Measured, image: OpenImage) -> Outcome:
    result, thumbnail, files = measured.result, None, {}
    if result and task.thumbnail:
        thumbnail = thumbnail_url(result.overlay())
    if result and "png" in task.pictures:
        files["png"] = png_bytes(result.overlay(measured.found))
    if "tif" in task.pictures and isinstance(result, ts.ScaleMap):
        files["tif"] = result.tiff_bytes()
    return Outcome(measured.record, len(image.planes), thumbnail, files)


class _Kept(threading.local):
    """The long file that this thread last worked on."""

    series: str | None = None
    image: OpenImage

    def __init__(self) -> None:
        self.cleanup = ExitStack()


_kept = _Kept()


@contextmanager
def _opened(task: Task) -> Iterator[OpenImage]:
    """A long file stays open for its next task, or its cost would grow with its length squared.

    Opening reads a header that lists every plane and tile, and a GIF decodes from its start.
    """
    if task.series is None or task.series != _kept.series:
        release()
        _kept.image = _kept.cleanup.enter_context(open_image(task.source.path))
        _kept.series = task.series
    try:
        yield _kept.image
    finally:
        if task.series is None:
            release()


def release() -> None:
    _kept.cleanup.close()
    vars(_kept).pop("image", None)
    _kept.series = None
