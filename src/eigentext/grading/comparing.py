"""Comparing words and texts: in pairs, one with many, and all with all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from eigentext.core import options as option_tools
from eigentext.core.arrays import Array
from eigentext.core.charts import label, write_chart
from eigentext.core.excerpts import excerpt
from eigentext.core.extras import import_extra
from eigentext.core.files import StrPath
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records, Tabular
from eigentext.errors import InputError, some_of, warn
from eigentext.grading.options import CompareOptions
from eigentext.grading.texts import Texts, named, sentence
from eigentext.space.similarity import meanings
from eigentext.space.space import Space
from eigentext.text.counting import count_terms

MOST_CELLS = 100_000_000
MOST_CHARTED = 1000  # rows or columns
_MOST_TICKS = 60


@dataclass(frozen=True, slots=True)
class Comparison:
    """How alike two texts are. `unknown` lists their words that the space lacks."""

    first: str
    second: str
    score: float
    unknown: list[str]
    reason: str


@dataclass(frozen=True, slots=True)
class Matrix(Tabular):
    """`scores[i, j]` is how alike `rows[i]` and `columns[j]` are."""

    rows: list[str]
    columns: list[str]
    scores: Array

    def to_frame(self) -> Any:
        """A pandas data frame of the scores, labelled on both sides."""
        return import_extra("pandas", "frames").DataFrame(self.scores, self.rows, self.columns)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        corner = "id"
        while corner in self.columns:
            corner = f"_{corner}"
        for id, scores in zip(self.rows, self.scores, strict=True):
            rounded = scores.astype(float).round(6).tolist()
            yield {corner: id, **dict(zip(self.columns, rounded, strict=True))}


class Compared:
    """Texts made ready for comparison. The keywords are those of `CompareOptions`.

    Attributes:
        known: Whether each text has a vector.
        columns: The terms of each text, as places in `terms` and `words`.
    """

    def __init__(self, space: Space, texts: Sequence[str], **options: Any) -> None:
        chosen = option_tools.parse(CompareOptions, options)
        with use_threads():
            counts = count_terms(texts, space.settings)
            self.meanings = meanings(space, counts, chosen.dims, chosen.geometry, chosen.drop_first)
        self.known = self.meanings.known
        rows = space.rows_of(counts.terms)
        self.terms, self.words = list(counts.terms), list(counts.words)
        self._is_unknown = rows < 0
        self._weights = np.where(rows < 0, np.inf, space.model.weights[rows])
        bounds = [
            (shard, slice(*ends))
            for shard in counts.matrix.shards
            for ends in pairwise(shard.offsets.tolist())
        ]
        self.columns = [shard.columns[entries] for shard, entries in bounds]
        self._counts = [shard.values[entries] for shard, entries in bounds]

    def unknown(self, row: int) -> list[str]:
        columns = self.columns[row]
        return [self.words[column] for column in columns[self._is_unknown[columns]]]

    def shared(self, row: int, other: int) -> list[str]:
        """The words of both texts, the most telling first."""
        columns = np.intersect1d(self.columns[row], self.columns[other], assume_unique=True)
        return [self.words[c] for c in columns[np.argsort(-self._weights[columns], kind="stable")]]

    def key_columns(self, row: int) -> list[int]:
        """The known terms of a text, the weightiest first."""
        columns = self.columns[row]
        order = np.argsort(-np.log1p(self._counts[row]) * self._weights[columns], kind="stable")
        return list(columns[order][~self._is_unknown[columns[order]]].tolist())

    def warn_unknown(self, names: Sequence[str]) -> None:
        unknown = [self.words[column] for column in np.flatnonzero(self._is_unknown)]
        blank = [repr(names[row]) for row in np.flatnonzero(~self.known).tolist()]
        if unknown or blank:
            warn(
                sentence(
                    f"unknown to the space: {some_of(unknown)}" if unknown else "",
                    f"without a vector, and so scored 0: {some_of(blank)}" if blank else "",
                )
            )

    def comparisons(self, names: Sequence[str], first: Array, second: Array) -> list[Comparison]:
        self.warn_unknown(names)
        found = []
        scores = self.meanings.pairs(first, second).tolist()
        for one, other, score in zip(first.tolist(), second.tolist(), scores, strict=True):
            unknown = list(dict.fromkeys(self.unknown(one) + self.unknown(other)))
            shared = self.shared(one, other)
            reason = sentence(
                *(f"no vector for “{names[row]}”" for row in (one, other) if not self.known[row]),
                f"both have {some_of(shared)}" if shared else "no word in common",
                f"unknown: {some_of(unknown)}" if unknown else "",
            )
            found.append(Comparison(names[one], names[other], score, unknown, reason))
        return found


def compare_pairs(
    space: Space,
    pairs: Iterable[tuple[str, str]],
    *,
    texts: Texts | None = None,
    **options: Any,
) -> Records[Comparison]:
    """Compare each pair of words or texts. An id in `texts` stands for that text."""
    pairs = list(pairs)
    if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError("Each pair must be two words or texts.")
    if not pairs:
        return Records()
    by_id = dict(zip(*named(texts or ()), strict=True))
    rows: dict[str, int] = {}
    first, second = np.array([[rows.setdefault(item, len(rows)) for item in p] for p in pairs]).T
    compared = Compared(space, [by_id.get(item, item) for item in rows], **options)
    return Records(
        compared.comparisons([i if i in by_id else excerpt(i) for i in rows], first, second)
    )


def compare_to(
    space: Space, text: str, others: Texts, *, name: str = "", **options: Any
) -> Records[Comparison]:
    """Compare one word or text with each of several, the nearest first."""
    ids, found = _labelled(others)
    compared = Compared(space, [text, *found], **options)
    rows = np.arange(1, len(found) + 1)
    comparisons = compared.comparisons([name or excerpt(text), *ids], rows * 0, rows)
    return Records(sorted(comparisons, key=lambda comparison: -comparison.score))


def similarity_matrix(
    space: Space, texts: Texts, others: Texts | None = None, **options: Any
) -> Matrix:
    """Compare every text with every other, or with each of `others`."""
    rows, found = _labelled(texts)
    columns, more = (rows, []) if others is None else _labelled(others)
    if not rows or not columns:
        raise InputError("There are no texts to compare.")
    if len(rows) * len(columns) > MOST_CELLS:
        raise InputError(
            f"{len(rows):,} by {len(columns):,} is over the limit of {MOST_CELLS:,} comparisons."
        )
    compared = Compared(space, found + more, **options)
    compared.warn_unknown(rows + columns)
    scores = compared.meanings.matrix(slice(len(rows)), slice(-len(columns), None))
    return Matrix(rows, columns, scores)


def heat_map(matrix: Matrix, path: StrPath | None = None) -> Any:
    """A plotly figure of a matrix, which is also written as a web page if `path` is given."""
    import plotly.graph_objects as go

    if max(matrix.scores.shape) > MOST_CHARTED:
        raise InputError(f"A heat map shows at most {MOST_CHARTED:,} texts. Write a sheet instead.")
    cells = go.Heatmap(
        z=matrix.scores,
        x=[label(name) for name in matrix.columns],
        y=[label(name) for name in matrix.rows],
        zmin=-1,
        zmax=1,
        colorscale="RdBu",
        texttemplate="%{z:.2f}" if max(matrix.scores.shape) <= 20 else None,
        hovertemplate="%{y}<br>%{x}<br>%{z:.3f}<extra></extra>",
    )
    axis = {"type": "category", "automargin": True, "nticks": _MOST_TICKS}
    layout = {"title": "Similarity", "xaxis": axis, "yaxis": {**axis, "autorange": "reversed"}}
    figure = go.Figure(cells, layout)
    if path is not None:
        write_chart(figure, path)
    return figure


def _labelled(texts: Texts) -> tuple[list[str], list[str]]:
    """A list's texts are their own labels, if that tells them apart."""
    ids, found = named(texts)
    labels = ids if hasattr(texts, "keys") else list(map(excerpt, found))
    return labels if len(set(labels)) == len(labels) else ids, found
