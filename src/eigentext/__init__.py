"""Latent semantic indexing: learn a semantic space from your own documents and put it to work."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eigentext.collection.collection import Collection as Collection
    from eigentext.collection.federation import federated_search as federated_search
    from eigentext.core.records import to_plain as to_plain
    from eigentext.document import Document as Document
    from eigentext.errors import EigentextError as EigentextError
    from eigentext.errors import EigentextWarning as EigentextWarning
    from eigentext.estimator import LSI as LSI
    from eigentext.evaluate.retrieval import evaluate_search as evaluate_search
    from eigentext.evaluate.tuning import tune as tune
    from eigentext.evaluate.words import evaluate_pairs as evaluate_pairs
    from eigentext.evaluate.words import evaluate_ratings as evaluate_ratings
    from eigentext.explore.discovery import discover as discover
    from eigentext.explore.entities import nearest_entities as nearest_entities
    from eigentext.explore.graphs import entity_graph as entity_graph
    from eigentext.explore.senses import word_senses as word_senses
    from eigentext.explore.variants import confirm_aliases as confirm_aliases
    from eigentext.explore.variants import name_variants as name_variants
    from eigentext.explore.word_lists import grow_word_list as grow_word_list
    from eigentext.linalg.scipy_input import truncated_svd as truncated_svd
    from eigentext.matching.affinity import affinity as affinity
    from eigentext.matching.assignment import assign as assign
    from eigentext.matching.conference import assign_reviewers as assign_reviewers
    from eigentext.organize.categorizer import Categorizer as Categorizer
    from eigentext.organize.clustering import cluster as cluster
    from eigentext.organize.saving import save_fields as save_fields
    from eigentext.prepare.senses import split_senses as split_senses
    from eigentext.prepare.units import find_entities as find_entities
    from eigentext.readers.sources import read as read
    from eigentext.search.query import Query as Query
    from eigentext.space.space import Space as Space

# Each name is imported on first use, so that a search does not wait for SciPy or scikit-learn.
_MODULES = {
    "Categorizer": "organize.categorizer",
    "Collection": "collection.collection",
    "Document": "document",
    "EigentextError": "errors",
    "EigentextWarning": "errors",
    "LSI": "estimator",
    "Query": "search.query",
    "Space": "space.space",
    "affinity": "matching.affinity",
    "assign": "matching.assignment",
    "assign_reviewers": "matching.conference",
    "evaluate_pairs": "evaluate.words",
    "evaluate_ratings": "evaluate.words",
    "evaluate_search": "evaluate.retrieval",
    "cluster": "organize.clustering",
    "federated_search": "collection.federation",
    "confirm_aliases": "explore.variants",
    "discover": "explore.discovery",
    "entity_graph": "explore.graphs",
    "grow_word_list": "explore.word_lists",
    "name_variants": "explore.variants",
    "nearest_entities": "explore.entities",
    "split_senses": "prepare.senses",
    "word_senses": "explore.senses",
    "find_entities": "prepare.units",
    "read": "readers.sources",
    "save_fields": "organize.saving",
    "to_plain": "core.records",
    "truncated_svd": "linalg.scipy_input",
    "tune": "evaluate.tuning",
}
__all__ = list(_MODULES)
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'eigentext' has no attribute {name!r}")
    return getattr(import_module(f"eigentext.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
