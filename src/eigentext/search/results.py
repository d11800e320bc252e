"""What a search returns. Snippets, explanations and suggestions are worked out when first read."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from eigentext.core.records import Records
from eigentext.search.plan import Plan
from eigentext.store.store import Store
from eigentext.text.units import MARK

if TYPE_CHECKING:
    from eigentext.search.explanation import Excerpt, Explanation, Highlight, Reader


@dataclass
class Context:
    """What the hits of one search share."""

    store: Store
    plan: Plan
    dims: int

    @cached_property
    def reader(self) -> "Reader":
        from eigentext.search.explanation import Reader

        return Reader(self.plan, self.dims)


@dataclass
class Hit:
    """A document that a search found, by way of its best passage.

    Attributes:
        score: From 0 to 1, with the same meaning for every query.
        concept: The part of the score that comes from nearness in meaning.
        keyword: The part that comes from the query's own words.
        group: With `group_by` or `collapse`, the value that this hit stands for.
        group_size: How many of the documents that were looked at have that value.
    """

    COMPUTED = ("snippet", "page", "passage")

    id: str
    score: float
    title: str
    concept: float = field(repr=False)
    keyword: float = field(repr=False)
    place: InitVar[tuple[Context, int]]  # not a field, since data frames copy those deeply
    group: Any = field(default=None, repr=False)
    group_size: int = field(default=1, repr=False)

    def __post_init__(self, place: tuple[Context, int]) -> None:
        self._context, self._row = place

    @cached_property
    def passage(self) -> tuple[int, int]:
        """Where the best passage starts and ends in the document's text."""
        index = self._context.plan.index
        return int(index.starts[self._row]), int(index.ends[self._row])

    @property
    def snippet(self) -> str:
        """The part of that passage nearest the query."""
        return self._excerpt.text

    @property
    def highlights(self) -> "list[Highlight]":
        """The words of the snippet that match the query or are near it in meaning."""
        return self._excerpt.highlights

    @property
    def page(self) -> int | None:
        """The snippet's page, if the document has pages."""
        return self._excerpt.page

    @cached_property
    def explanation(self) -> "Explanation":
        return self._context.reader.explain(
            self._row, self.title, self._text(), self.concept, self.keyword
        )

    @cached_property
    def _excerpt(self) -> "Excerpt":
        return self._context.reader.excerpt(self._text(), *self.passage)

    def _text(self) -> str:
        """Empty if the document has been removed since the search."""
        key = int(self._context.plan.index.keys[self._row])
        with self._context.store.reading() as catalogue:
            return "".join(text for _, text in catalogue.texts_of([key]))

    def __getstate__(self) -> dict[str, Any]:
        """A copy takes its snippet along, and leaves the open collection behind."""
        return {**vars(self), "_excerpt": self._excerpt, "passage": self.passage, "_context": None}


class Hits(Records[Hit]):
    """Hits, best first.

    Attributes:
        known_terms: The query's words that the search could use.
        unknown_terms: Those that the collection lacks.
        total: In keyword mode, how many documents match in all. In the others all do, somewhat.
        facets: For each field asked for, its values and their counts among the matches.
    """

    def __init__(self, hits: Iterable[Hit], context: Context, keyword_only: bool) -> None:
        super().__init__(hits)
        self._context = context
        self.total: int | None = None
        self.facets: dict[str, dict[Any, int]] = {}
        is_known = {
            clue.word: clue.postings.size > 0 or (clue.in_space and not keyword_only)
            for clue in context.plan.asked
            if clue.weight and not clue.term.startswith(MARK)
        }
        self.known_terms = [word for word, known in is_known.items() if known]
        self.unknown_terms = [word for word, known in is_known.items() if not known]

    @cached_property
    def suggestions(self) -> dict[str, str]:
        """For each unknown word that looks misspelt, the word that it may stand for."""
        from eigentext.search.spelling import suggestions

        return suggestions(self._context.plan.index, self.unknown_terms)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_context": None}

    def highlight(self, text: str) -> "Records[Highlight]":
        """The words of any text that match the query or are near it in meaning."""
        return Records(self._context.reader.highlights(text))
