"""The constants of ranking. One set serves every collection; `benchmarks/ranking.py` tests it."""

from typing import NamedTuple


class Constants(NamedTuple):
    """
    Attributes:
        k1: How slowly BM25 saturates as a word repeats.
        b: How fully BM25 discounts long passages.
        pivot: Terms added to every length, so that a very short record gains little by being short.
        balance: The cosine's part in a hybrid score.
        pool: How many of the best passages are looked at again.
        feedback: How far the query moves toward the best of those.
        focus: A passage that scores this share less than the best counts 1/e as much in feedback.
        smoothing: The part of a score that comes from the passage's neighbours in the pool.
        neighbors: How many those are.
    """

    k1: float = 1.2
    b: float = 0.9
    pivot: float = 50
    balance: float = 0.25
    pool: int = 64
    feedback: float = 1.5
    focus: float = 0.1
    smoothing: float = 0.3
    neighbors: int = 5
