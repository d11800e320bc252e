"""The contexts of a word or name: the terms around it, the nearest counting most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from eigentext.core.arrays import Array, Vectors, reciprocal, unit_length
from eigentext.errors import InputError
from eigentext.space.model import Model
from eigentext.text.marking import covered_places
from eigentext.text.sequences import Sequences

_DECAY = 0.75  # a term d words away counts 1 / d to this power
_WINDOW = 60
_NAME_REACH = 3  # a word this far from a name says half as much about its bearer
_CAPITAL_WEIGHT = 2  # and other names say more than plain words do


@dataclass(frozen=True)
class Contexts:
    """Terms near some occurrences. Each array has an item for each term of each context.

    Attributes:
        owners: The context that it is in.
        words: Its spelling.
        distances: How many words it is from the occurrence.
    """

    text: Sequences
    count: int
    owners: Array
    words: Array
    distances: Array

    def meanings(self, model: Model, rows_of_words: Array) -> Vectors:
        """A unit vector for each context: the sum of its terms' directions."""
        scales = model.singular_values.copy()
        # The first dimension is mostly word frequency, in which all senses are alike.
        scales[0] = scales[:2].min() ** 2 / scales[0] / 2
        near = (rows_of_words[self.words] >= 0) & (self.distances <= _WINDOW)
        rows, columns = np.unique(rows_of_words[self.words[near]], return_inverse=True)
        weights = (model.weights[rows][columns] * self.distances[near] ** -_DECAY).astype("f4")
        terms = csr_array((weights, (self.owners[near], columns)), (self.count, len(rows)))
        return unit_length(terms @ unit_length(model.vectors[rows] * scales))

    def wording(self, model: Model) -> csr_array:
        """A unit row of weighted terms for each context, whether the space has them or not."""
        spellings = self.text.spellings
        rows = model.terms.find_all(spellings.terms)
        weights = np.where(rows < 0, model.weights.max(), model.weights[rows])
        shares = np.where(spellings.capitalised[self.words], _CAPITAL_WEIGHT, 1)
        shares = shares / (1 + self.distances / _NAME_REACH)
        places = self.owners, spellings.columns[self.words]
        terms = csr_array((shares, places), (self.count, len(rows))).log1p() @ diags_array(weights)
        return csr_array(diags_array(reciprocal(np.sqrt((terms * terms).sum(axis=1)))) @ terms)


def rows_of_words(text: Sequences, model: Model) -> Array:
    """Each spelling's row of the model, or -1."""
    rows: Array = np.append(model.terms.find_all(text.spellings.terms), -1)[text.spellings.columns]
    return rows


def contexts_at(text: Sequences, places: Array) -> Contexts:
    """A context for each of some occurrences of one word."""
    texts = text.text_of(places)
    starts = np.maximum(places - _WINDOW, text.texts[texts])
    ends = np.minimum(places + _WINDOW + 1, text.texts[texts + 1])
    near, owners = covered_places(starts, ends), np.repeat(np.arange(len(places)), ends - starts)
    columns = text.spellings.columns[text.words[near]]
    kept = (columns >= 0) & (columns != text.spellings.columns[text.words[places]][owners])
    distances = np.abs(near - places[owners])
    return Contexts(text, len(places), owners[kept], text.words[near[kept]], distances[kept])


def contexts_of(text: Sequences, target: Sequence[str]) -> tuple[Contexts, Array]:
    """A context for each text, and the first place of the target's terms in each, or -1.

    The last of several terms stands for them all, as a surname does. A text without the target
    is taken whole.
    """
    if not target:
        raise InputError("Give a word or a name that is not a stop word.")
    columns = text.spellings.columns[text.words]
    numbers = {term: column for column, term in enumerate(text.spellings.terms)}
    wanted = [numbers.get(term, -2) for term in target]
    hits = np.flatnonzero(columns == wanted[-1])
    places = np.flatnonzero((columns >= 0) & ~np.isin(columns, wanted))
    owners, count = text.text_of(places), len(text.texts) - 1

    padded = np.concatenate([[-1], hits, [len(columns)]])
    after = padded.searchsorted(places)
    far = np.iinfo(np.int32).max
    ahead = np.where(padded[after] < text.texts[owners + 1], padded[after] - places, far)
    behind = np.where(padded[after - 1] >= text.texts[owners], places - padded[after - 1], far)
    distances = np.minimum(ahead, behind)
    distances[distances == far] = 1

    first = np.append(hits, len(columns))[hits.searchsorted(text.texts[:-1])]
    first = np.where(first < text.texts[1:], first, -1)
    return Contexts(text, count, owners, text.words[places], distances), first
