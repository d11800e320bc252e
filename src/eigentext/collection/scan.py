"""The files of an update: which need reading, and which stored documents have gone from them."""

import os
import time
import zlib
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import astuple, replace
from functools import cached_property
from pathlib import Path

from eigentext.errors import InputError
from eigentext.readers.files import SourceFile, find_files, storable, with_distinct_names
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import ReadReport
from eigentext.store.catalogue import Catalogue, FileRecord

_SECOND = 10**9


class Scan:
    def __init__(
        self,
        roots: list[Path],
        known: dict[str, FileRecord],
        options: ReadOptions,
        report: ReadReport,
    ) -> None:
        self._roots = dict.fromkeys(storable(str(root)) for root in roots)
        self._known = known
        self._report = report
        self._began = time.time_ns()
        # Other options make other documents of the same file.
        self._options = zlib.crc32(repr(astuple(replace(options, strict=False))).encode())
        names = {path: record.name for path, record in known.items()}
        files = with_distinct_names(find_files(roots, report), names)
        self.unchanged = {
            file.path: record.documents
            for file in files
            if (record := known.get(file.path)) and not options.strict
            if record.stamp and record.stamp == self._stamp(file)
        }
        self.to_read = [file for file in files if file.path not in self.unchanged]
        self.documents_read: Counter[str] = Counter()

    def covers(self, source: str) -> bool:
        """Whether this update looked afresh at what `source` holds."""
        return source not in self.unchanged and is_within(source, self._roots)

    def name_if_found(self, source: str) -> str | None:
        """The name of a file, unless the user named it as one table whose ids can be relied on."""
        file = self._by_path.get(source)
        return file.name if file and (not file.named or source in self._report.archives) else None

    @cached_property
    def _by_path(self) -> dict[str, SourceFile]:
        return {file.path: file for file in self.to_read}

    def is_doubtful(self, source: str) -> bool:
        """Whether the file, or a folder above it, could not be read in full. Ask after reading."""
        return is_within(source, self._doubtful)

    @cached_property
    def _doubtful(self) -> set[str]:
        return {problem.source for problem in self._report.problems}

    def gone(self, catalogue: Catalogue, accounted_for: Container[int]) -> dict[int, str]:
        """The key and source of each stored document that its file no longer has."""
        sources = {path for path in self._known if self.covers(path) and not self.is_doubtful(path)}
        stored = catalogue.sources() if sources else ()
        return {
            key: source for key, source in stored if source in sources and key not in accounted_for
        }

    def refuse_empty_roots(self) -> None:
        filled = [*self.unchanged, *self.documents_read]
        for root in self._roots:
            if not any(is_within(path, {root}) for path in filled):
                raise InputError(
                    f"No documents found in {root}, so nothing was pruned. Is its drive mounted? "
                    "To drop all its documents, run `eigentext remove --source` on it."
                )

    def record(self, catalogue: Catalogue, unfinished: Iterable[str]) -> None:
        """Note what was read. Files in `unfinished` still have documents that may be pruned."""
        unstamped = set(unfinished)
        records = {path: self._known[path]._replace(stamp="") for path in unstamped}
        for file in self.to_read:
            count = self.documents_read[file.path]
            if count or file.path in self._known:
                stamp = self._stamp(file) if count and file.path not in unstamped else ""
                records[file.path] = FileRecord(file.path, file.name, stamp, count)
        absent = [path for path in self._known if path not in records and self.covers(path)]
        catalogue.forget_files([path for path in absent if not self.is_doubtful(path)])
        catalogue.record_files(records.values())
        if self._roots or self._report.problems:
            outdated = {source for source, _, _ in catalogue.problems() if self.covers(source)}
            catalogue.replace_problems(outdated, map(astuple, self._report.problems))

    def _stamp(self, file: SourceFile) -> str:
        # A file can change again, unnoticed, within one tick of its file system's clock.
        tick = _SECOND // 50 if file.modified_ns % _SECOND else 2 * _SECOND
        if abs(self._began - file.modified_ns) < tick:
            return ""
        return f"{file.size} {file.modified_ns} {file.changed_ns} {self._options}"


def is_within(path: str, folders: Container[str]) -> bool:
    while path not in folders:
        path, child = os.path.split(path)
        if not child:
            return False
    return True
