"""CSV and its relatives: finding the delimiter, and cutting lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from eigentext.readers.limits import LONGEST_DOCUMENT, Unreadable
from eigentext.readers.names import TEXT_NAMES, plain_name

ONE_COLUMN = "\x1f"  # a delimiter that no text holds
_SAMPLE_LINES = 200
_END = "\x1eend"


def delimited_rows(
    lines: Iterable[str], suffix: str
) -> tuple[str, Iterator[tuple[int, list[str]]]]:
    """The delimiter, and each row with the number of its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_DOCUMENT))
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0], re.I)):
        delimiter, sample[0] = declared[1], "\n"
    else:
        delimiter = _delimiter(sample, suffix)
    quoted = delimiter in ",;" or (
        _uses_quotes(sample, delimiter) and (delimiter != ONE_COLUMN or suffix == ".csv")
    )
    return delimiter, _rows(chain(sample, lines), delimiter, quoted)


def _rows(lines: Iterable[str], delimiter: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    reader = _reader(chain(lines, [_END]), delimiter, quoted)
    start = 1
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise Unreadable(f"a quotation mark opened on line {start} is never closed")
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"line {start} is not valid CSV ({error})") from None


def _reader(lines: Iterable[str], delimiter: str, quoted: bool) -> Any:
    quotechar = '"' if quoted else None
    return csv.reader(lines, delimiter=delimiter, quotechar=quotechar, skipinitialspace=True)


def _uses_quotes(sample: list[str], delimiter: str) -> bool:
    """Most programs write tabs with no quoting, and then a cell may start with a quotation."""
    try:
        list(csv.reader(sample, delimiter=delimiter, strict=True))
    except csv.Error as error:
        return "unexpected end" in str(error) and len(sample) == _SAMPLE_LINES
    return True


def _delimiter(sample: list[str], suffix: str) -> str:
    """The one that cuts most rows into the same number of cells."""
    if sample and plain_name(sample[0]) in TEXT_NAMES:
        return ONE_COLUMN

    def regularity(delimiter: str) -> float:
        quoted = delimiter != "\t" or _uses_quotes(sample, delimiter)
        rows = _reader(sample, delimiter, quoted)
        widths = [len(row) for row in rows if any(map(str.strip, row))]
        usual = Counter(width for width in widths if width > 1).most_common(1)
        if not usual:
            return 0
        width, count = usual[0]
        if suffix != ".csv" and delimiter != "\t":  # prose has commas too
            prose = sum(line.count(f"{delimiter} ") for line in sample) >= count
            return float(count == len(widths) and not prose)
        # A header vouches for its delimiter, though later rows leave cells off or add some.
        first = next(csv.reader(sample, delimiter=delimiter), [])
        is_header = len(first) > 1 and all(len(cell) < 40 and cell[:1] != " " for cell in first)
        return count / len(widths) + is_header / 2 + (widths[0] == width) / 100

    scores = {delimiter: regularity(delimiter) for delimiter in "\t;,|"}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= 0.4 else ONE_COLUMN
