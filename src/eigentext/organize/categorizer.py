"""Labelling texts from examples."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import numpy as np

from eigentext import progress
from eigentext.core import options as option_tools
from eigentext.core.arrays import Array, Vectors
from eigentext.core.parallel import slices, use_threads
from eigentext.core.records import Records
from eigentext.errors import InputError, plural, warn
from eigentext.organize.calibration import Calibration, calibrate, held_out_scores
from eigentext.organize.features import Features
from eigentext.organize.likeness import Likeness
from eigentext.organize.linear import train
from eigentext.space.space import Space
from eigentext.text.analysis import Text

_LIKELY = 0.35  # F1 is best a little below one half
_DOUBT = 3  # a label is suspect if another is this many times as likely
_MOST_ROUNDS = 4
_REASONS = 3
_MOST_LABELS = 2000
_BLOCK = 10_000  # texts scored at a time
_ENOUGH_TO_CALIBRATE = 1000


@dataclass(frozen=True, kw_only=True)
class CategoryOptions:
    """How to categorise.

    Attributes:
        min_confidence: Give no label that is less likely than this, from 0 to 1.
        min_similarity: Give a label only to texts this near one of its examples, as a cosine.
            By default, only texts on quite another subject go without.
        refine: Leave out the examples that look mislabelled, in rounds, before learning.
    """

    min_confidence: float = 0.0
    min_similarity: float | None = None
    refine: bool = False

    def __post_init__(self) -> None:
        for name in ("min_confidence", "min_similarity"):
            if getattr(self, name) not in (0, None):
                option_tools.check_share(name, getattr(self, name))


@dataclass(frozen=True)
class Example:
    """An example that speaks for a label. `id` is its position unless `fit` was given ids."""

    id: Any
    label: Any
    similarity: float


@dataclass(frozen=True)
class Prediction:
    """Labels, likeliest first, and the probability of each. None at all means none of these."""

    labels: list[Any]
    confidences: list[float]
    examples: list[Example]


@dataclass(frozen=True)
class Suspect:
    """An example whose labels the other examples contradict, and how likely their suggestion is."""

    id: Any
    labels: list[Any]
    suggested: Any
    confidence: float


class Categorizer:
    """Learns categories from examples. The keywords are those of `CategoryOptions`.

    Example:
        >>> texts = ["car engine", "automobile engine", "apple pie", "pear pie"]
        >>> categorizer = Categorizer(Space.train(texts, dims=2))
        >>> categorizer.fit(["car", "apple"], ["motors", "food"]).predict(["pear", "zeppelin"])
        ['food', None]

    Attributes:
        labels: The labels that it has learned.
        several: Whether a text can have more than one.
        dropped: The examples that `refine` left out.
    """

    def __init__(self, space: Space, **options: Any) -> None:
        self.space = space
        self.options = option_tools.parse(CategoryOptions, options)
        self.labels: list[Any] = []
        self.several = False
        self.dropped: list[Suspect] = []

    def fit(
        self, texts: Iterable[Text], labels: Iterable[Any], ids: Iterable[Any] | None = None
    ) -> Self:
        """Learn from a label, or a list of labels, for each text. None or [] is none of these."""
        with use_threads():
            return self.fit_features(Features.of(self.space, texts), labels, ids)

    def predict(self, texts: Iterable[Text]) -> list[Any]:
        """A label or None for each text, or a list of labels if the examples had lists."""
        with use_threads():
            predictions = self.predict_features(Features.of(self.space, texts), explained=False)
        if self.several:
            return [prediction.labels for prediction in predictions]
        return [next(iter(prediction.labels), None) for prediction in predictions]

    def explain(self, texts: Iterable[Text]) -> Records[Prediction]:
        """Like `predict`, with confidences and the nearest examples."""
        with use_threads():
            return self.predict_features(Features.of(self.space, texts))

    def suspects(self) -> Records[Suspect]:
        """The examples that look mislabelled, surest first."""
        self._require_fit()
        if self.options.refine:
            return Records(self.dropped)
        with use_threads():
            chances = self._held_out_chances()
        return Records(self._described(self._doubted(chances), chances))

    def fit_features(
        self, features: Features, labels: Iterable[Any], ids: Iterable[Any] | None = None
    ) -> Self:
        vars(self).pop("_machines", None)
        given = list(labels)
        if len(given) != len(features):
            counts = f"{plural(len(features), 'text')} but {plural(len(given), 'label')}"
            raise InputError(f"There are {counts}. Give a label, or a list of them, for each text.")
        self.several = any(map(_is_list, given))
        self._ids = list(range(len(given)) if ids is None else ids)
        self._features = features
        self._set_targets(given)
        self._trusted = features.has_words
        if not self._targets[self._trusted, : len(self.labels)].any():
            raise InputError("No example with a label has a word that the space knows.")
        if wordless := int(np.count_nonzero(~self._trusted)):
            warn(f"Left out {plural(wordless, 'example')} with no word that the space knows.")
        vars(self).pop("_calibration", None)
        with progress.stage("Learning the categories"):
            self.dropped = self._refine() if self.options.refine else []
            trusted = self._trusted
            self._machines = train(features[trusted], self._targets[trusted], not self.several)
        self._likenesses = {
            column: Likeness(features.concepts[rows], features.breadths)
            for column in range(len(self.labels))
            if len(rows := self._rows_of(column))
        }
        return self

    def predict_features(self, features: Features, explained: bool = True) -> Records[Prediction]:
        self._require_fit()
        predictions: list[Prediction] = []
        with progress.stage("Categorising", len(features)) as advance:
            for block in slices(len(features), _BLOCK):
                predictions += self._predict_block(features[block], explained)
                advance(block.stop - block.start)
        return Records(predictions)

    def _predict_block(self, features: Features, explained: bool) -> list[Prediction]:
        scores = self._machines.scores(features)
        needs_odds = explained or self.several or self.options.min_confidence
        calibration = self._calibration if needs_odds else Calibration(exclusive=True)
        chances = calibration.probabilities(scores)
        chosen = self._chosen(chances) & features.has_words[:, None]
        found: list[list[tuple[float, Any, list[Example]]]] = [[] for _ in range(len(features))]
        for column, likeness in self._likenesses.items():
            rows = np.flatnonzero(chosen[:, column])
            rows = rows[likeness.admits(features.concepts[rows], self.options.min_similarity)]
            reasons = self._reasons(features.concepts[rows], column) if explained else repeat([])
            for row, chance, examples in zip(
                rows.tolist(), chances[rows, column].tolist(), reasons, strict=False
            ):
                found[row].append((chance, self.labels[column], examples))
        for own in found:
            own.sort(key=lambda item: -item[0])
        return [
            Prediction(
                [label for _, label, _ in own],
                [chance for chance, _, _ in own],
                [example for _, _, examples in own for example in examples],
            )
            for own in found
        ]

    def _set_targets(self, given: list[Any]) -> None:
        """A column for each label. Where there is one to a text, "none" may have a last one."""
        lists = [*map(label_list, given)]
        self.labels = list(dict.fromkeys(label for own in lists for label in own))
        self._has_negatives = not all(lists)
        if len(self.labels) + self._has_negatives < 2 or not self.labels:
            raise InputError(
                "Give examples of two labels or more, or of one label and of texts without it."
            )
        if len(self.labels) > _MOST_LABELS:
            raise InputError(
                f"The examples have {len(self.labels):,} different labels, and the limit is "
                f"{_MOST_LABELS:,}. Is that the right field or column?"
            )
        columns = {label: column for column, label in enumerate(self.labels)}
        none = [len(columns)] if self._has_negatives and not self.several else []
        self._targets = np.zeros((len(lists), len(columns) + len(none)), bool)
        for row, own in enumerate(lists):
            self._targets[row, [columns[label] for label in own] or none] = True

    def _chosen(self, chances: Array) -> Array:
        chosen: Array = np.zeros(chances.shape, bool)
        if not (self.several and self._has_negatives):
            chosen[np.arange(len(chances)), chances.argmax(axis=1)] = True
        if self.several:
            chosen |= chances >= _LIKELY
        return chosen & (chances >= self.options.min_confidence)

    def _reasons(self, concepts: Vectors, column: int) -> list[list[Example]]:
        places, cosines = self._likenesses[column].nearest(concepts, _REASONS)
        rows, label = self._rows_of(column)[places].tolist(), self.labels[column]
        return [
            [Example(self._ids[row], label, cosine) for row, cosine in zip(*own, strict=True)]
            for own in zip(rows, cosines.tolist(), strict=True)
        ]

    def _rows_of(self, column: int) -> Array:
        return np.flatnonzero(self._targets[:, column] & self._trusted)

    def _held_out(self, enough: int | None = None) -> tuple[Array, Calibration]:
        """Each example's scores from machines that did not see it, or those of `enough` of them."""
        features, targets, exclusive = self._features, self._targets, not self.several
        scores = held_out_scores(features, targets, exclusive, self._trusted, enough)
        usable = features.has_words & ~np.isnan(scores[:, 0])
        return scores, calibrate(scores[usable], targets[usable], exclusive)

    @cached_property
    def _calibration(self) -> Calibration:
        return self._held_out(_ENOUGH_TO_CALIBRATE)[1]

    def _doubted(self, chances: Array) -> Array:
        targets = self._targets
        own = np.where(
            targets.any(axis=1), (chances * targets).max(axis=1), 1 - chances.max(axis=1)
        )
        # A label with one or two examples has too few others to be judged by.
        judged = ~targets[:, targets.sum(axis=0) < 3].any(axis=1) & self._features.has_words
        doubted: Array = ((chances * ~targets).max(axis=1) > _DOUBT * own) & judged
        return doubted

    def _held_out_chances(self) -> Array:
        scores, calibration = self._held_out()
        return calibration.probabilities(scores)

    def _refine(self) -> list[Suspect]:
        """Each round judges every example again, so that one dropped wrongly can come back."""
        usable = self._features.has_words
        for _ in range(_MOST_ROUNDS):
            chances = self._held_out_chances()
            kept = usable & ~self._doubted(chances)
            # No label is refined away altogether.
            kept |= usable & self._targets[:, ~self._targets[kept].any(axis=0)].any(axis=1)
            changes, self._trusted = np.count_nonzero(kept != self._trusted), kept
            if changes <= len(kept) // 200:
                break
        return self._described(usable & ~kept, chances)

    def _described(self, doubted: Array, chances: Array) -> list[Suspect]:
        names, suspects = [*self.labels, None], []
        for row in np.flatnonzero(doubted):
            others = chances[row] * ~self._targets[row]
            own = np.flatnonzero(self._targets[row, : len(self.labels)])
            labels, suggested = [names[column] for column in own], names[others.argmax()]
            suspects.append(Suspect(self._ids[row], labels, suggested, float(others.max())))
        return sorted(suspects, key=lambda suspect: -suspect.confidence)

    def _require_fit(self) -> None:
        if "_machines" not in vars(self):
            raise InputError("The categorizer has no examples yet. Call fit(texts, labels) first.")


def label_list(labels: Any) -> list[Any]:
    """One label, several or none, as a list of plain values."""
    if isinstance(labels, set | frozenset):
        labels = sorted(labels, key=str)
    listed = list(labels) if _is_list(labels) else [labels]
    if not all(isinstance(label, Hashable) for label in listed):
        raise InputError("A label must be text, a number or a truth value.")
    return [_plain(label) for label in listed if not _is_missing(label)]


def _is_list(labels: Any) -> bool:
    return isinstance(labels, list | tuple | set | frozenset | np.ndarray)


def _is_missing(label: Any) -> bool:
    return label is None or label == "" or label != label  # a data frame's gap is NaN


def _plain(label: Any) -> Any:
    return label.item() if isinstance(label, np.generic) else label
