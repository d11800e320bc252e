"""Reading files on a cluster. Their bytes are sent, so its workers need no shared disk."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from eigentext.readers.parts import Found
from eigentext.readers.unpacking import Task
from eigentext.readers.worker import Worker

if TYPE_CHECKING:
    from eigentext.core.cluster import Cluster

_LARGEST_SENT = 100_000_000  # bytes

_idle: list[Worker] = []  # on a cluster's worker: processes to read in, since a file may crash one


class RemoteWorker(Worker):
    def __init__(self, cluster: "Cluster") -> None:
        super().__init__()
        self._cluster = cluster

    def read(self, tasks: Sequence[Task]) -> Iterator[list[Found] | None]:
        if not tasks or sum(task.size for task in tasks) > _LARGEST_SENT:
            return super().read(tasks)
        try:
            loaded = list(map(_with_bytes, tasks))
        except OSError:  # reading here reports the file as it always does
            return super().read(tasks)
        (replies,) = self._cluster.map(_read_there, [loaded])
        return iter(replies)


def close_idle() -> None:
    while _idle:
        _idle.pop().close()


def _with_bytes(task: Task) -> Task:
    content = task.content
    return task._replace(content=Path(content).read_bytes()) if isinstance(content, str) else task


def _read_there(tasks: list[Task]) -> list[list[Found] | None]:
    try:
        worker = _idle.pop()
    except IndexError:
        worker = Worker()
    try:
        replies = list(worker.read(tasks))
    except BaseException:
        worker.close()
        raise
    _idle.append(worker)
    return replies
