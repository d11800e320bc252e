"""Progress on standard error: live bars on a terminal, occasional lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from eigentext.cli.output import say
from eigentext.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.3  # a command that ends sooner shows nothing, and loads nothing to show it with
_LOG_SECONDS = 10


class ProgressDisplay:
    def __init__(self) -> None:
        self._began = time.monotonic()
        self._lock = threading.Lock()
        self._bars: Progress | None = None
        self._users = 0

    @contextmanager
    def stage(self, name: str, total: int | None) -> Iterator[Advance]:
        done = 0
        ended = threading.Event()

        def advance(steps: int) -> None:
            nonlocal done
            done += steps

        def count() -> str:
            return f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""

        def watch() -> None:
            if ended.wait(max(self._began + _QUIET_SECONDS - time.monotonic(), 0.1)):
                return
            if not sys.stderr.isatty():
                say(f"{name}...")
                while not ended.wait(_LOG_SECONDS):
                    say(f"{name}... {count()}")
                return
            with self._bar() as bars:
                task = bars.add_task(name, total=total, count=count())
                while not ended.wait(0.1):
                    bars.update(task, completed=done, count=count())
                bars.remove_task(task)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield advance
        finally:
            ended.set()
            watcher.join()

    @contextmanager
    def _bar(self) -> Iterator["Progress"]:
        """The live display, which stages share while they overlap."""
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        with self._lock:
            if self._bars is None:
                columns = (
                    TextColumn("{task.description}", markup=False),
                    BarColumn(),
                    "{task.fields[count]}",
                )
                console = Console(file=sys.stderr)
                self._bars = Progress(
                    *columns,
                    TimeElapsedColumn(),
                    console=console,
                    transient=True,
                    redirect_stdout=False,
                )
                self._bars.start()
            self._users += 1
            bars = self._bars
        try:
            yield bars
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    bars.stop()
                    self._bars = None
