"""Queries with relevance judgments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from eigentext.collection.collection import Collection
from eigentext.errors import InputError, plural, some_of, warn
from eigentext.readers.judged import read_judgments, read_queries

Grades = dict[str, dict[str, int]]


class Judged(NamedTuple):
    """The text of each query, and the grade of each document judged for it, by their ids."""

    queries: dict[str, str]
    grades: Grades

    def only(self, names: list[str]) -> "Judged":
        return Judged({n: self.queries[n] for n in names}, {n: self.grades[n] for n in names})


def judged_for(docs: Collection, queries: Any, judgments: Any) -> Judged:
    """From mappings or files, the queries that have a relevant document."""
    texts = queries if isinstance(queries, Mapping) else read_queries(queries)
    graded = judgments if isinstance(judgments, Mapping) else read_judgments(judgments)
    texts = {str(name): text for name, text in texts.items()}
    grades = {str(name): _as_grades(documents) for name, documents in graded.items()}
    names = [name for name in texts if any(grade > 0 for grade in grades.get(name, {}).values())]
    if not names:
        raise InputError(
            f"No query has a relevant document. The queries' ids are {some_of(list(texts), 3)}; "
            f"the judgments' are {some_of(list(grades), 3)}."
        )
    if len(names) < len(texts):
        warn(f"Using the {len(names):,} of {len(texts):,} queries that have a relevant document.")
    relevant = {id for name in names for id, grade in grades[name].items() if grade > 0}
    with docs.store.reading() as catalogue:
        missing = sorted(relevant - catalogue.versions(relevant).keys())
    if len(missing) == len(relevant):
        raise InputError(
            f"The collection has none of the judged documents, such as {some_of(missing, 3)}."
        )
    if missing:
        warn(
            f"The collection lacks {plural(len(missing), 'relevant document')}: {some_of(missing)}."
        )
    return Judged(texts, grades).only(names)


def _as_grades(documents: Any) -> dict[str, int]:
    pairs = documents.items() if isinstance(documents, Mapping) else ((id, 1) for id in documents)
    return {str(id): int(grade) for id, grade in pairs}
