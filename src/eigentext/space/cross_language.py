"""One space for many languages, learned from texts and their translations.

Cross-language LSI (Landauer and Littman, 1990) decomposes the translations joined into one text.
But later texts come in one language, and folding in a fraction of the words misplaces them. So each
language's vectors are then fitted, by ridge regression, to put its version alone in that place.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.core import options
from eigentext.core.arrays import Array, Vectors, reciprocal
from eigentext.core.parallel import for_each, slices
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.core.strings import Strings
from eigentext.errors import InputError
from eigentext.linalg.products import PANEL, gram, times
from eigentext.space.alignment import Aligned, aligned_pieces
from eigentext.space.model import Model
from eigentext.space.settings import Settings
from eigentext.space.training import train_model
from eigentext.space.weighting import local_weights
from eigentext.text.analysis import Analysis
from eigentext.text.counting import count_terms
from eigentext.text.folding import without_clitics

# These four were chosen on texts held out of the training splits of Hansard and NTREX.
_AUTO_DIMS = 512
_RIDGE = 1.0
_GRAM_LETTERS = 4
_RESIDUAL = 0.05
_MOST_STEPS = 50
_ENOUGH_TO_PRUNE = 50_000  # texts; in fewer, a word seen once is much of what there is to learn


def train_cross_language(texts: Iterable[Aligned], keywords: dict[str, Any]) -> Model:
    settings = options.parse(Settings, {"language": "none", **keywords})
    if settings.language != "none":
        raise InputError("A space of several languages takes no language setting. Leave it out.")
    if settings.keeps_order:
        raise InputError("Translations differ in word order. Use the method lsi or random.")
    if settings.wants_units:
        raise InputError("A space of several languages cannot have entities or phrases.")
    with progress.stage("Aligning sentences"):
        pieces = [piece for versions in texts for piece in aligned_pieces(versions)]
    model, places = _joint_space(pieces, settings)
    languages = tuple({language: None for piece in pieces for language in piece})
    counts = np.zeros((len(model.terms), len(languages)), np.float32)
    vectors = np.zeros_like(model.vectors)
    with progress.stage("Fitting languages", len(languages)) as advance:
        for number, language in enumerate(languages):
            present = [row for row, piece in enumerate(pieces) if language in piece]
            matrix = _counted([pieces[row][language] for row in present], model)
            counts[:, number] = matrix.column_sums()
            if places is not None and len(rows := np.flatnonzero(counts[:, number])):
                words = list(model.terms.strings.take(rows))
                fitted = _fit(matrix.select_columns(rows), words, places[present], settings)
                vectors[rows] += fitted * counts[rows, number, None]
            advance(1)
    model = replace(
        model,
        settings=settings,
        words=Strings.of([*map(without_clitics, model.words)]),
        languages=languages,
        language_counts=counts,
    )
    if places is None:
        return model
    # A spelling that languages share gets their mean, so that no text's language need be known.
    vectors *= reciprocal(counts.sum(axis=1) * model.weights)[:, None]
    values = np.ones_like(model.singular_values)
    return replace(model, vectors=vectors, singular_values=values, tallies=None)


def _joint_space(pieces: list[Aligned], settings: Settings) -> tuple[Model, Vectors | None]:
    """The space of the joined translations and, for LSI, where each lies in it."""
    joined = count_terms(("\n".join(piece.values()) for piece in pieces), settings)
    if settings.method == "random":
        return train_model(joined, settings)[0], None
    if settings.min_documents == "auto" and len(pieces) < _ENOUGH_TO_PRUNE:
        settings = replace(settings, min_documents=1)
    model, weighted = train_model(joined, settings, _AUTO_DIMS)
    assert weighted is not None
    places = times(weighted.matrix, model.vectors)
    # Every dimension counts alike, and a typical text has length 1.
    places *= (len(places) / places.shape[1]) ** 0.5 / model.singular_values
    return model, places


def _counted(texts: list[str], model: Model) -> SparseMatrix:
    counts = count_terms(texts, model.settings)
    rows = model.terms.find_all(counts.terms)
    return counts.matrix.map(lambda shard: shard.renumbered(rows), len(model.terms))


def _fit(counts: SparseMatrix, words: list[str], places: Vectors, settings: Settings) -> Vectors:
    """A vector for each word, such that each text's words add up to nearly its place.

    A word's vector is a sum over its letter groups, so the forms of a word learn from each other.
    """
    spellings = _spellings(words, counts)
    squares = np.concatenate([part.row_sums(part.values**2) for part in spellings.shards])

    def scaled(shard: Shard) -> Shard:
        values = local_weights(settings.local_weight, shard.values)
        lengths = np.sqrt(shard.row_sums(values**2 * squares[shard.columns]))
        return shard._replace(values=values * shard.per_entry(reciprocal(lengths)))

    texts = counts.map(scaled)
    by_word, by_group = texts.transposed(), spellings.transposed()
    vectors = np.empty((len(words), places.shape[1]), np.float32)

    def word_vectors(shares: Vectors) -> Vectors:
        return gram(by_group, times(by_word, shares))

    def solve(dims: slice) -> None:
        """Conjugate gradients on the dual problem, which has an unknown per text."""
        residual = np.array(places[:, dims])
        shares, direction = np.zeros_like(residual), residual.copy()
        energy = first_energy = _column_products(residual, residual)
        for _ in range(_MOST_STEPS):
            if energy.sum() <= _RESIDUAL**2 * first_energy.sum():
                break
            image = times(texts, word_vectors(direction)) + _RIDGE * direction
            step = energy * reciprocal(_column_products(direction, image))
            shares += step * direction
            residual -= step * image
            energy, earlier = _column_products(residual, residual), energy
            direction = residual + energy * reciprocal(earlier) * direction
        vectors[:, dims] = word_vectors(shares)

    for_each(solve, slices(places.shape[1], PANEL))
    return vectors


def _spellings(words: list[str], counts: SparseMatrix) -> SparseMatrix:
    """A row per word: itself and its letter groups, each weighted by how few texts have it."""
    groups = count_terms(map(_letter_groups, words), Analysis(tokens=True)).matrix
    sizes, spread = counts.column_sizes(), np.zeros(groups.width)
    for shard, first in zip(groups.shards, groups.first_rows, strict=False):
        np.add.at(spread, shard.columns, shard.per_entry(sizes[first : first + shard.height]))
    weights = (1 - np.log(spread.clip(1, counts.height)) / np.log(counts.height + 1)).astype("f")

    def weighted(shard: Shard) -> Shard:
        damping = np.diff(shard.offsets).astype(np.float32) ** -0.25  # or long words would rule
        return shard._replace(values=weights[shard.columns] * shard.per_entry(damping))

    return groups.map(weighted)


def _letter_groups(word: str) -> str:
    marked = f"<{'_'.join(word.split())}>"
    starts = range(len(marked) - _GRAM_LETTERS + 1)
    return " ".join([f"={marked}", *(marked[i : i + _GRAM_LETTERS] for i in starts)])


def _column_products(left: Vectors, right: Vectors) -> Array:
    products: Array = np.einsum("ij,ij->j", left, right)
    return products
