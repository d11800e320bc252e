"""E-mail in conversations, and which of the messages must be read to have read it all."""

from dataclasses import dataclass
from typing import Any

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.organize.selection import select
from eigentext.prepare.conversations import reading_order
from eigentext.prepare.wording import Wording
from eigentext.search.filters import Where
from eigentext.search.mail import mailbox
from eigentext.text.quotations import base_subject

_NEXT = 20
_TELLING = 10  # words


@dataclass(frozen=True)
class Conversation:
    """Messages that answer each other, with their attachments.

    Attributes:
        ids: The first message and then the others, in order of time.
        parents: For each id, the message that it answers or is attached to, if that is here.
        inclusive: The ids to read: each of the others is quoted, word for word, in one of these.
    """

    subject: str
    ids: list[str]
    parents: dict[str, str]
    inclusive: list[str]


class Conversations(Records[Conversation]):
    """The longest first. A message that nobody answered is a conversation of one."""

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"conversation": each.ids[0], "subject": each.subject, "id": id, "position": position}
            | {"answers": each.parents.get(id), "inclusive": id in inclusive}
            for each in self
            for inclusive in [set(each.inclusive)]
            for position, id in enumerate(each.ids, 1)
        ]

    def fields(self, name: str = "conversation") -> dict[str, dict[str, Any]]:
        """For `save_fields`: the first message's id, the position, and whether it is inclusive."""
        rows = self.rows()
        names = {name: "conversation"} | {f"{name}_{key}": key for key in ("position", "inclusive")}
        return {field: {row["id"]: row[key] for row in rows} for field, key in names.items()}


def conversations(docs: Collection, *, where: Where | None = None) -> Conversations:
    """Group the collection's mail. With `where`, only messages that pass it are listed."""
    with use_threads(), docs.store.snapshot() as (catalogue, index):
        keys, messages, threads, _ = mailbox(catalogue, index)
        wanted = set(select(catalogue, index, None, where)[1].tolist())
        members: dict[int, list[int]] = {}
        for row in reading_order(messages, threads):
            if keys[row] in wanted:
                members.setdefault(threads.firsts[row], []).append(row)
        joined = sorted(row for rows in members.values() if len(rows) > 1 for row in rows)
        stored = catalogue.texts_of([keys[row] for row in joined])
        wording = Wording(text for _, text in stored)
    places = {row: place for place, row in enumerate(joined)}
    found = Conversations()
    for rows in sorted(members.values(), key=len, reverse=True):
        ids = {row: messages[row].id for row in rows}
        parents = {row: threads.parents[row] for row in rows if threads.parents[row] in ids}
        quoted = _quoted({row: wording[places[row]] for row in rows if row in places}, parents)
        # An attachment is read whatever quotes it, and so is the message that brought it.
        attached = [row for row in parents if messages[row].attached_to]
        quoted -= {*attached, *map(parents.get, attached)}
        found.append(
            Conversation(
                base_subject(messages[rows[0]].subject),
                list(ids.values()),
                {ids[row]: ids[parent] for row, parent in parents.items()},
                [id for row, id in ids.items() if row not in quoted],
            )
        )
    return found


def _quoted(words: dict[int, Array], parents: dict[int, int]) -> set[int]:
    """The messages whose words, all and in order, a reply or one of the next few has too."""
    rows, data = list(words), {row: own.tobytes() for row, own in words.items()}
    place = {row: at for at, row in enumerate(rows)}
    pairs = [(parent, row) for row, parent in parents.items() if place[parent] < place[row]]
    pairs += [(row, later) for row, at in place.items() for later in rows[at + 1 : at + _NEXT]]
    # A few words, such as "Thanks", can be in another message by chance.
    return {
        row
        for row, later in pairs
        if len(words[row]) >= (1 if parents.get(later) == row else _TELLING)
        and data[row] in data[later]
    }
