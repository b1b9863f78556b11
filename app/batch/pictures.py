"""Where overlays and maps are saved."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePath


def mirrored(files: Collection[PurePath]) -> dict[PurePath, PurePath]:
    """Each absolute path less the folders that all share. On several drives, each is a folder."""
    folders = [(re.sub(r"\W+", "_", f.drive).strip("_"), *f.parent.parts[1:]) for f in files]
    shared = len(os.path.commonprefix(folders))  # noqa: RUF071 (whole parts are compared)
    return {
        file: PurePath(*folder[shared:], file.name)
        for file, folder in zip(files, folders, strict=True)
    }


class PictureFolders:
    """Mirrors the inputs' folders and keeps their whole names, so no two pictures share a path.

    `folders` is keyed by extension, and `files` are the inputs' absolute paths.
    """

    def __init__(self, command: str, folders: Mapping[str, Path], files: set[str]) -> None:
        self._command, self._folders = command, folders
        self._mirrored = mirrored([Path(file) for file in files]) if folders else {}

    def existing(self) -> Iterator[Path]:
        """The files that this run's pictures could replace."""
        owners = set(self._mirrored.values())
        for extension, folder in self._folders.items():
            for path in folder.rglob(f"*.{self._command}*.{extension}"):
                name = path.name.rpartition(f".{self._command}")[0]
                if path.relative_to(folder).with_name(name or path.name) in owners:
                    yield path

    def path(self, file: str, page: int, planes_in_file: int, extension: str) -> Path:
        suffix = f".p{page:0{len(str(planes_in_file))}}" if planes_in_file > 1 else ""
        name = f"{self._mirrored[Path(file)]}.{self._command}{suffix}.{extension}"
        return self._folders[extension] / name
