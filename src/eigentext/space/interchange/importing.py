"""A space from whatever file a user has: a saved space, another tool's vectors, or counts."""

from pathlib import Path
from typing import Any

from eigentext.core import arrayfile
from eigentext.core.files import StrPath
from eigentext.errors import InputError
from eigentext.space.space import Space
from eigentext.space.vector_store import VectorStore


def import_space(path: StrPath, *, threads: int | None = None, **settings: Any) -> Space:
    """Vectors are taken as they are, and counts are trained on. The keywords are `Settings`."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if arrayfile.is_array_file(path):
        if settings:
            raise InputError(f"{path} is a space already, so {next(iter(settings))} cannot be set.")
        return Space.load(path)
    suffixes = {suffix.lower() for suffix in path.suffixes}
    is_matrix = bool(suffixes & {".mtx", ".mm"})
    if not is_matrix and not suffixes & {".csv", ".tsv", ".xlsx"}:
        return VectorStore.read(path).to_space(**settings)
    from eigentext.space.interchange.ready_counts import read_counts

    matrix, words = read_counts(path, "matrix-market" if is_matrix else "csv")
    return Space.from_counts(matrix, words, threads=threads, **settings)
