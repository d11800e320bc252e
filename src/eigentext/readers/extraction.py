"""Spreading tasks over worker processes, and putting what they find back in order."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from queue import Empty, Queue, SimpleQueue

from eigentext.core.batches import batches_by_size
from eigentext.core.resources import means
from eigentext.document import Document
from eigentext.readers.parts import Inside
from eigentext.readers.unpacking import Result, Task, unpack
from eigentext.readers.worker import Worker

Batch = list[Result | Task]
Output = Queue[list[Result] | Exception | None]

_BATCH_BYTES = 400_000
_LEAST_BYTES = 4000
_BATCHES_AHEAD = 8  # for each worker, so that one slow file does not leave the others idle
_BYTES_AHEAD = 200_000_000
_CHUNKS_AHEAD = 8  # for each batch
_CHUNK_BYTES = 1_000_000


def extract(work: Iterator[Result | Task], workers: int) -> Generator[Result, None, None]:
    """`work` with each task replaced by its results."""
    batches, cluster = _batches(work), means().cluster
    new_worker: Callable[[], Worker] = Worker
    if cluster:
        from eigentext.readers.remote import RemoteWorker, close_idle

        new_worker, workers = partial(RemoteWorker, cluster), cluster.threads() + 1
        cluster.when_done(close_idle)
    if workers == 1:
        with closing(Worker()) as worker:
            for batch in batches:
                yield from _resolve(batch, worker)
        return
    waiting: deque[tuple[Iterator[Result], int]] = deque()
    with closing(_Crew(workers, new_worker)) as crew:
        for batch in batches:
            held = sum(_size(item) for item in batch if not _is_on_disk(item))
            has_tasks = any(isinstance(item, Task) for item in batch)
            waiting.append((crew.submit(batch) if has_tasks else iter(batch), held))  # type: ignore[arg-type]
            while len(waiting) > _BATCHES_AHEAD * workers or (
                len(waiting) > 1 and sum(size for _, size in waiting) > _BYTES_AHEAD
            ):
                yield from waiting.popleft()[0]
        for results, _ in waiting:
            yield from results


def _batches(work: Iterator[Result | Task]) -> Iterator[Batch]:
    """The first are small, so that a few files are enough to keep every worker busy."""
    batch: Batch = []
    size, full = 0, _LEAST_BYTES
    for item in work:
        batch.append(item)
        size += _size(item)
        if size >= full or (isinstance(item, Task) and item.part.options.ocr):
            yield batch
            batch, size, full = [], 0, min(full + 2 * _LEAST_BYTES, _BATCH_BYTES)
    yield batch


def _resolve(batch: Batch, worker: Worker) -> Iterator[Result]:
    """Attachments come after the rest of their batch, once the worker is free for them."""
    replies = worker.read([item for item in batch if isinstance(item, Task)])
    attachments: list[Inside] = []
    for item in batch:
        if not isinstance(item, Task):
            yield item
            continue
        for reply in iter(lambda: next(replies, None), None):
            for found in reply:
                if isinstance(found, Inside):
                    found.part.allowance = item.part.allowance  # the worker had a copy
                    attachments.append(found)
                else:
                    yield found
    if attachments:
        for inner in _batches(
            item for part, stream in attachments for item in unpack(stream, part)
        ):
            yield from _resolve(inner, worker)


def _size(item: Result | Task) -> int:
    if isinstance(item, Task):
        return _LEAST_BYTES + item.size
    return 200 + len(item.text) if isinstance(item, Document) else 200


def _is_on_disk(item: Result | Task) -> bool:
    return isinstance(item, Task) and isinstance(item.content, str)


class _Crew:
    """Workers, each with a thread that does little but wait for it."""

    def __init__(self, count: int, new_worker: Callable[[], Worker]) -> None:
        self._count, self._new_worker = count, new_worker
        self._jobs: SimpleQueue[tuple[Batch, Output] | None] = SimpleQueue()
        self._members: list[tuple[Worker, threading.Thread]] = []
        self._outputs: set[Output] = set()
        self._closed = False

    def submit(self, batch: Batch) -> Iterator[Result]:
        if len(self._members) < self._count:
            worker = self._new_worker()
            thread = threading.Thread(target=self._serve, args=[worker], daemon=True)
            self._members.append((worker, thread))
            thread.start()
        output: Output = Queue(_CHUNKS_AHEAD)
        self._outputs.add(output)
        self._jobs.put((batch, output))
        return self._results(output)

    def _results(self, output: Output) -> Iterator[Result]:
        while (chunk := output.get()) is not None:
            if isinstance(chunk, Exception):
                raise chunk
            yield from chunk
        self._outputs.remove(output)

    def _serve(self, worker: Worker) -> None:
        with closing(worker):
            while (job := self._jobs.get()) and not self._closed:
                batch, output = job
                try:
                    for chunk in batches_by_size(_resolve(batch, worker), _size, _CHUNK_BYTES):
                        if self._closed:
                            return
                        output.put(chunk)
                    output.put(None)
                except Exception as error:
                    output.put(error)
                    return

    def close(self) -> None:
        self._closed = True
        for worker, _ in self._members:
            worker.kill()
            self._jobs.put(None)
        for output in self._outputs:  # make room for threads that wait to put
            with suppress(Empty):
                while True:
                    output.get_nowait()
        for _, thread in self._members:
            thread.join(timeout=1)
