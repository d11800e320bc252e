"""Grouping a stream of items of uneven size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches_by_size(items: Iterable[T], size: Callable[[T], int], full: int) -> Iterator[list[T]]:
    """Consecutive items, each batch ending as soon as their sizes add up to `full`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item) + 1
        if total >= full:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
