"""Reading a part with its format's adapter, and so on down through whatever is inside it."""

import hashlib
import io
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import BinaryIO, NamedTuple

from eigentext.document import Document
from eigentext.errors import InputError
from eigentext.readers import compression
from eigentext.readers.columns import NoSuchColumn
from eigentext.readers.detection import HEAD, format_of, package_format
from eigentext.readers.limits import (
    DEEPEST,
    LARGEST_FILE,
    LONGEST_DOCUMENT,
    OverAllowance,
    Unreadable,
    read_whole,
    reason_for,
)
from eigentext.readers.parts import Found, Inside, Part
from eigentext.readers.report import Note, Problem


class Format(NamedTuple):
    """
    Attributes:
        adapter: Its module in `formats`, and its function.
        in_worker: Whether it is slow to read, or read by a native library that could crash.
        streams: Whether it may be larger than memory. Its documents then have no content hash.
    """

    adapter: str
    in_worker: bool = False
    streams: bool = False


FORMATS = {
    "text": Format("plain.read_text"),
    "markdown": Format("plain.read_markdown"),
    "lines": Format("plain.read_lines", streams=True),
    "csv": Format("sheets.read_delimited", streams=True),
    "tsv": Format("sheets.read_delimited", streams=True),
    "json": Format("structured.read_json", streams=True),
    "jsonl": Format("structured.read_json", streams=True),
    "smart": Format("trec.read_smart", streams=True),
    "trec": Format("trec.read_trec", streams=True),
    "mbox": Format("mail.read_mbox", streams=True),
    "tar": Format("archives.read_tar", streams=True),
    "zip": Format("archives.read_zip", streams=True),
    "compound": Format("outlook.read_compound_file", in_worker=True),
    "docx": Format("office.read_docx", in_worker=True),
    "epub": Format("epub.read_epub", in_worker=True),
    "html": Format("html.read_html", in_worker=True),
    "image": Format("ocr.read_image", in_worker=True),
    "mail": Format("mail.read_message", in_worker=True),
    "opendocument": Format("office.read_open_document", in_worker=True),
    "parquet": Format("structured.read_parquet", in_worker=True, streams=True),
    "pdf": Format("pdf.read_pdf", in_worker=True),
    "pptx": Format("office.read_pptx", in_worker=True),
    "rtf": Format("rtf.read_rtf", in_worker=True),
    "workbook": Format("sheets.read_workbook", in_worker=True),
    "xml": Format("xml.read_xml", in_worker=True),
}
_MOST_WRAPPINGS = 3


class Task(NamedTuple):
    """A part for a worker to read, with its bytes or else the path to them."""

    part: Part
    content: bytes | str
    size: int


Result = Document | Problem | Note


def unpack(stream: BinaryIO, part: Part, outermost: bool = True) -> Iterator[Result | Task]:
    """All that can be had from a part in this process, in order, and a `Task` for the rest."""
    try:
        if part.depth > DEEPEST:
            raise Unreadable(
                f"it is nested deeper than the limit of {DEEPEST} archives or messages"
            )
        stream = _identify(stream, part)
        if FORMATS[part.format].in_worker:
            yield _task(stream, part)
            return
        for found in adapt(stream, part):
            if isinstance(found, Inside):
                yield from unpack(found.stream, found.part, outermost=False)
            else:
                yield found
    except Exception as error:
        if isinstance(error, InputError) or (isinstance(error, OverAllowance) and not outermost):
            raise
        yield from failure(error, part)


def adapt(stream: BinaryIO, part: Part) -> Iterator[Found]:
    """What the adapter for the part's format finds."""
    format = FORMATS[part.format]
    if not format.streams and stream.seekable():
        part.digest = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        stream.seek(0)
    found = _adapter(format.adapter)(stream, part)
    first = next(found, None)
    if first is not None:
        yield first
        yield from found
    elif not part.complaints:
        raise Unreadable("it is empty")
    yield from part.complaints


def failure(error: Exception, part: Part) -> list[Problem]:
    """What to report where reading a part has ended in an error."""
    if isinstance(error, NoSuchColumn) and part.named:
        raise InputError(f"{part.name}: {error}.")
    return [*part.complaints, part.problem(reason_for(error))]


def _identify(stream: BinaryIO, part: Part) -> BinaryIO:
    """Set the part's format, and return the stream to read it from."""
    if part.format:
        return stream
    name = part.name
    head, stream = compression.peek(stream, HEAD)
    for _ in range(_MOST_WRAPPINGS):
        if not head.startswith(compression.MAGIC):
            break
        stream, name = compression.decompressed(stream, name, part.allowance)
        head, stream = compression.peek(stream, HEAD)
    part.format = format_of(head, name, part)
    if part.format == "image" and not part.options.ocr:
        raise Unreadable("it is a picture. --ocr reads any text in it")
    format = FORMATS[part.format]
    if not stream.seekable() and (part.format == "zip" or format.in_worker or not format.streams):
        is_text = part.format in ("text", "markdown", "html", "xml")
        stream = io.BytesIO(read_whole(stream, LONGEST_DOCUMENT if is_text else LARGEST_FILE))
    if part.format == "zip":
        part.format = package_format(stream)
    return stream


def _task(stream: BinaryIO, part: Part) -> Task:
    if isinstance(stream, io.BytesIO):
        return Task(part, stream.getvalue(), len(stream.getvalue()))
    return Task(part, stream.name, stream.seek(0, io.SEEK_END))


@cache
def _adapter(name: str) -> Callable[[BinaryIO, Part], Iterator[Found]]:
    module, function = name.split(".")
    return getattr(import_module(f"eigentext.readers.formats.{module}"), function)  # type: ignore[no-any-return]
