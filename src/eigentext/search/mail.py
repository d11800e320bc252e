"""A collection's documents, seen as mail."""

import json
import re
from typing import NamedTuple, cast

from eigentext.prepare.conversations import Message, Threads, find_threads
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index
from eigentext.text.quotations import base_subject, is_reply

# A quick test of a document's stored fields, which spares most of them the parsing.
_HEADER = re.compile(r'"(?:message.?id|in.?reply.?to|sender|from|subject|parent)":', re.I)


class Mailbox(NamedTuple):
    """The messages and what is attached to them.

    Attributes:
        first_keys: By the key of each, the key of its conversation's first message.
    """

    keys: list[int]
    messages: list[Message]
    threads: Threads
    first_keys: dict[int, int]


def mailbox(catalogue: Catalogue, index: Index) -> Mailbox:
    """Read once for each state of the collection."""
    if "mailbox" not in index.memo:
        index.memo["mailbox"] = _read(catalogue)
    return cast(Mailbox, index.memo["mailbox"])


def mail_among(catalogue: Catalogue, keys: list[int]) -> list[int]:
    """Those of some documents that are mail."""
    return [
        key
        for key, id, title, fields in catalogue.headers(keys)
        if (_HEADER.search(fields) or is_reply(title))
        and Message.of(id, title, json.loads(fields)).is_mail
    ]


def _read(catalogue: Catalogue) -> Mailbox:
    rows = catalogue.headers()
    # A post that has replies is mail too, even with no header to show it.
    answered = {base_subject(title).casefold() for _, _, title, _ in rows if is_reply(title)}
    found = {
        key: Message.of(id, title, json.loads(fields))
        for key, id, title, fields in rows
        if _HEADER.search(fields) or (answered and base_subject(title).casefold() in answered)
    }
    ids = {message.id for message in found.values() if message.is_mail}
    answered = {base_subject(m.subject).casefold() for m in found.values() if is_reply(m.subject)}
    found = {
        key: message
        for key, message in found.items()
        if message.id in ids
        or message.attached_to in ids
        or (base_subject(message.subject).casefold() or None) in answered
    }
    keys, messages = list(found), list(found.values())
    threads = find_threads(messages)
    first_keys = {key: keys[first] for key, first in zip(keys, threads.firsts, strict=True)}
    return Mailbox(keys, messages, threads, first_keys)
