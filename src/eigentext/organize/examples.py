"""Labelled examples, from a field, a mapping or a table."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias
from unicodedata import normalize

from eigentext.collection.collection import Collection
from eigentext.document import indexed_text
from eigentext.errors import InputError
from eigentext.organize.categorizer import label_list
from eigentext.organize.selection import CUT
from eigentext.readers import names as usual

if TYPE_CHECKING:
    from eigentext.readers.tables import Table, TableSource

ExampleSource: TypeAlias = "str | Mapping[str, Any] | Table | TableSource"

ID_NAMES = (*usual.ID_NAMES, *usual.OWNED_IDS, "document", "doc", "file")
_LABEL_NAMES = ("label", "labels", "category", "categories", "class", "topic", "topics", "code")
_TEXT_NAMES = ("text", "body", "content", "example", "response", "comment", "message")
_NONE = ("none", "none of these")


class Examples(NamedTuple):
    """A list of labels for each id. Examples that are not stored documents have `texts`."""

    ids: list[str]
    labels: list[list[Any]]
    texts: list[str]

    @property
    def stored(self) -> bool:
        return not self.texts


def gather_examples(docs: Collection, source: ExampleSource) -> Examples:
    if isinstance(source, str) and source != "-" and not Path(source).expanduser().is_file():
        if Path(source).suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt"):
            raise InputError(f"There is no file {source}.")
        values = docs.field(source).items()
        found = Examples([], [], [])
        for id, labels in ((id, label_list(value)) for id, value in values):
            if labels:
                found.ids.append(id)
                found.labels.append(labels)
    elif isinstance(source, Mapping):
        found = Examples([*map(str, source)], [*map(label_list, source.values())], [])
    else:
        found = _from_table(docs, source)
    if not found.ids:
        raise InputError("There are no examples. Label a few documents of each category first.")
    return found._replace(labels=_spelled_one_way(found.labels))


def _from_table(docs: Collection, source: Any) -> Examples:
    from eigentext.readers.tables import Table, read_table

    names = (*_LABEL_NAMES, *ID_NAMES, *_TEXT_NAMES)
    table = source if isinstance(source, Table) else read_table(source, names=names)
    label_column, text_column = table.column(*_LABEL_NAMES), table.find(*_TEXT_NAMES)
    id_column = table.find(*ID_NAMES) if text_column else table.column(*ID_NAMES)
    labels = [_split(row.get(label_column)) for row in table.rows]
    filled = [row for row in range(len(table)) if labels[row]]
    ids = table.texts(id_column) if id_column else table.places
    with docs.store.reading() as catalogue:
        known = catalogue.versions(ids)
    texts = table.texts(text_column) if text_column else []
    # Ids such as 1, 2, 3 can match stored documents by chance, so the text has to match too.
    if text_column and not all(_is_stored(docs, ids[row], texts[row]) for row in filled):
        titles = table.texts(column) if (column := table.find("title")) else [""] * len(table)
        return Examples(
            [ids[row] or table.places[row] for row in filled],
            [labels[row] for row in filled],
            [indexed_text(titles[row], texts[row]) for row in filled],
        )
    by_id: dict[str, list[Any]] = {}
    for row in filled:
        if ids[row] not in known:
            table.fail(row, f"the collection has no document with the id {ids[row]!r}.")
        by_id.setdefault(ids[row], []).extend(labels[row])
    return Examples(list(by_id), list(by_id.values()), [])


def _is_stored(docs: Collection, id: str, text: str) -> bool:
    start = " ".join(text.removesuffix(CUT).split())
    return id in docs and " ".join(docs[id].text.split()).startswith(start)


def _split(cell: Any) -> list[Any]:
    from eigentext.readers.cells import as_text

    parts = cell if isinstance(cell, list) else re.split("[;|\n]", as_text(cell))
    return [label for part in parts if (label := as_text(part).strip())]


def _spelled_one_way(labels: list[list[Any]]) -> list[list[Any]]:
    """Labels that differ in case, spacing or a full stop get one spelling. "None" is no label."""

    def key(label: Any) -> Any:
        if not isinstance(label, str):
            return label
        return " ".join(normalize("NFKC", label).split()).casefold().strip("\0").rstrip(".")

    spellings: dict[Any, Any] = {}
    for label, _ in Counter(label for own in labels for label in own).most_common():
        spellings.setdefault(key(label), label.strip() if isinstance(label, str) else label)
    return [
        [spellings[k] for k in dict.fromkeys(map(key, own)) if k not in _NONE] for own in labels
    ]
