"""The process that does one job. It reads the job on standard input and writes events back.

The pickles pass only between the server and this child of its own.
"""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from eigentext import progress
from eigentext.errors import EigentextError
from eigentext.service.desk import Desk
from eigentext.service.inputs import Upload
from eigentext.service.notices import listening, reworded, routing_warnings

Send = Callable[[dict[str, Any]], None]  # changes to the job's record


def perform(name: str, desk: Desk, values: dict[str, Any], send: Send) -> None:
    from eigentext.service.tasks import TASKS

    @contextmanager
    def stage(name: str, total: int | None) -> Iterator[progress.Advance]:
        done, told = 0, 0.0

        def advance(steps: int) -> None:
            nonlocal done, told
            done += steps
            if time.monotonic() - told > 0.1:
                told = time.monotonic()
                send({"stage": name, "done": done, "total": total})

        advance(0)
        yield advance

    def named(message: object) -> str:
        """Uploads are called what their sender calls them."""
        text = str(message)
        for value in values.values():
            for file in value if isinstance(value, list) else [value]:
                if isinstance(file, Upload):
                    text = text.replace(str(file.path), file.name)
        return reworded(text)

    with listening() as heard, progress.reporting_to(stage):
        try:
            result = TASKS[name].run(desk, values)
            send({"result": result, "warnings": list(map(named, heard)), "state": "done"})
        except (EigentextError, OSError) as error:
            send({"error": named(error), "state": "failed"})
        except MemoryError:
            send({"error": "The machine ran out of memory.", "state": "failed"})


def main() -> None:
    events = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the events
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides what Ctrl+C means
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinding removes half-made files
    if hasattr(os, "nice"):
        os.nice(5)  # searches come first
    lock = threading.Lock()

    def send(event: dict[str, Any]) -> None:
        with lock:
            events.write(pickle.dumps(event))
            events.flush()

    name, desk, values = pickle.load(sys.stdin.buffer)
    with routing_warnings():
        try:
            perform(name, desk, values, send)
        except Exception as error:
            traceback.print_exc()
            send({"error": f"A fault in Eigentext: {reworded(repr(error))}", "state": "failed"})


if __name__ == "__main__":
    main()
