"""How well a collection's search finds judged documents. ir-measures computes the measures."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass, field
from pathlib import Path
from typing import Any

import ir_measures
from ir_measures import AP, RR, IPrec, P, R, nDCG

from eigentext.collection.collection import Collection
from eigentext.core.charts import write_chart
from eigentext.core.files import StrPath, replacing
from eigentext.core.records import Records
from eigentext.errors import InputError
from eigentext.evaluate.judged import Grades, judged_for
from eigentext.search.options import Mode

Run = dict[str, list[tuple[str, float]]]  # for each query, ids and scores, best first

MODES: tuple[Mode, ...] = ("hybrid", "concept", "keyword")
RECALL_LEVELS = [level / 10 for level in range(11)]
_MEASURES = {"precision": P @ 10, "recall": R @ 100, "map": AP, "ndcg": nDCG @ 10, "mrr": RR}


@dataclass(frozen=True)
class Evaluation:
    """Means over the queries, for one mode.

    Attributes:
        precision: In the top 10.
        recall: In the top 100.
        map: Mean average precision.
        ndcg: nDCG in the top 10.
        mrr: Mean reciprocal rank of the first relevant document.
        curve: Interpolated precision at recall 0, 0.1 and so on to 1.
    """

    mode: str
    queries: int
    precision: float
    recall: float
    map: float
    ndcg: float
    mrr: float
    curve: list[float] = field(repr=False)
    run: InitVar[Run]  # not a field, which a data frame would make a column of

    def __post_init__(self, run: Run) -> None:
        self._run: Run
        object.__setattr__(self, "_run", run)

    def write_run(self, path: StrPath) -> None:
        """Write the rankings in TREC's format."""
        with replacing(Path(path)) as file:
            for query, hits in self._run.items():
                for rank, (id, score) in enumerate(hits, 1):
                    if len(f"{query} {id}".split()) != 2:
                        raise InputError(
                            f"A TREC run cannot hold ids with spaces: {query!r}, {id!r}."
                        )
                    file.write(
                        f"{query} Q0 {id} {rank} {score:.9g} eigentext-{self.mode}\n".encode()
                    )


def evaluate_search(
    docs: Collection,
    queries: Any,
    judgments: Any,
    *,
    modes: Iterable[Mode] = MODES,
    depth: int = 1000,
    **options: Any,
) -> Records[Evaluation]:
    """Measure each mode of search.

    Args:
        queries: Texts by id, or a file of them (BEIR, TREC, SMART or a table). They are plain text.
        judgments: For each query id, grades by document id or a list of relevant ids; or a file.
        depth: How many hits of each query are ranked.
        options: Those of `Collection.search`.
    """
    texts, grades = judged_for(docs, queries, judgments)
    curve = [IPrec @ level for level in RECALL_LEVELS]
    evaluations = []
    for mode in modes:
        results = docs.search_many(texts.values(), depth, mode=mode, **options)
        run = {
            name: [(hit.id, hit.score) for hit in hits]
            for name, hits in zip(texts, results, strict=True)
        }
        means = ir_measures.calc_aggregate([*_MEASURES.values(), *curve], grades, _by_rank(run))
        figures = {name: means[measure] for name, measure in _MEASURES.items()}
        evaluations.append(
            Evaluation(mode, len(texts), **figures, curve=[means[m] for m in curve], run=run)
        )
    return Records(evaluations)


def ndcg_by_query(grades: Grades, run: Run) -> list[float]:
    found = {m.query_id: m.value for m in ir_measures.iter_calc([nDCG @ 10], grades, _by_rank(run))}
    return [found.get(name, 0.0) for name in grades]


def draw_curves(evaluations: Iterable[Evaluation], path: StrPath) -> None:
    """Write the precision-recall curves as a web page."""
    from plotly.graph_objects import Figure, Scatter

    figure = Figure(
        [Scatter(x=RECALL_LEVELS, y=each.curve, name=each.mode) for each in evaluations]
    )
    figure.update_layout(
        template="simple_white",
        title="Precision and recall",
        xaxis_title="Recall",
        yaxis={"title": "Interpolated precision", "range": [0, 1.02]},
    )
    write_chart(figure, path)


def _by_rank(run: Run) -> dict[str, dict[str, float]]:
    """trec_eval would break ties by id; this measures the order that users see."""
    return {
        name: {id: -float(rank) for rank, (id, _) in enumerate(hits)} for name, hits in run.items()
    }
