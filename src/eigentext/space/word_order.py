"""What tells "dog bites man" from "man bites dog" in the vectors of a positional space."""

import numpy as np

from eigentext.core.arrays import Array, Vectors, row_norms, unit_length
from eigentext.core.parallel import for_each
from eigentext.core.sparse import Shard
from eigentext.space.index_vectors import IndexVectors, scrambled, term_keys
from eigentext.space.settings import Settings
from eigentext.text.counting import Counts

# The length of the order part beside the words' part. A shuffled text then has a cosine of 0.8.
_ORDER_SHARE = 0.5


def add_order(vectors: Vectors, counts: Counts, weights: Array, settings: Settings) -> None:
    """Add to each text's vector an index vector for each of its pairs of successive terms."""
    assert counts.sequence is not None
    keys = term_keys(counts.terms, settings.seed)

    def add(job: tuple[Shard, int]) -> None:
        sequence, first = job
        texts = sequence.per_entry(np.arange(sequence.height, dtype=np.uint32))
        starts = np.flatnonzero(texts[1:] == texts[:-1])
        left, right = sequence.columns[starts], sequence.columns[starts + 1]
        pairs = IndexVectors.of(scrambled(keys[left]) + keys[right], vectors.shape[1])
        own = vectors[first : first + sequence.height]
        order, which = np.zeros_like(own), np.arange(len(starts), dtype=np.uint32)
        pairs.add_to(order, texts[starts], which, weights[left] * weights[right])
        own += _ORDER_SHARE * row_norms(own)[:, None] * unit_length(order)

    for_each(add, zip(counts.sequence.shards, counts.sequence.first_rows.tolist(), strict=False))
