"""Recall, estimated from a random sample of the documents that had not been read."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from eigentext.core.arrays import Array


@dataclass(frozen=True)
class Recall:
    """The share of all relevant documents that has been found.

    Attributes:
        low: With `high`, an interval that holds the true share at least as often as `confidence`.
        found: Documents decided to be relevant.
        missed: About how many more there are.
        sampled: How many documents of the sample count so far, and `sampled_relevant` of them are.
    """

    estimate: float
    low: float
    high: float
    confidence: float
    found: int
    missed: int
    sampled: int
    sampled_relevant: int


def estimate_recall(
    found: int, known: int, pool: int, sampled: int, hits: int, unread: int, confidence: float
) -> Recall:
    """`hits` of `sampled` documents from a `pool` were relevant, as were `known` outside it.

    That gives the number of relevant documents, which later reading does not change. It cannot be
    below those `found`, nor above those and all that are still `unread`.
    """
    fewest, most = hypergeometric_interval(pool, sampled, hits, confidence)
    totals = np.clip(known + np.array([hits * pool / sampled, most, fewest]), found, found + unread)
    estimate, low, high = (found / total if total else 1.0 for total in totals.tolist())
    return Recall(estimate, low, high, confidence, found, round(totals[0]) - found, sampled, hits)


def hypergeometric_interval(
    pool: int, sampled: int, hits: int, confidence: float
) -> tuple[int, int]:
    """The exact two-sided interval for how many of the pool are relevant.

    >>> hypergeometric_interval(10_000, 400, 0, 0.95)
    (0, 89)
    """
    tail = (1 - confidence) / 2
    log_factorials = np.concatenate([[0], np.log(np.arange(1, pool + 1)).cumsum()])

    def log_choose(n: int, k: Array | int) -> Array:
        logs: Array = log_factorials[n] - log_factorials[k] - log_factorials[n - k]
        return logs

    def at_most(count: int, relevant: int) -> float:
        k = np.arange(max(0, sampled - (pool - relevant)), min(count, relevant) + 1)
        logs = log_choose(relevant, k) + log_choose(pool - relevant, sampled - k)
        return float(np.exp(logs - log_choose(pool, sampled)).sum())

    possible = range(hits, pool - (sampled - hits) + 1)
    fewest = bisect_left(possible, True, key=lambda total: 1 - at_most(hits - 1, total) > tail)
    too_many = bisect_left(possible, True, key=lambda total: at_most(hits, total) <= tail)
    return hits + fewest, hits + too_many - 1
