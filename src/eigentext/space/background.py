"""Training with sensitive documents that shape a space but cannot be read back from it.

Someone who holds the space and the open documents O can work out B'BU, where B is the background:
`dims` weighted sums of its rows. Two rules keep those sums from coming apart into documents.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.sparse import SparseMatrix
from eigentext.core.strings import StringIndex
from eigentext.errors import InputError, warn
from eigentext.space.model import Model
from eigentext.space.settings import Settings
from eigentext.space.training import auto_dims, choose_terms, find_repeats, train_model
from eigentext.space.weighting import tally
from eigentext.text.counting import Counts

# With as many dimensions as documents the sums could be solved for the documents' span.
DOCUMENTS_PER_DIMENSION = 2
FEWEST_DOCUMENTS = 10
# Words that share their only background document would get parallel rows in B'BU.
FEWEST_DOCUMENTS_PER_WORD = 3


def without_open_documents(background: Counts, open_counts: Counts, documents: Array) -> Counts:
    """Anyone can subtract those, so they hide nothing. `documents` numbers each open row's own."""
    columns = StringIndex(background.terms).find_all(open_counts.terms)
    known = open_counts.matrix.map(lambda shard: shard.renumbered(columns), background.matrix.width)
    is_open = np.zeros(background.matrix.width, bool)
    is_open[columns[columns >= 0]] = True
    copies = {
        _identity(np.concatenate([terms for _, terms in passages]))
        for _, passages in groupby(zip(documents, _rows(known), strict=True), itemgetter(0))
    }
    is_new = [_identity(terms[is_open[terms]]) not in copies for terms in _rows(background.matrix)]
    return background.select_rows(np.array(is_new, bool))


def train_with_background(open_counts: Counts, background: Counts, settings: Settings) -> Model:
    """Only terms, and spellings, of the open documents enter the space."""
    if settings.method != "lsi":
        raise InputError("Only the method lsi can keep background text hidden.")
    hidden = _aggregable_part(open_counts, background)
    if hidden.height < FEWEST_DOCUMENTS:
        raise InputError(
            f"The background needs at least {FEWEST_DOCUMENTS} different documents, besides the "
            "open ones, that share words with those and with each other. Fewer could be read back "
            "from the space."
        )
    both = SparseMatrix([*open_counts.matrix.shards, *hidden.shards], hidden.width)
    counts = replace(open_counts, matrix=both)
    terms = int(
        np.count_nonzero(hidden.column_sizes()[choose_terms(counts, tally(both), settings)])
    )
    safe = min(hidden.height, terms) // DOCUMENTS_PER_DIMENSION
    dims = auto_dims(both.height) if settings.dims == "auto" else settings.dims
    if dims > safe:
        if settings.dims != "auto" or not safe:
            raise InputError(
                f"A space of {dims} dimensions is too near the full rank of the background, and "
                f"could give it away. Use at most {safe} dimensions, or more background text."
            )
        warn(f"Lowered the dimensions from {dims} to {safe}, so that the background stays hidden.")
    repeats = find_repeats(open_counts, settings)  # the rules above count on every hidden row
    model, _ = train_model(counts, replace(settings, dims=min(dims, safe)), repeats=repeats)
    return replace(model, settings=settings, tallies=None)  # they count words in the background


def _aggregable_part(open_counts: Counts, background: Counts) -> SparseMatrix:
    """The background in the open documents' columns, without copies, rare words or empty rows."""
    columns = StringIndex(open_counts.terms).find_all(background.terms)
    is_used = np.append(open_counts.matrix.column_sizes() > 0, False)
    columns[~is_used[columns]] = -1
    width = open_counts.matrix.width
    hidden = background.matrix.map(lambda shard: shard.renumbered(columns), width)
    while True:  # dropping words can make two documents equal, which makes other words rare
        entries = hidden.entries
        hidden = hidden.select_rows(_first_copies(hidden))
        is_common = hidden.column_sizes() >= FEWEST_DOCUMENTS_PER_WORD
        columns = np.where(is_common, np.arange(width), -1).astype(np.int32)
        hidden = hidden.map(lambda shard, columns=columns: shard.renumbered(columns))  # type: ignore[misc]
        if hidden.entries == entries:
            return hidden


def _first_copies(matrix: SparseMatrix) -> Array:
    """A mask of the rows that are not empty and whose set of terms no earlier row has."""
    seen = {hash(b"")}
    mask = []
    for terms in map(_identity, _rows(matrix)):
        mask.append(terms not in seen)
        seen.add(terms)
    return np.array(mask, bool)


def _rows(matrix: SparseMatrix) -> Iterator[Array]:
    """The columns of each row."""
    for shard in matrix.shards:
        for start, stop in pairwise(shard.offsets.tolist()):
            yield shard.columns[start:stop]


def _identity(columns: Array) -> int:
    return hash(np.unique(columns).astype(np.int32).tobytes())
