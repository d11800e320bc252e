"""Watching a folder: index what arrives, record its alerts, deliver them."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from eigentext.alerts.inbox import Alert, Inbox, add_with_alerts
from eigentext.alerts.users import DEFAULT_USER
from eigentext.alerts.webhook import DeliveryError
from eigentext.collection.collection import Collection
from eigentext.collection.options import UpdateOptions
from eigentext.collection.report import Report
from eigentext.core.files import StrPath
from eigentext.core.options import pick, reject_unknown
from eigentext.errors import BusyError, InputError, warn
from eigentext.readers.files import SourceFile, find_files
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import ReadReport

_MOST_UNSETTLED = 5  # looks in a row, after which a folder that never rests is read anyway
_LONGEST_PAUSE = 300  # seconds between tries of a dead receiver


def watch(
    docs: Collection,
    folder: StrPath,
    send: Callable[[Alert], object],
    *,
    user: str = DEFAULT_USER,
    every: float = 2.0,
    once: bool = False,
    stop: threading.Event | None = None,
    on_update: Callable[[Report], object] = lambda report: None,
    **options: Any,
) -> None:
    """Add a folder's new and changed documents until `stop` is set, and send `user`'s alerts.

    The alerts of other users are recorded too, and wait in their inboxes.

    Args:
        send: Takes an alert, such as `print` or a `Webhook`.
        every: Seconds between looks at the folder.
        once: Look only once, and raise any error in place of trying again.
        on_update: Is told what each update did.
        options: Those of `ReadOptions` and `UpdateOptions`.
    """
    path, inbox = Path(folder).expanduser().resolve(), Inbox(docs, user)
    if not path.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if not 0 < every <= 86_400:
        raise InputError(f"every must be above 0 and at most 86,400 seconds, not {every!r}.")
    reject_unknown(options, ReadOptions, UpdateOptions)
    pick(ReadOptions, options)
    if once:
        try:
            on_update(add_with_alerts(docs, path, **options))
        finally:
            inbox.deliver(send)
        return
    stop, changes = stop or threading.Event(), _Changes(path)
    pause, next_delivery = 0.0, 0.0
    while not stop.is_set():
        try:
            if changes.are_ready():
                on_update(add_with_alerts(docs, path, **options))
        except (BusyError, OSError) as error:
            changes.forget()
            warn(f"{error} Trying again.")
        except InputError as error:
            warn(f"{error} No arrivals are indexed until that is mended.")
        if time.monotonic() >= next_delivery:
            try:
                inbox.deliver(send)
                pause = 0
            except (DeliveryError, BusyError) as error:
                warn(str(error))
                pause = min(2 * pause or every, _LONGEST_PAUSE)
                next_delivery = time.monotonic() + pause
        stop.wait(every)


class _Changes:
    """Tells when a folder has changed and then rested, so that files are not read half written."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: list[SourceFile] | None = None
        self._taken: list[SourceFile] | None = None
        self._unsettled = 0

    def are_ready(self) -> bool:
        files = find_files([self._path], ReadReport()) if self._path.is_dir() else None
        if files is None and self._seen is not None:
            warn(f"{self._path} is gone. Waiting for it to come back.")
        self._unsettled = 0 if files == self._seen else self._unsettled + 1
        self._seen = files
        if files is None or files == self._taken or 0 < self._unsettled <= _MOST_UNSETTLED:
            return False
        self._taken, self._unsettled = files, 0
        return True

    def forget(self) -> None:
        self._taken = None
