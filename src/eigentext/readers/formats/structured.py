"""JSON, JSON Lines and Parquet. Records with text are documents. Without, the file is one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from eigentext.readers.cells import as_text
from eigentext.readers.columns import (
    AS_ONE_DOCUMENT,
    columns_for,
    with_any_text,
)
from eigentext.readers.compression import peek
from eigentext.readers.decoding import decode, decode_lines
from eigentext.readers.frames import parquet_records
from eigentext.readers.json_records import json_layout, json_lines, parse_json, records_in
from eigentext.readers.limits import (
    LARGEST_FILE,
    LONGEST_DOCUMENT,
    joined,
    read_whole,
)
from eigentext.readers.names import TEXT_NAMES, find_name
from eigentext.readers.parts import Found, Part
from eigentext.readers.records import DocumentMaker, RecordSource


def read_parquet(stream: BinaryIO, part: Part) -> Iterator[Found]:
    rows = enumerate(parquet_records(stream), 1)
    yield from _read_records(RecordSource(rows, "row {}".format, part.name), part)


def read_json(stream: BinaryIO, part: Part) -> Iterator[Found]:
    head, stream = peek(stream, 1 << 20)
    start = decode(head)
    if json_layout(start, f".{part.format}") == "jsonl":
        is_plain = head.startswith(start[:-1].encode())  # the parser takes UTF-8 as it is
        lines = iter(partial(stream.readline, LONGEST_DOCUMENT + 1), b"")
        records = json_lines(lines if is_plain else decode_lines(stream), part.complain)
        yield from _read_records(RecordSource(records, "line {}".format, part.name), part)
        return
    value = parse_json(decode(read_whole(stream, LARGEST_FILE)))
    if isinstance(value, list) and all(isinstance(item, str) for item in value) and part.named:
        value = [{"text": item} for item in value]
    is_one = isinstance(value, dict) and isinstance(value.get(find_name(value, TEXT_NAMES)), str)
    if not is_one and (listed := records_in(value)) is not None:
        numbered = enumerate(listed, 1)
        yield from _read_records(RecordSource(numbered, "record {}".format, part.name), part)
    elif isinstance(value, dict) and (columns := columns_for(part, list(value), [value])).text:
        yield part.note(f"took {columns}")
        document = DocumentMaker(columns, part.options, part.source).make(value, part.name, 1)
        id = part.name if document.id == f"{part.name}:1" else document.id
        yield replace(document, id=id, fields=part.document("").fields | document.fields)
    else:
        yield part.document(joined(_strings(value), "\n"))


def _read_records(source: RecordSource, part: Part) -> Iterator[Found]:
    if not source.sample:
        return
    columns = columns_for(part, source.names, source.sample)
    if part.named:
        columns = with_any_text(columns, source.names, source.sample)
    if columns.text or columns.title:
        yield from source.documents(columns, part)
    else:
        records = (record for _, record in chain(source.first, source.records))
        lines = ("\t".join(_strings(record)) for record in records)
        yield part.note(AS_ONE_DOCUMENT)
        yield part.document(joined(chain(["\t".join(source.names)], lines), "\n"))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif value is not None:
        yield as_text(value)
