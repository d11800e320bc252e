"""Alerts: recorded in the commit that adds their documents, and kept until they are delivered."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, starmap
from typing import Any, Literal, NamedTuple

import orjson
from xxhash import xxh3_128_hexdigest

from eigentext.alerts.profile import BATCH_CHARACTERS
from eigentext.alerts.profiles import PROFILES, Profiles
from eigentext.alerts.repeats import REMEMBERED, find_repeats
from eigentext.alerts.users import DEFAULT_USER, kind_of, texts_by_id, users_with
from eigentext.collection.collection import Collection
from eigentext.collection.report import Report
from eigentext.collection.update import add
from eigentext.core.batches import batches_by_size
from eigentext.core.clock import now
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.document import indexed_text
from eigentext.readers.sources import Source


class Found(NamedTuple):
    """A match that is not yet an alert."""

    profile: str
    document: str
    text: str
    score: float


@dataclass(frozen=True)
class Alert:
    """A new document that reached a profile's threshold.

    Attributes:
        id: The same for the same user, profile, document and text, however often it is sent.
        document: The document's id.
        time: When it was recorded, in UTC.
        status: A held alert nearly duplicates an earlier one, and is not delivered.
        repeats: The id of that earlier alert.
    """

    id: str
    user: str
    profile: str
    document: str
    title: str
    score: float
    time: str
    status: Literal["pending", "delivered", "held"]
    repeats: str | None


class Inbox:
    """One user's alerts, oldest first."""

    def __init__(self, docs: Collection, user: str = DEFAULT_USER) -> None:
        self.docs, self.user = docs, user
        self._alerts = docs.saved(kind_of("alerts", user))
        self._outbox = docs.saved(kind_of("outbox", user))

    def alerts(self, profile: str | None = None) -> Records[Alert]:
        records = self._alerts.to_dict().items()
        return Records(
            self._described({id: r for id, r in records if profile in (None, r["profile"])})
        )

    def pending(self) -> Records[Alert]:
        return Records(
            self._described({id: r for id in list(self._outbox) if (r := self._alerts.get(id))})
        )

    def deliver(self, send: Callable[[Alert], object]) -> int:
        """Send the pending alerts in order, and return how many.

        An alert stays pending until `send` has returned. So after a crash one may come twice,
        with the same id, but none is lost.
        """
        pending = self.pending()
        for alert in pending:
            send(alert)
            with self.docs.store.database.transaction(write=True, durable=False):
                self._outbox.discard([alert.id])
        return len(pending)

    def clear(self) -> int:
        """Forget all but the pending alerts, and return how many."""
        done = set(self._alerts) - set(self._outbox)
        self._alerts.discard(done)
        return len(done)

    def dismiss(self, ids: Iterable[str]) -> int:
        """Forget these alerts, pending or not, and return how many there were."""
        known = set(ids) & set(self._alerts)
        with self.docs.store.database.transaction(write=True):
            self._outbox.discard(known)
            self._alerts.discard(known)
        return len(known)

    def prepare(self, found: Sequence[Found]) -> Callable[[], None]:
        """Get ready to record these in a coming commit."""
        known = self._alerts.to_dict()
        sent: dict[str, dict[str, str]] = {}  # by document, the id of each profile's alert
        for id, record in known.items():
            if not record["repeats"]:
                sent.setdefault(record["document"], {})[record["profile"]] = id
        with self.docs.store.reading() as catalogue:
            texts = texts_by_id(catalogue, list(sent)[-REMEMBERED:])
        reported = [(texts[document], own) for document, own in sent.items() if document in texts]
        time, records = now(), {}
        for (document, text), matches in groupby(found, lambda match: (match.document, match.text)):
            reported.append((text, {}))
            for profile, _, _, score in matches:
                if (id := _alert_id(self.user, profile, document, text)) not in known:
                    reported[-1][1][profile] = id
                    about = {"profile": profile, "document": document}
                    records[id] = {**about, "score": score, "time": time, "repeats": None}
        repeats = find_repeats([text for text, _ in reported], [[*ids] for _, ids in reported])
        for (place, profile), earlier in repeats.items():
            if (id := reported[place][1][profile]) in records:
                records[id]["repeats"] = reported[earlier][1][profile]
        return partial(self._record, records)

    def _record(self, records: dict[str, Any]) -> None:
        about = {id: record["document"] for id, record in records.items()}
        self._alerts.set_about(records, about)
        to_send = {id: True for id, record in records.items() if not record["repeats"]}
        self._outbox.set_about(to_send, about)

    def _described(self, records: dict[str, Any]) -> list[Alert]:
        """Titles are looked up and not stored, so none outlives its document."""
        pending = set(self._outbox)
        with self.docs.store.reading() as catalogue:
            versions = catalogue.versions({record["document"] for record in records.values()})
            titles = dict(catalogue.headings([v.key for v in versions.values()]).values())
        return [
            Alert(
                id=id,
                user=self.user,
                title=titles.get(record["document"], ""),
                status="held" if record["repeats"] else "pending" if id in pending else "delivered",
                **record,
            )
            for id, record in records.items()
        ]


def add_with_alerts(
    docs: Collection, source: Source, *, threads: int | None = None, **options: Any
) -> Report:
    """Like `Collection.add`, and record every user's alerts in the same commit."""
    with use_threads(threads):
        report = add(docs.store, source, options, partial(_prepare_alerts, docs))
    report.raise_warnings()
    return report


def _prepare_alerts(docs: Collection, keys: range) -> Callable[[], None]:
    with docs.store.reading() as catalogue:
        users = users_with(catalogue, PROFILES) if keys else []
    sieves = {user: Profiles(docs, user).sieve() for user in users}
    found: dict[str, list[Found]] = {user: [] for user in users}
    for ids, texts in _arrivals(docs, keys) if users else ():
        for user, sieve in sieves.items():
            matches = sieve.scorer.matches(texts, sieve.thresholds)
            for row, place, score in zip(*(part.tolist() for part in matches), strict=True):
                found[user].append(Found(sieve.profiles[place].name, ids[row], texts[row], score))
    steps = [Inbox(docs, user).prepare(matches) for user, matches in found.items() if matches]

    def record() -> None:
        for step in steps:
            step()

    return record


def _arrivals(docs: Collection, keys: range) -> Iterator[tuple[list[str], list[str]]]:
    """Batches of ids and texts. Of an id that came twice, only the last text is stored."""
    with docs.store.reading() as catalogue:
        last = {id: key for key, (id, _) in sorted(catalogue.headings(list(keys)).items())}
        ids = sorted(last, key=last.__getitem__)
        texts = starmap(indexed_text, catalogue.texts_of(list(last.values())))
        pairs = zip(ids, texts, strict=True)
        for batch in batches_by_size(pairs, lambda pair: len(pair[1]), BATCH_CHARACTERS):
            yield [id for id, _ in batch], [text for _, text in batch]


def _alert_id(user: str, profile: str, document: str, text: str) -> str:
    return xxh3_128_hexdigest(orjson.dumps([user, profile, document, text]))
