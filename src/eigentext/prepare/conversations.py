"""Which messages answer which: by their headers or, without those, by subject, people and date."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from eigentext.text.quotations import base_subject, is_reply

_LONGEST_SILENCE = 90 * 24 * 3600  # seconds, after which a subject may have been used again
_LOOK_BACK = 50  # messages of one subject
_ADDRESS = re.compile(r"""(?<![^\s<>,;"'()])[^\s<>,;"'()@]++@[^\s<>,;"'()]+""")


class Message(NamedTuple):
    """What a document's title and fields say of it as mail."""

    id: str
    subject: str
    message_id: str
    answers: list[str]  # message ids, the nearest first
    senders: frozenset[str]
    recipients: frozenset[str]
    time: float | None
    attached_to: str

    @classmethod
    def of(cls, id: str, title: str, fields: Mapping[str, Any]) -> Self:
        """The fields are those of the mail reader, or the headers' own names, as in an export."""
        named = {re.sub(r"[-_ ]", "", name).lower(): value for name, value in fields.items()}

        def text(*names: str) -> str:
            values = [named[name] for name in names if named.get(name)]
            return ", ".join(str(v) for x in values for v in (x if isinstance(x, list) else [x]))

        def people(listed: str) -> frozenset[str]:
            names = _ADDRESS.findall(listed) or re.split(r"[,;]", listed)
            return frozenset(name.strip().casefold() for name in names) - {""}

        def message_ids(name: str) -> list[str]:
            return re.findall(r"<([^<>\s]+)>", text(name)) or re.findall(r"[^\s,;]+", text(name))

        return cls(
            id,
            text("subject") or title,
            next(iter(message_ids("messageid")), ""),
            [*message_ids("inreplyto")[:1], *reversed(message_ids("references"))],
            people(text("sender") or text("from")),
            people(text("recipients", "to", "cc")),
            timestamp(text("date") or text("sent")),
            text("parent") if "path" in fields else "",
        )

    @property
    def is_mail(self) -> bool:
        has_parties = bool(self.senders and self.recipients)
        return bool(self.message_id or self.answers) or has_parties or is_reply(self.subject)


class Threads(NamedTuple):
    """For each message: its conversation's first message, and the one that it answers, or -1."""

    firsts: list[int]
    parents: list[int]
    order: list[int]  # all messages, the earliest first


def timestamp(value: Any) -> float | None:
    """The moment that an ISO 8601 date, month or year stands for. With no zone it is in UTC."""
    text = str(value)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text + {4: "-01-01", 7: "-01"}.get(len(text), ""))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def find_threads(messages: Sequence[Message]) -> Threads:
    def earliness(row: int) -> tuple[Any, ...]:
        own = messages[row]
        return own.time is None, own.time, len(own.answers), is_reply(own.subject)

    order = sorted(range(len(messages)), key=earliness)
    by_id = {message.id: row for row, message in enumerate(messages)}
    by_message_id = {messages[row].message_id: row for row in reversed(order)}
    by_subject: dict[str, list[int]] = {}
    sets, parents = _Sets(), [-1] * len(messages)
    for row in order:
        message = messages[row]
        # An id joins those that name it even if its own message is missing.
        for message_id in filter(None, [message.message_id, *message.answers]):
            sets.join(row, message_id)
        known = (by_message_id.get(message_id, row) for message_id in message.answers)
        parents[row] = next((other for other in known if other != row), -1)
        if message.attached_to in by_id:
            parents[row] = by_id[message.attached_to]
        elif subject := base_subject(message.subject).casefold():
            earlier = by_subject.setdefault(subject, [])
            if not message.answers and is_reply(message.subject):
                latest = reversed(earlier[-_LOOK_BACK:])
                parents[row] = next((r for r in latest if _may_answer(message, messages[r])), -1)
            earlier.append(row)
        if parents[row] >= 0:
            sets.join(row, parents[row])
        if message.time is None and not (message.answers or message.attached_to):
            parents[row] = -1  # the subject shows the conversation, but not the place in it
    firsts: dict[int | str, int] = {}
    for row in sorted(order, key=lambda row: parents[row] >= 0):
        firsts.setdefault(sets.find(row), row)
    return Threads([firsts[sets.find(row)] for row in range(len(messages))], parents, order)


def _may_answer(reply: Message, earlier: Message) -> bool:
    if reply.time and earlier.time and reply.time - earlier.time > _LONGEST_SILENCE:
        return False
    knows_parties = reply.senders and earlier.recipients
    return not knows_parties or bool(reply.senders & (earlier.senders | earlier.recipients))


class _Sets:
    """Disjoint sets of rows and message ids."""

    def __init__(self) -> None:
        self._above: dict[int | str, int | str] = {}

    def find(self, item: int | str) -> int | str:
        above = self._above
        while (parent := above.get(item, item)) != item:
            above[item] = grandparent = above.get(parent, parent)
            item = grandparent
        return item

    def join(self, item: int | str, other: int | str) -> None:
        self._above[self.find(item)] = self.find(other)


def reading_order(messages: list[Message], threads: Threads) -> list[int]:
    """First messages, then the others by time, each followed by what is attached to it."""
    place = {row: (threads.firsts[row] != row, at) for at, row in enumerate(threads.order)}

    def key(row: int) -> tuple[Any, ...]:
        is_attached = bool(messages[row].attached_to) and threads.parents[row] >= 0
        return place[threads.parents[row] if is_attached else row], is_attached

    return sorted(threads.order, key=key)
