"""The ways in: paths, pipes, data frames, or records already in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from eigentext.core import options as option_tools
from eigentext.core.files import StrPath
from eigentext.document import Document
from eigentext.errors import InputError, warn
from eigentext.readers.files import SourceFile, find_files, storable, with_distinct_names
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import ReadReport

Record = Document | Mapping[str, Any]
Source = StrPath | Iterable[StrPath] | Record | Iterable[Record]

_IF_TEXTS = 'Strings are taken as paths. To index texts, pass [{"text": text} for text in texts].'


class Pipes(list[Path]):
    """Standard input, as "-", and named pipes. Like records, they cannot be read again."""


def is_frame(source: object) -> bool:
    """Whether it is a pandas or Polars frame."""
    return hasattr(source, "columns") and (hasattr(source, "iloc") or hasattr(source, "iter_rows"))


def read(source: Source, *, threads: int | None = None, **options: Any) -> Iterator[Document]:
    """The documents of a path, several paths, a data frame, or `Document`s or dicts.

    The other keywords are those of `ReadOptions`. What cannot be read is skipped with a warning.
    """
    reading = option_tools.parse(ReadOptions, options)
    if threads is not None:
        option_tools.check_count("threads", threads)
    report = ReadReport(reading.strict)
    yield from read_source(source, reading, report, threads)
    for problem in report.problems:
        warn(f"Skipped {problem}")


def read_source(
    source: Source, options: ReadOptions, report: ReadReport, threads: int | None = None
) -> Iterator[Document]:
    paths, records = paths_or_records(source)
    files = with_distinct_names(find_files(paths, report), {})
    yield from read_files(files, options, report, threads)
    yield from read_records(records, options, report, first_number=1)


def paths_or_records(source: Source) -> tuple[list[Path], Iterable[Any]]:
    """The files and folders of a source, and the rest, which is for `read_records`."""
    if is_frame(source):
        return [], source  # type: ignore[return-value]
    if isinstance(source, str | os.PathLike | Document | Mapping):
        source = [source]  # type: ignore[assignment]
    if not isinstance(source, Iterable):
        raise InputError(f"A source is a path, paths or records, not {type(source).__name__}.")
    items: Iterator[Any] = iter(source)
    first = list(islice(items, 1))
    if not first or not isinstance(first[0], str | os.PathLike):
        return [], chain(first, items)
    paths, pipes = [], Pipes()
    for item in chain(first, items):
        path = _existing(item)
        if str(path) == "-" or path.is_fifo():
            pipes.append(path)
        else:
            paths.append(path.resolve())
    return paths, pipes


def _existing(item: Any) -> Path:
    if not isinstance(item, str | os.PathLike):
        raise InputError("A source holds either paths or records, not both.")
    path = Path(os.path.expanduser(item))  # noqa: PTH111 (Path's raises for an unknown user)
    if item != "" and (str(path) == "-" or os.path.exists(path)):  # noqa: PTH110 (as here)
        return path
    is_path = not isinstance(item, str) or (" " not in item and ("/" in item or path.suffix))
    shown = storable(str(item)) if is_path else repr(str(item)[:200])
    raise InputError(f"There is no file or folder {shown}.{'' if is_path else f' {_IF_TEXTS}'}")


def read_files(
    files: list[SourceFile], options: ReadOptions, report: ReadReport, threads: int | None = None
) -> Iterator[Document]:
    """The documents of the files, in a fixed order. Each has its file's `path` as its `source`."""
    from eigentext.readers import reading  # not before, since a search imports this module

    return reading.of_files(files, options, report, threads)


def read_records(
    records: Iterable[Any], options: ReadOptions, report: ReadReport, first_number: int
) -> Iterator[Document]:
    """Records without an id are numbered from `first_number`."""
    from eigentext.readers import reading

    if isinstance(records, Pipes):
        return chain.from_iterable(reading.of_pipe(pipe, options, report) for pipe in records)
    return reading.of_records(records, is_frame(records), options, report, first_number)
