"""Near-duplicates by wording: MinHash proposes pairs, and each is then compared exactly."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel
from eigentext.core.options import check_share
from eigentext.core.parallel import ordered_map, slices, use_threads
from eigentext.core.sparse import Shard
from eigentext.prepare.boilerplate import own_words, widespread
from eigentext.prepare.wording import Wording
from eigentext.space.repeats import fewest_for_boilerplate
from eigentext.text.shingles import shingles

NEAR = 0.87  # two copies that each have 5% of their words changed still pass
_OWN_PAIRS = (
    0.5  # the least share that duplicates have in common outside boilerplate and quotations
)
_HASHES = 96
_MULTIPLIERS = np.random.default_rng(0).integers(1 << 32, size=_HASHES, dtype=np.uint32) | 1
_EDGE = np.zeros(1, np.uint32)  # stands before the first word and after the last
_SLACK = 0.2  # four standard errors of MinHash's estimate

Said = Callable[[list[int]], Mapping[int, str]]


class Originals(NamedTuple):
    """For each text, the earlier one that it duplicates, or else itself, and their resemblance."""

    rows: Array
    resemblances: Array


def find_originals(
    texts: Iterable[str] | Wording, threshold: float = NEAR, said: Said | None = None
) -> Originals:
    """Match each text to the earlier original that it resembles most, if that reaches `threshold`.

    An original is never itself a duplicate, so chains of small changes do not join unlike texts.
    `said` gives, for those of some rows that are mail, what each says outside its quotations.

    Example:
        >>> find_originals(["The ship left port.", "Rain fell.", "the ship left port"]).rows
        array([0, 1, 0])
    """
    check_share("threshold", threshold)
    with use_threads():
        wording = texts if isinstance(texts, Wording) else Wording(texts)
        with progress.stage("Comparing"):
            originals = _match(wording, threshold)
            _part_lookalikes(wording, originals, threshold, said)
    return originals


def _match(wording: Wording, threshold: float) -> Originals:
    originals = Originals(np.arange(wording.height), np.ones(wording.height))
    for row, own_pairs in groupby(_candidates(wording, threshold).tolist(), lambda pair: pair[0]):
        own = word_pairs(wording[row])
        others = sorted({int(originals.rows[earlier]) for _, earlier in own_pairs})
        scores = [_resemblance(own, word_pairs(wording[other])) for other in others]
        if (best := max(scores)) >= threshold:
            originals.rows[row] = others[scores.index(best)]
            originals.resemblances[row] = best
    return originals


def _part_lookalikes(
    wording: Wording, originals: Originals, threshold: float, said: Said | None
) -> None:
    """Undo matches that rest on a long disclaimer, or on a quotation, under unlike messages."""
    near = np.flatnonzero(originals.resemblances < 1)
    if not len(near):
        return
    families = originals.rows.copy()
    uses = widespread(wording, families, fewest_for_boilerplate(len(np.unique(families))), 16)
    messages = said(np.union1d(near, families[near]).tolist()) if said else {}
    spoken, places = Wording(messages.values()), {row: at for at, row in enumerate(messages)}

    @lru_cache(1000)
    def own(row: int) -> Array:
        return own_words(spoken[places[row]] if row in places else wording[row], uses)

    doubtful = np.union1d(uses.rows, np.array(list(messages), int))
    parted = {}
    for row in near[np.isin(near, doubtful) | np.isin(families[near], doubtful)].tolist():
        shorter, longer = sorted(map(word_pairs, (own(row), own(families[row]))), key=len)
        if len(shorter) > 1 and _common(shorter, longer) < _OWN_PAIRS * len(shorter):
            parted[row] = own(row) if len(own(row)) else wording[row]
    rows = np.array(list(parted), int)
    originals.rows[rows], originals.resemblances[rows] = rows, 1
    among = rows[_match(Wording.of_words(list(parted.values())), threshold).rows]
    for row, other in np.column_stack([rows, among])[among != rows].tolist():
        score = _resemblance(word_pairs(wording[row]), word_pairs(wording[other]))
        if score >= threshold:
            originals.rows[row], originals.resemblances[row] = other, score


def resemblance(first: str, second: str) -> float:
    """About the share of words that two texts have in common, in the same order."""
    wording = Wording([first, second])
    return _resemblance(word_pairs(wording[0]), word_pairs(wording[1]))


def word_pairs(words: Array) -> Array:
    """Each pair of neighbouring words, sorted, with its repeats made distinct."""
    pairs = np.sort(shingles(np.concatenate([_EDGE, words, _EDGE]), 2))
    distinct: Array = pairs + (np.arange(len(pairs)) - pairs.searchsorted(pairs) << 32)
    return distinct


def _resemblance(first: Array, second: Array) -> float:
    """A changed word spoils two pairs, hence the root of the pairs' Dice coefficient."""
    return float(np.sqrt(2 * _common(first, second) / (len(first) + len(second))))


def _common(first: Array, second: Array) -> int:
    return len(np.intersect1d(first, second, assume_unique=True))


def _candidates(wording: Wording, threshold: float) -> Array:
    """Sorted pairs of a text and an earlier one: at most three for each band of the signature."""
    rows = np.flatnonzero(wording.lengths)
    if len(rows) < 2:
        return np.zeros((0, 2), int)
    signatures = np.concatenate(list(ordered_map(_signatures, wording.shards)))[rows]
    jaccard = threshold**2 / (2 - threshold**2)
    band = 4 if jaccard > 0.6 else 3 if jaccard > 0.45 else 2

    def pairs_in(columns: slice) -> Array:
        keys = signatures[:, columns] @ _MULTIPLIERS[columns]
        packed = np.sort(keys.astype(np.uint64) << np.uint64(32) | np.arange(len(keys), dtype="u8"))
        keys, order = packed >> np.uint64(32), packed.astype(np.uint32).astype(np.int64)
        later = np.flatnonzero(keys[1:] == keys[:-1]) + 1
        first = keys.searchsorted(keys[later])
        earlier = np.stack([first, later - 1, np.maximum(later - 2, first)])
        return np.unique(order[later] * len(rows) + order[earlier])

    codes = np.unique(np.concatenate(list(ordered_map(pairs_in, slices(_HASHES, band)))))
    later, earlier = np.divmod(codes, len(rows))
    likely = np.zeros(len(codes), bool)
    for part in slices(len(codes), 10_000):
        agreement = (signatures[later[part]] == signatures[earlier[part]]).mean(axis=1)
        likely[part] = agreement >= jaccard - _SLACK
    return np.column_stack([rows[later[likely]], rows[earlier[likely]]])


def _signatures(shard: Shard) -> Array:
    """For each text, the least value of each hash function over its word pairs."""
    pairs = shingles(np.insert(shard.columns, shard.offsets, _EDGE), 2)
    pairs ^= pairs >> np.uint32(16)
    offsets = shard.offsets + np.arange(shard.height + 1)
    if not _least_hashes.worth_compiling(len(pairs)):
        return np.minimum.reduceat(pairs[:, None] * _MULTIPLIERS, offsets[:-1])
    least = np.full((shard.height, _HASHES), 0xFFFFFFFF, np.uint32)
    _least_hashes(pairs, offsets, _MULTIPLIERS, least)
    return least


@Kernel
def _least_hashes(pairs: Array, offsets: Array, multipliers: Array, least: Array) -> None:
    for row in range(len(least)):
        own = pairs[offsets[row] : offsets[row + 1]]
        for function in range(len(multipliers)):
            value, multiplier = least[row, function], multipliers[function]
            for place in range(len(own)):
                value = min(value, np.uint32(own[place] * multiplier))
            least[row, function] = value
