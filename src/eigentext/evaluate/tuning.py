"""Choosing settings against the user's own judgments or word pairs.

One setting is varied at a time, and chosen on half of the queries or pairs. The other half is held
out, so that the gain reported is one that new queries can expect.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array
from eigentext.core.charts import label, write_chart
from eigentext.core.files import StrPath
from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Tabular
from eigentext.errors import EigentextWarning, InputError, warn
from eigentext.evaluate.judged import judged_for
from eigentext.evaluate.trials import Bench, Goal, PairGoal, Scorer, SearchGoal
from eigentext.evaluate.words import read_pairs
from eigentext.search.constants import Constants
from eigentext.search.searching import DEFAULTS_KIND
from eigentext.space.settings import Settings

FEWEST_ITEMS = 6
_DIMS = (10, 25, 50, 75, 100, 150, 200, 300, 400, 500)
_BALANCES = (0.0, 0.1, 0.25, 0.4, 0.6, 0.8, 1.0)
_CHOICES: dict[str, tuple[Any, ...]] = {
    "stop_words": (None, ()),
    "local_weight": ("log", "count", "binary"),
    "global_weight": ("entropy", "idf", "none"),
    "min_documents": (1, 2, 3, 5),
}


@dataclass(frozen=True)
class Trial:
    """The mean score of one value of one setting, on the items used to choose and on the others."""

    setting: str
    value: Any
    score: float
    held_out: float
    chosen: bool


@dataclass(frozen=True)
class Tuning(Tabular):
    """
    Attributes:
        changes: The settings that did clearly better than the present ones.
        before: The held-out score with the present settings.
        after: The held-out score with the changes.
        standard_error: That of the difference between the two.
        documents: How many documents the trials ran on.
    """

    measure: str
    changes: dict[str, Any]
    before: float
    after: float
    standard_error: float
    held_out: int
    documents: int
    applied: bool
    trials: list[Trial]

    def __iter__(self) -> Iterator[Trial]:
        return iter(self.trials)

    def draw(self, path: StrPath) -> None:
        """Write a chart of every trial as a web page."""
        from plotly.subplots import make_subplots

        settings = list(dict.fromkeys(trial.setting for trial in self.trials))
        figure = make_subplots(1, len(settings), shared_yaxes=True, subplot_titles=settings)
        for column, setting in enumerate(settings, 1):
            trials = [trial for trial in self.trials if trial.setting == setting]
            for name, part, colour in (
                ("used to choose", "score", "#888"),
                ("held out", "held_out", "#1f5fbf"),
            ):
                figure.add_scatter(
                    x=[label(describe(trial.value)) for trial in trials],
                    y=[getattr(trial, part) for trial in trials],
                    marker={"color": colour, "size": [6 + 8 * trial.chosen for trial in trials]},
                    name=name, showlegend=column == 1, row=1, col=column,
                )  # fmt: skip
        title = f"Held-out {self.measure}: {self.before:.3f} before, {self.after:.3f} after"
        figure.update_layout(template="simple_white", title=title).update_xaxes(type="category")
        write_chart(figure, path)


def describe(value: Any) -> str:
    """A setting's value in a word. Only stop lists need it."""
    return (
        "built-in"
        if value is None
        else ("own" if value else "none")
        if isinstance(value, tuple)
        else str(value)
    )


def tune(
    docs: Collection,
    queries: Any = None,
    judgments: Any = None,
    *,
    pairs: Any = None,
    sample: int = 20_000,
    apply: bool = False,
    threads: int | None = None,
) -> Tuning:
    """Choose the stop list, weighting, pruning, dimensions and hybrid balance.

    Args:
        queries: With `judgments`, as for `evaluate_search`.
        pairs: In place of those, related words, as for `evaluate_pairs`.
        sample: Run the trials on at most about this many documents.
        apply: Rebuild the collection with the changes, unless they lose on the held-out half.
    """
    check_count("sample", sample)
    if (pairs is None) == (queries is None) or (queries is None) != (judgments is None):
        raise InputError("Tuning needs either queries with judgments, or pairs of related words.")
    goal: Goal = (
        SearchGoal(judged_for(docs, queries, judgments))
        if pairs is None
        else PairGoal(read_pairs(pairs))
    )
    if goal.items < FEWEST_ITEMS:
        raise InputError(
            f"Tuning needs {FEWEST_ITEMS} queries or pairs or more, since half are held out."
        )
    with use_threads(threads):
        climb = _Climb(docs, goal, sample)
        before, after = climb.first[climb.held_out], climb.best[climb.held_out]
        is_applied = apply and bool(climb.changes) and bool(after.mean() >= before.mean())
        if is_applied:
            _apply(docs, climb.changes)
        elif apply and climb.changes:
            warn("Nothing was applied: the changes did worse on the held-out half.")
    return Tuning(
        goal.measure, climb.changes, float(before.mean()), float(after.mean()),
        _standard_error(after - before), len(before), climb.documents, is_applied, climb.trials,
    )  # fmt: skip


def _apply(docs: Collection, changes: dict[str, Any]) -> None:
    if of_space := {name: value for name, value in changes.items() if name != "balance"}:
        docs.rebuild(**of_space)
    if "balance" in changes:
        docs.saved(DEFAULTS_KIND)["balance"] = changes["balance"]


class _Climb:
    """Tries each setting's values in turn, keeping a change only if it is clearly a gain."""

    def __init__(self, docs: Collection, goal: Goal, sample: int) -> None:
        self.held_out = np.random.default_rng(0).permutation(goal.items) % 2 == 1
        self.changes: dict[str, Any] = {}
        self.trials: list[Trial] = []
        index, bench = docs.store.index(), Bench(docs, goal, sample)
        settings = index.space.model.settings
        constants = Constants(balance=docs.saved(DEFAULTS_KIND).get("balance", Constants().balance))
        if index.manifest.origin == "own":
            self.documents = bench.documents
            dims, scorer = self._tune_space(
                bench, replace(settings, dims=index.space.dims), constants
            )
        elif isinstance(goal, SearchGoal):
            warn("The space cannot be retrained from the collection, so only the balance is tuned.")
            self.documents, dims, scorer = len(docs), index.space.dims, bench.as_it_is(index)
            self.first = self.best = scorer(dims, constants)
        else:
            raise InputError(
                "The space cannot be retrained from the collection, so it cannot be tuned."
            )
        if isinstance(goal, SearchGoal):
            scores = {value: scorer(dims, constants._replace(balance=value)) for value in _BALANCES}
            self._choose("balance", constants.balance, scores)

    def _tune_space(
        self, bench: Bench, settings: Settings, constants: Constants
    ) -> tuple[int, Scorer]:
        total = sum(map(len, _CHOICES.values())) + 1
        with warnings.catch_warnings(), progress.stage("Trying settings", total) as advance:
            warnings.simplefilter(
                "ignore", EigentextWarning
            )  # a trial's rank is not the user's concern
            dims, scorer = bench.train(settings)
            self.first = self.best = scorer(dims, constants)
            for name, values in _CHOICES.items():
                scores = {}
                for value in values:
                    advance(1)
                    if value != getattr(settings, name):
                        try:
                            found, trial = bench.train(replace(settings, **{name: value}))
                        except InputError:  # such as pruning that leaves nothing
                            continue
                        scores[value] = trial(found, constants)
                settings = replace(
                    settings, **{name: self._choose(name, getattr(settings, name), scores)}
                )
            if settings.method != "lsi":  # only the SVD orders its dimensions
                return bench.train(settings)
            most, scorer = bench.train(replace(settings, dims=min(3 * dims, max(_DIMS[-1], dims))))
            scores = {size: scorer(size, constants) for size in _DIMS if size <= most}
            return min(self._choose("dims", dims, scores), most), scorer

    def _choose(self, setting: str, present: Any, scores: dict[Any, Array]) -> Any:
        scores = {**scores, present: self.best}
        used = ~self.held_out
        value = max(scores, key=lambda value: scores[value][used].mean())
        gains = (scores[value] - self.best)[used]
        if gains.mean() > _standard_error(gains):
            self.changes[setting], self.best = value, scores[value]
        else:
            value = present
        in_order = sorted(scores) if all(isinstance(key, int | float) for key in scores) else scores
        for key in in_order:
            means = float(scores[key][used].mean()), float(scores[key][self.held_out].mean())
            self.trials.append(Trial(setting, key, *means, chosen=key == value))
        return value


def _standard_error(differences: Array) -> float:
    return float(differences.std(ddof=1) / np.sqrt(len(differences)))
