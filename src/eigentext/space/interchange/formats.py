"""What can be exchanged with other tools, and under which file names."""

from pathlib import Path
from typing import Literal

Part = Literal["documents", "term-vectors", "document-vectors", "counts"]
VectorFormat = Literal["word2vec", "word2vec-binary", "sv", "sv-binary", "numpy"]
CountFormat = Literal["matrix-market", "csv"]
Format = Literal["jsonl", VectorFormat, CountFormat]

# Not .txt or .bin, which word2vec and Semantic Vectors both use.
_SUFFIXES: dict[str, Format] = {
    ".jsonl": "jsonl",
    ".vec": "word2vec",
    ".npz": "numpy",
    ".mtx": "matrix-market",
    ".mm": "matrix-market",
    ".csv": "csv",
}


def format_named(path: Path) -> Format | None:
    return _SUFFIXES.get(path.suffix.lower())


def name_files(path: Path) -> tuple[Path, Path]:
    """The files that name a Matrix Market file's columns and rows, one to a line."""
    stem = Path(path.name.removesuffix(".gz").removesuffix(".bz2")).stem
    return path.with_name(f"{stem}.terms.txt"), path.with_name(f"{stem}.ids.txt")
