"""A title says what its document is about, so keyword search counts its words twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, offsets_of
from eigentext.core.kernel import Kernel
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.core.strings import StringIndex, Strings
from eigentext.text.analysis import Analysis
from eigentext.text.counting import Counts, count_terms


def with_titles_twice(counts: Counts, titles: Sequence[str], analysis: Analysis) -> Counts:
    """Count each passage's title once more."""
    if not any(titles):
        return counts
    distinct = {title: row for row, title in enumerate(dict.fromkeys(titles))}
    rows = np.fromiter(map(distinct.__getitem__, titles), np.int64, len(titles))
    words = _words_of(distinct, analysis, counts.terms)
    add = _add_titles.sized(4 * len(rows))

    def with_titles(shard: Shard, first: int) -> Shard:
        shard = shard._replace(values=shard.values.copy())
        add(*shard, *words, rows[first : first + shard.height])
        return shard

    shards = map(with_titles, counts.matrix.shards, counts.matrix.first_rows)
    return replace(counts, matrix=SparseMatrix(shards, counts.matrix.width))


def _words_of(titles: Iterable[str], analysis: Analysis, terms: Strings) -> Shard:
    """A row of counts for each title, with a column for each of `terms`."""
    with progress.reporting_to(progress.silent):
        own = count_terms(titles, analysis.with_units(None))
    own_columns = StringIndex(own.terms).find_all(terms)
    new_column = np.full(len(own.terms), -1, np.int32)
    new_column[own_columns[own_columns >= 0]] = np.flatnonzero(own_columns >= 0)
    offsets, columns, values = zip(*own.matrix.shards, strict=True)
    sizes = np.concatenate([np.diff(part) for part in offsets])
    whole = Shard(offsets_of(sizes), np.concatenate(columns), np.concatenate(values))
    return whole.renumbered(new_column)


@Kernel
def _add_titles(
    offsets: Array,
    columns: Array,
    counts: Array,
    title_offsets: Array,
    title_columns: Array,
    title_counts: Array,
    titles: Array,
) -> None:
    """A passage begins with its title, so each search ends within the row's first entries."""
    for row in range(len(titles)):
        for word in range(title_offsets[titles[row]], title_offsets[titles[row] + 1]):
            for entry in range(offsets[row], offsets[row + 1]):
                if columns[entry] == title_columns[word]:
                    counts[entry] += title_counts[word]
                    break
