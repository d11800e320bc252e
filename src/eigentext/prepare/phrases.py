"""Choosing phrases as Bradford (2021, section 3.4) does: those that mean more than their words."""

from typing import NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, offsets_of, unit_length
from eigentext.core.parallel import ordered_map
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.linalg.products import times
from eigentext.linalg.topk import top_k
from eigentext.prepare.trial import Trial
from eigentext.text.marking import LONGEST_PHRASE, covered_places, grams, phrase_links
from eigentext.text.sequences import Sequences
from eigentext.text.units import Table

FEWEST_TEXTS = 3
MOST_CANDIDATES = 60_000
KEPT_SHARE = 0.5
_LEAST_COHESION = 0.35


class _Candidates(NamedTuple):
    """A row for each phrase, in order of their hashes."""

    hashes: Array
    starts: Array  # of one occurrence
    ends: Array


def learn_phrases(text: Sequences, free: Array, trial: Trial) -> Table:
    """`free` says which words are outside every name."""
    with progress.stage("Choosing phrases"):
        spellings = text.spellings
        is_wordy = np.array([word[-1].isalpha() and len(word) > 1 for word in spellings.written])
        is_content = is_wordy.astype(bool) & (trial.rows_of_words >= 0)
        usable = free & is_content.take(text.words)
        candidates = rake_candidates(text, usable)
        occurrences = _occurrences(text, usable, candidates.hashes)
        sizes = candidates.ends - candidates.starts
        words = text.words[covered_places(candidates.starts, candidates.ends)]

        cohesion = _cohesion(text, occurrences.row_sums(), words, sizes)
        texts = np.concatenate([np.diff(shard.offsets) for shard in occurrences.shards] or [sizes])
        chosen = np.flatnonzero((cohesion >= _LEAST_COHESION) & (texts >= FEWEST_TEXTS))

        folded_in = times(occurrences, trial.text_vectors)
        rows = trial.rows_of_words[words]
        query = Shard(offsets_of(sizes), rows.astype(np.uint32), trial.model.weights[rows])
        summed = times(SparseMatrix([query], len(trial.model.weights)), trial.model.vectors)
        # Both in the geometry of terms, US: a term folds in as the sum of its texts, over S.
        scales = trial.model.singular_values
        cosines = (unit_length(folded_in / scales) * unit_length(summed * scales)).sum(axis=1)
        farthest = chosen[np.argsort(cosines[chosen], kind="stable")]
        return Table.of(candidates.hashes[farthest[: int(np.ceil(KEPT_SHARE * len(chosen)))]])


def rake_candidates(text: Sequences, usable: Array) -> _Candidates:
    """RAKE's candidates that recur: whole runs of words between stop words and punctuation."""
    hashes = text.spellings.term_hashes

    def runs(part: Sequences) -> _Candidates:
        inside = usable[part.start : part.start + len(part.words)]
        continues = inside & phrase_links(part) & np.append(False, inside)[:-1]
        starts = np.flatnonzero(inside & ~continues)
        ends = np.flatnonzero(inside & ~np.append(continues, False)[1:]) + 1
        fits = (ends - starts > 1) & (ends - starts <= LONGEST_PHRASE)
        starts, ends = starts[fits], ends[fits]
        found = part.span_hashes(starts, ends, hashes)
        return _Candidates(found, starts + part.start, ends + part.start)

    parts = list(ordered_map(runs, text.parts()))
    every = _Candidates(*map(np.concatenate, zip(*parts, strict=True)))
    distinct, counts = np.unique(every.hashes, return_counts=True)
    commonest = top_k(counts, MOST_CANDIDATES, above=1)
    recurring = np.flatnonzero(Table.of(distinct[commonest]).get(every.hashes))
    _, first = np.unique(every.hashes[recurring], return_index=True)
    return _Candidates(*(array[recurring[first]] for array in every))


def _occurrences(text: Sequences, usable: Array, phrases: Array) -> SparseMatrix:
    """How often each phrase (a row) is in each text, inside longer runs too."""
    table = Table.of(phrases)

    def in_part(part: Sequences) -> Array:
        inside, pairs = usable[part.start : part.start + len(part.words)], []
        runs = grams(part, part.spellings.term_hashes, inside, phrase_links(part), LONGEST_PHRASE)
        for _, starts, hashes in runs:
            hits = np.flatnonzero(table.get(hashes))
            rows = phrases.searchsorted(hashes[hits])
            pairs.append(rows << 32 | text.text_of(starts[hits] + part.start))
        return np.concatenate(pairs)

    every = np.concatenate(list(ordered_map(in_part, text.parts())))
    pairs, counts = np.unique(every, return_counts=True)
    offsets = (pairs >> 32).searchsorted(np.arange(len(phrases) + 1))
    shard = Shard(offsets, pairs.astype(np.uint32), counts.astype(np.float32))
    return SparseMatrix(shard.split(), len(text.texts) - 1)


def _cohesion(text: Sequences, counts: Array, words: Array, sizes: Array) -> Array:
    """Normalised pointwise mutual information: 0 by chance, 1 for words that are never apart.

    Without it, the candidates farthest from their words are chance pairs of vague words.
    """
    spellings, total = text.spellings, len(text.words) + 1
    frequencies = np.bincount(spellings.columns + 1, spellings.frequencies)[spellings.columns + 1]
    owners = np.repeat(np.arange(len(sizes)), sizes)
    by_chance = np.bincount(owners, np.log(frequencies[words] / total), len(sizes))
    together = np.log(counts / total)
    cohesion: Array = (together - by_chance) / (-together * (sizes - 1))
    return cohesion
