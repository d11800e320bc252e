"""Filters for templates. Whatever comes from a document or a user leaves here escaped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Any
from urllib.parse import urlencode

import orjson
from markupsafe import Markup, escape

from eigentext.core.records import to_plain
from eigentext.search.explanation import Highlight

_MARK = Markup('<mark class="{}">{}</mark>')
_WRAPPED = re.compile(r"(?<=[^\n]{39}[^\n.:!?\d])\n(?=\w)|(?<=[^\n]{30})\n(?=[a-z])")
_LONG_LINE = re.compile(r"[^\n]{120}")
_LABELS = {
    "id_field": "“Id column”",
    "title_field": "“Title column”",
    "text_field": "“Text column”",
    "date_order": "“03/04/2020 means”",
    "ocr": "“Text recognition”",
}


def url(path: str, /, **values: Any) -> str:
    """A link with the values that are not empty."""
    kept = {name: value for name, value in values.items() if value or value is False}
    return f"{path}?{urlencode(kept, doseq=True)}" if kept else path


def condition(field: str, value: Any) -> str:
    """The filter that keeps the documents with one value of a field."""
    return f'{field}="{value}"'


def marked(text: str, highlights: Iterable[Highlight]) -> Markup:
    pieces, place = [], 0
    for mark in highlights:
        kind = "exact" if mark.exact else "near"
        pieces += [
            escape(text[place : mark.start]),
            _MARK.format(kind, text[mark.start : mark.end]),
        ]
        place = mark.end
    return Markup().join([*pieces, text[place:]])


def parts(
    text: str, start: int, cuts: Iterable[int], highlights: Sequence[Highlight]
) -> Iterator[tuple[int, Markup]]:
    """Cut a text that begins at `start` in its document. Each piece comes with its own start."""
    inner = {cut - start for cut in cuts if start < cut < start + len(text)}
    for first, end in pairwise([0, *sorted(inner), len(text)]):
        marks = [
            replace(mark, start=mark.start - first, end=mark.end - first)
            for mark in highlights
            if first <= mark.start and mark.end <= end
        ]
        yield start + first, marked(text[first:end], marks)


def shown(value: Any) -> str:
    """A number, a list or a field's value as people write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}".replace("-0.00", "0.00")
    if isinstance(value, list | tuple):
        return ", ".join(map(shown, value))
    return "" if value is None else str(value)


def reflowed(text: str) -> str:
    """Join the lines of a text that was wrapped to a fixed width. No character changes place."""
    return (text if _LONG_LINE.search(text) else _WRAPPED.sub(" ", text)).replace("\f", "\n")


def amount(value: Any) -> str:
    return f"{value:,}" if type(value) is int else shown(value)


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


def day(value: Any) -> str:
    """A date or a month."""
    try:
        when = date.fromisoformat(f"{value}-01"[:10])
    except ValueError:
        return shown(value)
    return f"{when:%b %Y}" if len(str(value)) == 7 else f"{when.day} {when:%b %Y}"


def quoted(text: str) -> str:
    return f"“{text}”"


def respelled(query: str, spellings: dict[str, str]) -> str:
    known = {word.casefold(): right for word, right in spellings.items()}
    return re.sub(r"\w+", lambda word: known.get(word[0].casefold(), word[0]), query)


def grouped(records: Iterable[Any], attribute: str) -> dict[Any, list[Any]]:
    """Unlike Jinja's `groupby`, it keeps their order."""
    groups: dict[Any, list[Any]] = {}
    for record in records:
        groups.setdefault(getattr(record, attribute), []).append(record)
    return groups


def by_attention(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """What a teacher must look at first, and what they marked themselves last."""
    return sorted(rows, key=lambda row: (not row.get("flags"), row.get("graded_by") == "teacher"))


def as_labelled(message: str) -> str:
    """A message about an upload, with its options called what the form calls them."""
    return re.sub(r"“(\w+)”", lambda name: _LABELS.get(name[1], name[0]), message)


def json(value: Any) -> str:
    """For a data attribute, which the template escapes like any text."""
    return orjson.dumps(to_plain(value)).decode()


FILTERS = (
    marked, parts, shown, reflowed, amount, percent, day, quoted, respelled, grouped,
    by_attention, as_labelled, json,
)  # fmt: skip
