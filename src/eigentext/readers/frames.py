"""Data frames and Parquet files."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any, BinaryIO

from eigentext.core.extras import import_extra
from eigentext.errors import EigentextError
from eigentext.readers.cells import as_text
from eigentext.readers.dates import iso_date
from eigentext.readers.limits import Unreadable


def frame_records(frame: Any) -> Iterator[dict[str, Any]]:
    """The rows of a pandas or Polars frame. An index with a name or labels is a column."""
    if hasattr(frame, "iter_rows"):
        yield from map(_record, frame.iter_rows(named=True))
        return
    if any(frame.index.names):
        frame = frame.reset_index(drop=any(name in frame.columns for name in frame.index.names))
    elif frame.index.dtype.kind == "O" and "id" not in frame.columns:
        frame = frame.reset_index(names="id")
    frame = frame.rename(columns=str)
    for start in range(0, len(frame), 10_000):
        part = frame.iloc[start : start + 10_000].astype(object)
        yield from map(_record, part.where(part.notna(), None).to_dict("records"))


def parquet_records(stream: BinaryIO) -> Iterator[dict[str, Any]]:
    try:
        parquet = import_extra("pyarrow.parquet", "parquet")
    except EigentextError as error:
        raise Unreadable(str(error)) from None
    for batch in parquet.ParquetFile(stream).iter_batches(2000, use_threads=False):
        yield from map(_record, batch.to_pylist())


def _record(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _storable(cell) for name, cell in row.items() if cell is not None}


def _storable(value: Any) -> Any:
    """The JSON value for a cell of a data frame."""
    if type(value) in (str, int, float):
        return value
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, date):
        return iso_date(value)
    if isinstance(value, dict):
        return {str(name): _storable(item) for name, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return list(map(_storable, value))
    return value if value is None or isinstance(value, str | int | float) else as_text(value)
