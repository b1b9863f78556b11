"""Which files an experiment covers, and in what order."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from texture_scale.reading.formats import HEAD_BYTES, SUFFIXES, is_image_folder, readable_format

# A file named like an image is never skipped: if it cannot be read, its row says why.
IMAGE_SUFFIXES = (
    *SUFFIXES,
    *(".jp2", ".jxl", ".psd", ".exr", ".oib", ".oir", ".zvi", ".ims", ".dcm"),
    *(".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2"),
)
# The pictures that a batch writes, which a later one must not take for samples.
OUTPUT_NAME = re.compile(r"(.+\.\w+)\.(estimate|analyse|map)(\.p\d+)?\.(png|tif)")
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


@dataclass
class Found:
    files: list[str] = field(default_factory=list)
    skipped: int = 0


def find_images(paths: Iterable[str | os.PathLike[str]]) -> Found:
    """The files that are named, and the images in and below the folders, each once."""
    found, seen = Found(), set()
    for path in (Path(os.path.expanduser(given)) for given in paths):  # noqa: PTH111
        named = not _holds_images(path)
        for file in [str(path)] if named else _walk(path):
            if not (named or _is_sample(Path(file), path)):
                found.skipped += 1
            elif (key := os.path.abspath(file)) not in seen:  # noqa: PTH100
                seen.add(key)
                found.files.append(file)
    return found


def is_passed_over(parts: Iterable[str]) -> bool:
    """Whether a path below a folder is hidden, or is one of our own pictures."""
    return any(p.startswith(".") or p in _SYSTEM_FOLDERS or OUTPUT_NAME.fullmatch(p) for p in parts)


def natural_order(name: str) -> tuple[str, str]:
    """Sorts img2 before img10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold()), name


def _holds_images(path: Path) -> bool:
    return os.path.isdir(path) and not is_image_folder(path)  # noqa: PTH112


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[str]:
    real = folder.resolve()
    if real in above:
        return  # A link back up the tree.
    try:
        names = sorted(os.listdir(folder), key=natural_order)  # noqa: PTH208
    except OSError:
        yield str(folder)  # Its row will say that it cannot be opened.
        return
    for name in names:
        path = folder / name
        if not is_passed_over([name]) and _holds_images(path):
            yield from _walk(path, (*above, real))
        else:
            yield str(path)


def _is_sample(path: Path, root: Path) -> bool:
    if path != root and is_passed_over([path.name]):
        return False
    try:
        if not (path.is_file() or path.is_dir()) and path.exists():
            return False  # Opening a pipe or a device could wait for ever.
        if path.name.lower().endswith(IMAGE_SUFFIXES) or path.is_dir():
            return True
        with path.open("rb") as file:
            return readable_format(file.read(HEAD_BYTES)) is not None
    except OSError:
        return True
