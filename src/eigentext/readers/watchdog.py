"""Ends a worker process that is stuck, even inside a native library."""

import faulthandler

EXIT_STATUS = 1  # faulthandler's
_in_worker = False


def enable() -> None:
    global _in_worker
    _in_worker = True


def restart(seconds: float) -> None:
    """Allow this much longer. It does nothing outside a worker."""
    if _in_worker:
        faulthandler.dump_traceback_later(seconds, exit=True)


def stop() -> None:
    faulthandler.cancel_dump_traceback_later()
