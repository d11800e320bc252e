"""Single dimensions of a space, as trained or rotated, by their terms and documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core import options as option_tools
from eigentext.core.arrays import Array, Vectors, reciprocal, row_norms
from eigentext.core.charts import label, write_chart
from eigentext.core.files import StrPath
from eigentext.core.parallel import use_threads
from eigentext.core.records import Tabular
from eigentext.errors import InputError
from eigentext.linalg.kmeans import sample_rows
from eigentext.linalg.topk import top_k
from eigentext.organize.naming import name_of, readable_first
from eigentext.organize.periods import Period, periods_of
from eigentext.organize.saving import Fields
from eigentext.organize.selection import select, titles
from eigentext.search.filters import Where
from eigentext.space.space import ROUNDING, Space

_SAMPLE = 20_000


@dataclass(frozen=True, kw_only=True)
class ConceptOptions:
    """Which concepts to show, and how.

    Attributes:
        raw: Show the dimensions as trained, without the varimax rotation that makes them readable.
        terms: How many terms for each.
        documents: How many documents for each.
        over: A field of dates or years. Follow each concept over it.
        period: The step in time. By default the dates' span decides.
    """

    raw: bool = False
    terms: int = 10
    documents: int = 3
    over: str | None = None
    period: Period = "auto"

    def __post_init__(self) -> None:
        option_tools.check_count("terms", self.terms)
        option_tools.check_count("documents", self.documents, least=0)
        option_tools.check_choice("period", self.period, Period)


@dataclass(frozen=True)
class Typical:
    """A document and its cosine with a concept."""

    id: str
    title: str
    score: float


@dataclass(frozen=True)
class Concept:
    """A direction in the space. A raw one sets two subjects against each other.

    Attributes:
        share: How much of the documents' spread in the space lies along it.
        timeline: For each period, its documents' mean cosine with the concept.
    """

    COMPUTED = ("name",)

    number: int
    share: float
    terms: list[str]
    documents: list[Typical]
    opposite_terms: list[str]
    opposite_documents: list[Typical]
    timeline: dict[str, float]

    @property
    def name(self) -> str:
        return name_of(self.terms)


@dataclass(frozen=True, eq=False)
class Concepts(Tabular):
    """Concepts, strongest first.

    Attributes:
        periods: How many documents each period has.
        scores: The cosine of each document of `ids` with each concept.
    """

    concepts: list[Concept]
    periods: dict[str, int]
    ids: list[str] = field(repr=False)
    scores: Array = field(repr=False)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    def __len__(self) -> int:
        return len(self.concepts)

    def __getitem__(self, place: int) -> Concept:
        return self.concepts[place]

    def fields(self, name: str = "concept") -> Fields:
        """For `save_fields`: the number, name and score of each document's strongest concept."""
        rows = [row for row in self.rows() if row["concept"]]
        return {
            name + suffix: {row["id"]: row[column] for row in rows}
            for suffix, column in (("", "concept"), ("_name", "name"), ("_score", "score"))
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """A flat row for each document: its strongest concept, then its score on each."""
        columns = [f"{concept.number}: {concept.name}" for concept in self]
        names = [concept.name for concept in self]
        for id, scores in zip(self.ids, self.scores.astype(float).round(3).tolist(), strict=True):
            best = scores.index(score := max(scores))
            strongest = (best + 1, names[best], score) if score > 0 else (None, None, None)
            yield dict(
                zip(
                    ["id", "concept", "name", "score", *columns],
                    [id, *strongest, *scores],
                    strict=True,
                )
            )

    def timeline_rows(self) -> Iterator[dict[str, Any]]:
        """A flat row for each period."""
        for period, count in self.periods.items():
            means = {f"{c.number}: {c.name}": round(c.timeline[period], 4) for c in self}
            yield {"period": period, "documents": count, **means}

    def save_chart(self, path: StrPath) -> None:
        """Draw the timeline as a web page that needs no network."""
        from plotly.graph_objects import Figure, Scatter

        if not self.periods:
            raise InputError("A timeline needs dates. Name their field with over=.")
        lines = [
            Scatter(x=[*c.timeline], y=[*c.timeline.values()], name=label(f"{c.number}: {c.name}"))
            for c in self
        ]
        write_chart(Figure(lines, {"yaxis_title": "mean cosine with the concept"}), path)


def concepts(
    docs: Collection,
    n: int | None = None,
    *,
    ids: Iterable[str] | None = None,
    where: Where | None = None,
    **options: Any,
) -> Concepts:
    """The first n dimensions (10 by default). The other keywords are those of `ConceptOptions`.

    `ids` and `where` choose the documents that turn, illustrate and time them.
    """
    chosen = option_tools.parse(ConceptOptions, options)
    with docs.store.snapshot() as (catalogue, index):
        names, keys = select(catalogue, index, ids, where)
        labels, codes = periods_of(catalogue, keys, chosen.over, chosen.period)
    space = index.space
    if space.settings.method != "lsi":
        raise InputError("Only an LSI space has dimensions that mean something. Try `cluster`.")
    if n is not None:
        option_tools.check_count("n", n)
    n = space.usable_dims(n or min(10, space.dims))
    with use_threads(), progress.stage("Finding the concepts"):
        vectors = index.document_vectors(keys)
        raw = vectors[:, :n] * reciprocal(row_norms(vectors))[:, None]
        axes = np.eye(n) if chosen.raw else varimax(raw[sample_rows(len(raw), _SAMPLE)])
        scores = raw @ axes.astype(np.float32)
    signs = np.where((scores**3).sum(axis=0) < 0, -1, 1)  # the longer tail is the positive one
    shares = (scores**2).sum(axis=0) / max(len(scores), 1)
    order = np.arange(n) if chosen.raw else top_k(shares, n)
    scores, axes = (scores * signs.astype(np.float32))[:, order], (axes * signs)[:, order]
    counts = np.bincount(codes[codes >= 0], minlength=len(labels))

    def typical(cosines: Array) -> list[Typical]:
        rows = [row for row in top_k(cosines, chosen.documents) if cosines[row] > ROUNDING]
        headings = titles(docs, [names[row] for row in rows])
        return [Typical(names[r], headings.get(names[r], ""), float(cosines[r])) for r in rows]

    found = []
    for place, (axis, cosines) in enumerate(zip(axes.T, scores.T, strict=True)):
        loadings = space.model.vectors[:, :n] @ (axis * space.singular_values[:n]).astype(
            np.float32
        )
        sums = np.bincount(codes[codes >= 0], cosines[codes >= 0], len(labels))
        found.append(
            Concept(
                place + 1,
                float(shares[order[place]]),
                _leading_terms(space, loadings, chosen.terms),
                typical(cosines),
                _leading_terms(space, -loadings, chosen.terms) if chosen.raw else [],
                typical(-cosines) if chosen.raw else [],
                dict(zip(labels, (sums / counts).tolist(), strict=True)),
            )
        )
    return Concepts(found, dict(zip(labels, counts.tolist(), strict=True)), names, scores)


def varimax(loadings: Vectors) -> Array:
    """Kaiser's rotation, which leaves each column with a few large values and many near zero."""
    values, rotation, criterion = loadings.astype(np.float64), np.eye(loadings.shape[1]), 0.0
    for _ in range(200):
        rotated = values @ rotation
        squares = rotated * rotated
        gradient = values.T @ (rotated * (squares - squares.sum(axis=0) / max(len(values), 1)))
        left, singular_values, right = np.linalg.svd(gradient)
        if singular_values.sum() <= criterion * (1 + 1e-6):
            break
        rotation, criterion = left @ right, singular_values.sum()
    return rotation


def _leading_terms(space: Space, loadings: Array, count: int) -> list[str]:
    floor = 1e-3 * np.abs(loadings).max()
    rows = [row for row in top_k(loadings, 3 * count) if loadings[row] > floor]
    return readable_first([space.model.words[row] for row in rows])[:count]
