"""A process that reads files for its parent, so that a crash or a hang costs one file only.

It is started as a plain program: multiprocessing would run the user's script again, or fork.
"""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, BinaryIO

from eigentext.core.batches import batches_by_size
from eigentext.document import Document
from eigentext.errors import EigentextError, InputError
from eigentext.readers import watchdog
from eigentext.readers.limits import WORKER_MEMORY, WORKER_SECONDS
from eigentext.readers.parts import Found
from eigentext.readers.unpacking import Task, adapt, failure

_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[1:]; from eigentext.readers.worker import serve; serve()"
)
_READY = "ready"
_REPLY_CHARACTERS = 1_000_000


class Worker:
    """The parent's end. The process starts when first needed, and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._killed = False

    def read(self, tasks: Sequence[Task]) -> Iterator[list[Found] | None]:
        """What each task gives, in lists, and then None."""
        done = 0
        while done < len(tasks) and not self._killed:
            process = self._process = self._process or _start()
            assert process.stdin
            assert process.stdout
            try:
                _send((tasks[done:], WORKER_SECONDS), process.stdin)
                while done < len(tasks):
                    reply = pickle.load(process.stdout)
                    if isinstance(reply, InputError):
                        raise reply
                    done += reply is None
                    yield reply
            except (EOFError, OSError, pickle.UnpicklingError):
                stuck = process.wait() == watchdog.EXIT_STATUS
                self.close()
                fault = "took too long" if stuck else "crashed, or needed too much memory"
                yield [tasks[done].part.problem(f"reading it {fault}")]
                yield None
                done += 1

    def kill(self) -> None:
        """For use from another thread than the one in `read`."""
        self._killed = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> "subprocess.Popen[bytes]":
    paths = [path for path in sys.path if isinstance(path, str)]
    process = subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, *paths, str(Path(__file__).parents[2])],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # libraries may quote the files there
        bufsize=1 << 16,
        env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    assert process.stdout
    for line in process.stdout:  # anything before it is from a site's start-up code
        if line.strip() == _READY.encode():
            return process
    process.communicate()
    raise EigentextError(f"Could not start {sys.executable} to read files with.")


def serve() -> None:
    print(f"\n{_READY}", flush=True)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that no library prints into the replies
    _limit_resources()
    watchdog.enable()
    with suppress(EOFError):
        while True:
            tasks, seconds = pickle.load(sys.stdin.buffer)
            for task in tasks:
                try:
                    _answer(task, seconds + task.size // 100_000, replies)
                except InputError as error:
                    _send(error, replies)


def _answer(task: Task, seconds: float, replies: BinaryIO) -> None:
    watchdog.restart(seconds)
    for reply in batches_by_size(_read(task), _size, _REPLY_CHARACTERS):
        watchdog.stop()  # the parent may be slow to take it
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        watchdog.restart(seconds)
    watchdog.stop()
    _send(None, replies)


def _read(task: Task) -> Iterator[Found]:
    content = task.content
    try:
        with (
            io.BytesIO(content) if isinstance(content, bytes) else Path(content).open("rb") as file
        ):
            yield from adapt(file, task.part)
    except Exception as error:
        yield from failure(error, task.part)


def _size(found: Found) -> int:
    return 200 + len(found.text) if isinstance(found, Document) else 200


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        # A core file would leave the text on disk.
        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, WORKER_MEMORY)):
            with suppress(ValueError, OSError):  # a lower limit is set already
                resource.setrlimit(kind, (most, most))
