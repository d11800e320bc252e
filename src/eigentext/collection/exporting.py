"""Vectors and counts of a collection, in the formats of other tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from eigentext.collection import upkeep
from eigentext.core.files import StrPath, refuse_existing
from eigentext.core.options import check_choice
from eigentext.document import Document, indexed_text
from eigentext.errors import InputError
from eigentext.space.interchange.formats import (
    CountFormat,
    Format,
    Part,
    VectorFormat,
    format_named,
    name_files,
)
from eigentext.space.space import Space
from eigentext.text.counting import count_terms

if TYPE_CHECKING:
    from eigentext.collection.collection import Collection

_MISLEADING = {".gz", ".bz2", ".xz", ".zip", ".npy", ".xlsx"}
_FORMATS = {
    "documents": Literal["jsonl"],
    "term-vectors": VectorFormat,
    "document-vectors": VectorFormat,
    "counts": CountFormat,
}


def export(
    source: "Collection | Space",
    path: StrPath,
    what: Part | None,
    format: Format | None,
    overwrite: bool,
) -> list[Path]:
    path = Path(path).expanduser()
    if path.suffix.lower() in _MISLEADING:
        raise InputError(
            f"Cannot write {path.suffix} files. Name it .jsonl, .vec, .npz, .mtx or .csv."
        )
    chosen = format or format_named(path)
    what = what or _usual_part(path, chosen, isinstance(source, Space))
    check_choice("what", what, Part)
    suitable = get_args(_FORMATS[what])
    if chosen not in suitable and (chosen or what != "documents"):
        raise InputError(
            f"Write {what} as {', '.join(suitable)}"
            + (f", not as {chosen}." if chosen else ": choose with --format.")
        )
    if isinstance(source, Space):
        if what != "term-vectors":
            raise InputError(f"A space has only term vectors. Export {what} from a collection.")
    else:
        source.store.folder.refuse_inside(path)
        if what == "documents":
            return upkeep.export(source.store, path, overwrite)
    files = [path, *name_files(path)] if chosen == "matrix-market" else [path]
    refuse_existing(files, overwrite)
    _write(source, path, what, chosen)
    return files


def _usual_part(path: Path, format: Format | None, has_only_terms: bool) -> Part:
    if has_only_terms or format in get_args(VectorFormat) or path.suffix.lower() == ".bin":
        return "term-vectors"
    if format == "matrix-market":
        return "counts"
    if format == "csv":
        raise InputError(f"Say what goes into {path.name} with --what. Only counts can be CSV.")
    return "documents"


def _write(source: "Collection | Space", path: Path, what: Part, format: Format | None) -> None:
    from eigentext.space.vector_store import VectorStore

    if isinstance(source, Space) or what == "term-vectors":
        space = source if isinstance(source, Space) else source.space
        VectorStore.of_terms(space).write(path, format)
    elif what == "document-vectors":
        VectorStore(*source.vectors()).write(path, format)
    else:
        from eigentext.space.interchange.ready_counts import write_counts

        ids: list[str] = []

        def text_of(document: Document) -> str:
            ids.append(document.id)
            return indexed_text(document.title, document.text)

        counts = count_terms(map(text_of, source), source.space.settings)
        write_counts(path, ids, counts, as_csv=format == "csv")
