"""Warm worker processes behind a bounded queue.

AnyIO gives each worker its own pipes, so one that is killed at any moment takes no lock with it.
"""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

import anyio
from anyio import to_process
from starlette.types import Receive

from texture_scale_app import workers
from texture_scale_app.service.errors import Refusal, client_left, overloaded
from texture_scale_app.settings import Settings

T = TypeVar("T")

# Replacing a worker costs more than letting it finish a short job that nobody awaits.
_GRACE_S = 1.0
# Most jobs are over sooner, and then cost the server no task to watch their client.
_WATCH_AFTER_S = 0.25
_SELF_TEST_EVERY_S = 60.0

_log = logging.getLogger(__name__)


class Pool:
    def __init__(self, settings: Settings, self_test: Callable[[], object]) -> None:
        self._settings = settings
        self._self_test = self_test
        self._slots = anyio.Semaphore(settings.workers, fast_acquire=True)
        self._processes = anyio.CapacityLimiter(settings.workers)
        self._failed = asyncio.Event()
        self.admitted = 0
        self.healthy = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Start the workers. They end with the event loop."""
        # Workers start with `python -m`, which would import from whatever folder this is.
        os.environ.update(workers.ONE_THREAD, PYTHONSAFEPATH="1")
        await self._test_workers()
        self.healthy = True
        watch = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watch.cancel()

    async def run(self, job: Callable[[], T], receive: Receive) -> T:
        """Run `job` in a worker, unless the client behind `receive` leaves first."""
        if self.admitted >= self._settings.workers + self._settings.max_queue:
            raise overloaded()
        started = False
        watch: asyncio.Handle | asyncio.Task[None]

        async def drop_when_client_leaves() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            scope.deadline = anyio.current_time() + (_GRACE_S if started else 0)

        def start_watching() -> None:
            nonlocal watch
            watch = asyncio.create_task(drop_when_client_leaves())

        self.admitted += 1
        with anyio.CancelScope() as scope:
            watch = asyncio.get_running_loop().call_later(_WATCH_AFTER_S, start_watching)
            try:
                async with self._slots:
                    started = True
                    return await self._in_worker(job, self._settings.job_timeout_s)
            finally:
                self.admitted -= 1
                watch.cancel()
        raise client_left()

    async def _in_worker(self, job: Callable[[], T], timeout_s: float) -> T:
        try:
            with anyio.fail_after(timeout_s):
                return await to_process.run_sync(
                    workers.run, job, timeout_s, cancellable=True, limiter=self._processes
                )
        except TimeoutError:
            code, cause = "worker_timeout", f"took more than {timeout_s:g} s"
        except (anyio.BrokenWorkerProcess, anyio.EndOfStream, OSError):
            code, cause = "worker_lost", "stopped unexpectedly"
        _log.warning("A worker %s and is being replaced.", cause)
        self._failed.set()
        raise Refusal(
            503, code, f"The worker {cause}. Try again, or with a smaller image if it recurs."
        )

    async def _test_workers(self) -> None:
        """Estimate in every worker at once, which also starts and warms any that is missing."""

        async def test() -> None:
            async with self._slots:
                await self._in_worker(self._self_test, _SELF_TEST_EVERY_S)

        await asyncio.gather(*(test() for _ in range(self._settings.workers)))

    async def _watch(self) -> None:
        misses = 0
        while True:
            with anyio.move_on_after(_SELF_TEST_EVERY_S if misses == 0 else 1):
                await self._failed.wait()
            self._failed.clear()
            try:
                await self._test_workers()
                misses = 0
            except Exception as error:
                _log.warning("The workers' self-test failed: %s", error)
                misses += 1
                await anyio.sleep(1)
            # One miss is a worker dying. Three running mean that new ones cannot work either.
            self.healthy = misses < 3
