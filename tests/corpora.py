"""Seeded text with known topics."""

import numpy as np

_SYLLABLES = [consonant + vowel for consonant in "bdfgkmpvz" for vowel in "aou"]


def word(number):
    """A pronounceable word that no stemmer or stop list touches."""
    digits = np.base_repr(number, len(_SYLLABLES)).zfill(3)
    return "".join(_SYLLABLES[int(digit, 36)] for digit in digits) + "x"


def topic_word(topic, rank, words_per_topic=40):
    return word(1000 + topic * words_per_topic + rank)


def topical_texts(count, topics=5, length=30, seed=0, words_per_topic=40):
    """Text i is on topic i % topics, with a third of its words common to all topics."""
    rng = np.random.default_rng(seed)
    odds = 1 / np.arange(2, words_per_topic + 2)
    ranks = rng.choice(words_per_topic, (count, length), p=odds / odds.sum())
    own = 1000 + np.arange(count)[:, None] % topics * words_per_topic + ranks
    numbers = np.where(rng.random((count, length)) < 1 / 3, rng.integers(0, 200, ranks.shape), own)
    words = {number: word(number) for number in np.unique(numbers).tolist()}
    return [" ".join(words[number] for number in row) for row in numbers.tolist()]
