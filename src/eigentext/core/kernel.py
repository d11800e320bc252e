"""Loops that numba compiles when, and only when, the input is large enough to repay loading it."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar

from eigentext import progress

P = ParamSpec("P")
R = TypeVar("R")

# How many loop steps the interpreter makes in the time that loading takes.
_STEPS_TO_LOAD_NUMBA = 300_000
_STEPS_TO_LOAD_KERNEL = 30_000
_loading = threading.Lock()


class Kernel(Generic[P, R]):
    """Decorate a plain function so that calling it runs compiled, without the GIL."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function
        self._compiled: Callable[P, R] | None = None
        self._steps_interpreted = 0

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._compiled is not None:
            return self._compiled(*args, **kwargs)
        with _without_collecting():
            with _loading:
                self._compiled = self._compiled or _compiler()(self.plain)
            return self._compiled(*args, **kwargs)

    def worth_compiling(self, steps: int) -> bool:
        """Whether to run a job of this size compiled. Many small jobs add up to a large one."""
        self._steps_interpreted += steps
        cost = _STEPS_TO_LOAD_KERNEL if _compiler.cache_info().currsize else _STEPS_TO_LOAD_NUMBA
        return self._compiled is not None or self._steps_interpreted > cost

    def sized(self, steps: int) -> Callable[P, R]:
        """The quicker form for a job of this size. Both forms must give identical results."""
        return self if self.worth_compiling(steps) else self.plain


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Loading numba makes many lasting objects, and searching them for cycles adds a quarter."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def _compiler() -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    import numba
    from numba.core import event

    class ShowCompiling(event.Listener):  # type: ignore[misc]
        # numba holds one lock while it compiles, so one stack serves every thread.
        stages = ExitStack()

        def on_start(self, compiling: Any) -> None:
            if name := _own_kernel(compiling):
                self.stages.enter_context(progress.stage(f"Compiling {name} (first run only)"))

        def on_end(self, compiling: Any) -> None:
            if _own_kernel(compiling):
                self.stages.close()

    event.register("numba:compile", ShowCompiling())
    compiler: Callable[..., Any] = numba.njit(nogil=True, cache=True, error_model="numpy")
    return compiler


def _own_kernel(compiling: Any) -> str:
    function = compiling.data["dispatcher"].py_func
    is_ours = (function.__module__ or "").startswith("eigentext.")
    return function.__name__.strip("_").replace("_", " ") if is_ours else ""
