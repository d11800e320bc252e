"""Reading one file, by its type."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from eigentext.document import Document
from eigentext.readers.decoding import decode
from eigentext.readers.files import SourceFile
from eigentext.readers.options import ReadOptions
from eigentext.readers.records import Columns, choose_columns, to_document
from eigentext.readers.report import Problem, ReadReport

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read_file(file: SourceFile, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    path = Path(file.path.lower())
    opener = _OPENERS.get(path.suffix, partial(open, buffering=1 << 20))
    suffix = (path.with_suffix("") if path.suffix in _OPENERS else path).suffix
    if suffix not in (".jsonl", ".txt", ".md"):
        report.skip(Problem(file.path, "unknown file type"))
        return
    try:
        with opener(file.path, "rb") as stream:
            if suffix == ".jsonl":
                yield from _read_jsonl(stream, file, options, report)
            else:
                yield Document(file.name, "", decode(stream.read()), source=file.path)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        report.skip(Problem(file.path, str(error)))


def _read_jsonl(
    stream: Any, file: SourceFile, options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    chosen: dict[tuple[str, ...], Columns] = {}
    for number, line in enumerate(stream, 1):
        if line.isspace():
            continue
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            report.skip(Problem(file.path, f"not valid JSON: {error.msg}", f"line {number}"))
            continue
        if not isinstance(record, dict):
            report.skip(Problem(file.path, "not a JSON object", f"line {number}"))
            continue
        if (names := tuple(record)) not in chosen:
            chosen[names] = choose_columns(record, options)
            if (note := f"{file.name}: took {chosen[names]}.") not in report.notes:
                report.notes.append(note)
        yield to_document(record, chosen[names], f"{file.name}:{number}", file.path)
