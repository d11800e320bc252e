"""Finding the files that a list of paths stands for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from stat import FILE_ATTRIBUTE_HIDDEN, S_ISDIR, S_ISREG
from typing import NamedTuple

from eigentext.errors import InputError
from eigentext.readers.limits import reason_for
from eigentext.readers.report import Problem, ReadReport

COLLECTION_MARKER = "eigentext-collection"  # a file in every collection's folder
_CLUTTER = frozenset(
    ("thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "__pycache__", "maildirfolder")
)


class SourceFile(NamedTuple):
    """A file to read.

    Attributes:
        path: Absolute, with any bytes that are not UTF-8 written as escapes, fit to be stored.
        location: The path to open it by.
        named: Whether the user named it, and not a folder above it.
        name: What generated ids start with: the path from the folder that was named, inclusive.
    """

    path: str
    name: str
    size: int
    modified_ns: int
    changed_ns: int
    location: str
    named: bool


def find_files(roots: Iterable[Path], report: ReadReport) -> list[SourceFile]:
    """Each file once, in a fixed order, without hidden files, link loops or collections."""
    found: dict[str, SourceFile] = {}
    for root in roots:
        if not root.exists():
            raise InputError(f"There is no file or folder {storable(str(root))}.")
        if root.is_dir():
            files: Iterable[SourceFile] = _walk(root, report)
        else:
            files = [_source_file(str(root), root.name, root.stat(), named=True)]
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


def is_hidden(name: str) -> bool:
    """Dot files, and what operating systems and office programs leave beside documents."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def storable(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def _walk(root: Path, report: ReadReport) -> Iterator[SourceFile]:
    """A folder's files, then its folders."""
    folders, seen = [(str(root), root.name)], set()
    while folders:
        folder, name = folders.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        below = []
        for entry in _entries(folder, report):
            try:
                if entry.is_symlink() and _leads_back(entry.path, root):
                    continue
                stat = entry.stat()
            except OSError as error:
                reason = "a broken link" if entry.is_symlink() else reason_for(error)
                report.skip(Problem(storable(entry.path), reason))
                continue
            if getattr(stat, "st_file_attributes", 0) & FILE_ATTRIBUTE_HIDDEN:
                continue
            if S_ISREG(stat.st_mode):
                yield _source_file(entry.path, f"{name}/{entry.name}", stat)
            elif S_ISDIR(stat.st_mode):
                below.append((entry.path, f"{name}/{entry.name}"))
            else:
                report.skip(Problem(storable(entry.path), "not an ordinary file"))
        folders += reversed(below)


def _entries(folder: str, report: ReadReport) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
    except OSError as error:
        report.skip(Problem(storable(folder), reason_for(error)))
        return []
    if COLLECTION_MARKER in entries:
        return []
    is_maildir = {"cur", "new", "tmp"} <= entries.keys()  # its subfolders are .Sent and the like
    return [
        entry
        for name, entry in sorted(entries.items())
        if not is_hidden(name) or (is_maildir and Path(entry.path, "cur").is_dir())
    ]


def _leads_back(link: str, root: Path) -> bool:
    """Whether it points above the root, or to what is found under its own name anyway."""
    target = Path(os.path.realpath(link, strict=True))
    if target.is_relative_to(root):
        return target.is_dir() or not any(map(is_hidden, target.relative_to(root).parts))
    return root.is_relative_to(target)


def _source_file(path: str, name: str, stat: os.stat_result, named: bool = False) -> SourceFile:
    times = stat.st_mtime_ns, stat.st_ctime_ns
    return SourceFile(storable(path), storable(name), stat.st_size, *times, path, named)
