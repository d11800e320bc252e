"""Which documents a job works on."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array
from eigentext.core.excerpts import excerpt
from eigentext.errors import InputError
from eigentext.search.filters import Where, parse_where, passing
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index

CUT = "…"
_EXCERPT = 3000  # characters


def select(
    catalogue: Catalogue,
    index: Index,
    ids: Iterable[str] | None = None,
    where: Where | None = None,
    *,
    may_be_empty: bool = False,
) -> tuple[list[str], Array]:
    """The ids and keys of those of `ids`, or of all documents, that pass `where`, oldest first."""
    if ids is None:
        names, keys = catalogue.ids(), index.live_keys
    else:
        items = [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids
        listed = [str(getattr(item, "id", item)) for item in items]  # documents and hits too
        keys, firsts = np.unique(np.array(catalogue.keys_of(listed), np.int64), return_index=True)
        names = [listed[place] for place in firsts.tolist()]
    wanted = np.ones(len(keys), bool)
    for condition in parse_where(where):
        wanted &= passing(catalogue, index, condition)[index.keys.searchsorted(keys)]
    if where and not (may_be_empty or wanted.any()):
        raise InputError("No document meets the conditions. Loosen them, or check their values.")
    return [names[row] for row in np.flatnonzero(wanted).tolist()], keys[wanted]


def selected_ids(
    docs: Collection, where: Where | None = None, ids: Iterable[str] | None = None
) -> list[str]:
    with docs.store.snapshot() as (catalogue, index):
        return select(catalogue, index, ids, where)[0]


def titles(docs: Collection, ids: Iterable[str]) -> dict[str, str]:
    """Each document's title, or the start of its text if it has none."""
    query = """
        SELECT id, CASE title WHEN '' THEN (SELECT substr(text, 1, 200) FROM texts
            WHERE texts.key = committed.key) END, title
        FROM committed WHERE id IN (SELECT value FROM json_each(?))"""
    with docs.store.reading() as catalogue:
        rows = catalogue.sql.execute(query, [json.dumps(list(ids))])
        return {id: title or excerpt(start, 80) for id, start, title in rows}


def with_texts(docs: Collection, rows: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Rows with an `id`, each with its document's title and enough text to judge it by."""
    rows = list(rows)
    query = """
        SELECT id, title, substr(text, 1, ?) FROM committed JOIN texts USING (key)
        WHERE id IN (SELECT value FROM json_each(?))"""
    with docs.store.reading() as catalogue:
        stored = catalogue.sql.execute(query, [_EXCERPT + 1, json.dumps([r["id"] for r in rows])])
        found = {
            id: {"title": title, "text": text[:_EXCERPT] + CUT * (len(text) > _EXCERPT)}
            for id, title, text in stored
        }
    return [{**row, **found.get(row["id"], {})} for row in rows]
