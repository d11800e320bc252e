"""Long tasks, each in a process of its own: it can be stopped at once, and its death is seen."""

import os
import pickle
import secrets
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from eigentext.errors import BusyError, NotFoundError
from eigentext.service.desk import Desk, User
from eigentext.service.task import Task
from eigentext.service.worker import Send

State = Literal["waiting", "running", "done", "failed", "cancelled"]

AT_ONCE = 3  # jobs that only read
MOST_OPEN = 20  # for each user, waiting or running
MOST_KEPT = 30  # for each user, with their results
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Job:
    """
    Attributes:
        stage: What it is doing. `done` of `total` steps of that are finished, if it has a total.
        error: Why it failed.
        result: The task's result, once it is done.
    """

    id: str
    task: str
    title: str
    state: State = "waiting"
    stage: str = ""
    done: int = 0
    total: int | None = None
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    result: Any = None

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "running")


class Run:
    """A job as it goes. `job` is replaced whole, so a reader never sees half a change."""

    def __init__(self, job: Job, user: User, key: Hashable) -> None:
        self.job, self.user, self.key = job, user, key
        self.process: subprocess.Popen[bytes] | None = None
        self.is_cancelled = False

    def update(self, changes: dict[str, Any]) -> None:
        self.job = replace(self.job, **changes)

    def cancel(self) -> None:
        self.is_cancelled = True
        if self.job.state == "waiting":
            self.update({"state": "cancelled"})
        if process := self.process:
            process.terminate()
            timer = threading.Timer(_GRACE_SECONDS, process.kill)
            timer.daemon = True
            timer.start()

    def execute(self, name: str, desk: Desk, values: dict[str, Any], send: Send) -> None:
        command = [sys.executable, "-P", "-m", "eigentext.service.worker"]
        environment = {k: v for k, v in os.environ.items() if k != "EIGENTEXT_TOKEN"}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        ) as process:
            assert process.stdin
            assert process.stdout
            self.process = process
            if self.is_cancelled:
                process.kill()
            with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
                with process.stdin:
                    process.stdin.write(pickle.dumps((name, Desk(desk.home, desk.user), values)))
                while True:
                    send(pickle.load(process.stdout))
        if self.job.is_open and not self.is_cancelled:
            code = process.returncode
            cause = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
            hint = ", perhaps for want of memory" if code == -9 else ""
            send({"state": "failed", "error": f"The job's process {cause}{hint}."})


class Jobs:
    """Each user sees only their own."""

    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}
        self._lock = threading.Lock()
        self._readers_pool = ThreadPoolExecutor(AT_ONCE, "job")
        # Changes of one kind are made in the order asked, and never wait behind a reader's job.
        self._pools = defaultdict[str, ThreadPoolExecutor](lambda: ThreadPoolExecutor(1, "job"))

    def start(
        self,
        task: Task,
        desk: Desk,
        values: dict[str, Any],
        afterwards: Callable[[], object] = lambda: None,
        *,
        retry: bool = True,
    ) -> Job:
        """Without `retry`, a shared task's failure is reused too, so that it can be seen."""
        desk.user.require(task.role)
        key = (task.name, repr(sorted(values.items())), _state_of(desk)) if task.shared else None
        with self._lock:
            own = self._own(desk.user)
            same = next((run.job for run in own if key and run.key == key), None)
            if same and not (retry and same.state in ("failed", "cancelled")):
                return same
            if sum(run.job.is_open for run in own) >= MOST_OPEN:
                raise BusyError(f"You have {MOST_OPEN} jobs open. Wait for one, or cancel one.")
            for old in [run for run in own if not run.job.is_open][MOST_KEPT:]:
                del self._runs[old.job.id]
            run = Run(Job(secrets.token_hex(8), task.name, task.title), desk.user, key)
            self._runs[run.job.id] = run
            pool = self._pools[task.name] if task.role == "editor" else self._readers_pool
        pool.submit(self._work, run, desk, values, afterwards)
        return run.job

    def get(self, user: User, id: str) -> Job:
        return self._find(user, id).job

    def of(self, user: User) -> list[Job]:
        """Newest first."""
        with self._lock:
            return [run.job for run in self._own(user)]

    def cancel(self, user: User, id: str) -> Job:
        run = self._find(user, id)
        run.cancel()
        return run.job

    def close(self) -> None:
        for run in list(self._runs.values()):
            if run.job.is_open:
                run.cancel()
        for pool in (self._readers_pool, *self._pools.values()):
            pool.shutdown()

    def _own(self, user: User) -> list[Run]:
        return [run for run in reversed(self._runs.values()) if run.user.name == user.name]

    def _find(self, user: User, id: str) -> Run:
        run = self._runs.get(id)
        if run is None or run.user.name != user.name:
            raise NotFoundError("There is no such job. Jobs are forgotten when the server stops.")
        return run

    @staticmethod
    def _work(
        run: Run, desk: Desk, values: dict[str, Any], afterwards: Callable[[], object]
    ) -> None:
        try:
            if not run.is_cancelled:
                run.update({"state": "running", "stage": "Starting"})
                run.execute(run.job.task, desk, values, run.update)
        except Exception as error:
            run.update({"state": "failed", "error": f"The job could not run: {error!r}"})
        finally:
            afterwards()
            if run.job.is_open:
                run.update({"state": "cancelled"})


def _state_of(desk: Desk) -> str:
    return desk.docs.store.manifest().commit
