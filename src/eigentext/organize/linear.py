"""Support vector machines over terms and concepts, one for each label, all trained at once."""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, reciprocal, unit_length
from eigentext.core.kernel import Kernel
from eigentext.organize.features import Features
from eigentext.space.space import inverse_scaled_norms

# Chosen on the training parts of 20 Newsgroups and Reuters-21578.
_RIDGE = 0.4  # 1 / 2C
_BIAS = 0.5
_SMOOTHING = 5.0
_LEAST_TERM_SCALE = 0.3
_BAYES_WEIGHT = 0.15
_FEW, _MANY = 15, 200  # examples for each label
_UPDATES = 6000  # passes over the examples continue until there have been this many, or 8 passes


class Machines(NamedTuple):
    """Trained weights, with a column for each label.

    Attributes:
        term_scales: How much each term tells about the labels. Rows are normalised after scaling.
        concept_scales: The same for each dimension.
        term_weights: A row for each of the terms `columns`.
        concept_weights: A row for each dimension, then one for the bias.
    """

    term_scales: Array
    concept_scales: Array
    columns: Array
    term_weights: Array
    concept_weights: Array

    def scores(self, features: Features) -> Array:
        """A column for each label, positive where it applies."""
        weights = self.term_weights * self.term_scales[self.columns, None]
        if len(self.term_scales) * weights.shape[1] > features.terms.nnz:
            by_terms = features.terms[:, self.columns] @ weights
        else:  # spreading out the weights is then quicker than picking the columns
            spread = np.zeros((len(self.term_scales), weights.shape[1]), np.float32)
            spread[self.columns] = weights
            by_terms = features.terms @ spread
        by_concepts = features.concepts @ (self.concept_weights[:-1] * self.concept_scales[:, None])
        scores: Array = (
            by_terms * _inverse_lengths(features.squared_terms, self.term_scales)[:, None]
            + by_concepts * inverse_scaled_norms(features.concepts, self.concept_scales)[:, None]
            + self.concept_weights[-1]
        )
        return scores


def train(
    features: Features, targets: Array, exclusive: bool = False, ridge: float = _RIDGE
) -> Machines:
    """Fit a mask with a column for each label. `exclusive` says that each row has exactly one.

    Few examples can speak only for the broad dimensions, and every one of them should count, as in
    least squares. Many can speak for single terms, and those at the margin count most. `plenty`
    moves from the one case to the other.
    """
    count, labels = targets.shape
    plenty = float(np.interp(np.log(count / max(labels, 2)), np.log([_FEW, _MANY]), [0, 1]))
    plenty = plenty if exclusive else max(plenty, 0.75)
    width = features.terms.shape[1]
    columns = np.flatnonzero(np.bincount(features.terms.indices, minlength=width))
    terms = features.terms[:, columns]
    term_scales = np.full(width, _LEAST_TERM_SCALE, np.float32)
    term_scales[columns] += _divergences(terms, targets)
    terms.data *= term_scales[columns][terms.indices]
    inverse_lengths = _inverse_lengths(features.squared_terms, term_scales)
    terms.data *= np.repeat(inverse_lengths, np.diff(terms.indptr))

    concept_scales = features.breadths ** (2.25 - 1.95 * plenty)
    concept_scales[0] = 1  # it may be the largest category's own, which the examples will show
    part_scales = np.array([*[1.5 - 0.9 * plenty] * len(concept_scales), _BIAS], np.float32)
    concepts = unit_length(features.concepts * concept_scales)
    dense = np.column_stack([concepts, np.ones(count, np.float32)]) * part_scales
    term_weights = np.zeros((len(columns), labels), np.float32)
    dense_weights = np.zeros((labels, dense.shape[1]), np.float32)
    rng = np.random.default_rng(0)
    passes = int(np.clip(_UPDATES // count, 8, 30))
    order = np.concatenate([rng.permutation(count) for _ in range(passes)])
    signs = np.where(targets, np.float32(1), np.float32(-1))
    _descend.sized(passes * labels * (terms.nnz + dense.size))(
        order, terms.indptr.astype(np.int64), terms.indices.astype(np.uint32), terms.data,
        dense, signs, ridge, 0.0 if plenty else -np.inf, term_weights, dense_weights,
    )  # fmt: skip
    if exclusive and plenty:
        term_weights += _BAYES_WEIGHT * plenty * _naive_bayes(terms, targets)
    concept_weights = (dense_weights * part_scales).T
    return Machines(term_scales, concept_scales, columns, term_weights, concept_weights)


def _inverse_lengths(squares: Array, scales: Array) -> Array:
    return reciprocal(np.sqrt(squares @ (scales * scales)))


def _divergences(terms: Array, targets: Array) -> Array:
    """For each term, the Kullback-Leibler divergence of its texts' labels from all texts'."""
    shares = np.column_stack([targets, ~targets.any(axis=1)]).astype(np.float32)
    shares = shares[:, shares.any(axis=0)]
    prior = shares.sum(axis=0) / shares.sum()
    seen = (terms > 0).T @ shares + _SMOOTHING * prior
    seen /= seen.sum(axis=1, keepdims=True)
    divergences: Array = np.maximum((seen * np.log(seen / prior)).sum(axis=1), 0)
    return divergences


def _naive_bayes(terms: Array, targets: Array) -> Array:
    """Log-probabilities, centred over the labels. They credit terms that the margin ignores."""
    counts = terms.T @ targets.astype(np.float32) + np.float32(0.01)
    logs = np.log(counts / counts.sum(axis=0))
    centred: Array = logs - logs.mean(axis=1, keepdims=True)
    return centred


@Kernel
def _descend(
    order: Array,
    offsets: Array,
    columns: Array,
    values: Array,
    dense: Array,
    signs: Array,
    ridge: float,
    least_alpha: float,
    term_weights: Array,
    dense_weights: Array,
) -> None:
    """Dual coordinate descent on the squared hinge loss or, with no least alpha, least squares."""
    alphas = np.zeros(signs.shape)
    for row in order:
        concepts = dense[row]
        scores = np.dot(dense_weights, concepts)
        for entry in range(offsets[row], offsets[row + 1]):
            weights, value = term_weights[columns[entry]], values[entry]
            for label in range(len(scores)):
                scores[label] += value * weights[label]
        curvature = 1 + np.dot(concepts, concepts) + ridge
        for label in range(len(scores)):
            alpha = alphas[row, label]
            slope = 1 - signs[row, label] * scores[label] - ridge * alpha
            alphas[row, label] = max(least_alpha, alpha + slope / curvature)
            step = np.float32((alphas[row, label] - alpha) * signs[row, label])
            if step:
                weights = dense_weights[label]
                for dimension in range(len(concepts)):
                    weights[dimension] += step * concepts[dimension]
                for entry in range(offsets[row], offsets[row + 1]):
                    term_weights[columns[entry], label] += step * values[entry]
