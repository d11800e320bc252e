"""Matching the names of columns, whatever their letter case and punctuation."""

import re
from collections.abc import Iterable

ID_NAMES = ("id", "_id", "doc_id", "document_id", "docno", "key", "uid", "uuid", "identifier")
OWNED_IDS = ("response_id", "respondent_id", "record_id", "ticket_id", "case_id", "pmid", "doi")
TITLE_NAMES = ("title", "subject", "headline", "heading")
TEXT_NAMES = ("text", "body", "content", "contents", "full_text", "abstract", "description")


def plain_name(name: object) -> str:
    """
    >>> plain_name(" Doc-ID "), plain_name("doc_id"), plain_name("#")
    ('docid', 'docid', '#')
    """
    return re.sub(r"[\W_]+", "", str(name).casefold()) or str(name).strip()


def find_name(names: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The one of `names` that matches the earliest of `wanted`."""
    names = list(names)
    plain = {plain_name(name): name for name in reversed(names)}
    for name in wanted:
        if name in names:
            return name
        if plain_name(name) in plain:
            return plain[plain_name(name)]
    return None
