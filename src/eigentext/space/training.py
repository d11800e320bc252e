"""From counts to a space: prune, weigh, and find the terms' vectors."""

import math

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, Vectors, row_norms
from eigentext.core.parallel import meanwhile
from eigentext.core.resources import means, memory_budget
from eigentext.core.sparse import SparseMatrix, inverse_numbering
from eigentext.core.strings import StringIndex
from eigentext.errors import InputError, plural, warn
from eigentext.linalg.products import PANEL
from eigentext.linalg.svd import decompose
from eigentext.linalg.topk import top_k
from eigentext.space import random_indexing
from eigentext.space.model import Model
from eigentext.space.repeats import Repeats
from eigentext.space.settings import Settings
from eigentext.space.weighting import (
    OCCURRENCES,
    TEXTS,
    Weighted,
    global_weights,
    tally,
    weigh,
)
from eigentext.text.counting import Counts

MOST_AUTO_DIMS = 300
_TINY = 50  # texts; so few cannot spare the terms that occur only once
_ROUNDING = 1e-6
_VECTORS_SHARE = 1 / 3
_ALWAYS_AFFORDABLE = 50_000  # terms


def auto_dims(texts: int) -> int:
    return min(MOST_AUTO_DIMS, round(3 * math.sqrt(texts)))


def train_model(
    counts: Counts, settings: Settings, dims: int | None = None, repeats: Repeats | None = None
) -> tuple[Model, Weighted | None]:
    """The model and, if training needed it, the weighted matrix. `dims` is what auto stands for."""
    if not counts.matrix.height:
        raise InputError("There are no texts to learn a space from.")
    if not counts.matrix.entries:
        raise InputError("The texts have no usable words: they are empty or all stop words.")
    with progress.stage("Weighting"):
        with meanwhile(lambda: tally(counts.matrix)) as tallied:
            repeats = repeats or find_repeats(counts, settings)
        tallies = tallied()
        if len(repeats.copies):
            tallies -= tally(repeats.copies_in(counts.matrix))
        texts = counts.matrix.height - len(repeats.copies)
        columns = choose_terms(counts, tallies, settings, texts=texts)
        tallies = tallies[columns]
        weights = global_weights(settings.global_weight, tallies, texts)
    return fit_terms(counts, columns, tallies, weights, settings, dims, repeats)


def find_repeats(counts: Counts, settings: Settings) -> Repeats:
    """The other methods keep every text, so that their parts add up."""
    return Repeats(
        counts.matrix if settings.discount_repeats and settings.method == "lsi" else None
    )


def fit_terms(
    counts: Counts,
    columns: Array,
    tallies: Array,
    weights: Array,
    settings: Settings,
    dims: int | None = None,
    repeats: Repeats | None = None,
) -> tuple[Model, Weighted | None]:
    """Like `train_model`, for terms that are chosen and weighted already."""
    repeats = repeats or Repeats()
    texts, is_lsi = counts.matrix.height - len(repeats.copies), settings.method == "lsi"
    if settings.dims != "auto":
        dims = settings.dims
    dims = dims or (auto_dims(texts) if is_lsi else MOST_AUTO_DIMS)  # parts must agree to add up

    def weighted_rows() -> Weighted:
        with progress.stage("Weighting"):
            rows = inverse_numbering(columns, counts.matrix.width)
            return weigh(counts.matrix, settings.local_weight, weights, rows)

    weighted, lengths, values, error = None, None, np.ones(dims), 0.0
    if is_lsi:
        weighted = weighted_rows()
        with repeats.discounting(weighted.matrix) as discounted:
            vectors, values, error = _by_svd(discounted, dims, settings)
    elif settings.method == "positional":
        vectors, lengths = random_indexing.sums_over_windows(counts, columns, dims, settings)
    else:
        vectors, lengths = random_indexing.sums_over_texts(counts, columns, dims, settings)
    if settings.cycles > 1:
        weighted, lengths = weighted_rows(), None
        vectors = random_indexing.retrained(vectors, weighted.matrix, settings.cycles - 1)
    model = Model(
        settings=settings,
        terms=StringIndex(counts.terms.take(columns)),
        words=counts.words.take(columns),
        weights=weights,
        vectors=vectors,
        singular_values=values.astype(np.float32),
        texts=texts,
        error=error,
        units=counts.marked.units if counts.marked else None,
        tallies=tallies.astype(np.float32),
        lengths=lengths,
    )
    return model, weighted


def _by_svd(matrix: SparseMatrix, dims: int, settings: Settings) -> tuple[Vectors, Array, float]:
    vectors, values, error = decompose(matrix, dims, settings.tolerance, settings.seed)
    if settings.dims != "auto" and len(values) < dims:
        warn(f"Lowered the dimensions from {dims} to {len(values)}, the rank of these texts.")
    if error > settings.tolerance:
        warn(f"The SVD stopped at an error of {error:.1e}, above its tolerance.")
    drop_rounding(vectors)
    return vectors, values, error


def drop_rounding(vectors: Vectors) -> None:
    """A term outside every kept dimension is left with noise, which a cosine would magnify."""
    vectors[row_norms(vectors) < _ROUNDING] = 0


def _affordable(terms: int, settings: Settings) -> int:
    """How many of these terms' vectors fit in their share of the memory."""
    if terms <= _ALWAYS_AFFORDABLE:
        return terms
    dims = MOST_AUTO_DIMS if settings.dims == "auto" else settings.dims
    room = int(_VECTORS_SHARE * memory_budget()) // (4 * (dims + -dims % PANEL))
    most = max(room - room % 10_000, _ALWAYS_AFFORDABLE)
    if most < terms:
        budget = "--memory" if means().memory else "the free memory"
        warn(
            f"Kept the {most:,} commonest of {terms:,} terms in the space, to fit {budget}. "
            "Keyword search still finds the rest."
        )
    return most


def choose_terms(
    counts: Counts, tallies: Array, settings: Settings, allow_none: bool = False, texts: int = 0
) -> Array:
    """The columns that enter the space, commonest first so that their vectors share the cache."""
    texts, frequencies = texts or counts.matrix.height, tallies[:, TEXTS]
    allowed = (frequencies > 0) & (frequencies <= settings.max_share * texts)
    if settings.min_occurrences > 1:
        allowed &= tallies[:, OCCURRENCES] >= settings.min_occurrences
    if settings.min_documents != "auto":
        allowed &= frequencies >= settings.min_documents
    elif settings.method != "lsi":
        pass  # a word seen once here may be seen again in a part that is added later
    elif texts > _TINY and np.count_nonzero(shared := allowed & (frequencies > 1)) > _TINY:
        allowed = shared
    columns = np.flatnonzero(allowed)
    columns = columns[top_k(frequencies[columns], settings.max_terms)]
    columns = columns[: _affordable(len(columns), settings)]
    if counts.marked:  # entities are never pruned
        entities = counts.marked.entities
        columns = np.union1d(columns, entities[frequencies[entities] > 0])
        columns = columns[np.argsort(-frequencies[columns], kind="stable")]
    if not len(columns) and not allow_none:
        raise InputError(
            f"Pruning left none of the {plural(len(frequencies), 'term')}. "
            "Lower min_documents or min_occurrences, or raise max_share."
        )
    return columns
