"""An image with its place in the experiment, and the part of it that is to be measured."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from texture_scale.image.choices import check_choices
from texture_scale.image.region import Region, RegionLike, parse_region
from texture_scale.specimen import MaskLike
from texture_scale.units import parse_pixel_size

# The group of images that are in no folder.
UNGROUPED = "."


@dataclass(frozen=True, slots=True)
class Selection:
    """The options that a sheet can set for each image."""

    pixel_size_um: float | None = None
    region: Region | None = None
    mask: MaskLike | None = None
    specimen: str = "auto"
    colour: str = "auto"


@dataclass(frozen=True, slots=True)
class Sample:
    """`group` is the file's folder unless the sheet names one."""

    path: str
    group: str
    selection: Selection
    replicate: str | None = None

    @property
    def name(self) -> str:
        return printable(self.path)

    @property
    def labels(self) -> dict[str, str | None]:
        """What each of its records starts with."""
        return {"file": self.name, "group": self.group, "replicate": self.replicate}


def selection_of(
    pixel_size: str | float | None = None,
    region: RegionLike | None = None,
    mask: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
) -> Selection:
    """A mistyped option is refused here, once, and not in the row of every image."""
    check_choices(specimen, colour)
    return Selection(
        None if pixel_size is None else parse_pixel_size(pixel_size),
        None if region is None else parse_region(region),
        os.fspath(mask) if isinstance(mask, os.PathLike) else mask,
        specimen,
        colour,
    )


def samples_of(paths: Collection[str], selection: Selection) -> list[Sample]:
    """A mask that lies among the images is not one of them."""
    if isinstance(selection.mask, str):
        mask = Path(selection.mask).absolute()
        paths = [path for path in paths if Path(path).absolute() != mask] or paths
    groups: dict[str, str] = {}  # A million samples share a few strings.
    folders = ((path, printable(os.path.dirname(path) or UNGROUPED)) for path in paths)  # noqa: PTH120
    return [Sample(path, groups.setdefault(folder, folder), selection) for path, folder in folders]


def printable(path: str) -> str:
    """A name in another system's encoding is not valid text until its odd bytes are escaped."""
    return path.encode(errors="backslashreplace").decode()
