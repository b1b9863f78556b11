"""How our own processes are set up, and how many of them there are. Nothing heavy is imported."""

import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from texture_scale.errors import TextureScaleError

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


# Just under the largest block that glibc will adapt to.
_BLOCK_BYTES = 30 * 2**20
# Windows cannot wait on more processes at once, and Python's pools refuse to try.
_MOST_ON_WINDOWS = 61


def worker_count(asked: int | None = None) -> int:
    """As many as asked, or one for each core that affinity and a container's quota leave us."""
    if asked is None:
        import joblib

        asked = int(joblib.cpu_count())
    return min(asked, _MOST_ON_WINDOWS) if sys.platform == "win32" else asked


def prepare_process() -> None:
    """Set up a command's process or a worker, before NumPy loads. Its children inherit the threads.

    Threads would change a result's last digit, so a command that measures is set up like a worker.
    """
    os.environ.update(ONE_THREAD)
    # Until it has seen a large block freed, glibc returns every array's pages to the system, and
    # faulting them in again takes a third of an estimate's time. This one is never touched.
    bytes(_BLOCK_BYTES)


@cache
def limit_threads() -> None:
    """For a process that others started, such as Dask's, where NumPy may be loaded already."""
    from threadpoolctl import threadpool_limits

    os.environ.update(ONE_THREAD)
    threadpool_limits(1)


@cache
def _prepare_for_service() -> int:
    # Ctrl-C and systemd signal the whole group, but the server needs its workers to drain.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the upload.
        os.nice(5)  # With every core busy, the server must still answer at once.
    prepare_process()
    return os.open(os.devnull, os.O_WRONLY)


def run(job: Callable[[], T], timeout_s: float) -> T:
    """One job in a worker of the service."""
    # The server ends a hung worker. This ends one whose server was killed meanwhile.
    faulthandler.dump_traceback_later(timeout_s + 1, file=_prepare_for_service(), exit=True)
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
