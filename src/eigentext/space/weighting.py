"""Term weighting: a local weight of each count times a global weight of its term."""

from typing import Literal, NamedTuple

import numpy as np

from eigentext.core.arrays import Array, reciprocal
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import ordered_map
from eigentext.core.sparse import Shard, Shards, SparseMatrix

LocalWeight = Literal["log", "count", "binary"]
GlobalWeight = Literal["entropy", "idf", "none"]

TEXTS, OCCURRENCES, COUNT_LOG_COUNT = range(3)  # the columns of a tally


def local_weights(kind: LocalWeight, counts: Array) -> Array:
    weights: Array = (
        np.log1p(counts) if kind == "log" else counts if kind == "count" else np.sign(counts)
    )
    return weights


def entropy(occurrences: Array, count_log_count: Array, texts: int) -> Array:
    """1 - H / log(N + 1), where H is the entropy of a term's spread over the N texts.

    The usual log N would give no weight at all to a term spread evenly over every text, and that
    is every term of a collection of one document.
    """
    spread = np.log(occurrences) - count_log_count / occurrences
    weights: Array = 1 - spread / np.log(texts + 1)
    return weights


def idf(frequencies: Array, texts: int) -> Array:
    """Inverse document frequency, in the form that BM25 uses, which is always positive."""
    weights: Array = np.log1p((texts - frequencies + 0.5) / (frequencies + 0.5))
    return weights


def tally(counts: SparseMatrix) -> Array:
    """A row per term, with all that its global weight depends on. Tallies of parts add up."""
    tallies = np.zeros((counts.width, 3))
    add = _add_tallies.sized(3 * counts.entries)
    for shard in counts.shards:
        add(shard.columns, shard.values, shard.values * np.log(shard.values), tallies)
    return tallies


@Kernel
def _add_tallies(columns: Array, counts: Array, count_log_counts: Array, tallies: Array) -> None:
    for entry in range(len(columns)):
        tallies[columns[entry], TEXTS] += 1
        tallies[columns[entry], OCCURRENCES] += counts[entry]
        tallies[columns[entry], COUNT_LOG_COUNT] += count_log_counts[entry]


def global_weights(kind: GlobalWeight, tallies: Array, texts: int) -> Array:
    """The weight of each term. Every one must occur."""
    tallies = tallies.astype(np.float64, copy=False)
    if kind == "entropy":
        weights = entropy(tallies[:, OCCURRENCES], tallies[:, COUNT_LOG_COUNT], texts)
    elif kind == "idf":
        weights = idf(tallies[:, TEXTS], texts)
    else:
        weights = np.ones(len(tallies))
    return weights.astype(np.float32)


class Weighted(NamedTuple):
    """Weighted rows of length 1, and the factor that brought each to that length."""

    matrix: SparseMatrix
    scales: Array


def weigh(
    counts: SparseMatrix, local: LocalWeight, term_weights: Array, new_column: Array | None = None
) -> Weighted:
    """`new_column` gives each column's place in `term_weights`, or -1, if it is not the same."""

    def weigh_shard(shard: Shard) -> tuple[Shard, Array]:
        shard = shard if new_column is None else shard.renumbered(new_column)
        values = local_weights(local, shard.values) * term_weights.take(shard.columns)
        scales = reciprocal(np.sqrt(shard.row_sums(values * values)))
        values *= shard.per_entry(scales)
        return shard._replace(values=values), scales

    shards, scales = Shards(), [np.zeros(0, np.float32)]
    for shard, own_scales in ordered_map(weigh_shard, counts.shards):
        shards.extend([shard])
        scales.append(own_scales)
    return Weighted(SparseMatrix(shards, len(term_weights)), np.concatenate(scales))
