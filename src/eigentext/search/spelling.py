"""Suggestions for misspelt words, from the collection's own."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from eigentext.store.index import Index

_MOST_WORDS = 10  # more unknown words than this is another language or subject, not a slip


def suggestions(index: Index, words: Sequence[str]) -> dict[str, str]:
    """The nearest spelling, and among equally near ones the commonest."""
    wanted = [word for word in words[:_MOST_WORDS] if len(word) > 3 and word.isalpha()]
    best: dict[str, tuple[int, int, str]] = {}
    for number, segment in enumerate(index.segments if wanted else ()):
        if ("words", number) not in index.memo:
            index.memo["words", number] = list(segment.words)
        for word in wanted:
            edits = 1 if len(word) < 6 else 2
            for other, distance, place in process.extract(
                word,
                index.memo["words", number],
                scorer=OSA.distance,
                score_cutoff=edits,
                limit=None,
            ):
                if passages := len(index.postings(segment.terms.strings[place]).rows):
                    candidate = int(distance), -passages, other
                    best[word] = min(best.get(word, candidate), candidate)
    return {word: best[word][2] for word in wanted if word in best}
