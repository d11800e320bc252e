"""Following one topic through a long document, or through dated documents."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array
from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.errors import InputError, plural, warn
from eigentext.organize.nearness import Nearness
from eigentext.organize.segments import distinctive_words, pages_at, segments_of
from eigentext.organize.selection import select
from eigentext.prepare.conversations import timestamp
from eigentext.search.duplicates import originals_among
from eigentext.search.filters import Where
from eigentext.search.mail import mail_among
from eigentext.search.query import Query
from eigentext.store.catalogue import Catalogue
from eigentext.store.fields import field_values
from eigentext.store.index import Index
from eigentext.text.counting import count_terms
from eigentext.text.quotations import own_spans
from eigentext.text.sentences import sentence_spans

_OF_THE_BEST = 0.5  # the part of the best score that puts a text on the topic
_FAINTEST = 0.1
_MOST_PASSAGES = 5000


@dataclass(frozen=True)
class Stop:
    """A place where the topic comes up: the part `start:end` of a document.

    Attributes:
        sentence: The one there that is nearest the topic.
        new_terms: The weightiest words that no earlier stop has.
    """

    id: str
    date: Any
    page: int | None
    start: int
    end: int
    score: float
    sentence: str
    new_terms: list[str]


class TopicThread(Records[Stop]):
    """Stops in order of date, or of place in the one document."""

    def rows(self) -> list[dict[str, Any]]:
        return list(map(asdict, self))

    def fields(self, name: str = "thread") -> dict[str, dict[str, Any]]:
        """For `save_fields`: the position of each document's first stop, and its score."""
        stops = list(enumerate(self, 1))[::-1]
        scores = {stop.id: stop.score for _, stop in stops}
        return {name: {stop.id: place for place, stop in stops}, f"{name}_score": scores}


class _Place(NamedTuple):
    key: int
    start: int
    end: int
    score: float
    date: Any = None


def topic_thread(
    docs: Collection,
    query: str | Query,
    n: int | None = 20,
    *,
    id: str | None = None,
    date_field: str = "date",
    where: Where | None = None,
) -> TopicThread:
    """Where a topic comes up: in the document `id`, or else in all that have a date.

    If there are more than n places, they are cut into n stretches, and the best of each is given.
    """
    if n is not None:
        check_count("n", n)
    with use_threads(), docs.store.snapshot() as (catalogue, index):
        nearness = Nearness(catalogue, index, query)
        keys = select(catalogue, index, id, where)[1]
        if id is None:
            places = _in_time(catalogue, index, nearness, keys, date_field)
        else:
            places = _in_document(catalogue, index, nearness, int(keys[0]))
        if n is not None and len(places) > n:
            stretches = np.array_split(np.arange(len(places)), n)
            places = [max((places[at] for at in own), key=lambda p: p.score) for own in stretches]
        return _described(catalogue, index, nearness, places)


def _on_topic(scores: Array) -> list[int]:
    least = max(_OF_THE_BEST * scores.max(initial=0), _FAINTEST)
    places: list[int] = np.flatnonzero(scores >= least).tolist()
    return places


def _in_document(catalogue: Catalogue, index: Index, nearness: Nearness, key: int) -> list[_Place]:
    ((_, text),) = catalogue.texts_of([key])
    parts = segments_of(index.space, "", text)
    scores = nearness.of(count_terms([part.text for part in parts], index.space.settings))
    return [_Place(key, parts[at].start, parts[at].end, scores[at]) for at in _on_topic(scores)]


def _in_time(
    catalogue: Catalogue, index: Index, nearness: Nearness, keys: Array, date_field: str
) -> list[_Place]:
    """Each document's best passage. Of duplicates, only the earliest is kept."""
    try:
        dates = field_values(catalogue, date_field)
    except InputError as error:
        raise InputError(f"{error} Or name one long document to follow the topic in.") from None
    if not any(timestamp(date) is not None for date in dates.values()):
        raise InputError(f"The field {date_field!r} holds no dates such as 2020-03-31.")
    rows, scores, _ = nearness.best_passages(keys, _MOST_PASSAGES)
    best: dict[int, _Place] = {}
    for at in _on_topic(scores):
        key, start, end = (int(part[rows[at]]) for part in (index.keys, index.starts, index.ends))
        best.setdefault(key, _Place(key, start, end, scores[at], dates.get(key)))
    times = {key: time for key in best if (time := timestamp(best[key].date)) is not None}
    if len(times) < len(best):
        warn(f"Left out {plural(len(best) - len(times), 'document')} on the topic with no date.")
    originals = originals_among(catalogue, sorted(times)).rows.tolist()
    earliest: dict[int, _Place] = {}
    for key, original in sorted(
        zip(sorted(times), originals, strict=True), key=lambda p: times[p[0]]
    ):
        earliest.setdefault(original, best[key])
    return list(earliest.values())


def _described(
    catalogue: Catalogue, index: Index, nearness: Nearness, places: list[_Place]
) -> TopicThread:
    space, keys = index.space, sorted({place.key for place in places})
    stored = dict(zip(keys, catalogue.texts_of(keys), strict=True))
    headings, mail = catalogue.headings(keys), set(mail_among(catalogue, keys))
    own = []
    for key, start, end, _, _ in places:
        title, text = stored[key]
        spans = [(max(a, start), min(b, end)) for a, b in own_spans(text)] if key in mail else []
        own.append("\n\n".join(text[a:b] for a, b in spans if a < b) or text[start:end] or title)
    choices = [
        [text[a:b] for a, b in sentence_spans(text, space.settings.language)] or [""]
        for text in own
    ]
    scores = iter(nearness.of(count_terms((s for c in choices for s in c), space.settings)))
    thread = TopicThread()
    new_terms = distinctive_words(space, own, only_new=True)
    for (key, start, end, score, date), sentences, terms in zip(
        places, choices, new_terms, strict=True
    ):
        nearest, sentence = max(((next(scores), one) for one in sentences), key=lambda p: p[0])
        if key in mail and nearest < _FAINTEST:
            continue  # it only quotes the topic
        sentence = " ".join(sentence.split())
        (page,) = pages_at(stored[key][1], [start])
        score = round(float(score), 4)
        thread.append(Stop(headings[key][0], date, page, start, end, score, sentence, terms))
    return thread
