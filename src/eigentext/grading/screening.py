"""Finding the essays that a person must read, because a likeness to good ones would mislead.

Each test is a share of the essay. It must pass a floor, and also be far beyond what the graded
essays show, so that a kind of writing that repeats or quotes by nature is not flagged for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from eigentext.core.arrays import Array, reciprocal
from eigentext.grading.prose import Prose, Tally
from eigentext.grading.seams import seams

Kind = Literal["empty", "off-topic", "copied", "padded", "repeated", "keywords"]

_RUN = 4  # words
_SHORTEST_COPY = 20  # words; shorter texts can be the same by chance
_SHORTEST_JUMBLE = 60
_SHORTEST_WITH_CORE = 120
_LIST_WINDOW = 16  # words in a row with at most one stop word
_ON_TOPIC = 0.6  # of the usual; a stretch whose terms are less topical on average strays
_SHALLOWEST_STRAY = 5  # usual terms' worth
_MOSTLY = 0.7  # an essay that strays for longer is off the topic, not padded
_SHORTEST_PADDING = 60
_TERMS_OF_DOUBT = 10  # a short essay is taken to have this many more, of the usual kind
_STOCK = 3  # graded essays; wording that so many share is a quotation or a set phrase
_WHOLE = 0.6  # of another text; essays that quote the same source share less of each other
_LEAST_SWALLOWED = 0.2
_FLOORS = {
    "repeated": 0.35,
    "listed": 0.25,
    "jumbled": 0.75,
    "strayed": 0.15,
    "off-topic": 0.4,
    "coreless": 0.8,
    "copied": 0.5,
    "aside": 0.35,
    "joined": 5.5,  # not a share: see `seams`
}
_MILD = ("coreless", "aside", "joined")  # good essays digress too


@dataclass(frozen=True, slots=True)
class Flag:
    kind: Kind
    detail: str
    is_mild: bool = False


class Screen:
    """Learns from the graded essays what is ordinary. `names` covers `graded`, then `sources`."""

    def __init__(self, graded: Prose, sources: Prose, names: Sequence[str]) -> None:
        self._graded, self._names = graded, names
        self._uses = Tally(graded.terms[graded.terms > 0])
        self._pairs = Tally(graded.distinct_runs(2)[1])
        rows, runs = graded.distinct_runs(_RUN)
        source_rows, source_runs = sources.distinct_runs(_RUN)
        self._runs, self._source_runs = Tally(runs), Tally(source_runs)
        self._originals = np.append(source_rows + len(graded), rows), np.append(source_runs, runs)

        # Essays on several subjects, of which no term is in half, have no topic to stray from.
        widest = Tally(graded.distinct_terms()[1]).counts.max(initial=0)
        self.has_topic = widest > max(len(graded) / 2, 1)
        by_word = self._topical(graded, 1)
        topical, terms = graded.total(by_word), graded.total(graded.terms > 0)
        self._spread = float(by_word[graded.terms > 0].std()) if self.has_topic else 0
        self._usual_by_term = self.has_topic * float(np.median(topical / terms.clip(1)))
        self._doubt = min(_TERMS_OF_DOUBT, float(np.median(terms)) / 4)
        order = self._order(graded, 1)
        self._usual_order = float(np.median(order))
        self._usual_core = self.has_topic * float(np.median(self._core(graded)))
        self._deepest_stray = _far_out(self._strays(graded, by_word)[0])
        shares = self._shares(graded, by_word, order)
        shares["copied"] = self._copied(graded, np.zeros(len(graded), bool), 1)[0]
        self._limits = {name: max(_FLOORS[name], _far_out(shares[name])) for name in shares}
        # These are shortfalls from the median, which cannot pass 1 however wide the spread.
        for name in ("off-topic", "aside", "coreless", "jumbled"):
            self._limits[name] = max(_FLOORS[name], float(np.quantile(shares[name], 0.97)))
        self._limits["joined"] = max(_FLOORS["joined"], _far_out(shares["joined"], 2))

    def flags(self, essays: Prose, ids: Sequence[str], are_graded: bool) -> list[list[Flag]]:
        own = int(are_graded)  # what each essay has itself added to the tallies
        shares = self._shares(essays, self._topical(essays, own), self._order(essays, own))
        strayed = shares["strayed"]
        is_padded = (strayed > self._limits["strayed"]) & (strayed < _MOSTLY)
        for test in ("off-topic", "aside", "coreless"):
            shares[test] *= ~is_padded
        flags: list[list[Flag]] = [[] for _ in ids]

        def flag(test: str, kind: Kind, detail: str) -> None:
            for row in np.flatnonzero(shares[test] > self._limits[test]):
                if not any(found.kind in (kind, "empty", "off-topic") for found in flags[row]):
                    flags[row].append(Flag(kind, detail.format(shares[test][row]), test in _MILD))

        for row in np.flatnonzero(essays.sizes == 0):
            flags[row].append(Flag("empty", "it has no words"))
        flag("repeated", "repeated", "{:.0%} of it repeats its own words")
        flag("listed", "keywords", "{:.0%} of it is a list of words, not sentences")
        flag("jumbled", "keywords", "its words are not in the order of sentences")
        flag("off-topic", "off-topic", "it has few of the words that the graded essays share")
        flag("strayed", "padded", "{:.0%} of it strays from the topic")
        flag("coreless", "off-topic", "it hardly uses the key words of the graded essays")
        flag("aside", "off-topic", "it may be on another subject than the graded essays")
        flag("joined", "padded", "it may be two texts joined, as its parts share few words")
        for row in np.flatnonzero(essays.sizes > 2 * self._graded.sizes.max() + _SHORTEST_PADDING):
            if all(found.is_mild for found in flags[row]):
                flags[row].append(Flag("padded", "it is over twice as long as any graded essay"))
        # An essay is not blamed for another that took it and padded it.
        is_sound = np.array([not found and not are_graded for found in flags], bool)
        copied, swallowed, originals = self._copied(essays, is_sound, own)
        names = [*self._names, *ids]
        is_copy = copied > self._limits["copied"]
        for row in np.flatnonzero(is_copy | (swallowed > _LEAST_SWALLOWED)):
            detail = f"{copied[row]:.0%} of it is word for word as in {names[originals[row]]}"
            flags[row].append(Flag("copied", detail, not is_copy[row]))
        return flags

    def _shares(self, essays: Prose, topical: Array, order: Array) -> dict[str, Array]:
        depths, strayed = self._strays(essays, topical)
        expected = self._usual_by_term * essays.total(essays.terms > 0)
        doubt = self._usual_by_term * self._doubt * (essays.total(topical) > 0)
        can_be_jumbled = (essays.sizes >= _SHORTEST_JUMBLE) & (self._usual_order > 0.05)
        off_topic = (expected - essays.total(topical)) * reciprocal(expected + doubt)
        # Some writers merely avoid the obvious word, so the others must be a little unusual too.
        can_lack_core = (essays.sizes >= _SHORTEST_WITH_CORE) & (off_topic > 0.15)
        lengths = essays.sizes / max(np.median(self._graded.sizes), 1)
        deepest = self._deepest_stray * np.sqrt(lengths.clip(1))
        return {
            "repeated": essays.share(essays.repeats(_RUN)),
            "listed": _share_in_windows(essays, essays.terms == 0, _LIST_WINDOW, 1.5),
            "jumbled": can_be_jumbled * (1 - order / max(self._usual_order, 0.05)),
            "strayed": strayed * (depths > (2 * deepest).clip(_SHALLOWEST_STRAY)),
            "coreless": can_lack_core * (1 - self._core(essays) / (self._usual_core or 1)),
            "off-topic": off_topic,
            "aside": off_topic,
            "joined": seams(essays, (self._usual_by_term - topical) / (self._spread or np.inf)),
        }

    def _topical(self, essays: Prose, own: int) -> Array:
        """For each word, the root of how often another graded essay uses its term, on average."""
        others = (essays.term_counts(self._uses) - (essays.own_uses() if own else 0)).clip(0)
        return np.asarray(np.sqrt(others / (len(self._graded) - own)))

    def _strays(self, essays: Prose, topical: Array) -> tuple[Array, Array]:
        """How far each essay's least topical stretch falls short in all, and its share of words."""
        shortfalls = _ON_TOPIC - topical / (self._usual_by_term or 1)
        sums = np.append(0, np.cumsum(shortfalls * (essays.terms > 0) * (self._usual_by_term > 0)))
        depths, shares = np.zeros((2, len(essays)))
        for row, (start, stop) in enumerate(pairwise(essays.offsets.tolist())):
            own_sums = sums[start : stop + 1]
            rises = own_sums - np.minimum.accumulate(own_sums)
            end = int(rises.argmax())
            depths[row] = rises[end]
            shares[row] = (end - own_sums[: end + 1].argmin()) / max(stop - start, 1)
        return depths, shares

    def _core(self, essays: Prose) -> Array:
        """How densely each essay uses the few terms that the graded ones keep coming back to."""
        return essays.share((essays.term_counts(self._uses) / len(self._graded)) ** 2)

    def _order(self, essays: Prose, own: int) -> Array:
        """How much more often an essay's word pairs are familiar than the same pairs reversed."""
        rows, pairs = essays.distinct_runs(2)
        back_rows, reversed_pairs = essays.reversed_pairs()
        has_itself = essays.has_pairs(back_rows, reversed_pairs) if own else 0
        forward = np.bincount(rows, self._pairs[pairs] > own, len(essays))
        backward = np.bincount(back_rows, self._pairs[reversed_pairs] > has_itself, len(essays))
        return np.asarray((forward - backward) / np.bincount(rows, None, len(essays)).clip(1))

    def _copied(self, essays: Prose, can_lend: Array, own: int) -> tuple[Array, Array, Array]:
        """The share of each essay that is in other texts, and in those that it has taken whole.

        The third array is the text that has the most.
        """
        rows, runs = essays.distinct_runs(_RUN)
        sizes = np.bincount(rows, minlength=len(essays))
        numbers = rows if own else rows + len(self._names)
        lenders = np.append(self._originals[0], numbers[can_lend[rows]])
        lent = np.append(self._originals[1], runs[can_lend[rows]])
        telling = (self._runs[runs] - own < _STOCK) | (self._source_runs[runs] > 0)
        sizes = np.maximum(np.bincount(rows, telling, len(essays)), sizes / 2)
        rows, lender = rows[telling], _first_other(lent, lenders, runs[telling], numbers[telling])
        pairs, counts = np.unique(rows[lender >= 0] << 32 | lender[lender >= 0], return_counts=True)
        rows, lender = pairs >> 32, pairs & 0xFFFFFFFF
        counts *= counts >= np.maximum(0.05 * sizes[rows], 8)  # fewer are shared by chance
        originals = np.zeros(len(essays), int)
        order = np.argsort(counts, kind="stable")
        originals[rows[order]] = lender[order]
        shares = np.bincount(rows, counts, len(essays)) / sizes.clip(1)
        lent_sizes = np.bincount(lenders)[lender]
        is_whole = (counts > _WHOLE * lent_sizes) & (lent_sizes >= _SHORTEST_PADDING)
        swallowed = np.bincount(rows, counts * is_whole, len(essays)) / sizes.clip(1)
        return shares * (essays.sizes >= _SHORTEST_COPY), swallowed, originals


def _first_other(hashes: Array, owners: Array, wanted: Array, askers: Array) -> Array:
    """For each wanted hash, its first owner other than the asker, or -1."""
    tally = Tally(hashes)
    owners = np.append(owners[np.argsort(hashes, kind="stable")], [-1, -1])
    places = tally.find(wanted)
    counts = np.append(tally.counts, 0)[places]
    first = np.append(tally.counts.cumsum() - tally.counts, 0)[places]
    is_own = owners[first] == askers
    return np.where(counts > is_own, owners[first + is_own], -1)


def _share_in_windows(essays: Prose, values: Array, size: int, least: float) -> Array:
    """The share of each essay that lies in `size` words whose values sum to less than `least`."""
    sums = np.concatenate([[0], np.cumsum(values)])
    starts = np.flatnonzero(sums[size:] - sums[:-size] < least - 1e-9)
    starts = starts[essays.rows[starts] == essays.rows[starts + size - 1]]
    return essays.share(essays.within(starts, size))


def _far_out(values: Array, ranges: float = 3) -> float:
    """So many interquartile ranges above the upper quartile. 3 is Tukey's outer fence."""
    lower, upper = np.quantile(values, [0.25, 0.75])
    return float(upper + ranges * (upper - lower))
