"""Keyword evidence for many pairs at once: a product of sparse matrices, added to a dense one."""

from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel
from eigentext.core.sparse import Shard


def add_overlaps(rows: Shard, postings: Shard, out: Array) -> None:
    """out += rows @ postings, where `postings` has a row for each column of `rows`."""
    steps = int((postings.offsets[1:][rows.columns] - postings.offsets[rows.columns]).sum())
    _add_overlaps.sized(steps + len(rows.columns))(*rows, *postings, out)


@Kernel
def _add_overlaps(
    offsets: Array,
    terms: Array,
    values: Array,
    posting_offsets: Array,
    posting_columns: Array,
    posting_values: Array,
    out: Array,
) -> None:
    for row in range(len(offsets) - 1):
        sums = out[row]
        for entry in range(offsets[row], offsets[row + 1]):
            term, value = terms[entry], values[entry]
            start, stop = posting_offsets[term], posting_offsets[term + 1]
            columns, weights = posting_columns[start:stop], posting_values[start:stop]
            for place in range(len(columns)):
                sums[columns[place]] += value * weights[place]
