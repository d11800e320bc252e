"""Grow the Wikipedia passages into any number of distinct, synthetic documents.

A document draws its words from one real passage, from those around it, and from an unrelated one.
Rare words are often respelled, by a power law, so the vocabulary keeps growing as Heaps's law says.
The same seed gives the same documents, and a shorter run is the start of a longer one.

    python benchmarks/synthetic.py DATA --documents 1000000 > big.jsonl
"""

import re
import sys

import numba
import numpy as np
import orjson
from common import arguments, lines

from eigentext.core.arrays import offsets_of
from eigentext.text.numbering import Numbering

BATCH = 2000
RARE = 10  # occurrences in the real text
TAIL = 0.75  # a respelling's number is at least v with probability v ** -TAIL
NEAR = 3  # passages on either side, which are mostly of the same article
LETTERS = np.frombuffer(b"bdfgklmnprtvzaiou", np.uint8)
LONGEST_WORD = 40


class Grower:
    def __init__(self, data):
        numbering, passages, word = Numbering(), [], re.compile(rf"\S{{1,{LONGEST_WORD}}}")
        for line in lines(data / "wikipedia", "part-*"):
            text = "\n".join(word.findall(orjson.loads(line)["text"])).encode() + b"\n"
            ends = np.flatnonzero(np.frombuffer(text, np.uint8) == 10).astype(np.uint32)
            starts = np.append(np.uint32(0), ends[:-1] + 1)
            passages.append(numbering.number_spans(text + b"\n" * 16, starts, ends))
        words, tokens = numbering.strings(), np.concatenate(passages)
        bare = [re.sub(r"\W", "", word.lower()) for word in words]
        numbers = {}
        plain = np.array([numbers.setdefault(word, len(numbers)) for word in bare])
        is_rare = np.bincount(plain, np.bincount(tokens))[plain] <= RARE
        bounds = offsets_of([len(passage) for passage in passages])
        self.arrays = tokens, bounds, words.lines, words.offsets, is_rare

    def save(self, path):
        np.savez(path, *self.arrays)

    @classmethod
    def load(cls, path):
        grower = cls.__new__(cls)
        grower.arrays = tuple(np.load(path).values())
        return grower

    def documents(self, count, size=2000, seed=0):
        """Records of about `size` bytes. `group` is random, and `part` goes with the subject."""
        for first in range(0, count, BATCH):
            text = np.empty(BATCH * (2 * size + 8 * LONGEST_WORD), np.uint8)
            state = np.random.SeedSequence([seed, first]).generate_state(1)[0]
            ends, anchors = write_batch(*self.arrays, size, state, text)
            data, start = text.data, 0
            numbers = range(first, min(first + BATCH, count))
            for number, end, anchor in zip(numbers, ends.tolist(), anchors.tolist(), strict=False):
                yield {
                    "id": str(number),
                    "text": str(data[start : end - 1], "utf-8"),
                    "group": number % 100,
                    "part": anchor // 1000,
                }
                start = end


@numba.njit(cache=True, nogil=True)
def write_batch(tokens, bounds, letters, offsets, is_rare, size, seed, text):
    np.random.seed(seed)
    passages = len(bounds) - 1
    ends, anchors = np.empty(BATCH, np.int64), np.random.randint(0, passages, BATCH)
    at = 0
    for document, anchor in enumerate(anchors):
        other, salt = np.random.randint(passages), np.random.random()
        stop = at + int(size * (0.5 + np.random.random()))
        while at < stop:
            draw = np.random.random() * 10
            if draw < 4:
                low, high = bounds[anchor], bounds[anchor + 1]
            elif draw < 8:
                low, high = bounds[max(anchor - NEAR, 0)], bounds[min(anchor + NEAR + 1, passages)]
            else:
                low, high = bounds[other], bounds[other + 1]
            word = tokens[low + int(draw % 1 * (high - low))]
            if is_rare[word]:  # respelled the same way all through one document, as a name is
                number = int(((salt + word * 0.6180339887) % 1 + 1e-9) ** (-1 / TAIL)) - 1
                while number > 0:
                    text[at] = LETTERS[number % len(LETTERS)]
                    at, number = at + 1, number // len(LETTERS)
            for place in range(offsets[word], offsets[word + 1]):
                text[at] = letters[place]
                at += 1
            text[at - 1] = 32
        ends[document] = at
    return ends, anchors


if __name__ == "__main__":
    options = arguments(__doc__, documents=1_000_000, size=2000, seed=0)
    for record in Grower(options.data).documents(options.documents, options.size, options.seed):
        sys.stdout.buffer.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
