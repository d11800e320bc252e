"""Cutting translations into small pieces that say the same thing.

Which words translate each other shows far better in a sentence than in a page.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from eigentext.core.arrays import Array, offsets_of
from eigentext.text.languages import language_named
from eigentext.text.sentences import sentences

Aligned = dict[str, str]  # one text, by language

_SLACK = 0.4  # how far from where it is expected a sentence may end, as a share of a piece
_BREAK = re.compile(r"[\s、，]")


def aligned_pieces(versions: Aligned) -> Iterator[Aligned]:
    """Cut by lines if all languages have equally many, and then by sentences."""
    lines = {name: [*filter(str.strip, text.splitlines())] for name, text in versions.items()}
    is_even = len({len(parts) for parts in lines.values()}) == 1
    for paragraph in _zipped(lines) if is_even else [versions]:
        yield from _by_sentences(paragraph)


def _by_sentences(versions: Aligned) -> list[Aligned]:
    """Languages with another number of sentences than most are cut in the same proportions."""
    cut = {name: sentences(text, language_named(name) or "none") for name, text in versions.items()}
    votes = Counter(map(len, cut.values()))
    count = max(sorted(votes), key=votes.__getitem__)
    if count < 2:
        return [versions]
    if len(votes) == 1:
        return _zipped(cut)
    ends = np.mean([_ends(parts) for parts in cut.values() if len(parts) == count], axis=0)
    # Lengths drift apart like a random walk, so a long text is cut into longer pieces.
    step = max(1, round(count**0.5 / 3))
    ends = ends[step:-1:step]
    return _zipped(
        {
            name: [" ".join(parts[start : start + step]) for start in range(0, count, step)]
            if len(parts) == count
            else _cut_at(parts, ends)
            for name, parts in cut.items()
        }
    )


def _cut_at(parts: list[str], shares: Array) -> list[str]:
    """Cut near each share of the whole: between sentences if one ends near, else between words."""
    text = " ".join(parts)
    wanted = shares * len(text)
    ends = _nearest(offsets_of([len(part) + 1 for part in parts]), wanted)
    breaks = _nearest(np.array([0, *(gap.end() for gap in _BREAK.finditer(text))]), wanted)
    slack = _SLACK * len(text) / (len(shares) + 1)
    cuts = np.where(abs(ends - wanted) <= slack, ends, breaks)
    cuts = np.where(abs(cuts - wanted) <= slack, cuts, wanted.astype(int))
    return [text[start:end] for start, end in pairwise([0, *sorted(cuts.tolist()), len(text)])]


def _ends(parts: list[str]) -> Array:
    offsets = offsets_of([len(part) + 1 for part in parts])
    shares: Array = offsets / offsets[-1]
    return shares


def _nearest(ordered: Array, wanted: Array) -> Array:
    return ordered[np.searchsorted((ordered[1:] + ordered[:-1]) / 2, wanted)]


def _zipped(parts: dict[str, list[str]]) -> list[Aligned]:
    return [dict(zip(parts, row, strict=True)) for row in zip(*parts.values(), strict=True)]
