"""Where overlays and maps are saved."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePath

from texture_scale_app.batch.work import Outcome
from texture_scale_app.outputs import START_AFRESH, OutputConflict, write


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
        self._command, self._folders, self._files = command, folders, files
        self._mirrored = mirrored([Path(file) for file in files]) if folders else {}

    def refuse_to_replace(self, may_replace_pictures: bool) -> None:
        owners = set(self._mirrored.values())
        for extension, folder in self._folders.items():
            for path in folder.rglob(f"*.{self._command}*.{extension}"):
                name = path.name.rpartition(f".{self._command}")[0]
                if path.relative_to(folder).with_name(name or path.name) not in owners:
                    continue
                if {os.path.abspath(path), os.path.realpath(path)} & self._files:  # noqa: PTH100
                    raise OutputConflict(f"{path} is an input. Save pictures in another folder.")
                if not may_replace_pictures:
                    raise OutputConflict(f"{path} already exists. {START_AFRESH}")

    def save(self, file: str, outcome: Outcome) -> None:
        for extension, content in outcome.files.items():
            path = self._path(file, outcome, extension)
            path.unlink(missing_ok=True)  # It could be a link to something else.
            write(path, content)

    def holds(self, file: str, outcome: Outcome) -> bool:
        return all(self._path(file, outcome, extension).exists() for extension in self._folders)

    def _path(self, file: str, outcome: Outcome, extension: str) -> Path:
        count = outcome.planes_in_file
        page = f".p{outcome.record['page']:0{len(str(count))}}" if count > 1 else ""
        name = self._mirrored[Path(file)]
        return self._folders[extension] / f"{name}.{self._command}{page}.{extension}"
