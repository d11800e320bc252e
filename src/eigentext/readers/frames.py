"""Data frames and Parquet files."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from eigentext.readers.limits import Unreadable


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and any(
        hasattr(source, name) for name in ("iloc", "iter_rows")
    )


def frame_records(frame: Any) -> Iterator[dict[str, Any]]:
    """The rows of a pandas or Polars frame. An index with a name or labels is a column."""
    if hasattr(frame, "iter_rows"):
        yield from frame.iter_rows(named=True)
        return
    if any(frame.index.names):
        frame = frame.reset_index(drop=any(name in frame.columns for name in frame.index.names))
    elif frame.index.dtype.kind == "O" and "id" not in frame.columns:
        frame = frame.reset_index(names="id")
    frame = frame.rename(columns=str)
    for start in range(0, len(frame), 10_000):
        part = frame.iloc[start : start + 10_000].astype(object)
        yield from part.where(part.notna(), None).to_dict("records")


def parquet_records(stream: BinaryIO) -> Iterator[dict[str, Any]]:
    try:
        from pyarrow import parquet
    except ImportError:
        raise Unreadable("Parquet needs `pip install 'eigentext[parquet]'`") from None
    for batch in parquet.ParquetFile(stream).iter_batches(2000, use_threads=False):
        yield from batch.to_pylist()
