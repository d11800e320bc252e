"""Progress of long work. The library announces stages; a front end decides how to show them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Reporter = Callable[[str, int | None], AbstractContextManager[Advance]]


def silent(name: str, total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)


_reporter: ContextVar[Reporter] = ContextVar("reporter", default=silent)


def stage(name: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Announce a stage of work. The value of the `with` block counts finished steps."""
    return _reporter.get()(name, total)


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    """Send the stages of all work done inside the block to `reporter`."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)
