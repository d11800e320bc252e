"""Why a document was found: its words and passages that are near the query."""

import re
from dataclasses import dataclass
from fnmatch import translate

import numpy as np

from eigentext.core.arrays import Array, unit_length
from eigentext.document import PAGE_BREAK, indexed_text
from eigentext.errors import InputError
from eigentext.linalg.topk import top_k
from eigentext.prepare.passages import passage_spans
from eigentext.search.concept import Concept
from eigentext.search.plan import Plan
from eigentext.space.space import ROUNDING, Neighbor
from eigentext.text.analysis import Word

SNIPPET = 200  # characters
_NEAR = 0.3  # the cosine from which a word is shown as near in meaning
_MOST_WORDS = 10
_MOST_PASSAGES = 3
_LONGEST_READ = 20_000


@dataclass(frozen=True)
class Highlight:
    """A word in a text. Its score is 1 if the query has it, or else its cosine with the query."""

    start: int
    end: int
    score: float
    exact: bool


@dataclass(frozen=True)
class Excerpt:
    """A short piece of a document on one line. `highlights` count from the start of `text`."""

    text: str
    highlights: list[Highlight]
    page: int | None


@dataclass(frozen=True)
class NearPassage:
    start: int
    end: int
    score: float
    page: int | None
    snippet: str


@dataclass(frozen=True)
class Explanation:
    """
    Attributes:
        concept_share: How much of the score comes from meaning. The rest is `keyword_share`.
        matched: The words of the best passage that the query has.
        near: Its other words that are nearest the query.
        passages: The document's passages that are nearest the query.
    """

    concept_share: float
    keyword_share: float
    matched: list[str]
    near: list[Neighbor]
    passages: list[NearPassage]


class Reader:
    """Reads texts with one query in mind."""

    def __init__(self, plan: Plan, dims: int) -> None:
        self._plan, self._space = plan, plan.index.space
        self._scales = self._space.term_scales[:dims]
        self._for_terms, self._for_passages = map(
            self._concept, (self._scales, np.ones_like(self._scales))
        )
        located = [chunk for clue in plan.clues if not clue.term for chunk in clue.word.split()]
        patterns = [chunk.lower() for chunk in located if "*" in chunk or "?" in chunk]
        literal = " ".join(
            chunk for chunk in located if chunk.lower() not in patterns and chunk != "NEAR"
        )
        self._exact = {clue.term for clue in plan.clues} | {
            w.term for w in self._space.settings.words(literal)
        }
        self._pattern = patterns and re.compile("|".join(map(translate, patterns)), re.IGNORECASE)
        self._cosines: dict[str, float] = {}

    def highlights(self, text: str) -> list[Highlight]:
        found: list[Highlight] = []
        for mark in sorted(self._marks(text, _NEAR), key=lambda mark: (mark.start, -mark.end)):
            if not found or mark.start >= found[-1].end:
                found.append(mark)
            elif (
                mark.end > found[-1].end and mark.exact == found[-1].exact
            ):  # character pairs overlap
                found[-1] = Highlight(found[-1].start, mark.end, mark.score, mark.exact)
        return found

    def excerpt(self, text: str, start: int, end: int) -> Excerpt:
        """The stretch of `text[start:end]` with most of the query's words and meaning."""
        start, end = self._readable(text, start, end)
        marks = sorted(self._marks(text[start:end], _NEAR), key=lambda mark: mark.start)
        anchor = start + self._best_window(marks, text[start:end])
        opening = max(start, min(anchor - SNIPPET // 5, end - SNIPPET))
        opening = opening if opening == start else _after_space(text, opening, anchor)
        closing = (
            end if end - opening <= SNIPPET else _after_space(text, opening + SNIPPET - 20, end)
        )
        piece = " ".join(text[opening:closing].split())
        piece = (
            "…" * (opening > 0) + piece + "…" * bool(text[closing : closing + 20].strip())
            if piece
            else ""
        )
        page = text.count(PAGE_BREAK, 0, anchor) + 1 if PAGE_BREAK in text else None
        return Excerpt(piece, self.highlights(piece), page)

    def explain(
        self, row: int, title: str, text: str, concept: float, keyword: float
    ) -> Explanation:
        index, display = self._plan.index, self._space.settings.display
        passage = indexed_text(
            title, text, *self._readable(text, index.starts[row], index.ends[row])
        )
        marks = sorted(self._marks(passage, ROUNDING), key=lambda mark: -mark.score)
        words = {display(passage[mark.start : mark.end]): mark for mark in marks}
        rows = index.rows_of(index.keys[row])
        cosines = self._for_passages.of_units(
            unit_length(index.vectors(rows)[:, : len(self._scales)])
        )
        passages = []
        for place in top_k(cosines, _MOST_PASSAGES):
            span = int(index.starts[rows[place]]), int(index.ends[rows[place]])
            excerpt = self.excerpt(text, *span)
            passages.append(NearPassage(*span, float(cosines[place]), excerpt.page, excerpt.text))
        total = concept + keyword
        return Explanation(
            concept_share=concept / total,
            keyword_share=keyword / total,
            matched=[word for word, mark in words.items() if mark.exact],
            near=[Neighbor(word, mark.score) for word, mark in words.items() if not mark.exact][
                :_MOST_WORDS
            ],
            passages=passages,
        )

    def _concept(self, scales: Array) -> Concept:
        try:
            return self._plan.concept(scales)
        except InputError:  # a keyword query that is only NOT points nowhere
            return Concept.toward(np.zeros_like(scales))

    def _marks(self, text: str, least: float) -> list[Highlight]:
        words = [word for word in self._space.settings.words(text) if word.term]
        self._learn_cosines(words)
        marks = []
        for term, start, end in words:
            if term in self._exact or (self._pattern and self._pattern.match(text[start:end])):
                marks.append(Highlight(start, end, 1.0, True))
            elif (cosine := self._cosines[term]) >= least:
                marks.append(Highlight(start, end, cosine, False))
        return marks

    def _learn_cosines(self, words: list[Word]) -> None:
        terms = list({word.term for word in words} - self._cosines.keys())
        rows = self._space.model.terms.find_all(terms)
        known = np.flatnonzero(rows >= 0)
        vectors = self._space.term_vectors[rows[known], : len(self._scales)] * self._scales
        cosines = np.zeros(len(terms))
        cosines[known] = np.minimum(self._for_terms.of_units(unit_length(vectors)), 1)
        self._cosines.update(zip(terms, cosines.tolist(), strict=True))

    def _readable(self, text: str, start: int, end: int) -> tuple[int, int]:
        """Of a long document that was not split, the piece with most of the query's words."""
        if end - start <= _LONGEST_READ:
            return int(start), int(end)
        words = [clue.word.strip("*").lower() for clue in self._plan.clues[:20]]
        spans = [(start + a, start + b) for a, b in passage_spans(text[start:end], "auto")]
        return max(
            spans, key=lambda span: sum(map(text[span[0] : span[1]].lower().__contains__, words))
        )

    @staticmethod
    def _best_window(marks: list[Highlight], text: str) -> int:
        """Where the best run of marks starts. A word counts once, and a match counts most."""
        best, best_start = 0.0, len(text) - len(text.lstrip())
        for first, opening in enumerate(marks):
            inside = {
                text[mark.start : mark.end].lower(): mark
                for mark in marks[first : first + 30]
                if mark.end - opening.start <= 3 * SNIPPET // 5
            }.values()
            # Near words, however many, are worth less than one match: a signature is full of them.
            near = sum(mark.score**2 for mark in inside if not mark.exact)
            worth = 3 * sum(mark.exact for mark in inside) + 2 * near / (1 + near)
            # An exact word should open the window, so that the page is that of the match.
            if (total := worth + 2 * opening.exact) > best:
                best, best_start = total, opening.start
        return best_start


def _after_space(text: str, start: int, limit: int) -> int:
    """The next word boundary, if there is one soon."""
    space = re.search(r"\s", text[start : min(start + 30, limit)])
    return start + space.end() if space else start
