"""Keeps decoders' warnings, log lines and exceptions from reaching the caller."""

import logging
import re
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from types import ModuleType

import numpy as np
from PIL import Image

from texture_scale.errors import ImageTooLarge, TextureScaleError, UnreadableImage

_LOGGERS = ("tifffile", "imagecodecs", "liffile")
_WARNING_MODULES = "|".join(
    [*_LOGGERS, "PIL", "pillow_heif", "czifile", "nd2", "mrcfile", "zarr", "numcodecs", __package__]
)

_complaints: ContextVar[list[str]] = ContextVar("complaints")


def complaints() -> list[str]:
    """What the decoders have logged inside the current `decoding` block."""
    return _complaints.get()


def _divert(record: logging.LogRecord) -> bool:
    """Other threads' own use of these libraries is let through."""
    diverted = _complaints.get(None)
    if diverted is not None:
        diverted.append(record.getMessage())
    return diverted is None


class _Silence:
    """Filters for many threads: the first one in adds them, and the last one out removes them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._stack = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._stack.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", module=_WARNING_MODULES)
                for logger in map(logging.getLogger, _LOGGERS):
                    logger.addFilter(_divert)
                    self._stack.callback(logger.removeFilter, _divert)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._stack.close()


_silence = _Silence()


@contextmanager
def decoding(kind: str) -> Iterator[None]:
    """Turn whatever a decoder raises on a bad `kind` of input into one of our errors."""
    token = _complaints.set([])
    try:
        with _silence, np.errstate(all="ignore"):
            yield
    except TextureScaleError:
        raise
    except (MemoryError, Image.DecompressionBombError) as error:
        raise ImageTooLarge(
            f"The {kind} is too large to decode. Crop it or save a smaller copy."
        ) from error
    except Exception as error:  # Damaged files make decoders raise nearly every built-in type.
        if _is_our_fault(error):
            raise
        raise UnreadableImage(
            f"The {kind} is truncated or damaged. Copy it again from its source, or save it again."
        ) from error
    finally:
        _complaints.reset(token)


def _is_our_fault(error: Exception) -> bool:
    """Whether a library is absent, or is not as our code expects. No file can be blamed for that.

    Damaged metadata does raise these types in our code, but over plain values: a number where a
    list should be, or None.
    """
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    ours = frame.f_globals.get("__name__", "").startswith(__package__)
    if isinstance(error, AttributeError):
        plain = type(error.obj).__module__ in ("builtins", "numpy")
        return ours and (isinstance(error.obj, ModuleType | type) or not plain)
    if isinstance(error, TypeError):
        return ours and bool(re.search("(keyword|positional) argument", str(error)))
    return isinstance(error, ImportError) or (ours and isinstance(error, NameError))
