"""Texts as sequences of hashed words, for comparing their wording and not their meaning."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, offsets_of
from eigentext.core.batches import batches_by_size
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import ordered_map
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.text.analysis import encode
from eigentext.text.words import PADDING, word_spans

_SHARD_CHARACTERS = 1 << 20
_LOWERED = [ord(chr(point).lower()[0].replace("ς", "σ")) for point in range(0x800)]
_CLOSING = re.compile(rb"""[.!?)"']*""")


class Wording(SparseMatrix):
    """A row per text, whose columns are hashes of all its words, in order."""

    def __init__(self, texts: Iterable[str]) -> None:
        shards = []
        with progress.stage("Reading") as advance:
            for shard in ordered_map(_hashed, batches_by_size(texts, len, _SHARD_CHARACTERS)):
                shards.append(shard)
                advance(shard.height)
        self._hold(shards)

    @classmethod
    def of_words(cls, rows: list[Array]) -> Self:
        """From words that are hashed already."""
        wording, words = cls([]), np.concatenate([np.zeros(0, np.uint32), *rows])
        whole = Shard(offsets_of(list(map(len, rows))), words, np.broadcast_to(True, len(words)))
        wording._hold(whole.split())
        return wording

    def _hold(self, shards: list[Shard]) -> None:
        super().__init__(shards, 1 << 32)
        self.lengths = np.concatenate([np.zeros(0, int), *(np.diff(s.offsets) for s in shards)])

    def __getitem__(self, row: int) -> Array:
        number = int(self.first_rows.searchsorted(row, side="right")) - 1
        shard, row = self.shards[number], row - self.first_rows[number]
        return shard.columns[shard.offsets[row] : shard.offsets[row + 1]]


def excerpt(text: str, start: int, stop: int) -> str:
    """The part of a text that holds the words `start:stop` of its row in a `Wording`."""
    data = _composed(text) + PADDING
    starts, ends = word_spans(data, tokens=False)
    end = _CLOSING.match(data, ends[start:stop].max())
    assert end is not None
    return data[starts[start:stop].min() : end.end()].decode()


def _composed(text: str) -> bytes:
    return encode(unicodedata.normalize("NFC", text))


def _hashed(texts: list[str]) -> Shard:
    encoded = [_composed(text) for text in texts]
    data = b"\n".join([*encoded, PADDING])
    starts, ends = word_spans(data, tokens=False)
    hashes = np.empty(len(starts), np.uint32)
    if _hash_words.worth_compiling(len(data)):
        _hash_words(np.frombuffer(data, np.uint8), starts, ends, np.array(_LOWERED), hashes)
    else:
        _hash_words.plain(data, starts.tolist(), ends.tolist(), _LOWERED, hashes)
    text_starts = offsets_of([len(text) + 1 for text in encoded]).astype(np.uint32)
    return Shard(starts.searchsorted(text_starts), hashes, np.broadcast_to(True, len(hashes)))


@Kernel
def _hash_words(text: Any, starts: Any, ends: Any, lowered: Any, hashes: Array) -> None:
    """FNV-1a, over characters of one or two bytes in lower case, and the bytes of the others."""
    for word in range(len(starts)):
        value = 0x811C9DC5
        place = np.int64(starts[word]).item()
        while place < ends[word]:
            unit = text[place] | (text[place] < 0x80) << 5
            if unit & 0xE0 == 0xC0:
                place += 1
                unit = lowered[(unit & 0x1F) << 6 | text[place] & 0x3F]
            value = (value ^ unit) * 0x01000193 & 0xFFFFFFFF
            place += 1
        hashes[word] = value ^ value >> 15
