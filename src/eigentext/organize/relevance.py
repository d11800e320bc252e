"""The classifier behind a review."""

from collections.abc import Mapping

import numpy as np

from eigentext.core.arrays import Array
from eigentext.organize.features import Features, stored_features
from eigentext.organize.linear import train
from eigentext.store.index import Index

_PRESUMED = 200
_RIDGE = 3.0  # far above a categorizer's, since the last few relevant documents are unlike the rest


def relevance(index: Index, query: str, decided: Mapping[int, bool], keys: Array) -> Array:
    """Score the undecided documents `keys`, given a query and the decisions by key."""
    features = stored_features(index, index.live_keys)
    rows = index.live_keys.searchsorted(keys)
    rng = np.random.default_rng(len(decided))
    examples = features[index.live_keys.searchsorted(np.array([*decided], np.int64))]
    targets = [*decided.values()]
    if query and (sought := Features.of(index.space, [query])).has_words[0]:
        examples, targets = examples + sought, [*targets, True]
    if not any(targets):
        return -rng.random(len(rows))
    # As Cormack and Grossman do, take a few unread documents for irrelevant, since most are. The
    # documents that were read are all near the subject, and say nothing of the rest.
    presumed = rng.choice(rows, min(_PRESUMED, len(rows) // 10), replace=False)
    targets += [False] * len(presumed)
    machines = train(examples + features[presumed], np.array(targets)[:, None], ridge=_RIDGE)
    scores = machines.scores(features)
    return np.where(features.has_words, scores[:, 0], scores.min() - 1)[rows]
