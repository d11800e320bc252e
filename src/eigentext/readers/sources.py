"""The ways in: paths, or records already in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from eigentext.core import options as option_tools
from eigentext.core.files import StrPath
from eigentext.document import Document
from eigentext.errors import InputError, warn
from eigentext.readers.files import SourceFile, find_files, with_distinct_names
from eigentext.readers.one_file import read_file
from eigentext.readers.options import ReadOptions
from eigentext.readers.records import choose_columns, to_document
from eigentext.readers.report import ReadReport

Record = Document | Mapping[str, Any]
Source = StrPath | Iterable[StrPath] | Record | Iterable[Record]


def read(source: Source, **options: Any) -> Iterator[Document]:
    """The documents of a path, several paths, or an iterable of `Document`s or dicts.

    The keywords are those of `ReadOptions`. What cannot be read is skipped with a warning.
    """
    reading = option_tools.parse(ReadOptions, options)
    report = ReadReport(reading.strict)
    yield from read_source(source, reading, report)
    for problem in report.problems:
        warn(f"Skipped {problem}")


def read_source(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    paths, records = paths_or_records(source)
    yield from read_files(with_distinct_names(find_files(paths, report), {}), options, report)
    yield from read_records(records, options, report, first_number=1)


def paths_or_records(source: Source) -> tuple[list[Path], Iterable[Record]]:
    """Tell which a source is. The other of the two comes back empty."""
    if isinstance(source, str | os.PathLike | Document | Mapping):
        source = [source]  # type: ignore[assignment]
    if not isinstance(source, Iterable):
        raise InputError(f"A source is a path, paths or records, not {type(source).__name__}.")
    items: Iterator[Any] = iter(source)
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return [Path(path).expanduser().resolve() for path in chain(first, items)], ()
    return [], chain(first, items)


def read_files(
    files: list[SourceFile], options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    """The documents of each file in turn. Each has its file's `path` as its `source`."""
    for file in files:
        yield from read_file(file, options, report)


def read_records(
    records: Iterable[Record], options: ReadOptions, report: ReadReport, first_number: int
) -> Iterator[Document]:
    """Records without an id are numbered from `first_number`."""
    for number, record in enumerate(records, first_number):
        if isinstance(record, Document):
            yield record
        elif isinstance(record, Mapping):
            yield to_document(record, choose_columns(record, options), f"record:{number}", "")
        else:
            raise InputError(f"A record must be a dict or a Document, not {type(record).__name__}.")
