"""Finding the files that a list of paths stands for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from eigentext.errors import InputError
from eigentext.readers.report import Problem, ReadReport

COLLECTION_MARKER = "eigentext-collection"  # a file in every collection's folder


class SourceFile(NamedTuple):
    """A file to read.

    Attributes:
        path: Absolute.
        name: What generated ids start with: the path from the folder that was named, inclusive.
    """

    path: str
    name: str
    size: int
    modified_ns: int
    changed_ns: int


def find_files(roots: Iterable[Path], report: ReadReport) -> list[SourceFile]:
    """Each file once, in a fixed order, without hidden files, link loops or collections."""
    found: dict[str, SourceFile] = {}
    for root in roots:
        if not root.exists():
            raise InputError(f"There is no file or folder {root}.")
        if root.is_dir():
            files: Iterable[SourceFile] = _walk(str(root), root.name, set(), report)
        else:
            files = [_source_file(str(root), root.name, root.stat())]
        for file in files:
            found.setdefault(file.path, file)
    return list(found.values())


def with_distinct_names(files: list[SourceFile], given: dict[str, str]) -> list[SourceFile]:
    """Keep the names `given` to paths before, and lengthen a new name until it is free."""
    taken = set(given.values())
    named = []
    for file in files:
        name = given.get(file.path)
        if name is None:
            name = file.name
            while name in taken:
                parts = Path(file.path).as_posix().split("/")
                longer = "/".join(parts[-name.count("/") - 2 :])
                name = longer if len(longer) > len(name) else f"{name}~"
            taken.add(name)
        named.append(file if name == file.name else file._replace(name=name))
    return named


def _walk(folder: str, name: str, seen: set[str], report: ReadReport) -> Iterator[SourceFile]:
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        report.skip(Problem(folder, error.strerror or str(error)))
        return
    if any(entry.name == COLLECTION_MARKER for entry in entries):
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        try:
            if entry.is_dir():
                yield from _walk(entry.path, f"{name}/{entry.name}", seen, report)
            elif entry.is_file():
                yield _source_file(entry.path, f"{name}/{entry.name}", entry.stat())
            else:
                report.skip(Problem(entry.path, "a broken link, or not an ordinary file"))
        except OSError as error:
            report.skip(Problem(entry.path, error.strerror or str(error)))


def _source_file(path: str, name: str, stat: os.stat_result) -> SourceFile:
    return SourceFile(path, name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
