"""Latent semantic indexing: learn a semantic space from your own documents and put it to work."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eigentext.alerts.filtering import Filter as Filter
    from eigentext.alerts.history import History as History
    from eigentext.alerts.inbox import Inbox as Inbox
    from eigentext.alerts.inbox import add_with_alerts as add_with_alerts
    from eigentext.alerts.novelty import novel_search as novel_search
    from eigentext.alerts.profile import Profile as Profile
    from eigentext.alerts.profiles import Profiles as Profiles
    from eigentext.alerts.watching import watch as watch
    from eigentext.alerts.webhook import Webhook as Webhook
    from eigentext.collection.collection import Collection as Collection
    from eigentext.collection.federation import federated_search as federated_search
    from eigentext.core.records import to_plain as to_plain
    from eigentext.core.resources import use_resources as use_resources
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
    from eigentext.grading.answers import Point as Point
    from eigentext.grading.answers import Rubric as Rubric
    from eigentext.grading.answers import check_answers as check_answers
    from eigentext.grading.answers import score_answers as score_answers
    from eigentext.grading.choosing import grade_first as grade_first
    from eigentext.grading.coherence import coherence as coherence
    from eigentext.grading.comparing import compare_pairs as compare_pairs
    from eigentext.grading.comparing import compare_to as compare_to
    from eigentext.grading.comparing import heat_map as heat_map
    from eigentext.grading.comparing import similarity_matrix as similarity_matrix
    from eigentext.grading.comparison_sheets import coherence_sheet as coherence_sheet
    from eigentext.grading.comparison_sheets import synonym_sheet as synonym_sheet
    from eigentext.grading.evidence import Background as Background
    from eigentext.grading.evidence import textbook_space as textbook_space
    from eigentext.grading.grader import Grader as Grader
    from eigentext.grading.predication import predication as predication
    from eigentext.grading.reading import read_next as read_next
    from eigentext.grading.sheets import answer_sheet as answer_sheet
    from eigentext.grading.sheets import grade_first_sheet as grade_first_sheet
    from eigentext.grading.sheets import grade_sheet as grade_sheet
    from eigentext.grading.sheets import reading_sheet as reading_sheet
    from eigentext.grading.sheets import source_sheet as source_sheet
    from eigentext.grading.sheets import summary_sheet as summary_sheet
    from eigentext.grading.sources import trace_sources as trace_sources
    from eigentext.grading.summaries import check_summaries as check_summaries
    from eigentext.grading.synonyms import SynonymItem as SynonymItem
    from eigentext.grading.synonyms import choose_synonyms as choose_synonyms
    from eigentext.linalg.scipy_input import truncated_svd as truncated_svd
    from eigentext.matching.affinity import affinity as affinity
    from eigentext.matching.assignment import assign as assign
    from eigentext.matching.conference import assign_reviewers as assign_reviewers
    from eigentext.matching.experts import experts as experts
    from eigentext.organize.annotating import annotations as annotations
    from eigentext.organize.annotating import note as note
    from eigentext.organize.annotating import tag as tag
    from eigentext.organize.annotating import untag as untag
    from eigentext.organize.boilerplate import boilerplate as boilerplate
    from eigentext.organize.categories import categorize as categorize
    from eigentext.organize.categories import mislabelled as mislabelled
    from eigentext.organize.categorizer import Categorizer as Categorizer
    from eigentext.organize.clustering import cluster as cluster
    from eigentext.organize.conversations import conversations as conversations
    from eigentext.organize.differences import difference as difference
    from eigentext.organize.dimensions import concepts as concepts
    from eigentext.organize.duplicates import duplicates as duplicates
    from eigentext.organize.layout import document_map as document_map
    from eigentext.organize.review import Review as Review
    from eigentext.organize.review import reviews as reviews
    from eigentext.organize.saving import save_fields as save_fields
    from eigentext.organize.segments import topic_segments as topic_segments
    from eigentext.organize.summaries import summarize as summarize
    from eigentext.organize.topic_threads import topic_thread as topic_thread
    from eigentext.prepare.senses import split_senses as split_senses
    from eigentext.prepare.topics import segment as segment
    from eigentext.prepare.units import find_entities as find_entities
    from eigentext.readers.sources import read as read
    from eigentext.search.query import Query as Query
    from eigentext.space.interchange.importing import import_space as import_space
    from eigentext.space.relations import analogy as analogy
    from eigentext.space.relations import complete as complete
    from eigentext.space.space import Space as Space
    from eigentext.space.translation import detect_languages as detect_languages
    from eigentext.space.translation import rank_translations as rank_translations
    from eigentext.space.translation import translate as translate
    from eigentext.space.updating import merge_spaces as merge_spaces
    from eigentext.space.vector_store import VectorStore as VectorStore
    from eigentext.text.quotations import own_text as own_text

# Each name is imported on first use, so that a search does not wait for SciPy or scikit-learn.
_MODULES = {
    "Background": "grading.evidence",
    "Categorizer": "organize.categorizer",
    "Collection": "collection.collection",
    "Document": "document",
    "EigentextError": "errors",
    "EigentextWarning": "errors",
    "Filter": "alerts.filtering",
    "Grader": "grading.grader",
    "History": "alerts.history",
    "Inbox": "alerts.inbox",
    "LSI": "estimator",
    "Point": "grading.answers",
    "Profile": "alerts.profile",
    "Profiles": "alerts.profiles",
    "Query": "search.query",
    "Review": "organize.review",
    "Rubric": "grading.answers",
    "Space": "space.space",
    "SynonymItem": "grading.synonyms",
    "VectorStore": "space.vector_store",
    "Webhook": "alerts.webhook",
    "add_with_alerts": "alerts.inbox",
    "affinity": "matching.affinity",
    "analogy": "space.relations",
    "annotations": "organize.annotating",
    "answer_sheet": "grading.sheets",
    "assign": "matching.assignment",
    "assign_reviewers": "matching.conference",
    "boilerplate": "organize.boilerplate",
    "categorize": "organize.categories",
    "check_answers": "grading.answers",
    "check_summaries": "grading.summaries",
    "choose_synonyms": "grading.synonyms",
    "cluster": "organize.clustering",
    "coherence": "grading.coherence",
    "coherence_sheet": "grading.comparison_sheets",
    "compare_pairs": "grading.comparing",
    "compare_to": "grading.comparing",
    "complete": "space.relations",
    "concepts": "organize.dimensions",
    "confirm_aliases": "explore.variants",
    "conversations": "organize.conversations",
    "detect_languages": "space.translation",
    "difference": "organize.differences",
    "discover": "explore.discovery",
    "document_map": "organize.layout",
    "duplicates": "organize.duplicates",
    "entity_graph": "explore.graphs",
    "evaluate_pairs": "evaluate.words",
    "evaluate_ratings": "evaluate.words",
    "evaluate_search": "evaluate.retrieval",
    "experts": "matching.experts",
    "federated_search": "collection.federation",
    "find_entities": "prepare.units",
    "grade_first": "grading.choosing",
    "grade_first_sheet": "grading.sheets",
    "grade_sheet": "grading.sheets",
    "grow_word_list": "explore.word_lists",
    "heat_map": "grading.comparing",
    "import_space": "space.interchange.importing",
    "merge_spaces": "space.updating",
    "mislabelled": "organize.categories",
    "name_variants": "explore.variants",
    "nearest_entities": "explore.entities",
    "note": "organize.annotating",
    "novel_search": "alerts.novelty",
    "own_text": "text.quotations",
    "predication": "grading.predication",
    "rank_translations": "space.translation",
    "read": "readers.sources",
    "read_next": "grading.reading",
    "reading_sheet": "grading.sheets",
    "reviews": "organize.review",
    "save_fields": "organize.saving",
    "score_answers": "grading.answers",
    "segment": "prepare.topics",
    "similarity_matrix": "grading.comparing",
    "source_sheet": "grading.sheets",
    "split_senses": "prepare.senses",
    "summarize": "organize.summaries",
    "summary_sheet": "grading.sheets",
    "synonym_sheet": "grading.comparison_sheets",
    "tag": "organize.annotating",
    "textbook_space": "grading.evidence",
    "to_plain": "core.records",
    "topic_segments": "organize.segments",
    "topic_thread": "organize.topic_threads",
    "trace_sources": "grading.sources",
    "translate": "space.translation",
    "truncated_svd": "linalg.scipy_input",
    "tune": "evaluate.tuning",
    "untag": "organize.annotating",
    "watch": "alerts.watching",
    "word_senses": "explore.senses",
    "use_resources": "core.resources",
}
__all__ = list(_MODULES)
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'eigentext' has no attribute {name!r}")
    return getattr(import_module(f"eigentext.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
