"""Cutting a document into the passages that are indexed and ranked."""

import re
from itertools import pairwise
from typing import Literal

from eigentext.text.analysis import Analysis

Split = Literal["auto", "paragraphs", "topics", "none"]

LONGEST_WHOLE = 6000  # characters, about two pages: up to here a document keeps to one subject
PASSAGE = 2000

# Where to cut, best first: a page, a paragraph, a sentence, a line, a word.
_BREAKS = ("\f", "\n\n", ".\n", ". ", "。", "\n", " ")
_PARAGRAPH_BREAK = re.compile(r"(?:\n[^\S\n]*\n|\f)\s*")


def passage_spans(
    text: str, split: Split, analysis: Analysis | None = None
) -> list[tuple[int, int]]:
    """Spans that cover the text from end to end. There is always at least one."""
    bounds = [0, len(text)]
    if split == "none":
        return [(0, len(text))]
    if split == "paragraphs":
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        bounds[1:1] = [match.end() for match in _PARAGRAPH_BREAK.finditer(text, start, end)]
    if split == "topics":
        from eigentext.prepare.topics import topic_starts

        bounds[1:1] = topic_starts(text, analysis or Analysis())
    return [span for start, end in pairwise(bounds) for span in _limit_length(text, start, end)]


def _limit_length(text: str, start: int, end: int) -> list[tuple[int, int]]:
    bounds = [start]
    while end - start > LONGEST_WHOLE and end - bounds[-1] > 1.5 * PASSAGE:
        bounds.append(_best_cut(text, bounds[-1] + PASSAGE // 2, bounds[-1] + 5 * PASSAGE // 4))
    return list(pairwise([*bounds, end]))


def _best_cut(text: str, earliest: int, latest: int) -> int:
    for mark in _BREAKS:
        if (place := text.rfind(mark, earliest, latest)) >= 0:
            return place + len(mark)
    return latest
