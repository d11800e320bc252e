"""Cutting translations into the smallest pieces that can safely be taken to say the same thing.

Which words translate each other shows far better in a sentence than in a page.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np

from eigentext.text.languages import language_named
from eigentext.text.sentences import sentences

Aligned = dict[str, str]  # one text, by language

_SENTENCES_PER_CHUNK = 6


def aligned_pieces(versions: Aligned) -> Iterator[Aligned]:
    """Cut by lines, then by sentences, where languages agree on their number; else by length."""
    lines = {name: [*filter(str.strip, text.splitlines())] for name, text in versions.items()}
    counts = {len(parts) for parts in lines.values()}
    for paragraph in _zipped(lines) if len(counts) == 1 else [versions]:
        yield from _by_sentences(paragraph)


def _by_sentences(versions: Aligned) -> Iterator[Aligned]:
    cut = {name: sentences(text, language_named(name) or "none") for name, text in versions.items()}
    count, votes = Counter(map(len, cut.values())).most_common(1)[0]
    if count > 1 and votes > 1:
        yield from _zipped({name: parts for name, parts in cut.items() if len(parts) == count})
        if votes == len(cut):
            return
    chunks = max(1, max(map(len, cut.values())) // _SENTENCES_PER_CHUNK)
    yield from _zipped({name: _in_chunks(parts, chunks) for name, parts in cut.items()})


def _in_chunks(parts: list[str], chunks: int) -> list[str]:
    """Join sentences into runs of about equal length."""
    if len(parts) < 2 * chunks:  # Thai, for one, marks the end of a sentence only by a space
        parts = " ".join(parts).split(" ")
    ends = np.array([0, *accumulate(map(len, parts))])
    middles = (ends[1:] + ends[:-1]) / 2
    cuts = np.searchsorted(middles, np.linspace(0, ends[-1], chunks + 1), side="right")
    return [" ".join(parts[start:stop]) for start, stop in pairwise(cuts)]


def _zipped(parts: dict[str, list[str]]) -> list[Aligned]:
    return [dict(zip(parts, row, strict=True)) for row in zip(*parts.values(), strict=True)]
