"""The files that commands write: guarded before any work starts, and written whole or not."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from texture_scale.errors import TextureScaleError

START_AFRESH = "Choose another name, or add --overwrite to replace it."

_CAUSES = {
    errno.EACCES: "permission is denied",
    errno.EPERM: "permission is denied",
    errno.EEXIST: "a file stands where a folder is needed",
    errno.ENOTDIR: "a file stands where a folder is needed",
    errno.EISDIR: "it is a folder",
    errno.ELOOP: "it is a link that leads back to itself",
    errno.ENOSPC: "the disk is full",
}


class OutputConflict(TextureScaleError):
    """Writing would destroy something."""

    code = "output_conflict"


class CannotWrite(TextureScaleError):
    code = "cannot_write"


def claim(
    outputs: Iterable[Path | None],
    inputs: Iterable[str | Path | None] = (),
    overwrite: bool = False,
    remedy: str = START_AFRESH,
) -> None:
    """Refuse outputs that cannot be written or would destroy a file. This changes nothing.

    No output may be an input, even with `overwrite`. A command without that option gives its own
    `remedy` for a file that exists.
    """
    targets = [path for path in outputs if path]
    if len({os.path.realpath(path) for path in targets}) < len(targets):
        raise OutputConflict("Two outputs name the same file. Give each its own.")
    existing = [path for path in targets if _is_there(path)]
    refuse_inputs(existing, inputs)
    if existing and not overwrite:
        raise OutputConflict(f"{existing[0]} already exists. {remedy}")


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[str | Path | None]) -> None:
    """Raises if an output is one of the inputs, under any name."""
    existing = {identity: path for path in outputs if (identity := _identity(path))}
    for path in inputs if existing else ():
        if path and (identity := _identity(Path(path))) in existing:
            raise OutputConflict(
                f"{existing[identity]} is an input. Choose another name for the output."
            )


def write(path: Path, content: str | bytes) -> None:
    """Text is written as UTF-8, with its line ends as they are."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write to. That file takes the place of `path` if the block ends without error."""
    with writing(path):
        real = Path(os.path.realpath(path))  # A link stays, and its target is replaced.
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{secrets.token_hex(8)}.part")
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())  # Or a power cut could leave the name on an empty file.
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Puts a failure to write `path` into words."""
    try:
        yield
    except OSError as error:
        raise CannotWrite(
            f"{path} cannot be written: {_cause(error)}. Put that right, or choose another place."
        ) from error


def in_words(error: OSError) -> str:
    """Any failure of the system, without its number."""
    cause = _cause(error)
    return f"{error.filename}: {cause}." if error.filename else f"{cause[:1].upper()}{cause[1:]}."


def _cause(error: OSError) -> str:
    text = _CAUSES.get(error.errno or 0) or error.strerror or str(error)
    return text[:1].lower() + text[1:].rstrip(".")


def _is_there(path: Path) -> bool:
    """Whether the file exists. Raises unless it could be written."""
    with writing(path):
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is not None and not stat.S_ISREG(mode):
            raise OutputConflict(f"{path} is not a regular file. Give the name of one.")
        folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
        # Replacing would get round a file's own write protection.
        if not os.access(folder, os.W_OK) or (mode is not None and not os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    return mode is not None


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
