"""Field values as terms, so that text and relational data shape one space together."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigentext.core.arrays import offsets_of
from eigentext.core.sparse import Shard, Shards, SparseMatrix
from eigentext.core.strings import Strings
from eigentext.errors import InputError
from eigentext.text.counting import Counts
from eigentext.text.units import FIELD, unit_term


class FieldTerms:
    """Gathers the values of some fields, passage by passage."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = {name.casefold() for name in names}
        self._numbers: dict[str, int] = {}
        self._words: list[str] = []
        self._rows: list[list[int]] = []

    def add(self, fields: str, passages: int) -> None:
        """`fields` is a document's fields as JSON. Each of its passages gets all their terms."""
        numbers = set()
        for name, value in json.loads(fields).items():
            if name.casefold() in self._names:
                for item in value if isinstance(value, list) else [value]:
                    if text := "" if item is None else " ".join(str(item).split()):
                        numbers.add(self._number(" ".join(name.split()), text))
        self._rows += [sorted(numbers)] * passages

    def joined_to(self, counts: Counts) -> Counts:
        """The counts with a further column for each value."""
        offsets = offsets_of([len(row) for row in self._rows])
        columns = np.array([number for row in self._rows for number in row], np.uint32)
        extra = Shard(offsets, columns + counts.matrix.width, np.ones(len(columns), np.float32))

        def widened(matrix: SparseMatrix) -> SparseMatrix:
            shards = Shards()
            for shard, first in zip(matrix.shards, matrix.first_rows, strict=False):
                part = extra.rows(first, first + shard.height)
                ends = part.per_entry(shard.offsets[1:])
                entries = (np.insert(shard[i], ends, part[i]) for i in (1, 2))
                shards.extend([Shard(shard.offsets + part.offsets, *entries)])
            return SparseMatrix(shards, matrix.width + len(self._words))

        return replace(
            counts,
            matrix=widened(counts.matrix),
            terms=Strings.of([*counts.terms, *self._numbers]),
            words=Strings.of([*counts.words, *self._words]),
            marked=counts.marked and counts.marked._replace(whole=widened(counts.marked.whole)),
        )

    def _number(self, name: str, text: str) -> int:
        term = unit_term(FIELD, f"{name}={text}".casefold())
        if term not in self._numbers:
            self._numbers[term] = len(self._words)
            self._words.append(f"{name}:{text}")
        return self._numbers[term]


def check_all_found(names: Sequence[str], counts: Counts) -> None:
    for name in names:
        start = unit_term(FIELD, f"{' '.join(name.split())}=".casefold())
        if not any(term.startswith(start) for term in counts.terms):
            raise InputError(f"The documents have no field {name!r} to make terms of.")
