"""Reading translations: a table with a column per language, line-aligned files, or folders."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from eigentext.core.files import StrPath
from eigentext.errors import InputError, plural, some_of, warn
from eigentext.readers.decoding import decode
from eigentext.readers.sources import read
from eigentext.readers.tables import Table, load, read_table
from eigentext.space.alignment import Aligned
from eigentext.text.languages import language_code, language_named
from eigentext.text.stopwords import STOP_WORDS

ParallelSource = StrPath | Iterable[StrPath | Mapping[str, Any] | Sequence[str]]

_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".parquet"}
_SAMPLE = 200
_STOP_WORD_SHARE = 0.2  # running text has more than this of its own language's function words


def read_parallel(source: ParallelSource, languages: Sequence[str] | None = None) -> list[Aligned]:
    """Each text with its translations, by language.

    `languages` picks a table's columns, or names the files or folders in their order.
    """
    if isinstance(languages, str):
        languages = languages.replace(",", " ").split()
    items: Any = [source] if isinstance(source, str | PathLike) else source
    items = items if hasattr(items, "columns") else _as_rows(items, languages)
    if isinstance(items, list) and items and isinstance(items[0], str | PathLike):
        texts = _from_paths([Path(item).expanduser() for item in items], languages)
    else:
        texts = _from_table(read_table(items), languages)
    filled = ({name: text for name, text in row.items() if text.strip()} for row in texts)
    translated = [row for row in filled if len(row) > 1]
    if not translated:
        raise InputError("No text is given in two languages or more.")
    if alone := sum(any(map(str.strip, row.values())) for row in texts) - len(translated):
        warn(f"Left out {plural(alone, 'text')} with no translation.")
    return translated


def _as_rows(items: Any, languages: Sequence[str] | None) -> list[Any]:
    """Columns by language, and tuples in the order of `languages`, become dicts."""
    if isinstance(items, Mapping):
        if any(isinstance(column, str | PathLike) for column in items.values()):
            raise InputError("Give a list of such dicts, or a list of texts for each language.")
        columns = {name: list(column) for name, column in items.items()}
        if len({len(column) for column in columns.values()}) > 1:
            sizes = ", ".join(f"{name} has {len(column):,}" for name, column in columns.items())
            raise InputError(f"Each language needs the same number of texts: {sizes}.")
        items, languages = zip(*columns.values(), strict=True), list(columns)
    rows = list(items)
    if not rows or not all(isinstance(row, tuple | list) for row in rows):
        return rows
    if not languages or any(len(row) != len(languages) for row in rows):
        raise InputError('Name the language of each text in a tuple: languages=["en", "fr"].')
    return [dict(zip(languages, row, strict=True)) for row in rows]


def _from_paths(paths: list[Path], languages: Sequence[str] | None) -> list[Aligned]:
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
    if len(paths) == 1 and paths[0].is_dir():
        paths = sorted(path for path in paths[0].iterdir() if not path.name.startswith("."))
        if languages:
            paths = [_named(language, paths) for language in languages]
    if len(paths) == 1 or all(_TABLES & {*map(str.lower, path.suffixes)} for path in paths):
        tables = (read_table(path, names=languages or ()) for path in paths)
        return [row for table in tables for row in _from_table(table, languages)]
    if languages and len(languages) != len(paths):
        raise InputError(f"Give a language for each of the {len(paths)} files or folders.")
    if len({path.is_dir() for path in paths}) > 1:
        raise InputError("Give a file for each language, or a folder for each, but not both.")
    versions = _from_folders(paths) if paths[0].is_dir() else _from_lines(paths)
    names = languages or _languages_of(paths, versions)
    if len(set(names)) < len(names):
        raise InputError(
            f"A language comes twice in {', '.join(names)}. Set them with --languages."
        )
    return [dict(zip(names, row, strict=True)) for row in zip(*versions, strict=True)]


def _named(language: str, paths: list[Path]) -> Path:
    for path in paths:
        if language in _name_parts(path.name) or _language_in(path.name) == _language_in(language):
            return path
    raise InputError(f"Nothing in {paths[0].parent} is named after the language {language!r}.")


def _from_table(table: Table, languages: Sequence[str] | None) -> list[Aligned]:
    columns = [table.column(name) for name in languages] if languages else _text_columns(table)
    if len(columns) < 2:
        raise InputError(
            f"{table.name} needs a column for each language, under a header such as en,fr. It has "
            f"{some_of([repr(name[:30]) for name in table.columns]) or 'none'}. "
            "Name the columns with --languages."
        )
    rows = zip(*map(table.texts, columns), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _text_columns(table: Table) -> list[str]:
    """The columns that are named after languages or, failing that, those with running text."""
    sample = Table(table.name, table.columns, table.rows[:_SAMPLE], table.places)
    cells = {column: [*filter(None, sample.texts(column))] for column in table.columns}
    prose = [
        column
        for column, texts in cells.items()
        if 2 * sum(_is_prose(text) for text in texts) > len(texts)
    ]
    # "id" is the code of Indonesian too, so only its cells can tell.
    named = [
        column
        for column in table.columns
        if _language_in(column) not in ("", "id") or (column in prose and _is_code(column))
    ]
    if len(named) < 2:
        return prose
    if others := [column for column in prose if column not in named]:
        warn(f"Did not take {some_of(others)} for a language. To do so, use --languages.")
    return named


def _is_prose(text: str) -> bool:
    return any(map(str.isalpha, text)) and (" " in text or not text.isascii())


def _is_code(name: str) -> bool:
    return bool(_language_in(name) or re.fullmatch(r"[a-z]{2,3}([-_][A-Za-z]{2,4})?", name))


def _from_lines(paths: list[Path]) -> list[list[str]]:
    versions = []
    for path in paths:
        lines = [line.strip() for line in decode(load(path).data).split("\n")]
        while lines and not lines[-1]:
            lines.pop()
        versions.append(lines)
    if len({len(lines) for lines in versions}) > 1:
        sizes = (f"{p.name} has {len(lines):,}" for p, lines in zip(paths, versions, strict=True))
        raise InputError(f"Line-aligned files need the same number of lines: {', '.join(sizes)}.")
    return versions


def _from_folders(folders: list[Path]) -> list[list[str]]:
    """Files match by their path, without the extension or a last part that names the language."""
    found: list[dict[str, str]] = []
    for folder in folders:
        language = _language_in(folder.name)
        texts: dict[str, list[str]] = {}
        for document in read(folder):
            path = PurePosixPath(Path(document.source).relative_to(folder.resolve()).as_posix())
            *start, last = re.split(r"(?=[._-])", path.stem)
            stem = "".join(start) if language and _language_in(last) == language else path.stem
            texts.setdefault(str(path.parent / stem), []).append(document.text)
        found.append({name: "\n".join(parts) for name, parts in texts.items()})
    names = sorted({name for texts in found for name in texts})
    return [[texts.get(name, "") for name in names] for texts in found]


def _languages_of(paths: list[Path], versions: list[list[str]]) -> list[str]:
    """From the part of each name that the others lack; else from the text; else the name itself."""
    shared = set.intersection(*(set(_name_parts(path.name)) for path in paths))
    languages = []
    for path, texts in zip(paths, versions, strict=True):
        own = "-".join(part for part in _name_parts(path.name) if part not in shared)
        own = own or path.name.removesuffix(".txt").rpartition(".")[2]  # corpus.en-fr.en
        own = own if len({other.name for other in paths}) > 1 else path.resolve().parent.name
        languages.append(_language_in(own) or _by_stop_words(texts) or own)
    return languages


def _by_stop_words(texts: list[str]) -> str:
    words = re.findall(r"\w+", " ".join(text[:1000] for text in texts[:_SAMPLE]).lower())
    lists = {language: set(listed.split()) for language, listed in STOP_WORDS.items()}
    hits = {language: sum(word in listed for word in words) for language, listed in lists.items()}
    best = max(hits, key=hits.__getitem__)
    return language_code(best) if hits[best] > _STOP_WORD_SHARE * len(words) else ""


def _name_parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)


def _language_in(name: str) -> str:
    return language_code(language_named(name) or "none")
