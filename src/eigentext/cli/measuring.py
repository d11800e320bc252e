"""Commands that measure search and tune it."""

from pathlib import Path

from eigentext.cli.common import COMMON, Common, Flag, Threads
from eigentext.cli.output import say, show, show_json, show_table
from eigentext.errors import InputError, plural
from eigentext.search.options import Mode

_COLUMNS = {
    "mode": "mode",
    "precision": "P@10",
    "recall": "R@100",
    "map": "MAP",
    "ndcg": "nDCG@10",
    "mrr": "MRR",
}


def evaluate(
    queries: Path | None = None,
    judgments: Path | None = None,
    *,
    mode: tuple[Mode, ...] = (),
    dims: int | None = None,
    chart: Path | None = None,
    runs: Path | None = None,
    pairs: Path | None = None,
    ratings: Path | None = None,
    common: Common = COMMON,
) -> None:
    """Measure search against judged queries, or the space against word pairs.

    Args:
        queries: A file of queries: BEIR, TREC topics, SMART or a table.
        judgments: The relevant documents for each.
        mode: Measure only this mode.
        dims: Use only the first so many dimensions.
        chart: Draw the precision-recall curves in this HTML file.
        runs: Write each mode's rankings into this folder, in TREC's format.
        pairs: A table of related words, scored by mean reciprocal rank.
        ratings: A table of word pairs and people's ratings, scored by Spearman's correlation.
    """
    from eigentext.evaluate import retrieval, words

    if (queries is None) != (judgments is None) or not (queries or pairs or ratings):
        raise InputError("Give a file of queries and one of judgments, or --pairs, or --ratings.")
    docs = common.open()
    if queries:
        results = retrieval.evaluate_search(
            docs, queries, judgments, modes=mode or retrieval.MODES, dims=dims
        )
        if common.json:
            show_json(results)
        else:
            show_table(
                [[getattr(result, name) for name in _COLUMNS] for result in results],
                [*_COLUMNS.values()],
            )
        say(f"Means over {results[0].queries:,} queries.")
        if chart:
            retrieval.draw_curves(results, chart)
        if runs:
            runs.mkdir(parents=True, exist_ok=True)
            for result in results:
                result.write_run(runs / f"{result.mode}.run")
    measures = ((words.evaluate_pairs, pairs), (words.evaluate_ratings, ratings))
    scores = [measure(docs.space, file, dims=dims) for measure, file in measures if file]
    show(scores, ["measure", "score", "pairs", "known"], common.json)


def tune(
    queries: Path | None = None,
    judgments: Path | None = None,
    *,
    pairs: Path | None = None,
    sample: int = 20_000,
    chart: Path | None = None,
    apply: Flag = False,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Choose dimensions, weighting and more against judged queries or word pairs.

    Args:
        queries: A file of queries, as for `evaluate`.
        judgments: The relevant documents for each.
        pairs: In place of those, a table of related words.
        sample: Run the trials on at most about this many documents.
        chart: Draw every trial in this HTML file.
        apply: Rebuild with the result, unless it loses on the held-out half.
    """
    from eigentext.evaluate import tuning

    result = tuning.tune(
        common.open(), queries, judgments, pairs=pairs, sample=sample, apply=apply, threads=threads
    )
    if common.json:
        show_json([result])
    else:
        rows = [
            [t.setting, tuning.describe(t.value), t.score, t.held_out, "*" * t.chosen]
            for t in result.trials
        ]
        show_table(rows, ["setting", "value", result.measure, "held out", "chosen"])
        changes = ", ".join(
            f"{name} {tuning.describe(value)}" for name, value in result.changes.items()
        )
        verb = "Applied" if result.applied else "Chose"
        print(f"\n{verb}: {changes or 'no change, since none was a clear gain'}.")
        print(
            f"{result.measure} on the {result.held_out:,} held out: {result.before:.3f} before, "
            f"{result.after:.3f} after (± {result.standard_error:.3f}), "
            f"on {plural(result.documents, 'document')}."
        )
    if chart:
        result.draw(chart)
