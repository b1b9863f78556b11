"""What a worker process does around every job."""

import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from texture_scale.errors import TextureScaleError
from texture_scale_app.heap import keep_freed_memory

T = TypeVar("T")

# Read by each numeric library as it loads. The pool supplies the parallelism.
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMBA_NUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
    ),
    "1",
)


@cache
def _prepare() -> int:
    # Ctrl-C and systemd signal the whole group, but the server needs its workers to drain.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the upload.
        os.nice(5)  # With every core busy, the server must still answer at once.
    keep_freed_memory()
    return os.open(os.devnull, os.O_WRONLY)


def run(job: Callable[[], T], timeout_s: float) -> T:
    # The server ends a hung worker. This ends one whose server was killed meanwhile.
    faulthandler.dump_traceback_later(timeout_s + 1, file=_prepare(), exit=True)
    try:
        return job()
    except TextureScaleError:
        raise
    except Exception as error:
        # Only the place is reported: a decoder's own message can quote the upload.
        place = "".join(traceback.format_tb(error.__traceback__))
        raise RuntimeError(f"{type(error).__name__} in a worker at\n{place}") from None
    finally:
        faulthandler.cancel_dump_traceback_later()
