"""An ordered, lazy `map` over local processes or a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, Self, TypeVar

from texture_scale import extras
from texture_scale.errors import TextureScaleError
from texture_scale_app.workers import limit_threads, prepare_process, worker_count

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_CONNECT_TIMEOUT_S = 10


class WorkerLost(TextureScaleError):
    code = "worker_lost"


class Workers:
    """Local processes. They start when there is more than one thing to do."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs
        self._pools: dict[str, Executor] = {}
        self._cleanup = ExitStack()

    @cached_property
    def _ahead(self) -> int:
        """Enough is queued to keep every worker busy behind a slow item, and no more."""
        return 8 * worker_count(self._jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def map(
        self,
        work: Callable[[Item], Answer],
        items: Iterable[Item],
        known: Callable[[Item], Answer | None] = lambda _: None,
    ) -> Iterator[tuple[Item, Answer | WorkerLost]]:
        """Each item with its answer, in order. `known` may answer an item in place of `work`."""
        items = iter(items)
        first = list(islice(items, 2))
        if len(first) == 1 and self._may_work_here():
            yield first[0], known(first[0]) or _on_one_thread(work, first[0])
            return
        pending: deque[tuple[Item, Future[Answer]]] = deque()
        for item in chain(first, items):
            if (answer := known(item)) is None:
                future = self._submit(work, item)
            else:
                future = Future()
                future.set_result(answer)
            pending.append((item, future))
            while pending and (len(pending) >= self._ahead or pending[0][1].done()):
                yield pending[0][0], self._answer(work, *pending.popleft())
        while pending:
            yield pending[0][0], self._answer(work, *pending.popleft())

    def _may_work_here(self) -> bool:
        return not self._pools

    def _submit(
        self, work: Callable[[Item], Answer], item: Item, pool: str = "all"
    ) -> Future[Answer]:
        if pool in self._pools:
            try:
                return self._pools[pool].submit(work, item)
            except BrokenProcessPool:
                pass
        prepare_process()
        count = worker_count(self._jobs) if pool == "all" else 1
        context = multiprocessing.get_context("spawn")
        self._pools[pool] = executor = ProcessPoolExecutor(count, context, _start_worker)
        self._cleanup.callback(executor.shutdown, cancel_futures=True)
        return executor.submit(work, item)

    def _answer(
        self, work: Callable[[Item], Answer], item: Item, future: Future[Answer]
    ) -> Answer | WorkerLost:
        # A dying worker fails everything in its pool. Run alone, only the culprit fails again.
        if isinstance(future.exception(), BrokenProcessPool):
            future = self._submit(work, item, pool="alone")
        return _lost() if isinstance(future.exception(), BrokenProcessPool) else future.result()


class Cluster(Workers):
    """Dask's workers. The scheduler itself moves the work of one that dies."""

    def __init__(self, address: str) -> None:
        extras.require("cluster", "--scheduler")
        from distributed import Client

        super().__init__()
        # A lost scheduler is reported once, in words, and not as each of its tracebacks.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            client: Any = Client(address, timeout=_CONNECT_TIMEOUT_S)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise TextureScaleError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
                "and give the address that it prints."
            ) from error
        self._client = self._cleanup.enter_context(client)
        self.threads = sum(client.nthreads().values())
        self._ahead = max(256, 8 * self.threads)

    def _may_work_here(self) -> bool:
        return False

    def _submit(
        self, work: Callable[[Item], Answer], item: Item, pool: str = "all"
    ) -> Future[Answer]:
        # Bound into one callable, so that Dask does not search the item for tasks of its own.
        # A lambda would travel as bytecode, which crashes a worker on another Python.
        job = partial(_on_one_thread, work, item)
        future: Future[Answer] = self._client.submit(job, pure=False)
        return future

    def _answer(
        self, work: Callable[[Item], Answer], item: Item, future: Future[Answer]
    ) -> Answer | WorkerLost:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            return _lost()
        except Exception as error:
            raise TextureScaleError(
                f"The cluster failed ({type(error).__name__}: {error}). Check that the scheduler "
                "is running, and that every worker has this version of texture-scale."
            ) from error


def _on_one_thread(work: Callable[[Item], Answer], item: Item) -> Answer:
    """For a process that no pool of ours started."""
    limit_threads()
    return work(item)


def _lost() -> WorkerLost:
    return WorkerLost(
        "The worker stopped while reading this file. It may be damaged, or need more memory: "
        "try it alone."
    )


def _start_worker() -> None:
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
