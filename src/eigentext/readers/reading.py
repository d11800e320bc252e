"""Running the readers over files, pipes and records, and reporting what is not a document."""

import hashlib
import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from eigentext import progress
from eigentext.core.parallel import thread_count
from eigentext.document import Document
from eigentext.errors import InputError
from eigentext.readers.columns import NoSuchColumn, choose_columns, with_any_text
from eigentext.readers.compression import metered, peek
from eigentext.readers.files import SourceFile
from eigentext.readers.frames import frame_records
from eigentext.readers.limits import Allowance, reason_for
from eigentext.readers.options import ReadOptions
from eigentext.readers.parts import Part
from eigentext.readers.records import RecordSource, in_memory
from eigentext.readers.report import Note, Problem, ReadReport
from eigentext.readers.unpacking import Result, Task, unpack

_SMALL_FILE = 1 << 16


def of_files(
    files: list[SourceFile], options: ReadOptions, report: ReadReport, threads: int | None
) -> Iterator[Document]:
    return _documents(_unpack_files(files, options, report), options, report, threads)


def of_pipe(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    return _documents(_unpack_pipe(path, options), options, report, None)


def of_records(
    records: Any, is_frame: bool, options: ReadOptions, report: ReadReport, first_number: int
) -> Iterator[Document]:
    part = Part("record", "", options, Allowance(0), named=True)
    try:
        if is_frame:
            rows = enumerate(frame_records(records), first_number)
            table = RecordSource(rows, "record {}".format, part.name)
            if not table.sample:
                return
            columns = choose_columns(table.names, table.sample, options)
            found = table.documents(with_any_text(columns, table.names, table.sample), part)
        else:
            found = in_memory(map(_checked, records), part, first_number)
        yield from _reported(found, report)
    except NoSuchColumn as error:
        raise InputError(f"In the records, {error}.") from None


def _checked(record: Any) -> Document | Mapping[str, Any]:
    if not isinstance(record, Document | Mapping):
        raise InputError(f"A record must be a dict or a Document, not {type(record).__name__}.")
    return record


def _unpack_files(
    files: list[SourceFile], options: ReadOptions, report: ReadReport
) -> Iterator[Result | Task]:
    with (
        progress.stage("Reading files", len(files)) if len(files) > 1 else nullcontext() as advance
    ):
        for file in files:
            part = Part(file.name, file.path, options, Allowance(file.size), file.named)
            try:
                with _open(file) as stream:
                    yield from unpack(stream, part)
            except OSError as error:
                yield part.problem(reason_for(error))
            if part.format in ("zip", "tar", "mbox", "mail", "compound", "workbook"):
                report.archives.add(file.path)
            if advance:
                advance(1)


def _open(file: SourceFile) -> BinaryIO:
    if file.size >= _SMALL_FILE:
        return open(file.location, "rb", buffering=1 << 20)  # noqa: PTH123
    # Three system calls in place of eight. Each gives up the GIL, which is slow to get back.
    descriptor = os.open(file.location, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        data = os.read(descriptor, file.size + 1)
        while len(data) != file.size and (more := os.read(descriptor, len(data) + _SMALL_FILE)):
            data += more
    finally:
        os.close(descriptor)
    return io.BytesIO(data)


def _unpack_pipe(path: Path, options: ReadOptions) -> Iterator[Result | Task]:
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as pipe:
        allowance = Allowance(0)
        start, stream = peek(metered(pipe, allowance.earn), 1 << 20)
        # Other input must get other ids, or it would replace this.
        name = f"stdin-{hashlib.sha256(start).hexdigest()[:8]}"
        yield from unpack(stream, Part(name, "", options, allowance, named=True))


def _documents(
    work: Iterator[Result | Task], options: ReadOptions, report: ReadReport, threads: int | None
) -> Iterator[Document]:
    if options.ocr:
        from eigentext.readers.formats.ocr import check_tesseract

        check_tesseract(options.ocr_language)
    for item in work:
        if type(item) is Document:
            yield item
        elif isinstance(item, Task):
            from eigentext.readers.extraction import extract

            with closing(extract(chain([item], work), threads or thread_count())) as results:
                yield from _reported(results, report)
        else:
            yield from _reported([item], report)


def _reported(results: Iterable[Any], report: ReadReport) -> Iterator[Document]:
    for result in results:
        if isinstance(result, Problem):
            report.skip(result)
        elif isinstance(result, Note):
            report.note(result)
        else:
            yield result
