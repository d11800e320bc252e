"""A Dask scheduler and worker processes on this machine's loopback address."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple


class Running(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def local_cluster(folder, workers=2):
    from distributed import Client

    file, processes = folder / "scheduler.json", []
    file.unlink(missing_ok=True)

    def start(role, *flags):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *map(str, flags)]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(folder)}
        with (folder / f"{role}{len(processes)}.log").open("wb") as log:
            processes.append(subprocess.Popen(command, stderr=log, env=environment))

    try:
        start("scheduler", "--port", 0, "--scheduler-file", file)
        for _ in range(workers):
            start("worker", "--scheduler-file", file, "--nthreads", 1, "--no-nanny")
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert processes[0].poll() is None, "the scheduler has stopped"
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield Running(address, processes[0], processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()
