"""Names that come from outside the built-in extractor: the user's lists, and spaCy."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.errors import InputError, some_of, warn
from eigentext.text.analysis import Analysis, Text, as_string
from eigentext.text.pipelines import load_pipeline
from eigentext.text.sequences import Sequences
from eigentext.text.unit_counting import read_sequences
from eigentext.text.units import (
    MOST_KINDS,
    MOST_WORDS,
    NAME_KINDS,
    NEEDS_CAPITAL,
    is_kind_name,
    kind_name,
)

_NOT_NAMES = [
    "cardinal",
    "date",
    "language",
    "misc",
    "money",
    "norp",
    "ordinal",
    "percent",
    "quantity",
    "time",
]
_SPACY_CHARACTERS = 100_000  # its parser needs a gigabyte for this many


class Listed(NamedTuple):
    """The keys and values of `Units.listed`, and the kinds that the values count."""

    keys: Array
    values: Array
    kinds: tuple[str, ...]


def listed_names(names: Sequence[tuple[str, str]], analysis: Analysis) -> Listed:
    """`names` are pairs of a kind and a name."""
    kinds = tuple(dict.fromkeys([*NAME_KINDS, *(kind for kind, _ in names)]))
    if len(kinds) > MOST_KINDS:
        raise InputError(f"There are {len(kinds)} kinds of entity; the limit is {MOST_KINDS}.")
    text: Sequences = read_sequences(([name] for _, name in names), analysis)
    sizes = np.diff(text.texts)
    usable = np.flatnonzero((sizes > 0) & (sizes <= MOST_WORDS))
    own = set(analysis.entity_lists)
    unusable = [names[row] for row in np.setdiff1d(np.arange(len(names)), usable).tolist()]
    if left_out := [repr(name) for kind, name in unusable if (kind, name) in own]:
        warn(f"Left out names with no word, or more than {MOST_WORDS}: {some_of(left_out)}.")
    # "Bush" must not take every bush, but a list of drugs is meant for any case.
    values = [
        kinds.index(kind) + 1 + NEEDS_CAPITAL * (kind in NAME_KINDS and name[:1].isupper())
        for kind, name in names
    ]
    keys = text.span_hashes(text.texts[usable], text.texts[usable + 1], text.spellings.hashes)
    return Listed(keys, np.array(values, np.uint8)[usable], kinds)


class SpacyReader:
    """Shows documents to a spaCy pipeline as they go by, and keeps the names that it finds."""

    def __init__(self, pipeline: str) -> None:
        self._pipeline = load_pipeline(pipeline)
        self._votes: Counter[tuple[str, str]] = Counter()

    def reading(self, documents: Iterable[Sequence[Text]]) -> Iterator[Sequence[Text]]:
        ahead, behind = tee(documents)
        pieces = (
            (text[start : start + _SPACY_CHARACTERS], (number, start) == (0, 0))
            for passages in ahead
            for number, text in enumerate(map(as_string, passages))
            for start in range(0, len(text) or 1, _SPACY_CHARACTERS)
        )
        for parsed, opens_document in self._pipeline.pipe(pieces, as_tuples=True, batch_size=64):
            for entity in parsed.ents:
                label = entity.label_.lower()
                if is_kind_name(label) and label not in _NOT_NAMES:
                    name = entity.text.removeprefix("the ").removeprefix("The ")
                    self._votes[kind_name(label), name] += 1
            if opens_document:
                yield next(behind)

    def names(self) -> list[tuple[str, str]]:
        """Commonest first, so that a name keeps the kind that it was most often given."""
        return [pair for pair, _ in self._votes.most_common()]
