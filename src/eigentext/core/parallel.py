"""The one thread pool.

Work is cut into pieces by the size of the input alone and combined in order, and BLAS is held to
one thread inside each piece. So the number of threads never changes a result, and idle BLAS
threads do not spin on the cores that the kernels need.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import Context, ContextVar, copy_context
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from eigentext.core.resources import means, memory_budget
from eigentext.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

_LITTLE_MEMORY = 8 << 20
_BUDGET_PARTS = 4  # one of them is for calls in progress

_pool: ContextVar["tuple[ThreadPoolExecutor | None, int] | None"] = ContextVar("pool", default=None)


def thread_count() -> int:
    """How many threads the work in hand may use."""
    if pool := _pool.get():
        return pool[1]
    # joblib and batch schedulers set this to each worker's share of the machine.
    share = os.environ.get("OMP_NUM_THREADS", "")
    if share.isdecimal() and int(share) > 0:
        return int(share)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def use_threads(threads: int | None = None) -> Iterator[None]:
    """Bound all work inside the block. `None` keeps an outer bound, or else uses every core."""
    if threads is None and _pool.get():
        yield
        return
    if threads is not None and (not isinstance(threads, int) or threads < 1):
        raise InputError(f"threads must be a whole number, 1 or more, not {threads!r}.")
    from concurrent.futures import ThreadPoolExecutor

    count = threads or thread_count()
    with _single_threaded_blas, ThreadPoolExecutor(count, "eigentext") as executor:
        token = _pool.set((executor if count > 1 else None, count))
        try:
            yield
        finally:
            _pool.reset(token)
            executor.shutdown(cancel_futures=True)


def ordered_map(function: Callable[[T], R], items: Iterable[T], bytes_each: int = 0) -> Iterator[R]:
    """Like `map`, on the threads of the enclosing `use_threads`, reading only a little ahead.

    Calls that take much memory say so in `bytes_each`, and then fewer run at once.
    """
    executor, count = _pool.get() or (None, 1)
    ahead = count + 1
    if bytes_each > _LITTLE_MEMORY:
        ahead = min(ahead, memory_budget() // _BUDGET_PARTS // bytes_each - 1)
    items = iter(items)
    first = list(islice(items, 2))
    if executor is None or len(first) < 2 or ahead < 1:
        yield from map(function, chain(first, items))
        return
    running: deque[Future[R]] = deque()
    for item in chain(first, items):
        running.append(executor.submit(_worker_context().run, function, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


@contextmanager
def meanwhile(function: Callable[[], R]) -> Iterator[Callable[[], R]]:
    """Run `function` on the pool during the block, whose value waits for the result."""
    executor, _ = _pool.get() or (None, 1)
    if executor is None:
        result = function()
        yield lambda: result
        return
    future = executor.submit(_worker_context().run, function)
    try:
        yield future.result
    finally:
        future.exception()  # never leave it running, even if the block has failed
    future.result()


def in_halves(function: Callable[[slice], object], length: int) -> None:
    """Share a job of a millisecond, too short to start threads for, with one that stands by."""
    middle = length // 2 if thread_count() > 1 else 0
    other = _standby().submit(function, slice(0, middle)) if middle else None
    function(slice(middle, length))
    if other and other.cancel():  # it is busy, or was lost in a fork
        function(slice(0, middle))
    elif other:
        other.result()


@cache
def _standby() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, "standby")


def map_anywhere(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`ordered_map`, but on the cluster if one is in use. The function must bear pickling."""
    cluster = means().cluster
    return cluster.map(function, items) if cluster else ordered_map(function, items)


def for_each(function: Callable[[T], object], items: Iterable[T], bytes_each: int = 0) -> None:
    deque(ordered_map(function, items, bytes_each), maxlen=0)


def slices(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def _worker_context() -> Context:
    context = copy_context()
    context.run(_pool.set, (None, 1))  # a worker that waited for the pool could deadlock it
    return context


@cache
def _blas() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def _blas_limit() -> Iterator[None]:
    """Only the thread that set a limit can lift it, so one is started to do both."""
    controller, is_set, is_done = _blas(), threading.Event(), threading.Event()

    def hold() -> None:
        try:
            with controller.limit(limits=1, user_api="blas"):
                is_set.set()
                is_done.wait()
        finally:
            is_set.set()

    holder = threading.Thread(target=hold, name="blas-limit", daemon=True)
    holder.start()
    try:
        is_set.wait()
        yield
    finally:
        is_done.set()
        holder.join(timeout=5)  # it never ends if the interpreter is already shutting down


class _SingleThreadedBlas:
    """The BLAS limit is global to the process, so the last of overlapping users restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(_blas_limit())
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


_single_threaded_blas = _SingleThreadedBlas()
