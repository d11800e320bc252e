"""How far a collection has moved from the documents that its space was trained on."""

from dataclasses import dataclass

import numpy as np

from eigentext.store.index import Index

_CHEAP_TERMS = 2_000_000  # about 25 MB of text, which retrains in a few seconds


@dataclass(frozen=True)
class Drift:
    """
    Attributes:
        new_documents: Documents added or changed since the space was trained.
        new_share: Their share of the collection.
        unknown_before: The share of words in the earlier documents that the space has no term for.
        unknown_since: The same share in the new documents.
    """

    new_documents: int
    new_share: float
    unknown_before: float
    unknown_since: float


def measure_drift(index: Index) -> Drift:
    new, documents = _new_and_all(index)
    unknown = np.zeros(len(index))
    for segment, first_row in zip(index.segments, index.first_rows, strict=False):
        postings = segment.postings
        outside = postings.per_entry(index.space.model.terms.find_all(segment.terms.strings) < 0)
        counts = np.bincount(postings.columns[outside], postings.values[outside], len(segment))
        unknown[first_row : first_row + len(segment)] = counts

    def unknown_share(rows: np.ndarray) -> float:
        return float(unknown[rows].sum() / max(index.lengths[rows].sum(dtype=float), 1))

    is_new = index.keys >= index.manifest.trained_below
    before, since = unknown_share(index.live & ~is_new), unknown_share(index.live & is_new)
    return Drift(new, new / max(documents, 1), before, since)


def has_outgrown_space(index: Index) -> bool:
    """Whether half the documents are new to a space that was meant to be learned from them all."""
    new, documents = _new_and_all(index)
    return index.manifest.origin != "supplied" and new > 0 and 2 * new >= documents


def is_cheap_to_retrain(index: Index) -> bool:
    """It is if the collection is small, or so much larger that the training so far was nothing."""
    new, documents = _new_and_all(index)
    terms = index.lengths[index.live].sum(dtype=float)
    return (
        index.manifest.origin == "own"
        and terms > 0
        and (terms <= _CHEAP_TERMS or new > 0.9 * documents)
    )


def _new_and_all(index: Index) -> tuple[int, int]:
    keys = index.live_keys
    return len(keys) - int(keys.searchsorted(index.manifest.trained_below)), len(keys)
