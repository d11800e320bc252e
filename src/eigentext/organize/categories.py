"""Categorising a collection's documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records, Tabular
from eigentext.errors import InputError
from eigentext.organize.categorizer import Categorizer, Example, Prediction, Suspect
from eigentext.organize.examples import Examples, ExampleSource, gather_examples
from eigentext.organize.features import Features, stored_features
from eigentext.organize.saving import Fields
from eigentext.organize.selection import select
from eigentext.search.filters import Where
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index


@dataclass(frozen=True)
class Categorized:
    """A document's labels, likeliest first. None at all means none of these.

    Attributes:
        examples: The nearest examples of each label, which are the reason for it.
        given: Whether it is an example itself, and so keeps the labels that it came with.
    """

    id: str
    labels: list[Any]
    confidences: list[float]
    examples: list[Example]
    given: bool = False


@dataclass(frozen=True)
class Categories(Tabular):
    """Documents in the collection's order, and the examples that `refine` left out."""

    documents: list[Categorized]
    dropped: list[Suspect]
    several: bool

    def __iter__(self) -> Iterator[Categorized]:
        return iter(self.documents)

    def __len__(self) -> int:
        return len(self.documents)

    def counts(self) -> dict[Any, int]:
        """How many documents have each label, commonest first. None counts those with none."""
        return dict(Counter(label for d in self for label in d.labels or [None]).most_common())

    def fields(self, name: str = "category") -> Fields:
        """For `save_fields`: the labels, and the confidence of the likeliest."""
        labelled = [document for document in self if document.labels]
        return {
            name: {d.id: d.labels if self.several else d.labels[0] for d in labelled},
            f"{name}_confidence": {d.id: round(d.confidences[0], 3) for d in labelled},
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """A flat row for each document, for a table."""
        for document in self:
            yield {
                "id": document.id,
                "label": document.labels,
                "confidence": [round(value, 3) for value in document.confidences],
                "examples": list(dict.fromkeys(example.id for example in document.examples)),
                "given": document.given,
            }


class Suspects(Records[Suspect]):
    """Examples that look mislabelled, surest first."""

    def __init__(self, suspects: Iterable[Suspect], stored: bool) -> None:
        super().__init__(suspects)
        self._stored = stored

    def fields(self, name: str = "suggested") -> Fields:
        """For `save_fields`: the label that each should have."""
        if not self._stored:
            raise InputError("These examples are not documents of the collection. Export them.")
        return {name: {s.id: "none" if s.suggested is None else s.suggested for s in self}}


def categorize(
    docs: Collection,
    examples: ExampleSource,
    *,
    ids: Iterable[str] | None = None,
    where: Where | None = None,
    **options: Any,
) -> Categories:
    """Label documents from examples. The other keywords are those of `CategoryOptions`.

    Args:
        examples: The name of a field that some documents have, a mapping from ids to labels, or a
            table (a `Path`, a data frame or dicts) with a column label and a column id or text.
        ids: Label only these documents.
        where: Label only those that meet these conditions. Any document can be an example.
    """
    with use_threads():
        gathered = gather_examples(docs, examples)
        with docs.store.snapshot() as (catalogue, index):
            names, keys = select(catalogue, index, ids, where)
            features = stored_features(index, keys)
            categorizer = _fitted(catalogue, index, gathered, options)
        given = dict(zip(gathered.ids, gathered.labels, strict=True)) if gathered.stored else {}
        for suspect in categorizer.dropped:
            given.pop(suspect.id, None)
        is_open = np.array([id not in given for id in names], bool)
        predictions = iter(categorizer.predict_features(features[is_open]))
    documents = [
        _given(id, given[id]) if id in given else _predicted(id, next(predictions)) for id in names
    ]
    return Categories(documents, categorizer.dropped, categorizer.several)


def mislabelled(docs: Collection, examples: ExampleSource) -> Suspects:
    """The examples whose labels the others contradict: those that `refine` leaves out."""
    with use_threads():
        gathered = gather_examples(docs, examples)
        with docs.store.snapshot() as (catalogue, index):
            categorizer = _fitted(catalogue, index, gathered, {"refine": True})
    return Suspects(categorizer.dropped, gathered.stored)


def _fitted(
    catalogue: Catalogue, index: Index, examples: Examples, options: Mapping[str, Any]
) -> Categorizer:
    categorizer = Categorizer(index.space, **options)
    if examples.stored:
        features = stored_features(index, np.array(catalogue.keys_of(examples.ids), np.int64))
    else:
        features = Features.of(index.space, examples.texts)
    several = any(len(labels) > 1 for labels in examples.labels)
    labels = [own if several else next(iter(own), None) for own in examples.labels]
    return categorizer.fit_features(features, labels, examples.ids)


def _given(id: str, labels: Sequence[Any]) -> Categorized:
    return Categorized(id, list(labels), [1.0] * len(labels), [], given=True)


def _predicted(id: str, prediction: Prediction) -> Categorized:
    return Categorized(id, prediction.labels, prediction.confidences, prediction.examples)
