"""Random indexing: a term's vector is the sum of the index vectors of its contexts.

The context is the text that the term is in, or the words around it (Sahlgren, Holst and Kanerva,
2008). Nothing in a sum depends on any other text, so the sums of parts add up to the whole.
"""

from collections.abc import Iterator

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, Vectors, offsets_of, reciprocal, row_norms
from eigentext.core.parallel import for_each, ordered_map, slices
from eigentext.core.sparse import Shard, SparseMatrix, inverse_numbering
from eigentext.errors import InputError
from eigentext.linalg.products import gram
from eigentext.space.index_vectors import IndexVectors, term_keys
from eigentext.space.settings import Settings
from eigentext.space.weighting import local_weights
from eigentext.text.counting import Counts

_CACHED_ROWS = 2048


def sums_over_texts(
    counts: Counts, columns: Array, dims: int, settings: Settings
) -> tuple[Vectors, Array]:
    """For the terms in `columns`: the direction of each one's sum, and its length."""
    keys = term_keys(counts.terms, settings.seed)
    rows, lengths = inverse_numbering(columns, len(keys)), np.empty(len(columns), np.float32)
    with progress.stage("Adding index vectors"):
        vectors = counts.matrix.summed(_text_sums, keys, rows, (len(columns), dims), settings)

    def scale(terms: slice) -> None:
        lengths[terms] = normalise(vectors[terms])

    for_each(scale, slices(len(columns), 8 * _CACHED_ROWS))
    return vectors, lengths


def _text_sums(
    counts: SparseMatrix, keys: Array, rows: Array, shape: tuple[int, int], settings: Settings
) -> Vectors:
    text_keys, sizes = [], np.zeros(shape[0], int)

    def prepare(shard: Shard) -> tuple[Shard, Array]:
        # A text's hash comes from its words, so parts need not agree on ids or order.
        hashes = shard.row_sums(keys.take(shard.columns) * shard.values.astype(np.uint32))
        values = local_weights(settings.local_weight, shard.values)
        values = values * shard.per_entry(reciprocal(np.sqrt(shard.row_sums(values * values))))
        return shard._replace(values=values).renumbered(rows), hashes

    def shards() -> Iterator[Shard]:
        for shard, hashes in ordered_map(prepare, counts.shards):
            text_keys.append(hashes)
            np.add.at(sizes, shard.columns, 1)
            yield shard

    matrix = SparseMatrix(shards(), shape[0])
    texts = IndexVectors.of(np.concatenate(text_keys), shape[1])
    vectors = np.zeros(shape, np.float32)

    def blocks() -> Iterator[tuple[Shard, slice]]:
        """Few entries as well as few rows, or the commonest terms would keep one thread busy."""
        first, pieces = 0, matrix.by_column_in_pieces(offsets_of(sizes), np.float32)
        for piece in (shard for whole in pieces for shard in whole.split()):
            for part in slices(piece.height, _CACHED_ROWS):
                block = piece.rows(part.start, part.stop)
                yield block, slice(first, first + block.height)
                first += block.height

    def add_up(job: tuple[Shard, slice]) -> None:
        block, terms = job
        owners = block.per_entry(np.arange(block.height, dtype=np.uint32))
        texts.add_to(vectors[terms], owners, block.columns, block.values)

    for_each(add_up, blocks())
    return vectors


def sums_over_windows(
    counts: Counts, columns: Array, dims: int, settings: Settings
) -> tuple[Vectors, Array]:
    """Like `sums_over_texts`, with each word within `window` places as a context."""
    if counts.sequence is None:
        raise InputError("The positional method needs running text. Counts have no word order.")
    rows = inverse_numbering(columns, len(counts.terms))
    terms = IndexVectors.of(term_keys(counts.terms, settings.seed), dims)
    offsets = [offset for offset in range(-settings.window, settings.window + 1) if offset]
    permuted = [terms.permuted(shift_for(offset, settings)).places for offset in offsets]
    contexts = IndexVectors(np.concatenate(permuted), dims)
    del permuted
    vectors = counts.sequence.summed(_window_sums, contexts, rows, len(columns), settings)
    return vectors, normalise(vectors)


def _window_sums(
    sequence: SparseMatrix, contexts: IndexVectors, rows: Array, terms: int, settings: Settings
) -> Vectors:
    def pairs(shard: Shard) -> tuple[Array, Array]:
        """For each word and each neighbour: the word's row, and the neighbour's context."""
        gaps = shard.per_entry(np.arange(shard.height) << 32)  # keeps texts apart
        places, owners, which = gaps + shard.values, [], []
        for step in range(1, settings.window + 1):
            distances = places[step:] - places[:-step]
            near = np.flatnonzero(distances <= settings.window)
            left, right, distances = (
                shard.columns[near],
                shard.columns[near + step],
                distances[near],
            )
            owners += [rows[left], rows[right]]
            which.append((settings.window - 1 + distances) * len(rows) + right)
            which.append((settings.window - distances) * len(rows) + left)
        kept = (owner := np.concatenate(owners)) >= 0
        return owner[kept].view(np.uint32), np.concatenate(which)[kept].astype(np.uint32)

    vectors = np.zeros((terms, contexts.dims), np.float32)
    with progress.stage("Adding index vectors", len(sequence.shards)) as advance:
        for owners, which in ordered_map(pairs, sequence.shards):
            contexts.add_to(vectors, owners, which, np.ones(len(owners), np.float32))
            advance(1)
    return vectors


def shift_for(offset: int, settings: Settings) -> int:
    """How far to rotate the index vector of a word that stands `offset` places away."""
    return {"position": offset, "direction": 1 if offset > 0 else -1, "none": 0}[settings.order]


def retrained(vectors: Vectors, weighted: SparseMatrix, cycles: int) -> Vectors:
    """Further training cycles: texts' vectors from terms', and terms' again from texts'."""
    with progress.stage("Training cycles", cycles) as advance:
        for _ in range(cycles):
            # What all terms share would grow with each cycle until they were all alike.
            vectors -= np.average(vectors, 0, weighted.column_sums()).astype(np.float32)
            normalise(gram(weighted, vectors, out=vectors))
            advance(1)
    return vectors


def normalise(vectors: Vectors) -> Array:
    """Give each row length 1, in place, and return the lengths that they had."""
    lengths = row_norms(vectors)
    vectors *= reciprocal(lengths)[:, None]
    return lengths
