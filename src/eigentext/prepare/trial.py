"""The trial space: a small one over words alone, in which phrases and senses are judged."""

import warnings
from dataclasses import dataclass, replace

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.linalg.products import times
from eigentext.prepare.contexts import rows_of_words
from eigentext.space.model import Model
from eigentext.space.settings import Settings
from eigentext.space.training import auto_dims, train_model
from eigentext.space.weighting import TEXTS
from eigentext.text.sequences import Sequences
from eigentext.text.unit_counting import count_words

_DIMS = 96
_TERMS = 50_000
_TOLERANCE = 0.1


@dataclass(frozen=True)
class Trial:
    """
    Attributes:
        rows_of_words: Each spelling's row of the model, or -1.
        text_vectors: A unit vector for each text.
    """

    model: Model
    rows_of_words: Array
    text_vectors: Vectors

    @property
    def frequencies(self) -> Array:
        """How many texts have each term of the model."""
        assert self.model.tallies is not None
        return self.model.tallies[:, TEXTS]


def trial_space(text: Sequences, seed: int) -> Trial:
    counts = count_words(text)
    settings = Settings(max_terms=_TERMS, tolerance=_TOLERANCE, seed=seed)
    if auto_dims(counts.matrix.height) > _DIMS and counts.matrix.width > 10 * _DIMS:
        settings = replace(settings, dims=_DIMS)
    with warnings.catch_warnings(action="ignore"):  # they would be about a space that nobody sees
        model, weighted = train_model(counts, settings)
    assert weighted is not None
    return Trial(
        model, rows_of_words(text, model), unit_length(times(weighted.matrix, model.vectors))
    )
