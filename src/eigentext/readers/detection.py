"""Telling a file's format, by its first bytes where they show it and else by its name."""

import re
from typing import BinaryIO

from eigentext.readers.compression import suffix_of
from eigentext.readers.decoding import decode
from eigentext.readers.formats.trec import SMART_START
from eigentext.readers.json_records import json_layout
from eigentext.readers.limits import Unreadable
from eigentext.readers.names import TEXT_NAMES, find_name
from eigentext.readers.parts import Part

HEAD = 4096  # bytes to judge by

_MAGIC = {
    b"%PDF-": "pdf",
    b"PK\3\4": "zip",
    b"PK\5\6": "zip",
    b"\xd0\xcf\x11\xe0": "compound",
    b"{\\rtf": "rtf",
    b"PAR1\x15": "parquet",
    **dict.fromkeys((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*"), "image"),
}
_STARTS = tuple(_MAGIC)
_SUFFIXES = {
    "text": "txt text rst org adoc tex log srt vtt nfo",
    "markdown": "md markdown mdown rmd qmd",
    "html": "html htm xhtml shtml",
    "xml": "xml",
    "csv": "csv",
    "tsv": "tsv tab",
    "json": "json",
    "jsonl": "jsonl ndjson",
    "mail": "eml mht mhtml",
    "mbox": "mbox mbx",
    "damaged": "pdf docx docm pptx odt odp epub xlsx xlsm xlsb ods zip parquet",
    "test": "qry que rel qrels",
}
_BY_SUFFIX = {f".{suffix}": name for name, all in _SUFFIXES.items() for suffix in all.split()}
_EXPORTS = {
    **dict.fromkeys((".pst", ".ost", ".olm"), "Export the mail as mbox, .eml or .msg"),
    **dict.fromkeys((".7z", ".rar"), "Unpack it, or pack it as ZIP"),
}
_PACKAGES = {
    "word/document.xml": "docx",
    "word/document2.xml": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "workbook",
    "xl/workbook.bin": "workbook",
    "META-INF/container.xml": "epub",
}
_NOT_TEXT = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_TREC = re.compile(r"<DOC>\s*<|<DOC>.*<DOCNO>|<DOC id=", re.I | re.S)
_HTML = re.compile(r"<(!doctype html|html|head|body|table|div|p)[\s>]", re.I)
_MAIL_HEADER = re.compile(r"^(from|to|date|subject|message-id|received|mime-version):", re.I | re.M)


def format_of(head: bytes, name: str, part: Part) -> str:
    if head.startswith(_STARTS):
        return next(format for magic, format in _MAGIC.items() if head.startswith(magic))
    if head[257:262] == b"ustar" and b"\0" in head[:100]:
        return "tar"
    if part.options.format and not part.parent:
        return part.options.format
    suffix = suffix_of(name)
    by_name = _BY_SUFFIX.get(suffix)
    if by_name == "damaged":
        if suffix == ".pdf" and b"%PDF-" in head:
            return "pdf"
        raise Unreadable(f"it is damaged, or not a {suffix} file" if head else "it is empty")
    if suffix in _EXPORTS:
        raise Unreadable(f"{suffix} files are not read. {_EXPORTS[suffix]}")
    if by_name == "test" and not part.named:
        raise Unreadable("it holds queries or judgments, not documents")
    if by_name == "text" and head[:1].isalnum() and b"\0" not in head and not part.named:
        return "text"  # the usual case, with no more work
    start = decode(head).lstrip()
    if len(_NOT_TEXT.findall(start)) > 1 + len(start) // 50:
        raise Unreadable(f"it is not a {suffix} file" if by_name else "unknown file type")
    if SMART_START.match(start):
        return "smart"
    if start.startswith("<") and _TREC.search(start):
        return "trec"
    if by_name == "text" and _is_table(start):
        return "csv"
    if by_name and by_name != "test":
        return by_name
    return _by_content(start, suffix, part)


def _by_content(start: str, suffix: str, part: Part) -> str:
    if start.startswith("<") and _HTML.search(start) and suffix not in (".svg", ".xsl"):
        return "html"
    if re.match(r"From \S+ .*\d:\d\d.*\n", start):
        return "mbox"
    if re.match(r"[\w-]+:", start) and len(_MAIL_HEADER.findall(start.partition("\n\n")[0])) > 1:
        return "mail"
    if layout := json_layout(start, ""):
        is_cut_short = "\n" not in start.strip() and start.startswith("{")
        return "jsonl" if is_cut_short else layout
    if _is_table(start) or (suffix == ".xls" and "\t" in start):
        return "csv"
    if part.named or not suffix[1:].isalpha() or _is_prose(start):
        return "text"
    raise Unreadable("unknown file type")


def package_format(stream: BinaryIO) -> str:
    """What a ZIP file is: an archive, or one document of some kind."""
    from zipfile import ZipFile

    with ZipFile(stream) as package:
        names = set(package.namelist())
        kind = package.open("mimetype").read(100) if "mimetype" in names else b""
    stream.seek(0)
    if b"opendocument" in kind:
        return "workbook" if b"spreadsheet" in kind else "opendocument"
    return next((format for member, format in _PACKAGES.items() if member in names), "zip")


def _is_table(start: str) -> bool:
    """Whether the first line is a header that names a text column."""
    cells = re.split(r"[\t,;]", start.partition("\n")[0])
    is_header = len(cells) > 1 and not any(cell.startswith(" ") or len(cell) > 40 for cell in cells)
    return is_header and find_name(cells, TEXT_NAMES) is not None


def _is_prose(start: str) -> bool:
    """As against code, settings and keys."""
    words = start.split()
    return sum(word.strip(".,;:!?\"'()").isalpha() for word in words) >= 0.8 * len(words) >= 4
