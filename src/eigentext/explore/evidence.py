"""The passages that show why a name was listed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.excerpts import excerpt
from eigentext.linalg.topk import top_k
from eigentext.search.passages import Passage, read_passages
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index

_MARGIN = 90  # characters on each side of a name
_MOST_WEIGHED = 2000
_MOST_PLACES = 30


@dataclass(frozen=True)
class Evidence:
    """A document's words about some names, which lie within `start` and `end` of its text."""

    id: str
    title: str
    start: int
    end: int
    snippet: str


def evidence_among(
    catalogue: Catalogue, index: Index, rows: Array, toward: Vectors, names: Sequence[str], n: int
) -> list[Evidence]:
    """From the n of these passages that lie most toward a direction."""
    if not n or not len(rows):
        return []
    rows = spread(rows, _MOST_WEIGHED)
    best = rows[top_k(unit_length(index.vectors(rows)) @ toward, n)]
    return [quote(passage, names) for passage in read_passages(catalogue, index, best)]


def spread(rows: Array, most: int) -> Array:
    sample: Array = rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(np.intp)]
    return sample


def quote(passage: Passage, names: Sequence[str]) -> Evidence:
    """The words around the names, where they stand nearest each other."""
    body = passage.body
    if not any(_places(body, name) for name in names):
        return Evidence(passage.id, passage.title, passage.start, passage.start, _opening(passage))
    places = [found for name in names if (found := _places(body, name))]
    spans = sorted(min(product(*places), key=lambda spans: max(spans)[1] - min(spans)[0]))
    windows: list[list[int]] = []
    for start, end in spans:
        if windows and start - _MARGIN <= windows[-1][1]:
            windows[-1][1] = max(windows[-1][1], end + _MARGIN)
        else:
            windows.append([max(start - _MARGIN, 0), end + _MARGIN])
    pieces = []
    for start, end in windows:
        words = body[start:end].split()
        whole = words[start > 0 : len(words) - (end < len(body))]  # the outer two may be cut
        pieces.append(" ".join(whole if len(words) > 10 else words))
    start, end = windows[0][0], min(windows[-1][1], len(body))
    snippet = "…" * (start > 0) + " … ".join(pieces) + "…" * (end < len(body))
    return Evidence(passage.id, passage.title, passage.start + start, passage.start + end, snippet)


def _opening(passage: Passage) -> str:
    """For a name that is in the title alone."""
    return excerpt(passage.text, 2 * _MARGIN)


def _places(text: str, name: str) -> list[tuple[int, int]]:
    """Of the whole name, or else its last word, its first, or what may be the stem of a word."""
    words = re.findall(r"\w+", name.partition(" (sense ")[0]) or [name]
    whole = r"\W{1,3}".join(map(re.escape, words))
    last, first, stem = map(re.escape, (words[-1], words[0], words[0][: max(len(words[0]) - 2, 3)]))
    for pattern in (rf"\b{whole}\b", rf"\b{last}\b", rf"\b{first}\b", rf"\b{stem}", whole):
        if found := [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]:
            return found[:_MOST_PLACES]
    return []
