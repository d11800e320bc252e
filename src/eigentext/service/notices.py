"""The library's warnings and messages, for people who are not at a command line."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from eigentext.errors import EigentextWarning

_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)
_REBUILD = re.compile(r"Run `eigentext rebuild( --entities)?`")
_POINTER = re.compile(r"(?<=\.)\s+`eigentext [a-z-]+`[^.\n]*\.")
_FLAG = re.compile(r"(?<=\s)--([a-z]+(?:-[a-z]+)*)")


def reworded(message: object) -> str:
    """Flags become the names of parameters, and pointers to commands are left out."""
    text = _REBUILD.sub(
        lambda run: f"Rebuild the collection{' with entities' if run[1] else ''}", str(message)
    )
    text = _FLAG.sub(lambda flag: f"“{flag[1].replace('-', '_')}”", _POINTER.sub("", text))
    return text.encode(errors="replace").decode()


@contextmanager
def routing_warnings() -> Iterator[None]:
    """Let `listening` work. Warning filters are global, so this wraps a process's whole life."""
    with warnings.catch_warnings():
        show = warnings.showwarning

        def route(message: Warning | str, category: type[Warning], *details: Any) -> None:
            if (heard := _heard.get()) is None or not issubclass(category, EigentextWarning):
                show(message, category, *details)
            elif reworded(message) not in heard:
                heard.append(reworded(message))

        warnings.simplefilter("always", EigentextWarning)
        warnings.showwarning = route  # type: ignore[assignment]
        yield


@contextmanager
def listening() -> Iterator[list[str]]:
    """Collect the warnings of this thread's work."""
    token = _heard.set(heard := list[str]())
    try:
        yield heard
    finally:
        _heard.reset(token)
