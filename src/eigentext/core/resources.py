"""What a job may use: how much memory, which disk beyond that, and a cluster or a GPU."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from eigentext.core.options import check_choice, given, parse
from eigentext.errors import InputError

if TYPE_CHECKING:
    from eigentext.core.cluster import Cluster

Device = Literal["cpu", "cuda"]

_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?)b?|b)?\s*", re.IGNORECASE)
_LEAST_MEMORY = 1_000_000
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True, kw_only=True)
class Resources:
    """Where work runs. A collection does not keep these.

    Attributes:
        memory: The most memory to use, such as 4GB; the rest waits on disk. The default is half
            of what is free.
        cluster: The address of a Dask scheduler whose workers share the work.
        device: cuda multiplies on an NVIDIA GPU.
    """

    memory: str | int | None = None
    cluster: str | None = None
    device: Device | None = None

    def __post_init__(self) -> None:
        if self.memory is not None:
            bytes_in(self.memory)
        if self.device is not None:
            check_choice("device", self.device, Device)
        if self.cluster is not None and not (isinstance(self.cluster, str) and self.cluster):
            raise InputError("cluster takes a scheduler's address, such as tcp://127.0.0.1:8786.")
        if self.cluster and self.device == "cuda":
            raise InputError("Use a cluster or a GPU, not both.")


@dataclass(frozen=True)
class Means:
    """The resources of the work in hand, ready for use.

    Attributes:
        spill_folder: Where arrays wait. None is the system's folder for temporary files.
        is_private: Whether the data must stay in this machine's memory.
    """

    memory: int | None = None
    cluster: "Cluster | None" = None
    on_gpu: bool = False
    spill_folder: Path | None = None
    is_private: bool = False


_means = ContextVar("means", default=Means())  # noqa: B039
means = _means.get


@contextmanager
def use_resources(**options: Any) -> Iterator[None]:
    """Apply `Resources` to all work inside the block. Those not given stay as they were.

    Example:
        >>> from eigentext import Space
        >>> with use_resources(memory="2GB"):
        ...     Space.train(["red apple", "green pear"]).dims
        2
    """
    asked = parse(Resources, options)
    changes: dict[str, Any] = {}
    with ExitStack() as stack:
        if asked.memory is not None:
            changes["memory"] = bytes_in(asked.memory)
        if asked.device is not None:
            changes["on_gpu"] = asked.device == "cuda"
        if asked.device == "cuda":
            from eigentext.core.gpu import check_gpu

            changes["cluster"] = None
            check_gpu()
        if asked.cluster:
            from eigentext.core.cluster import connect

            changes |= {"cluster": stack.enter_context(connect(asked.cluster)), "on_gpu": False}
        with _changed(**changes):
            yield


def taking_resources(keywords: dict[str, Any]) -> AbstractContextManager[None]:
    """`use_resources` with those of `keywords` that are meant for it, which are removed."""
    return use_resources(**{name: keywords.pop(name) for name in given(keywords, Resources)})


def spilling_to(folder: Path) -> AbstractContextManager[None]:
    return _changed(spill_folder=folder)


def in_private() -> AbstractContextManager[None]:
    """Nothing made inside the block is written to disk or sent to a cluster."""
    return _changed(is_private=True, cluster=None)


def memory_budget() -> int:
    """In bytes. Each kind of large array keeps to a share of it."""
    return means().memory or _half_of_free_memory()


def bytes_in(size: object) -> int:
    """
    >>> bytes_in("1.5 GB"), bytes_in("2MiB")
    (1500000000, 2097152)
    """
    count = int(size) if isinstance(size, Integral) else 0
    if isinstance(size, str) and (match := _SIZE.fullmatch(size)):
        power = " kmgt".index((match[2] or " ").lower())
        count = int(float(match[1]) * (1024 if match[3] else 1000) ** power)
    if count < _LEAST_MEMORY:
        raise InputError(f"memory must be a size such as 4GB or 500MB, not {size!r}.")
    return count


@contextmanager
def _changed(**changes: Any) -> Iterator[None]:
    token = _means.set(replace(means(), **changes))
    try:
        yield
    finally:
        _means.reset(token)


@cache
def _half_of_free_memory() -> int:
    """Asked once, since a job's own arrays would lower the later answers."""
    import psutil

    free: int = psutil.virtual_memory().available
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(limit).read_text()))
    return free // 2
