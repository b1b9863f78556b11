"""Describe the images of a folder on every core."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from texture_scale.errors import TextureScaleError
from texture_scale.experiments.discovery import find_images
from texture_scale.image.region import parse_region
from texture_scale.matching.descriptors import find_descriptor
from texture_scale.matching.framing import Ladder
from texture_scale.matching.search import Description, describe
from texture_scale.reading import list_planes
from texture_scale.specimen import Specimen, find_specimen
from texture_scale.units import parse_pixel_size
from texture_scale_app.batch.progress import progress
from texture_scale_app.batch.workers import Workers
from texture_scale_app.matching.sheet import is_contact_sheet


@dataclass(frozen=True)
class Entry:
    """One image to describe. `page` is None for a file with a single plane."""

    file: str
    page: int | None
    region: str | None
    pixel_size: str | None
    mask: str | None
    specimen: str
    colour: str

    def __post_init__(self) -> None:
        # A mistyped option is reported once, and not for every file.
        if self.region is not None:
            parse_region(self.region)
        if self.pixel_size is not None:
            parse_pixel_size(self.pixel_size)

    @property
    def name(self) -> str:
        return self.file if self.page is None else f"{self.file} (page {self.page})"

    def find(self) -> Specimen:
        return find_specimen(
            self.file,
            self.region,
            self.page,
            self.pixel_size,
            self.mask,
            self.specimen,
            self.colour,
        )

    def describe(self, descriptor: str, against: Ladder | None = None) -> Description:
        return describe(self.find(), descriptor, against=against)

    def planes(self) -> Iterator["Entry"]:
        """Each plane of a stack, or only the chosen one. A plain image has no page to choose."""
        count = 1
        with suppress(TextureScaleError):  # Describing it meets the same error, and reports it.
            count = len(list_planes(self.file))
        pages = [None] if count == 1 else [self.page] if self.page else range(1, count + 1)
        return (replace(self, page=page) for page in pages)


def images_in(folder: Path, masks: Sequence[str | None]) -> list[str]:
    """The samples in and below `folder`, without the `masks` in use or earlier contact sheets."""
    skipped = {Path(mask).resolve() for mask in masks if mask}
    files = [
        file
        for file in find_images([folder]).files
        if not is_contact_sheet(file) and Path(file).resolve() not in skipped
    ]
    if not files:
        raise TextureScaleError(f"There are no images in {folder} or below it.")
    return files


def describe_all(
    entries: Sequence[Entry], descriptor: str, jobs: int | None, against: Ladder | None = None
) -> list[Description | TextureScaleError]:
    find_descriptor(descriptor)
    answers: list[Description | TextureScaleError] = []
    with Workers(jobs) as workers, progress(len(entries), shares_terminal=False) as advance:
        for _, answer in workers.map(partial(_attempt, descriptor, against), entries):
            with advance(1):
                answers.append(answer)
    return answers


def _attempt(
    descriptor: str, against: Ladder | None, entry: Entry
) -> Description | TextureScaleError:
    try:
        return entry.describe(descriptor, against)
    except TextureScaleError as error:
        return error
