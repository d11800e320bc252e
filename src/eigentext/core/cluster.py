"""Work on a Dask cluster.

A matrix is sent once, in parts, and stays on the workers. This process keeps its own copy, from
which it sends again what a dead worker held. Dask could recompute that only by keeping every text
in the scheduler's memory.
"""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from functools import partial, reduce
from itertools import count, islice
from operator import add
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.extras import import_extra
from eigentext.core.parallel import use_threads
from eigentext.core.resources import in_private
from eigentext.core.sparse import SparseMatrix
from eigentext.errors import EigentextError, InputError

distributed = import_extra("distributed", "cluster")

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
WAIT_SECONDS = 120  # for a first worker, or for a new one when all have died
_ATTEMPTS = 6
_LARGEST_PART = 8_000_000  # entries
_ROW_SIZE = 150  # entries that take as much memory as a row's vector
_LOST = (CancelledError, distributed.KilledWorker, OSError)


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    try:
        client = distributed.Client(
            address, timeout=CONNECT_SECONDS, set_as_default=False, direct_to_workers=True
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from None
    with closing(Cluster(client)) as cluster:
        cluster.check_workers()
        yield cluster


class Cluster:
    """Functions and their arguments are pickled, so they must be importable on the workers."""

    def __init__(self, client: Any) -> None:
        self._client = client
        # For each matrix, its parts that have been sent: their futures and workers.
        self._sent: WeakKeyDictionary[SparseMatrix, dict[int, tuple[Any, str]]]
        self._sent = WeakKeyDictionary()
        self._parts: WeakKeyDictionary[SparseMatrix, list[SparseMatrix]] = WeakKeyDictionary()
        self._turns = count()
        self._last_calls: set[Callable[[], None]] = set()

    def threads(self) -> int:
        self._workers()
        return sum(self._client.nthreads().values())

    def when_done(self, function: Callable[[], None]) -> None:
        """Have every worker call this at the end."""
        self._last_calls.add(function)

    def close(self) -> None:
        with closing(self._client), suppress(OSError, RuntimeError, AttributeError):
            for function in self._last_calls:
                self._client.run(function, on_error="ignore")

    def check_workers(self) -> None:
        def version() -> str:  # sent whole, so that it runs where Eigentext is missing
            try:
                return str(__import__("eigentext").__version__)
            except ImportError:
                return ""

        self._workers()
        own = version()
        for worker, found in self._client.run(version, on_error="ignore").items():
            if found != own:
                raise InputError(
                    f"The worker {worker} needs Eigentext {own}, "
                    f"and has {found or 'none'}. Install it there."
                )

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Like `ordered_map`. The workers keep nothing."""

        def start(item: T, workers: list[str]) -> Any:
            return self._submit(function, self._scatter(item, workers[:1]))

        return self._in_order(partial(start, item) for item in items)

    def by_rows(
        self, function: Callable[..., R], matrix: SparseMatrix, *shared: Any
    ) -> Iterator[R]:
        """`function(part, *shared)` for each run of the matrix's rows, in order."""
        common = _Shared(self, shared)

        def start(number: int, workers: list[str]) -> Any:
            part, worker = self._part(matrix, number, workers)
            return self._submit(_apply, function, part, common.future(worker), worker=worker)

        return self._in_order(partial(start, n) for n in range(len(self._parts_of(matrix))))

    def summed(self, function: Callable[..., Array], matrix: SparseMatrix, *shared: Any) -> Array:
        """The sum of `function(part, *shared)`. Each worker adds up its own parts first."""
        common, numbers = _Shared(self, shared), range(len(self._parts_of(matrix)))

        def start(own: list[int], workers: list[str]) -> Any:
            parts, holders = zip(*(self._part(matrix, n, workers) for n in own), strict=True)
            arguments = function, common.future(holders[0]), *parts
            return self._submit(_add_up, *arguments, worker=holders[0])

        def group(workers: list[str]) -> Iterable[list[int]]:
            by_worker = defaultdict(list)
            for number in numbers:
                by_worker[self._part(matrix, number, workers)[1]].append(number)
            return by_worker.values()

        groups = self._retrying(group)
        total: Array = reduce(add, self._in_order(partial(start, own) for own in groups))
        return total

    def _in_order(self, starts: Iterator[Callable[[list[str]], Any]]) -> Iterator[Any]:
        """Run tasks a little ahead. Each starts from the workers, in the order to prefer them."""
        running: list[tuple[Callable[[list[str]], Any], Any]] = []
        while True:
            workers = self._workers()
            for start in islice(starts, max(2 * len(workers) - len(running), 0)):
                turn = next(self._turns) % len(workers)
                try:
                    running.append((start, start(workers[turn:] + workers[:turn])))
                except _LOST:
                    running.append((start, None))
            if not running:
                return
            start, future = running.pop(0)
            try:
                if future is None:
                    raise CancelledError
                result = future.result()
            except _LOST:
                result = self._retrying(partial(_finish, start))
            del start, future
            yield result

    def _retrying(self, attempt: Callable[[list[str]], R]) -> R:
        for number in range(_ATTEMPTS):
            try:
                return attempt(self._workers())
            except _LOST as error:
                cause = error
                time.sleep(0.1 * 2**number)  # the scheduler may not have noticed the death yet
        raise EigentextError(
            f"The cluster lost the same piece of work {_ATTEMPTS} times ({cause!r}). "
            "The workers' logs say why; they may need more memory."
        )

    def _workers(self) -> list[str]:
        try:
            if not (workers := self._client.nthreads()):
                with progress.stage("Waiting for a worker"):
                    self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
                return self._workers()
        except TimeoutError:
            raise EigentextError(
                f"The cluster has had no worker for {WAIT_SECONDS} s. Start one with `dask worker`."
            ) from None
        except (OSError, RuntimeError, AttributeError) as error:
            raise EigentextError(f"The cluster's scheduler has gone ({error}).") from error
        return sorted(workers)

    def _parts_of(self, matrix: SparseMatrix) -> list[SparseMatrix]:
        if matrix not in self._parts:
            share = (matrix.entries + _ROW_SIZE * matrix.height) // (4 * len(self._workers())) + 1
            self._parts[matrix] = matrix.parts(min(share, _LARGEST_PART), _ROW_SIZE)
            self._sent[matrix] = {}
        return self._parts[matrix]

    def _part(self, matrix: SparseMatrix, number: int, workers: list[str]) -> tuple[Any, str]:
        sent = self._sent[matrix]
        future, worker = sent.get(number, (None, ""))
        if worker not in workers or future.status != "finished":
            worker = sorted(workers)[number % len(workers)]
            sent[number] = self._scatter(self._parts[matrix][number], [worker]), worker
        return sent[number]

    def _scatter(self, value: Any, workers: list[str]) -> Any:
        # Dask would take a bare list or tuple apart, and treats strings in it as possible keys.
        key = f"eigentext-{os.urandom(12).hex()}"
        sent = self._client.scatter({key: _Parcel(value)}, workers, timeout=5)
        return sent[key]

    def _submit(self, function: Callable[..., Any], *arguments: Any, worker: str = "") -> Any:
        near = {"workers": [worker], "allow_other_workers": True} if worker else {}
        return self._client.submit(_unpacking, function, *arguments, pure=False, **near)


class _Parcel:
    def __init__(self, value: Any) -> None:
        self.value = value


class _Shared:
    """Arguments that every worker needs. One is sent them, and the others fetch them from it.

    Dask's broadcast would keep waiting for a worker that dies meanwhile.
    """

    def __init__(self, cluster: Cluster, values: tuple[Any, ...]) -> None:
        self._send = partial(cluster._scatter, values)
        self._future: Any = None

    def future(self, worker: str) -> Any:
        if self._future is None or self._future.status != "finished":
            self._future = self._send([worker])
        return self._future


def _finish(start: Callable[[list[str]], Any], workers: list[str]) -> Any:
    return start(workers).result()


def _unpacking(function: Callable[..., R], *arguments: Any) -> R:
    with in_private():  # Dask looks after a worker's memory
        return function(*(a.value if isinstance(a, _Parcel) else a for a in arguments))


def _apply(function: Callable[..., R], part: SparseMatrix, shared: tuple[Any, ...]) -> R:
    with use_threads(distributed.get_worker().state.nthreads):
        return function(part, *shared)


def _add_up(function: Callable[..., R], shared: tuple[Any, ...], *parts: SparseMatrix) -> R:
    whole = SparseMatrix([shard for part in parts for shard in part.shards], parts[0].width)
    return _apply(function, whole, shared)
