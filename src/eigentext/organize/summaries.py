"""Summaries made of documents' own sentences.

Sentences are picked one at a time, each the one that brings the summary's vector nearest to that of
the whole. What has been said already adds nothing in that direction, so repeats lose.
"""

from collections import Counter
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array, unit_length
from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.core.sparse import Shard
from eigentext.organize.nearness import Nearness
from eigentext.organize.segments import pages_at
from eigentext.organize.selection import select
from eigentext.search.filters import Where
from eigentext.search.mail import mail_among
from eigentext.search.query import Query
from eigentext.space.repeats import fewest_for_boilerplate
from eigentext.space.space import Space
from eigentext.space.weighting import weigh
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index
from eigentext.text.counting import Counts, count_terms
from eigentext.text.quotations import own_spans
from eigentext.text.sentences import sentence_spans
from eigentext.text.shingles import covered

_MOST_PASSAGES = 300  # that sentences are taken from
_PASSAGES_FOR_A_QUERY = 20
_LATENT = 0.5  # the space's part in the likeness of two sentences; the rest is their own terms
_REPEAT = 0.6  # the share of its terms' weight that a sentence must not have in one chosen before
_BOILERPLATE = 0.001  # what such a sentence is worth
_LEAD = 0.3  # how much more a first sentence counts; the gain falls with the position


@dataclass(frozen=True)
class Extract:
    """A sentence of a summary: the part `start:end` of a document. `rank` 1 was picked first."""

    id: str
    page: int | None
    start: int
    end: int
    rank: int
    text: str


class Summary(Records[Extract]):
    """Sentences in the order that their documents have them."""

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self)

    def rows(self) -> list[dict[str, Any]]:
        return list(map(asdict, self))

    def fields(self, name: str = "summary") -> dict[str, dict[str, Any]]:
        """For `save_fields`: the sentences that each document gave."""
        by_document = groupby(self, lambda sentence: sentence.id)
        return {name: {id: Summary(own).text for id, own in by_document}}


class _Sentence(NamedTuple):
    key: int
    page: int | None
    start: int
    end: int
    position: int
    text: str


def summarize(
    docs: Collection,
    ids: Any = None,
    n: int = 5,
    *,
    query: str | Query | None = None,
    where: Where | None = None,
    each: bool = False,
) -> Summary:
    """At most n sentences that say the most about some documents, or about all.

    Args:
        ids: One id or several, the hits of a search, or a cluster or other group with `ids`.
        query: Summarise toward this: a question, a reader's interests in words, or a `Query`,
            which can name documents that the reader liked.
        each: Give n sentences for each document, not for all together.
    """
    check_count("n", n)
    ids = getattr(ids, "ids", ids)
    summary = Summary()
    with use_threads(), docs.store.snapshot() as (catalogue, index):
        keys = select(catalogue, index, ids, where)[1]
        nearness = None if query is None else Nearness(catalogue, index, query)
        with progress.stage("Summarising", len(keys) if each else None) as advance:
            for own in keys[:, None] if each else [keys]:
                sentences = _sentences(catalogue, index, _passages(index, own, nearness, n))
                picked = _pick(index, sentences, n, nearness) if sentences else []
                headings = catalogue.headings([sentences[at].key for at in picked])
                for at, rank in sorted((at, rank) for rank, at in enumerate(picked, 1)):
                    key, page, start, end, _, text = sentences[at]
                    summary.append(Extract(headings[key][0], page, start, end, rank, text))
                advance(1)
    return summary


def _passages(index: Index, keys: Array, nearness: Nearness | None, n: int) -> Array:
    """The rows to take sentences from: the nearest to the query, or an even sample."""
    rows = covered(index.keys.searchsorted(keys), index.keys.searchsorted(keys, side="right"))
    if nearness and len(rows) > (most := max(_PASSAGES_FOR_A_QUERY, 2 * n)):
        return np.sort(nearness.best_passages(keys, most).rows)
    if len(rows) > (most := max(_MOST_PASSAGES, 2 * n)):
        rows = rows[np.linspace(0, len(rows) - 1, most).astype(int)]
    return rows


def _sentences(catalogue: Catalogue, index: Index, rows: Array) -> list[_Sentence]:
    """Mail gives only its own words. A document with no text gives its title."""
    keys = np.unique(index.keys[rows]).tolist()
    mail, language = set(mail_among(catalogue, keys)), index.space.settings.language
    by_document = groupby(rows.tolist(), index.keys.item)
    found = []
    for (key, own), (title, text) in zip(by_document, catalogue.texts_of(keys), strict=True):
        parts: list[tuple[int, int]] = []
        for row in own:  # neighbouring passages are joined, since a sentence may span both
            start, end = index.starts.item(row), index.ends.item(row)
            parts.append((parts.pop()[0] if parts and parts[-1][1] == start else start, end))
        if key in mail and (said := own_spans(text)):
            parts = [(max(a, c), min(b, d)) for a, b in parts for c, d in said if a < d and c < b]
        spans = [(a + c, a + d) for a, b in parts for c, d in sentence_spans(text[a:b], language)]
        pages = pages_at(text, [start for start, _ in spans])
        found += [
            _Sentence(key, page, start, end, position, " ".join(text[start:end].split()))
            for position, ((start, end), page) in enumerate(zip(spans, pages, strict=True))
        ] or [_Sentence(key, None, 0, 0, 0, title)] * bool(title)
    return found


def _pick(index: Index, sentences: list[_Sentence], n: int, nearness: Nearness | None) -> list[int]:
    space = index.space
    counts = count_terms([sentence.text for sentence in sentences], space.settings)
    terms, latent = _own_terms(space, counts), unit_length(space.project(counts))
    sizes = np.diff(terms.offsets)
    keys, positions = np.array([(each.key, each.position) for each in sentences]).T
    form = _form(sentences, sizes) * _originality(index, sentences, counts, terms)
    # Each document has a say that grows with the root of its length.
    _, document, lengths = np.unique(keys, return_inverse=True, return_counts=True)
    say = form * np.sqrt(sizes / lengths[document])
    worth = np.sqrt(form) * (1 + _LEAD / (1 + positions))
    if nearness:
        scores = nearness.of(counts)
        scores *= scores >= scores.max() / 4
        say, worth = say * scores**2, np.sqrt(form) * scores

    def likeness(weights: Array) -> tuple[Array, Array]:
        """Each sentence's product with the weighted sum of all, and its own terms' part in it."""
        sums = np.bincount(terms.columns, terms.values * terms.per_entry(weights))
        exact = terms.row_sums(terms.values * sums[terms.columns])
        return _LATENT * (latent @ (weights @ latent)) + (1 - _LATENT) * exact, exact

    to_whole, _ = likeness(say.astype(np.float32))
    to_picked, agreement, square = np.zeros(len(sentences)), 0.0, 0.0
    is_open = (sizes > 0) & (worth > worth.max() / 25)
    picked: list[int] = []
    while len(picked) < n and is_open.any():
        cosines = (agreement + to_whole) / np.sqrt(np.maximum(square + 2 * to_picked + 1, 1e-6))
        # What a sentence that had nothing to do with the rest would reach is the mark to beat.
        gains = (cosines - min(agreement / np.sqrt(square + 1), cosines.min())) * worth
        best = int(np.where(is_open, gains, -1).argmax())
        picked.append(best)
        agreement, square = agreement + to_whole[best], square + 2 * to_picked[best] + 1
        to_best, exact = likeness((np.arange(len(sentences)) == best).astype(np.float32))
        to_picked += to_best
        is_said = np.isin(terms.columns, terms.rows(best, best + 1).columns)
        is_open &= np.maximum(exact, terms.row_sums(terms.values**2 * is_said)) < _REPEAT
    return picked


def _own_terms(space: Space, counts: Counts) -> Shard:
    """Weighted rows of length 1, with the terms that the space lacks as well."""
    rows = space.rows_of(counts.terms)
    weights = np.where(rows < 0, space.model.weights.max(), space.model.weights[rows])
    return weigh(counts.matrix, "log", weights).matrix.transposed().by_column()


def _form(sentences: list[_Sentence], sizes: Array) -> Array:
    """Up to 1 for a whole sentence of moderate length; less for headings, tables and fragments."""
    texts = [sentence.text for sentence in sentences]
    letters = np.array([sum(map(str.isalpha, text)) / len(text or " ") for text in texts])
    is_statement = np.array([text.rstrip("\"')]»”’")[-1:] in tuple(".!。！।") for text in texts])
    length = np.minimum(sizes / 7, 1) * np.minimum(30 / np.maximum(sizes, 1), 1)
    form: Array = length**2 * np.clip(letters / 0.7, 0.1, 1) ** 4 * np.where(is_statement, 1, 0.4)
    return form


def _originality(index: Index, sentences: list[_Sentence], counts: Counts, terms: Shard) -> Array:
    """A sentence that recurs counts once, and hardly at all if many passages have all its terms."""
    times = Counter(sentence.text for sentence in sentences)
    worth = np.array([1 / times[sentence.text] for sentence in sentences])
    holders = [index.postings(term).rows for term in counts.terms]
    spread = np.array(list(map(len, holders)), int)
    least = fewest_for_boilerplate(index.live_passages)
    is_rare = (spread[terms.columns] < least).astype(int)
    for row in np.flatnonzero(
        (terms.row_sums(is_rare) == 0) & (np.diff(terms.offsets) >= 4)
    ).tolist():
        rarest, *others = sorted(terms.rows(row, row + 1).columns.tolist(), key=spread.item)
        step = spread[rarest] // 200 + 1  # a sample will do
        common, needed = holders[rarest][::step], max(least, spread[rarest] // 5) / step
        for rows in map(holders.__getitem__, others[:8]):
            common = common[rows.take(rows.searchsorted(common), mode="clip") == common]
            if len(common) < needed:
                break
        else:
            worth[row] *= _BOILERPLATE
    return worth
