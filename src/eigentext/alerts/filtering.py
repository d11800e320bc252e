"""Scoring a stream of documents against saved profiles, without storing it."""

import io
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, cast

import numpy as np

from eigentext.alerts.profile import BATCH_CHARACTERS
from eigentext.alerts.profiles import Profiles, Sieve
from eigentext.alerts.repeats import REMEMBERED, find_repeats
from eigentext.core.arrays import Array
from eigentext.core.batches import batches_by_size
from eigentext.core.options import parse
from eigentext.document import Document, indexed_text
from eigentext.errors import InputError, warn
from eigentext.readers.decoding import decode
from eigentext.readers.json_records import json_lines
from eigentext.readers.limits import LONGEST_DOCUMENT
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import Problem, ReadReport
from eigentext.readers.sources import Source, read, read_records

_READ_BYTES = 1 << 22


@dataclass(slots=True)
class Match:
    """A document that reaches a profile's threshold."""

    profile: str
    id: str
    score: float
    title: str


class Filter:
    """Matches batches of documents as they come, and remembers enough to tell repeats.

    Args:
        names: Use only these profiles.
        threshold: Use this in place of each profile's own. 0 gives every score.
        repeats: Give near-duplicates of earlier matches too, without looking for them.
    """

    def __init__(
        self,
        profiles: Profiles,
        names: Sequence[str] = (),
        threshold: float | None = None,
        repeats: bool = False,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, not {threshold!r}.")
        self._sieve: Sieve = profiles.sieve(names)
        if not self._sieve.profiles:
            raise InputError("There are no profiles. Make one with `eigentext profile NAME WORDS`.")
        self._names = np.array([profile.name for profile in self._sieve.profiles], object)
        self._thresholds = self._sieve.thresholds
        if threshold is not None:
            self._thresholds[:] = threshold or -float("inf")
        self._holds_back = not repeats and threshold != 0
        self._earlier: deque[tuple[str, Array]] = deque(maxlen=REMEMBERED)
        self.read = self.matched = self.held_back = 0

    def run(self, source: Source, **reading: Any) -> Iterator[Match]:
        """The matches in files, folders or records, in order. The keywords are `ReadOptions`."""
        return chain.from_iterable(self.batches(source, **reading))

    def batches(self, source: Source, **reading: Any) -> Iterator[Iterator[Match]]:
        """`run` a batch at a time. Lines on standard input, which is "-", are not kept waiting."""
        options, batches = parse(ReadOptions, reading), None
        if isinstance(source, str | Path) and str(source) == "-":
            stream = cast(io.BufferedReader, sys.stdin.buffer)
            batches = arrivals(stream, options) if is_line_by_line(stream, options) else None
        return map(
            self.matches,
            batches or batches_by_size(read(source, **reading), _size, BATCH_CHARACTERS),
        )

    def matches(self, documents: Sequence[Document]) -> Iterator[Match]:
        """Records are made as they are taken: held all at once, they slow the garbage collector."""
        texts = [indexed_text(document.title, document.text) for document in documents]
        rows, places, scores = self._sieve.scorer.matches(texts, self._thresholds)
        names = self._names[places]
        if len(rows) and self._holds_back:
            new = self._are_new(texts, rows, names)
            self.held_back += len(rows) - int(new.sum())
            rows, names, scores = rows[new], names[new], scores[new]
        ids = np.array([document.id for document in documents], object)[rows]
        titles = np.array([document.title for document in documents], object)[rows]
        self.read += len(documents)
        self.matched += len(rows)
        return map(Match, names.tolist(), ids.tolist(), scores.clip(0).tolist(), titles.tolist())

    def _are_new(self, texts: list[str], rows: Array, names: Array) -> Array:
        """A mask of the matches that repeat no earlier one."""
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        own = zip(rows[starts].tolist(), pairwise([*starts.tolist(), len(rows)]), strict=True)
        reported = [*self._earlier, *((texts[row], names[start:end]) for row, (start, end) in own)]
        new, first = np.ones(len(rows), bool), len(self._earlier)
        for place, name in find_repeats(*zip(*reported, strict=True)):
            if place >= first:
                new[starts[place - first] + reported[place][1].tolist().index(name)] = False
        self._earlier.extend((text, found.copy()) for text, found in reported[first:][-REMEMBERED:])
        return new


def _size(document: Document) -> int:
    return len(document.text) + 200


def is_line_by_line(stream: io.BufferedReader, options: ReadOptions) -> bool:
    """Whether a pipe's documents can be taken as they come, and not only at its end."""
    if options.format is not None:
        return options.format in ("jsonl", "lines")
    first = stream.peek().partition(b"\n")[0].strip()
    return first.startswith(b"{") and first.endswith(b"}")


def arrivals(stream: io.BufferedReader, options: ReadOptions) -> Iterator[list[Document]]:
    """The documents of a pipe with one on each line, in batches of whatever has come so far."""
    first, report = 1, ReadReport(options.strict)

    def complain(reason: str, place: str) -> None:
        number = first + int(place.removeprefix("line ")) - 1
        report.skip(Problem("standard input", reason, f"line {number}"))

    for lines in _whole_lines(stream):
        records: Iterable[tuple[int, Any]]
        if options.format == "lines":
            records = [
                (i, {"text": decode(line)}) for i, line in enumerate(lines, 1) if line.strip()
            ]
        else:
            records = json_lines(lines, complain)
        yield [
            document
            for number, record in records
            for document in read_records([record], options, report, first + number - 1)
        ]
        while report.problems:
            warn(f"Skipped {report.problems.pop(0)}")
        first += len(lines)


def _whole_lines(stream: io.BufferedReader) -> Iterator[list[bytes]]:
    pending = bytearray()
    while block := stream.read1(_READ_BYTES):
        whole, end, rest = block.rpartition(b"\n")
        if end:
            yield bytes(pending + whole).split(b"\n")
            pending.clear()
        pending += rest
        if len(pending) > LONGEST_DOCUMENT:
            raise InputError(f"A line is longer than the limit of {LONGEST_DOCUMENT:,} bytes.")
    if pending:
        yield [bytes(pending)]
