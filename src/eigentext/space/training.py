"""From counts to a space: prune, weigh, decompose."""

import math

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, row_norms
from eigentext.core.strings import StringIndex
from eigentext.errors import InputError, plural, warn
from eigentext.linalg.svd import decompose
from eigentext.space.model import Model
from eigentext.space.settings import Settings
from eigentext.space.weighting import Weighted, global_weights, weigh
from eigentext.text.counting import Counts

MOST_AUTO_DIMS = 300
_TINY = 50  # texts; so few cannot spare the terms that occur only once
_ROUNDING = 1e-6


def auto_dims(texts: int) -> int:
    return min(MOST_AUTO_DIMS, round(3 * math.sqrt(texts)))


def train_model(counts: Counts, settings: Settings) -> tuple[Model, Weighted]:
    """The model, and the weighted matrix that it was found from."""
    if not counts.matrix.height:
        raise InputError("There are no texts to learn a space from.")
    if not counts.matrix.entries:
        raise InputError("The texts have no usable words: they are empty or all stop words.")
    with progress.stage("Weighting"):
        columns = choose_terms(counts, settings)
        matrix = counts.matrix.select_columns(columns)
        weights = global_weights(settings.global_weight, matrix)
        weighted = weigh(matrix, settings.local_weight, weights)
        matrix = weighted.matrix
    dims = auto_dims(matrix.height) if settings.dims == "auto" else settings.dims
    vectors, values, error = decompose(matrix, dims, settings.tolerance, settings.seed)
    if settings.dims != "auto" and len(values) < dims:
        warn(f"Lowered the dimensions from {dims} to {len(values)}, the rank of these texts.")
    if error > settings.tolerance:
        warn(f"The SVD stopped at an error of {error:.1e}, above its tolerance.")
    # A term outside every kept dimension is left with rounding noise, which a cosine would magnify.
    vectors[row_norms(vectors) < _ROUNDING] = 0
    model = Model(
        settings=settings,
        terms=StringIndex(counts.terms.take(columns)),
        words=counts.words.take(columns),
        weights=weights,
        vectors=vectors,
        singular_values=values.astype(np.float32),
        texts=matrix.height,
        error=error,
        units=counts.marked.units if counts.marked else None,
    )
    return model, weighted


def choose_terms(counts: Counts, settings: Settings) -> Array:
    """The columns that enter the space, commonest first so that their vectors share the cache."""
    texts = counts.matrix.height
    frequencies = counts.matrix.column_sizes()
    allowed = (frequencies > 0) & (frequencies <= settings.max_share * texts)
    if settings.min_occurrences > 1:
        allowed &= counts.matrix.column_sums() >= settings.min_occurrences
    if settings.min_documents != "auto":
        allowed &= frequencies >= settings.min_documents
    elif texts > _TINY and np.count_nonzero(shared := allowed & (frequencies > 1)) > _TINY:
        allowed = shared
    columns = np.flatnonzero(allowed)
    columns = columns[np.argsort(-frequencies[columns], kind="stable")[: settings.max_terms]]
    if counts.marked:  # entities are never pruned
        entities = counts.marked.entities
        columns = np.union1d(columns, entities[frequencies[entities] > 0])
        columns = columns[np.argsort(-frequencies[columns], kind="stable")]
    if not len(columns):
        raise InputError(
            f"Pruning left none of the {plural(len(frequencies), 'term')}. "
            "Lower min_documents or min_occurrences, or raise max_share."
        )
    return columns
