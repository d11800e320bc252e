"""A description of a collection."""

from dataclasses import dataclass

from eigentext.collection.drift import Drift, has_outgrown_space, measure_drift
from eigentext.readers.report import Problem
from eigentext.space.settings import Settings
from eigentext.store.manifest import Origin
from eigentext.store.store import Store


@dataclass(frozen=True)
class Info:
    """
    Attributes:
        terms: How many terms the space has. Keyword search knows every word besides.
        origin: Whether the space is the collection's own, shaped by background text, or supplied.
        error: The error that the SVD reached.
        needs_rebuild: Whether half the documents or more are new to the space.
        problems: All that could not be read, as of the last time each source was indexed.
    """

    path: str
    documents: int
    passages: int
    terms: int
    dims: int
    origin: Origin
    error: float
    settings: Settings
    split: str
    segments: int
    bytes: int
    drift: Drift
    needs_rebuild: bool
    problems: list[Problem]


def describe(store: Store) -> Info:
    with store.snapshot() as (catalogue, index):
        problems = [Problem(*problem) for problem in catalogue.problems()]
    return Info(
        path=str(store.folder.path),
        documents=len(index.live_keys),
        passages=index.live_passages,
        terms=len(index.space.model.terms),
        dims=index.space.dims,
        origin=index.manifest.origin,
        error=index.space.model.error,
        settings=index.space.settings,
        split=index.manifest.split,
        segments=len(index.segments),
        bytes=store.folder.size(),
        drift=measure_drift(index),
        needs_rebuild=has_outgrown_space(index),
        problems=problems,
    )
