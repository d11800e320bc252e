"""Blocks of words that many unrelated texts have.

Texts of one family, such as copies or the messages of a conversation, count as one.
"""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.parallel import ordered_map
from eigentext.core.sparse import Shard
from eigentext.prepare.wording import Wording
from eigentext.text.shingles import covered, find_in, shared_shingles, shingles

SHINGLE = 8  # words
_EXAMPLES = 4  # texts that are read whole for each widespread shingle in the sample
_TOGETHER = 0.7  # of the times that either occurs, one shingle follows the other in a block


class Uses(NamedTuple):
    """Each use of a widespread shingle, in order of row and place."""

    hashes: Array  # the shingles, sorted
    which: Array
    rows: Array
    places: Array


class Block(NamedTuple):
    """The rows that have most of a block, and the words `start:stop` of one that has it best."""

    rows: Array
    example: int
    start: int
    stop: int


def widespread(wording: Wording, families: Array, least: int, one_in: int) -> Uses:
    """The shingles that `least` families have. A sample of one in so many shows where to look."""
    shared = shared_shingles(wording, SHINGLE, one_in if wording.entries > 1_000_000 else 1)
    often = shared.spread >= least
    codes = np.unique(
        shared.hashes[often].astype(np.int64) << 31 | families[shared.rows[often]], True
    )
    hashes, rows = codes[0] >> 31, shared.rows[often][codes[1]]
    starts, stops = hashes.searchsorted(hashes), hashes.searchsorted(hashes, side="right")
    is_example = (stops - starts >= least) & (np.arange(len(hashes)) - starts < _EXAMPLES)
    examples = Wording.of_words([wording[row] for row in np.unique(rows[is_example]).tolist()])
    wanted = np.unique(shared_shingles(examples, SHINGLE).hashes)
    if not len(wanted):
        return Uses(wanted, *np.zeros((3, 0), int))

    def uses_in(job: tuple[Shard, int]) -> Array:
        shard, first = job
        places, which = find_in(shard, SHINGLE, wanted)
        rows = shard.offsets.searchsorted(places, side="right") - 1
        return np.stack([which, rows + first, places - shard.offsets[rows]])

    jobs = zip(wording.shards, wording.first_rows.tolist(), strict=False)
    uses = np.concatenate(list(ordered_map(uses_in, jobs)), axis=1)
    spread = np.bincount(_distinct(uses[0] << 32 | families[uses[1]]) >> 32, minlength=len(wanted))
    is_wide = spread >= least
    which, rows, places = uses[:, is_wide[uses[0]]]
    return Uses(wanted[is_wide], (np.cumsum(is_wide) - 1)[which], rows, places)


def own_words(words: Array, uses: Uses) -> Array:
    """A text's words without those in widespread shingles."""
    if not len(uses.hashes):
        return words
    hashes = shingles(words, SHINGLE)
    nearest = uses.hashes.take(uses.hashes.searchsorted(hashes), mode="clip")
    places = np.flatnonzero(nearest == hashes)
    return np.delete(words, covered(places, places + SHINGLE))


def find_blocks(uses: Uses, families: Array, least: int, shortest: int) -> list[Block]:
    """Join the shingles that go together into blocks of `shortest` words or more."""
    follows = (np.diff(uses.rows) == 0) & (np.diff(uses.places) == 1)
    chains = _chains(uses, follows)
    sizes, of_use = np.bincount(chains), chains[uses.which]
    starts = np.flatnonzero(np.append(True, ~follows | (np.diff(of_use) != 0))[: len(of_use)])
    lengths = np.diff(starts, append=len(of_use))
    is_long = sizes + SHINGLE - 1 >= shortest
    times = np.bincount(uses.which)[uses.which] * is_long[of_use]
    order = np.lexsort((-lengths, of_use[starts]))
    order = order[is_long[of_use[starts[order]]]]
    blocks = []
    for own in np.split(order, np.flatnonzero(np.diff(of_use[starts[order]])) + 1)[: len(order)]:
        first, last = int(starts[own[0]]), int(starts[own[0]] + lengths[own[0]] - 1)
        rows, which = np.unique(uses.rows[starts[own]], return_inverse=True)
        rows = rows[2 * np.bincount(which, lengths[own]) > sizes[of_use[first]]]
        start, stop = int(uses.places[first]), int(uses.places[last]) + SHINGLE
        # Shingles that reach into a commoner block next door are not this one's words.
        if first and follows[first - 1] and times[first - 1] > times[first]:
            start += SHINGLE - 1
        if last < len(follows) and follows[last] and times[last + 1] > times[last]:
            stop -= SHINGLE - 1
        if stop - start >= shortest and len(np.unique(families[rows])) >= least:
            blocks.append(Block(rows, int(uses.rows[first]), start, stop))
    return sorted(blocks, key=lambda block: -len(block.rows) * (block.stop - block.start))


def _chains(uses: Uses, follows: Array) -> Array:
    """For each shingle, the least of those that it goes together with."""
    times = np.bincount(uses.which)
    steps, counts = np.unique((uses.which[:-1] << 32 | uses.which[1:])[follows], return_counts=True)
    before, after = steps >> 32, steps & 0xFFFFFFFF
    linked = counts >= _TOGETHER * np.maximum(times[before], times[after])
    earlier = np.arange(len(times))
    earlier[after[linked]] = before[linked]
    least = np.arange(len(times))
    for _ in range(len(times).bit_length()):  # each round looks twice as far back
        least, earlier = np.minimum(least, least[earlier]), earlier[earlier]
    chains: Array = least[earlier]
    return chains


def _distinct(values: Array) -> Array:
    values = np.sort(values)
    distinct: Array = values[np.diff(values, prepend=-1) != 0]
    return distinct
