"""Counts that another tool has made: a sparse matrix, a gensim corpus, or a file."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from eigentext.core.arrays import offsets_of
from eigentext.core.files import replacing
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.errors import InputError, plural
from eigentext.linalg.scipy_input import checked_rows
from eigentext.readers.decoding import decode
from eigentext.readers.table_writing import csv_text
from eigentext.readers.tables import load, read_table
from eigentext.space.interchange.formats import CountFormat, name_files
from eigentext.space.interchange.naming import terms_and_words
from eigentext.space.settings import Settings
from eigentext.text.counting import Counts

Vocabulary = Iterable[str] | Mapping[int, str] | Mapping[str, int]

_TERM, _DOCUMENT, _COUNT = ("term", "word", "token"), ("document", "doc", "id"), ("count", "n")
_MOST_TEXTS = 100_000_000


def listed(vocabulary: Vocabulary) -> list[str]:
    """The word of each column, from a list, gensim's `Dictionary` or a `vocabulary_`."""
    if not isinstance(vocabulary, Mapping):
        return [str(word) for word in vocabulary]
    items: Iterable[tuple[Any, Any]] = vocabulary.items()
    words = dict(
        (key, value) if isinstance(key, Integral) else (value, key) for key, value in items
    )
    if set(words) != set(range(len(vocabulary))):
        raise InputError("The vocabulary must number its words from 0, with no gaps.")
    return [str(words[column]) for column in range(len(words))]


def as_counts(matrix: Any, words: Sequence[str], settings: Settings) -> Counts:
    """From a matrix with a row per text, or from texts that are lists of (column, count)."""
    if not scipy.sparse.issparse(matrix) and not hasattr(matrix, "__array__"):
        matrix = _from_pairs(matrix, len(words))
    rows = checked_rows(matrix)
    if rows.shape[1] != len(words):
        raise InputError(
            f"The counts have {plural(rows.shape[1], 'column')} but the vocabulary has "
            f"{plural(len(words), 'word')}. They need a row per text and a column per word."
        )
    if (rows.data < 0).any():
        raise InputError("Counts cannot be negative.")
    rows, words = _spellings_joined(rows, words, settings)
    if not rows.data.all():
        rows = rows.copy()
        rows.eliminate_zeros()
    shard = Shard(rows.indptr.astype("i8"), rows.indices.astype("u4"), rows.data.astype("f4"))
    return Counts(SparseMatrix(shard.split(), len(words)), *terms_and_words(words, settings))


def _spellings_joined(rows: Any, words: Sequence[str], settings: Settings) -> tuple[Any, list[str]]:
    """Add up the columns of "Apple" and "apple", as counting their texts would have."""
    terms = replace(settings, stop_words=()).terms_of([" ".join(word.split()) for word in words])
    _, columns = _numbered([term or f"\t{column}" for column, term in enumerate(terms)])
    firsts = np.unique(columns, return_index=True)[1]
    if len(firsts) == len(words):
        return rows, list(words)
    joining = scipy.sparse.csr_array((np.ones(len(words), "f4"), (range(len(words)), columns)))
    return scipy.sparse.csr_array(rows @ joining), [words[column] for column in firsts]


def _from_pairs(corpus: Iterable[Sequence[tuple[int, float]]], width: int) -> Any:
    try:
        texts = [np.array(pairs, np.float64).reshape(len(pairs), 2) for pairs in corpus]
    except (TypeError, ValueError):
        raise InputError(
            "Counts are a matrix, or a list of (word number, count) pairs for each text."
        ) from None
    columns, values = np.concatenate([np.zeros((0, 2)), *texts]).T
    if not ((columns >= 0) & (columns < width)).all():
        raise InputError(f"A word number is outside the vocabulary of {plural(width, 'word')}.")
    offsets = offsets_of([len(pairs) for pairs in texts])
    return scipy.sparse.csr_array((values, columns.astype(np.int64), offsets), (len(texts), width))


def write_counts(path: Path, ids: list[str], counts: Counts, as_csv: bool) -> None:
    """CSV has a row for each count. Matrix Market has a row per text and a column per term."""
    matrix, words = counts.matrix, list(counts.words)
    parts = (
        (shard.per_entry(np.arange(shard.height) + first), shard.columns, shard.values.astype(int))
        for shard, first in zip(matrix.shards, matrix.first_rows, strict=False)
    )
    if as_csv:
        names, terms = (_csv_cells(texts) for texts in (ids, words))
        with replacing(path) as file:
            is_ascii = all(map(str.isascii, [*names, *terms]))
            file.write("document,term,count\r\n".encode("ascii" if is_ascii else "utf-8-sig"))
            for part in parts:
                cells = zip(*(array.tolist() for array in part), strict=True)
                file.write(
                    "".join([f"{names[r]},{terms[c]},{n}\r\n" for r, c, n in cells]).encode()
                )
        return
    nothing = (np.zeros(0, int),) * 3
    rows, columns, values = map(np.concatenate, zip(nothing, *parts, strict=True))
    table = scipy.sparse.coo_array((values, (rows, columns)), (matrix.height, matrix.width))
    with replacing(path) as file:
        scipy.io.mmwrite(file, table, field="real", symmetry="general")  # all that gensim reads
    for names_file, names in zip(name_files(path), (words, ids), strict=True):
        with replacing(names_file) as file:
            file.writelines(f"{' '.join(name.splitlines())}\n".encode() for name in names)


def _csv_cells(texts: list[str]) -> list[str]:
    """Each text quoted, and guarded against being run as a formula, once for all its rows."""
    return [csv_text([], [text]).removesuffix("\r\n") for text in texts]


def read_counts(path: Path, format: CountFormat) -> tuple[Any, list[str]]:
    """A matrix with a row per text, and the word of each column."""
    if format == "csv":
        table = read_table(path, names=[*_TERM, *_DOCUMENT, *_COUNT])
        (_, rows), (words, columns) = (
            _numbered(table.texts(table.column(*usual), required=True))
            for usual in (_DOCUMENT, _TERM)
        )
        values = table.numbers(table.column(*_COUNT, "frequency", "freq"))
        if not values:
            raise InputError(f"{path} holds no counts.")
        return scipy.sparse.coo_array((values, (rows, columns))), words
    data = load(path).data
    try:
        matrix = scipy.io.mmread(io.BytesIO(data))
    except (ValueError, OverflowError) as error:
        raise InputError(f"Cannot read {path} as Matrix Market: {error}") from None
    if matrix.shape[0] > _MOST_TEXTS:
        raise InputError(f"{path} has more rows than the limit of {_MOST_TEXTS:,}.")
    terms_file = name_files(path)[0]
    if not terms_file.exists():
        raise InputError(f"{path} needs {terms_file.name} beside it, with a column's word a line.")
    return matrix, decode(terms_file.read_bytes()).rstrip("\n").split("\n")


def _numbered(names: list[str]) -> tuple[list[str], list[int]]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return list(numbers), [numbers[name] for name in names]
