"""The people or organisations that a field names, and the passages that are theirs."""

import re
from dataclasses import dataclass

import numpy as np

from eigentext.core.arrays import Array, offsets_of, row_norms, unit_length
from eigentext.core.parallel import slices
from eigentext.matching.identities import as_typed
from eigentext.readers.cells import as_text
from eigentext.store.fields import Column
from eigentext.store.index import Index

_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Holders:
    """Passage `rows[i]` is by `names[owners[i]]`. They are sorted by owner and then by row.

    Attributes:
        documents: Where each of an owner's documents starts in `rows`.
        term_norms: The length of the sum of each owner's passages, as unit rows of terms.
        norms: That of the sum of their unit vectors.
    """

    names: list[str]
    owners: Array
    rows: Array
    documents: Array
    term_norms: Array
    norms: Array

    def sums(self, by_row: Array) -> Array:
        return np.bincount(self.owners, by_row[self.rows], len(self.names))


def holders_of(index: Index, field: Column, dims: int, allowed: Array | None) -> Holders:
    """Only the passages that `allowed` masks count. Without it, the result is kept for reuse."""
    if allowed is None and (kept := index.memo.get(("holders", dims))) and kept[0] is field:
        holders: Holders = kept[1]
        return holders
    names, owners, keys = _pairs(field)
    starts, stops = index.keys.searchsorted(keys), index.keys.searchsorted(keys, side="right")
    owners, firsts = np.repeat(owners, stops - starts), offsets_of(stops - starts)[:-1]
    rows = np.arange(len(owners)) + np.repeat(starts - firsts, stops - starts)
    if allowed is not None:
        owners, rows = owners[allowed[rows]], rows[allowed[rows]]
    documents = np.flatnonzero(np.diff(index.keys[rows], prepend=-1) | np.diff(owners, prepend=-1))
    holders = Holders(
        names, owners, rows, documents, *_norms(index, owners, rows, len(names), dims)
    )
    if allowed is None:
        index.memo["holders", dims] = field, holders
    return holders


def _pairs(field: Column) -> tuple[list[str], Array, Array]:
    """The names, and a name's number and a document's key for each use of one."""
    spellings: dict[str, tuple[int, str]] = {}
    numbers = [
        [
            spellings.setdefault(as_typed(name), (len(spellings), name))[0]
            for name in _names_in(as_text(value))
        ]
        for value in field.values
    ]
    uses = zip(field.keys.tolist(), field.codes.tolist(), strict=True)
    packed = np.unique(np.array([n << 32 | key for key, code in uses for n in numbers[code]], "i8"))
    return [name for _, name in spellings.values()], packed >> 32, packed & 0xFFFFFFFF


def _names_in(value: str) -> list[str]:
    """A comma may stand inside a name, so only semicolons and bars part them."""
    return [" ".join(part.split()) for part in re.split("[;|]", value) if part.strip()]


def _norms(index: Index, owners: Array, rows: Array, count: int, dims: int) -> tuple[Array, Array]:
    """The products of rows of terms are not stored, and those of their vectors stand in."""
    sizes = np.bincount(owners, minlength=count)
    squares, norms = sizes.astype(float), np.ones(count)
    offsets = offsets_of(sizes)
    for size in np.unique(sizes[sizes > 1]).tolist():
        alike = np.flatnonzero(sizes == size)
        for part in slices(len(alike), max(_BLOCK_ROWS // size, 1)):
            own = alike[part]
            vectors = index.vectors(rows[offsets[own, None] + np.arange(size)].ravel())
            by_owner = (len(own), size, -1)
            squares[own] += row_norms(vectors.reshape(by_owner).sum(axis=1)) ** 2
            squares[own] -= (row_norms(vectors) ** 2).reshape(by_owner).sum(axis=(1, 2))
            norms[own] = row_norms(unit_length(vectors[:, :dims]).reshape(by_owner).sum(axis=1))
    return np.sqrt(np.maximum(squares, sizes)), norms
