"""A segment: the vectors and keyword postings of some passages, in a file that never changes."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core import arrayfile
from eigentext.core.arrays import Array, Vectors, offsets_of, reciprocal, row_norms
from eigentext.core.sparse import Shard
from eigentext.core.spill import Spill
from eigentext.core.strings import StringIndex, Strings
from eigentext.space.space import Space
from eigentext.space.weighting import Weighted
from eigentext.store import approximate
from eigentext.text.counting import Counts


class Passages(NamedTuple):
    """Each passage's document, by key, and its span in that document's text."""

    keys: Array
    starts: Array
    ends: Array


class Segment:
    """Arrays with a row per passage, and the lexicon of all terms in those passages.

    Attributes:
        lengths: How many terms each passage has.
        scales: The factor that gave each passage's weighted terms length 1.
        postings: A row per term: the passages that hold it, and how often.
        approximate: The index of its vectors, if it is large.
    """

    @classmethod
    def open(cls, path: Path) -> "Segment":
        return cls(arrayfile.map_file(path, "segment").arrays)

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.passages = Passages(arrays["keys"], arrays["starts"], arrays["ends"])
        self.lengths = arrays["lengths"]
        self.scales = arrays["scales"]
        self.vectors = arrays["vectors"]
        self.inverse_norms = arrays["inverse_norms"]
        self.terms = StringIndex.from_arrays("terms", arrays)
        self.words = Strings.from_arrays("words", arrays)
        self.postings = Shard(*(arrays[f"postings.{part}"] for part in Shard._fields))
        self.approximate = approximate.ApproximateIndex.among(arrays)

    def __len__(self) -> int:
        return len(self.lengths)


def write_segment(
    path: Path, passages: Passages, counts: Counts, weighted: Weighted, space: Space
) -> None:
    with progress.stage("Writing the index"):
        is_large = len(passages.keys) >= approximate.FEWEST_PASSAGES
        arrays = segment_arrays(passages, counts, weighted, space, with_index=is_large)
        arrayfile.write(path, "segment", {}, arrays)


def segment_arrays(
    passages: Passages, counts: Counts, weighted: Weighted, space: Space, with_index: bool = False
) -> dict[str, Array | Iterable[Array]]:
    """The large arrays come block by block, and must be read in order."""
    inverse_norms: list[Array] = []
    offsets = offsets_of(counts.matrix.column_sizes())
    spill, posting_counts = Spill(), []
    builder = approximate.Builder(weighted.matrix, space.term_vectors) if with_index else None

    def posting_rows() -> Iterator[Array]:
        for piece in counts.matrix.by_column_in_pieces(offsets, np.uint16):
            posting_counts.append(spill.keep([piece.values]))
            yield piece.columns

    def kept_counts() -> Iterator[Array]:
        while posting_counts:
            yield from posting_counts.pop(0)()

    def vector_blocks() -> Iterator[Vectors]:
        with progress.stage("Placing passages", len(passages.keys)) as advance:
            for block in space.project_in_blocks(counts, weighted):
                inverse_norms.append(reciprocal(row_norms(block)))
                if builder:
                    builder.add(block)
                yield block
                advance(len(block))

    return {
        **passages._asdict(),
        "lengths": counts.matrix.row_sums(),
        "scales": weighted.scales,
        **StringIndex(counts.terms).to_arrays("terms"),
        **counts.words.to_arrays("words"),
        "postings.offsets": offsets,
        "postings.columns": posting_rows(),
        "postings.values": kept_counts(),
        "vectors": vector_blocks(),
        "inverse_norms": inverse_norms,
        **(builder.arrays() if builder else {}),
    }
