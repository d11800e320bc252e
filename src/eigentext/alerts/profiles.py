"""One user's saved profiles: defining them, refining them, and keeping them calibrated."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import orjson
from xxhash import xxh3_64_hexdigest

from eigentext.alerts.calibration import calibrated_threshold, threshold_for_rate
from eigentext.alerts.profile import Interest, Scorer
from eigentext.alerts.users import DEFAULT_USER, checked_name, kind_of, texts_by_id
from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array
from eigentext.core.options import check_share, did_you_mean
from eigentext.core.parallel import slices
from eigentext.core.records import Records, Tabular
from eigentext.document import indexed_text
from eigentext.errors import InputError, NotFoundError, StorageError, some_of, warn
from eigentext.prepare.passages import LONGEST_WHOLE
from eigentext.readers.judged import read_queries
from eigentext.readers.tables import TableSource
from eigentext.space.space import Space
from eigentext.store.saved import Saved

Signal = Literal["relevant", "irrelevant", "saved", "opened"]
PROFILES = "profiles"
_WEIGHTS = {"relevant": 1.0, "irrelevant": -1.0, "saved": 0.5, "opened": 0.2}
_JUDGMENTS = ("relevant", "irrelevant")
_SAMPLE = 5000  # documents of the collection to calibrate on
_MOST_FEEDBACK = 200  # of each signal, the latest
_FOLDS = 5
_PROFILES_AT_ONCE = 200
_NEARLY = 0.75  # of the threshold: a document this near counts for a profile when it is opened
_NEW: dict[str, Any] = {
    "words": "",
    "examples": [],
    "counterexamples": [],
    "threshold": None,
    "rate": None,
}


@dataclass(frozen=True)
class SavedProfile:
    """A profile as its user sees it.

    Attributes:
        threshold: The score from which a document is an alert.
        chosen_by: "calibration", "rate" or "user".
        share: The share of the collection's documents that reach it.
        examples: How many example texts and relevant documents it has.
        feedback: What is known of stored documents, by id.
    """

    name: str
    words: str
    threshold: float
    chosen_by: str
    share: float
    examples: int
    feedback: dict[str, Signal]


@dataclass(frozen=True)
class Sieve:
    """Profiles, ready to score with in the collection's present space."""

    profiles: list[SavedProfile]
    scorer: Scorer

    @property
    def thresholds(self) -> Array:
        return np.array([profile.threshold for profile in self.profiles])


class Profiles(Tabular):
    """The profiles that one user keeps in a collection.

    Only words, texts and ids are stored. Thresholds are worked out again whenever the space,
    a profile or its feedback has changed, or the collection has doubled.
    """

    def __init__(self, docs: Collection, user: str = DEFAULT_USER) -> None:
        self.docs, self.user = docs, user
        self._saved = docs.saved(kind_of(PROFILES, user))
        self._calibrations = docs.saved(kind_of("thresholds", user))

    def save(
        self,
        name: str,
        words: str | None = None,
        *,
        examples: Iterable[str] = (),
        counterexamples: Iterable[str] = (),
        like: Iterable[str] = (),
        unlike: Iterable[str] = (),
        threshold: float | Literal["auto"] | None = None,
        rate: float | None = None,
    ) -> SavedProfile:
        """Make a profile, or refine one. What is not given stays as it is.

        Args:
            words: What it is about. They replace its earlier words.
            examples: Texts of the kind wanted, which are added to it.
            counterexamples: Texts that are not wanted.
            like: The ids of stored documents of the kind wanted.
            unlike: The ids of those that are not.
            threshold: A fixed threshold from 0 to 1, or "auto" to calibrate it again.
            rate: Set the threshold so that about this share of all documents reach it.
        """
        definition = {**self._saved.get(checked_name("profile", name), _NEW)}
        definition["words"] = definition["words"] if words is None else words
        for own, other, given in (
            ("examples", "counterexamples", _listed(examples)),
            ("counterexamples", "examples", _listed(counterexamples)),
        ):
            definition[own] = list(dict.fromkeys([*definition[own], *given]))
            definition[other] = [text for text in definition[other] if text not in given]
        definition |= _threshold_choice(threshold, rate)
        judged: dict[str, Signal] = dict.fromkeys(_listed(like), "relevant")
        if both := [id for id in _listed(unlike) if id in judged]:
            raise InputError(f"Given as both relevant and irrelevant: {some_of(both)}.")
        judged |= dict.fromkeys(_listed(unlike), "irrelevant")
        with self.docs.store.reading() as catalogue:
            catalogue.keys_of(list(judged))
        self._store({name: definition}, judged)
        return self[name]

    def save_many(self, words: Mapping[str, str]) -> Records[SavedProfile]:
        """Make profiles of words, by name, in one commit."""
        saved = self._saved.to_dict()
        self._store(
            {
                checked_name("profile", n): saved.get(n, _NEW) | {"words": w}
                for n, w in words.items()
            },
            {},
        )
        return Records(self.sieve(list(words)).profiles)

    def save_topics(self, source: TableSource) -> Records[SavedProfile]:
        """Make a profile of each topic in a TREC file, or of each row in a table of queries."""
        return self.save_many(read_queries(source, described=True))

    def delete(self, name: str) -> None:
        """Its alerts stay."""
        self._definitions([name])
        with self.docs.store.changing():
            self._feedback(name).clear()
            for saved in (self._saved, self._calibrations):
                saved.discard([name])

    def __getitem__(self, name: str) -> SavedProfile:
        return self.sieve([name]).profiles[0]

    def __iter__(self) -> Iterator[SavedProfile]:
        return iter(self.sieve().profiles)

    def __len__(self) -> int:
        return len(self._saved)

    def notice(self, ids: Sequence[str], signal: Literal["opened", "saved"]) -> None:
        """Count documents as weak examples for the profiles that they match, or nearly match."""
        if not len(self):
            return
        sieve = self.sieve()
        with self.docs.store.reading() as catalogue:
            texts = texts_by_id(catalogue, ids)
        ids, found = list(texts), sieve.scorer.matches(texts.values(), _NEARLY * sieve.thresholds)
        with self.docs.store.changing():
            for row, place in zip(*found[:2], strict=True):
                profile = sieve.profiles[place]
                if profile.feedback.get(ids[row], "opened") == "opened":
                    self._feedback(profile.name).set_many({ids[row]: signal})

    def forget_noticed(self, ids: Iterable[str] | None = None) -> None:
        """Undo what opening and saving documents did. Judgments stay."""
        only = None if ids is None else set(ids)
        for feedback in map(self._feedback, list(self._saved)):
            noticed = {id for id, signal in feedback.to_dict().items() if signal not in _JUDGMENTS}
            if noticed := noticed if only is None else noticed & only:
                feedback.discard(noticed)

    def sieve(self, names: Sequence[str] = ()) -> Sieve:
        """The profiles named, or all of them."""
        definitions, space = self._definitions(names), self.docs.space
        with self.docs.store.reading() as catalogue:
            kinds = set(catalogue.saved_kinds("feedback:"))
        feedback = {
            name: self._feedback(name).to_dict()
            if kinds and kind_of("feedback", self.user, name) in kinds
            else {}
            for name in definitions
        }
        with self.docs.store.reading() as catalogue:
            texts = texts_by_id(catalogue, {id for own in feedback.values() for id in own})
            state = catalogue.manifest().space, catalogue.count().bit_length()
        interests = {n: _interest(d, feedback[n], texts) for n, d in definitions.items()}
        bases = {
            name: xxh3_64_hexdigest(
                orjson.dumps([state, d["threshold"], d["rate"], *interests[name]])
            )
            for name, d in definitions.items()
        }
        known = self._calibrations.to_dict()
        if stale := [name for name in bases if known.get(name, {}).get("basis") != bases[name]]:
            sample = self._sample()
            for part in slices(len(stale), _PROFILES_AT_ONCE):
                own = stale[part]
                found = _calibrate(space, sample, [(definitions[n], interests[n]) for n in own])
                known |= {n: {**new, "basis": bases[n]} for n, new in zip(own, found, strict=True)}
            with suppress(StorageError):  # on a read-only disk they are worked out each time
                self._calibrations.set_many({name: known[name] for name in stale})
        profiles = [
            SavedProfile(
                name,
                definition["words"],
                known[name]["threshold"],
                "user"
                if definition["threshold"]
                else "rate"
                if definition["rate"]
                else "calibration",
                known[name]["share"],
                sum(weight == 1 for _, weight in interests[name].texts),
                {id: signal for id, signal in feedback[name].items() if id in texts},
            )
            for name, definition in definitions.items()
        ]
        scorer = Scorer(space, list(interests.values()))
        if empty := [
            name for name, has in zip(definitions, scorer.has_words, strict=True) if not has
        ]:
            warn(f"No words or examples are left in {some_of(empty)}. Give some, or delete it.")
        return Sieve(profiles, scorer)

    def _store(self, definitions: dict[str, Any], judged: dict[str, Signal]) -> None:
        interests = []
        for name, definition in definitions.items():
            feedback = self._feedback(name).to_dict() | judged
            with self.docs.store.reading() as catalogue:
                interests.append(_interest(definition, feedback, texts_by_id(catalogue, feedback)))
        for name, has in zip(
            definitions, Scorer(self.docs.space, interests).has_words, strict=True
        ):
            if not has:
                raise InputError(
                    f"The profile {name!r} needs words or examples, and not only stop words."
                )
        with self.docs.store.changing():
            self._saved.set_many(definitions)
            for name in definitions if judged else ():
                self._feedback(name).set_many(judged)

    def _definitions(self, names: Sequence[str]) -> dict[str, Any]:
        saved = self._saved.to_dict()
        for name in names:
            if name not in saved:
                hint = did_you_mean(name, list(saved)[:20]) if saved else ""
                raise NotFoundError(f"There is no profile {name!r}.{hint}")
        return {name: saved[name] for name in names} if names else saved

    def _feedback(self, name: str) -> Saved:
        return self.docs.saved(kind_of("feedback", self.user, name), by_document=True)

    def _sample(self) -> list[str]:
        with self.docs.store.reading() as catalogue:
            keys = np.random.default_rng(0).permutation(catalogue.keys())[:_SAMPLE].tolist()
            return [
                indexed_text(*parts)[: 10 * LONGEST_WHOLE] for parts in catalogue.texts_of(keys)
            ]


def _listed(values: Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(map(str, values))


def _threshold_choice(threshold: float | str | None, rate: float | None) -> dict[str, Any]:
    if threshold is not None and rate is not None:
        raise InputError("Give a threshold or a rate, not both.")
    if threshold == "auto":
        return {"threshold": None, "rate": None}
    choice = {"threshold": threshold, "rate": rate}
    for name, value in choice.items():
        if value is not None:
            check_share(name, value)
            return choice | {name: float(value)}
    return {}


def _interest(
    definition: Mapping[str, Any], feedback: Mapping[str, Signal], texts: Mapping[str, str]
) -> Interest:
    weighted = [(text, 1.0) for text in definition["examples"]]
    weighted += [(text, -1.0) for text in definition["counterexamples"]]
    for signal, weight in _WEIGHTS.items():
        ids = [id for id, given in feedback.items() if given == signal and id in texts]
        weighted += [(texts[id], weight) for id in ids[-_MOST_FEEDBACK:]]
    return Interest(definition["words"], weighted)


def _calibrate(
    space: Space, sample: list[str], profiles: list[tuple[Mapping[str, Any], Interest]]
) -> list[dict[str, float]]:
    scores = Scorer(space, [interest for _, interest in profiles]).scores(sample)
    rows: dict[str, list[int]] = {}
    for row, text in enumerate(sample):
        rows.setdefault(text, []).append(row)
    results = []
    for column, (definition, interest) in zip(scores.T, profiles, strict=True):
        # A profile's own examples score as no new document will.
        background = np.delete(
            column, [r for text, _ in interest.texts for r in rows.get(text, ())]
        )
        if definition["rate"]:
            threshold = threshold_for_rate(background, definition["rate"])
        else:
            threshold = definition["threshold"] or calibrated_threshold(
                background, *_held_out_scores(space, interest)
            )
        share = np.count_nonzero(background >= threshold) / max(len(background), 1)
        results.append({"threshold": threshold, "share": share})
    return results


def _held_out_scores(space: Space, interest: Interest) -> tuple[Array, Array]:
    """The scores of the relevant and the irrelevant texts, each by a profile made without it."""
    judged = [pair for pair in interest.texts if abs(pair[1]) == 1]
    if not judged:
        return np.zeros(0), np.zeros(0)
    noticed = [pair for pair in interest.texts if abs(pair[1]) < 1]
    folds = np.arange(len(judged)) % _FOLDS
    scorer = Scorer(
        space,
        [
            Interest(interest.words, noticed + [judged[i] for i in np.flatnonzero(folds != fold)])
            for fold in range(folds.max() + 1)
        ],
    )
    scores = scorer.scores([text for text, _ in judged])[np.arange(len(judged)), folds]
    signs = np.array([weight for _, weight in judged]) * np.array(scorer.has_words)[folds]
    return scores[signs > 0], scores[signs < 0]
