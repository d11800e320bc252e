"""Growing a few seed words into a list of their kind.

The space proposes terms of the same subject. Those of the same kind then show themselves in the
text: they stand in lists with the seeds, and between the same words.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array, Vectors, reciprocal, unit_length
from eigentext.core.options import check_count
from eigentext.core.records import Records
from eigentext.errors import InputError, some_of, warn
from eigentext.explore.evidence import spread
from eigentext.explore.lexicon import WORD, Term, term_kinds, terms_near
from eigentext.linalg.topk import top_k
from eigentext.search.clues import fold_in
from eigentext.search.concept import Concept
from eigentext.search.passages import entity_named, postings_of, read_passages
from eigentext.store.index import Index
from eigentext.text.gaps import BREAK, COMMA, PERIOD, SPACE
from eigentext.text.marking import matches
from eigentext.text.sequences import Sequences, hashes_of
from eigentext.text.unit_counting import read_sequences
from eigentext.text.units import PHRASE, Table, kind_of

MOST_TERMS = 250  # seeds and candidates; each is a byte of a table
MOST_SEEDS = 50
_READ_FOR_SEEDS, _READ_FOR_EACH = 400, 3  # passages
_CONJUNCTIONS = ["and", "or", "et", "ou", "und", "oder", "y", "e", "en", "и"]


@dataclass(frozen=True)
class Member:
    """`score` runs from 0 to 1. `similarity` is the cosine with the seeds alone."""

    term: str
    kind: str
    score: float
    similarity: float


def grow_word_list(docs: Collection, seeds: Iterable[str], n: int = 20) -> Records[Member]:
    """Up to n more terms of the kind that the seeds are, best first."""
    check_count("n", n)
    asked = list(dict.fromkeys([seeds] if isinstance(seeds, str) else seeds))
    if not 0 < len(asked) <= MOST_SEEDS:
        raise InputError(f"Give from 1 to {MOST_SEEDS} seed words, not {len(asked)}.")
    with docs.store.snapshot() as (catalogue, index):
        postings = {seed: postings_of(catalogue, index, seed) for seed in asked}
        known = [seed for seed in asked if len(postings[seed].rows)]
        if unknown := [seed for seed in asked if seed not in known]:
            if not known:
                raise InputError(f"No document has any of the seeds: {some_of(unknown)}.")
            warn(f"Left out seeds that no document has: {some_of(unknown)}.")
        vectors = np.array([fold_in(index, postings[seed]) for seed in known])
        vectors = unit_length(vectors * index.space.term_scales)
        named = [_entity_of(index, *seed) for seed in zip(known, vectors, strict=True)]
        kinds = {kind_of(entity or "") for entity in named}
        if WORD in kinds:
            kinds = {WORD, PHRASE} if kinds == {WORD} else {*term_kinds(index, None)}
        near = terms_near(
            index, Concept.toward(vectors.sum(axis=0)), sorted(kinds), MOST_TERMS - len(known)
        )
        terms = [term for term in near if term.term not in named]
        every = np.concatenate([postings[seed].rows for seed in known])
        rows, seeds_in = np.unique(every, return_counts=True)
        rows = rows[top_k(seeds_in, _READ_FOR_SEEDS)]
        rows = np.unique(np.concatenate([rows, *(spread(t.rows, _READ_FOR_EACH) for t in terms)]))
        passages = read_passages(catalogue, index, rows)
    analysis = index.space.settings
    names = read_sequences(([name] for name in [*known, *(t.name for t in terms)]), analysis)
    keys = names.span_hashes(names.texts[:-1], names.texts[1:], names.spellings.term_hashes)
    text = read_sequences(([passage.text] for passage in passages), analysis)
    scores = _scores(text, keys, len(known), terms)
    # Of two terms that are spelled alike, only the first is ever found in the text.
    first = set(np.unique(keys, return_index=True)[1].tolist())
    order = [i for i in np.argsort(-scores, kind="stable").tolist() if i + len(known) in first]
    return Records(
        Member(terms[i].name, terms[i].kind, float(scores[i]), terms[i].similarity)
        for i in order[:n]
    )


def _entity_of(index: Index, seed: str, vector: Vectors) -> str | None:
    """The entity that a seed names, in full or in short, if that is how it is often used."""
    units, words = index.space.model.units, index.space.settings.words(seed)
    if not units or len(words) != 1:
        return entity_named(index, seed)
    uses = len(index.postings(words[0].term).rows)
    near = terms_near(index, Concept.toward(vector), units.kinds, 10)
    longer = [term.term for term in near if seed.casefold() in term.name.casefold().split()]
    for entity in (entity_named(index, seed), *longer):
        if entity and 3 * len(index.postings(entity).rows) > uses:
            return entity
    return None


def _scores(text: Sequences, keys: Array, seeds: int, terms: list[Term]) -> Array:
    table, everywhere = Table.of(keys, np.arange(len(keys)) + 1), np.ones(len(text.words), bool)
    links = text.gaps & (BREAK | COMMA) == 0
    starts, ends, values = matches(text, text.spellings.term_hashes, table, everywhere, links)
    items = values.astype(np.intp) - 1
    listed = _in_lists(text, starts, ends, items, len(keys))
    # Being listed with the seeds counts, and so does being listed with those that are.
    members = np.append(np.ones(seeds), np.zeros(len(terms)))
    for _ in range(3):
        members[seeds:] = (listed @ members / (listed.sum(axis=1) + 1))[seeds:]
    frames = _frames(text, starts, ends, items, len(keys))
    alike = (frames @ unit_length(frames[:seeds].sum(axis=0)))[seeds:]
    near = np.array([term.score for term in terms])
    scores: Array = near**0.5 * (0.1 + 0.5 * members[seeds:] + 0.4 * alike)
    return scores


def _in_lists(text: Sequences, starts: Array, ends: Array, items: Array, count: int) -> Array:
    """How strongly each two terms are tied by standing next to each other in a list."""
    gaps, apart = text.gaps[starts[1:]], starts[1:] - ends[:-1]
    between = text.spellings.hashes[text.words[starts[1:] - 1]]
    is_listed = (apart == 0) & (gaps == COMMA | SPACE)
    is_listed |= (apart == 1) & (gaps == SPACE) & np.isin(between, hashes_of(_CONJUNCTIONS))
    pairs = np.zeros((count, count))
    np.add.at(pairs, (items[:-1][is_listed], items[1:][is_listed]), 1)
    np.fill_diagonal(pairs, 0)
    ties: Array = np.log1p(pairs + pairs.T)
    return ties


def _frames(text: Sequences, starts: Array, ends: Array, items: Array, count: int) -> Array:
    """A unit row for each term, of what stands just before it and just after."""
    after = np.minimum(ends, len(text.words) - 1)
    sides = []
    for places, gaps in ((starts - 1, text.gaps[starts]), (after, text.gaps[after])):
        signs = (gaps & (BREAK | COMMA | PERIOD)).astype(np.uint64)
        beside = np.where(signs, signs, text.spellings.hashes[text.words[places]])
        distinct, columns = np.unique(beside, return_inverse=True)
        counts = np.zeros((count, len(distinct)), np.float32)
        np.add.at(counts, (items, columns), 1)
        sides.append(np.sqrt(counts) * reciprocal(counts.sum(axis=0) ** 0.25))
    return unit_length(np.hstack(sides))
