"""New spaces from old ones, without the texts that those were trained on."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import chain

import numpy as np

from eigentext.core.arrays import Array, Vectors, offsets_of, reciprocal, row_norms
from eigentext.core.parallel import use_threads
from eigentext.core.strings import StringIndex, Strings
from eigentext.errors import InputError
from eigentext.linalg.tall import combine, fix_signs, inner_products
from eigentext.space.model import Model
from eigentext.space.random_indexing import normalise
from eigentext.space.space import Space
from eigentext.space.training import auto_dims, choose_terms, drop_rounding, fit_terms
from eigentext.space.weighting import TEXTS, global_weights, tally
from eigentext.text.counting import Counts

_FREE_TO_DIFFER = {
    "dims",
    "min_documents",
    "min_occurrences",
    "max_share",
    "max_terms",
    "tolerance",
}
_NOISE = 1e-6  # of the largest squared singular value


def merge_spaces(spaces: Iterable[Space], *, threads: int | None = None) -> Space:
    """One space from several that were trained apart, with the same settings.

    Random and positional spaces add up to just what training on all their texts would give. For
    LSI the result is close to that.
    """
    models = [space.model for space in spaces]
    if not models:
        raise InputError("There are no spaces to merge.")
    for model in models:
        _tallies(model)
    if len(models) == 1:
        return Space(models[0])
    for model in models:
        _check_alike(models[0], model)
    with use_threads(threads):
        return Space(_merged(models))


def updated(model: Model, counts: Counts) -> Model:
    """The model after training on more texts. Their new words join it."""
    earlier, settings = _tallies(model), model.settings
    if not counts.matrix.entries:
        return model
    tallies, rows = tally(counts.matrix), model.terms.find_all(counts.terms)
    chosen = choose_terms(counts, tallies, replace(settings, max_share=1), allow_none=True)
    # A word that the space left out for being everywhere would come back as a rare one.
    if settings.max_share < 1:
        chosen = chosen[tallies[chosen, TEXTS] <= max(1, settings.max_share * counts.matrix.height)]
    columns = np.concatenate([np.flatnonzero(rows >= 0), chosen[rows[chosen] < 0]])
    if not len(columns):
        return model
    tallies, rows = tallies[columns], rows[columns]
    both = tallies + np.where(rows[:, None] >= 0, earlier[rows], 0)
    weights = global_weights(settings.global_weight, both, model.texts + counts.matrix.height)
    dims = _dims_for([model], model.texts + counts.matrix.height)
    part, _ = fit_terms(counts, columns, tallies, weights, replace(settings, dims="auto"), dims)
    return _merged([model, part])


def _merged(models: Sequence[Model]) -> Model:
    first = models[0]
    terms, words, places = _joined_terms(models)
    texts = sum(model.texts for model in models)
    tallies = _summed([_tallies(model) for model in models], places, len(terms))
    weights = global_weights(first.settings.global_weight, tallies, texts)
    merged = replace(first, terms=terms, words=words, weights=weights, tallies=tallies, texts=texts)
    if first.settings.method == "lsi":
        vectors, values = _joint_svd(models, places, weights, _dims_for(models, texts))
        error = max(model.error for model in models)
        return replace(merged, vectors=vectors, singular_values=values, error=error)
    vectors = _summed((Space(model).raw_sums for model in models), places, len(terms))
    return replace(merged, vectors=vectors, lengths=normalise(vectors))


def _joined_terms(models: Sequence[Model]) -> tuple[StringIndex, Strings, list[Array]]:
    """All terms, commonest first; their spellings; and where each model's terms now are."""
    spellings: dict[str, str] = {}
    for model in models:
        for term, word in zip(model.terms.strings, model.words, strict=True):
            spellings.setdefault(term, word)
    terms = StringIndex(Strings.of(list(spellings)))
    places = [terms.find_all(model.terms.strings) for model in models]
    frequencies = _summed([_tallies(model)[:, TEXTS] for model in models], places, len(terms))
    order = np.argsort(-frequencies, kind="stable")
    words, ranks = Strings.of(list(spellings.values())).take(order), np.argsort(order)
    return StringIndex(terms.strings.take(order)), words, [ranks[rows] for rows in places]


def _summed(arrays: Iterable[Array], places: list[Array], size: int) -> Array:
    remaining = iter(arrays)
    first = next(remaining)
    total = np.zeros((size, *first.shape[1:]), np.float32)
    for array, rows in zip(chain([first], remaining), places, strict=True):
        total[rows] += array
    return total


def _joint_svd(
    models: Sequence[Model], places: list[Array], weights: Array, dims: int
) -> tuple[Vectors, Array]:
    """Each US stands in for its texts, so the SVD of them side by side is nearly that of all."""
    starts = offsets_of([len(model.singular_values) for model in models])
    joined = np.zeros((len(weights), starts[-1]), np.float32)
    for model, rows, start in zip(models, places, starts, strict=False):
        part = model.vectors * model.singular_values
        before = row_norms(part)
        change = weights[rows] * reciprocal(model.weights)
        # Under the new weights the texts' rows would have been scaled to length 1 again.
        part *= (change * np.linalg.norm(before) / np.linalg.norm(before * change))[:, None]
        joined[rows, start : start + part.shape[1]] = part
    squares, directions = np.linalg.eigh(inner_products(joined, joined))
    leading = np.flatnonzero(squares > _NOISE * squares[-1])[::-1][:dims]
    values = np.sqrt(squares[leading])
    vectors = combine(joined, directions[:, leading] / values)
    fix_signs(vectors)
    drop_rounding(vectors)
    return vectors, values.astype(np.float32)


def _dims_for(models: Sequence[Model], texts: int) -> int:
    most, settings = max(len(model.singular_values) for model in models), models[0].settings
    if settings.method != "lsi":
        return most
    return max(most, auto_dims(texts) if settings.dims == "auto" else settings.dims)


def _tallies(model: Model) -> Array:
    if model.tallies is None or model.languages:
        raise InputError(
            "A space that is imported, trained on translations or shaped by background text "
            "cannot be updated or merged. Train it again."
        )
    if model.settings.cycles > 1:
        raise InputError("The sums of a space trained in several cycles cannot be added to.")
    return model.tallies


def _check_alike(first: Model, other: Model) -> None:
    if other.units is not None:
        raise InputError("Each of these spaces has learned its own units. Use Space.updated.")
    ours, theirs = asdict(first.settings), asdict(other.settings)
    different = [
        name for name in ours if ours[name] != theirs[name] and name not in _FREE_TO_DIFFER
    ]
    if first.settings.method != "lsi" and first.vectors.shape[1] != other.vectors.shape[1]:
        different.append("dims")
    if different:
        raise InputError(f"The spaces cannot be merged: they differ in {', '.join(different)}.")
