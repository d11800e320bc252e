"""Which columns of a table are the id, the title and the text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from eigentext.errors import some_of
from eigentext.readers.cells import as_text
from eigentext.readers.limits import Unreadable
from eigentext.readers.names import ID_NAMES, OWNED_IDS, TEXT_NAMES, TITLE_NAMES, find_name
from eigentext.readers.options import ReadOptions
from eigentext.readers.parts import Part

Sample = Sequence[Mapping[str, Any]]

_WHOLE_TEXT_NAMES = TEXT_NAMES[:5]  # a column with such a name needs no other beside it
_PART_NAMES = frozenset(TEXT_NAMES) | {
    *("answer", "article", "comment", "comments", "document", "essay", "feedback", "message"),
    *("narrative", "passage", "question", "response", "review", "sentence", "summary", "tweet"),
}
_PROSE_WORDS = 4
AS_ONE_DOCUMENT = "found no text column, so took the table as one document. --text-field names one"


class NoSuchColumn(Unreadable):
    """An option names a column that is not there."""


class Columns(NamedTuple):
    id: str | None
    title: str | None
    text: tuple[str, ...]

    def __str__(self) -> str:
        parts = {"id": [self.id], "title": [self.title], "text": self.text}
        return ", ".join(
            f"{' + '.join(map(repr, names))} as {part}"
            for part, names in parts.items()
            if any(names)
        )


def choose_columns(names: Sequence[str], sample: Sample, options: ReadOptions) -> Columns:
    """`text` is empty if no column looks like text."""

    def asked(part: str, name: str) -> str:
        if (found := find_name(names, [name])) is None:
            known = some_of([repr(name[:40]) for name in names], 12)
            raise NoSuchColumn(f"there is no field {name!r} for the {part}, only {known}")
        return found

    text: tuple[str, ...] = ()
    if options.text_field:
        whole = find_name(names, [options.text_field])
        parts = [whole] if whole else options.text_field.split(",")
        text = tuple(asked("text", name) for name in parts)
    title = asked("title", options.title_field) if options.title_field else None
    id = asked("id", options.id_field) if options.id_field else None
    free = [name for name in names if name not in (id, title, *text)]
    title = title or find_name(free, TITLE_NAMES)
    id = id or find_name(free, ID_NAMES[:5]) or _unique(free, sample)
    free = [name for name in free if name not in (id, title)]
    if not text:
        worded = [name for name in free if _has_words(name, sample)]
        whole = find_name(worded, _WHOLE_TEXT_NAMES)
        prose = (name for name in worded if is_prose(name, sample))
        text = (whole,) if whole else tuple(prose)
    if not text and (empty := find_name(free, ["text"])):
        text = (empty,)
    return Columns(id, title, text)


def columns_for(part: Part, names: Sequence[str], sample: Sample) -> Columns:
    """In a folder, an option applies to those tables that have the column it names."""

    def if_there(name: str | None) -> str | None:
        return name if name and find_name(names, [name, *name.split(",")]) else None

    options = part.options
    if not part.named:
        id, title, text = map(if_there, asked_names(options))
        options = ReadOptions(id_field=id, title_field=title, text_field=text)
    return choose_columns(names, sample, options)


def asked_names(options: ReadOptions) -> tuple[str | None, ...]:
    return options.id_field, options.title_field, options.text_field


def is_usual_name(name: str) -> bool:
    return _names_text(name) or find_name([name], (*ID_NAMES, *TITLE_NAMES)) is not None


def _names_text(name: str) -> bool:
    """As "Comments" and "customer_feedback" do."""
    words = re.findall(r"[a-z]+", name.lower())
    return 0 < len(words) <= 3 and words[-1] in _PART_NAMES


def with_any_text(columns: Columns, names: Sequence[str], sample: Sample) -> Columns:
    """Where nothing looks like text, settle for the title, or else the longest strings."""
    if columns.text or columns.title:
        return columns
    worded = [name for name in names if name != columns.id and _has_words(name, sample)]
    lengths = {name: sum(map(len, _strings(name, sample))) for name in worded}
    return columns._replace(text=(max(lengths, key=lengths.__getitem__),) if lengths else ())


def _unique(names: Sequence[str], sample: Sample) -> str | None:
    """A column that is sometimes an id, if its values bear that out."""
    name = find_name(names, (*ID_NAMES[5:], *OWNED_IDS))
    values = {as_text(record.get(name)) for record in sample} if name else ()
    return name if len(values) == len(sample) else None


def _strings(name: str, sample: Sample) -> list[str]:
    values = (record.get(name) for record in sample)
    return [
        as_text(value)
        for value in values
        if value and isinstance(value[0] if isinstance(value, list) else value, str)
    ]


def _has_words(name: str, sample: Sample) -> bool:
    return any(any(map(str.isalpha, text)) for text in _strings(name, sample))


def is_prose(name: str, sample: Sample) -> bool:
    """Several words to a cell, and not a stray remark or a few answers many times over."""
    texts = [text[:1000] for text in _strings(name, sample)]
    distinct = set(texts)
    words = sum(map(_count_words, distinct)) / max(len(distinct), 1)
    if _names_text(name):
        return words >= _PROSE_WORDS / 2
    if len(texts) < min(3, len(sample) / 2):
        return False
    repetitive = len(distinct) <= 10 and 3 * len(distinct) <= len(texts)
    return words >= (2 * _PROSE_WORDS if repetitive else _PROSE_WORDS)


def _count_words(text: str) -> float:
    unspaced = sum(
        "\u0e00" <= letter <= "\u0eff" or "\u3040" <= letter <= "\u9fff" for letter in text
    )
    return sum(word[0].isalpha() for word in text.split()) + unspaced / 2
