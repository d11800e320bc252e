"""Term weighting: a local weight of each count times a global weight of its term."""

from typing import Literal

import numpy as np

from eigentext.core.arrays import Array, reciprocal
from eigentext.core.sparse import Shard, SparseMatrix

LocalWeight = Literal["log", "count", "binary"]
GlobalWeight = Literal["entropy", "idf", "none"]


def local_weights(kind: LocalWeight, counts: Array) -> Array:
    weights: Array = np.log1p(counts) if kind == "log" else counts if kind == "count" else np.sign(counts)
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


def global_weights(kind: GlobalWeight, counts: SparseMatrix) -> Array:
    """The weight of each column. Every column must have an entry."""
    if kind == "entropy":
        count_log_count = counts.column_sums(lambda values: values * np.log(values))
        weights = entropy(counts.column_sums(), count_log_count, counts.height)
    elif kind == "idf":
        weights = idf(counts.column_sizes(), counts.height)
    else:
        weights = np.ones(counts.width)
    return weights.astype(np.float32)


def weigh(counts: Shard, local: LocalWeight, term_weights: Array) -> Shard:
    """Weighted rows of length 1."""
    values = local_weights(local, counts.values) * term_weights.take(counts.columns)
    values *= counts.per_entry(reciprocal(np.sqrt(counts.row_sums(values * values))))
    return counts._replace(values=values)
