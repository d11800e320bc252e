"""Reading uploaded files. Their places on this machine appear in no result and no message."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import file_digest
from pathlib import PurePosixPath

from eigentext.document import Document
from eigentext.readers.files import SourceFile, is_hidden, with_distinct_names
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import Note, Problem, ReadReport
from eigentext.readers.sources import read_files
from eigentext.service.inputs import Upload


class Uploaded:
    """The documents in some uploads. `problems` and `notes` are whole once all have been read."""

    def __init__(self, uploads: Sequence[Upload], options: ReadOptions | None = None) -> None:
        files = [_as_file(upload, is_alone=len(uploads) == 1) for upload in uploads]
        self._files = {file.path: file for file in files if not _is_clutter(file.name)}
        self._options = options or ReadOptions()
        self._report = ReadReport()

    def __iter__(self) -> Iterator[Document]:
        """Unrelated tables all count from 1, so an id that another file has is lengthened."""
        files = with_distinct_names(list(self._files.values()), {})
        names, sources, noted = {file.path: file.name for file in files}, dict[str, str](), set()
        for document in read_files(files, self._options, self._report):
            if sources.setdefault(document.id, document.source) != document.source:
                if (name := names[document.source]) not in noted:
                    noted.add(name)
                    self._report.note(Note(name, "put the file's name before ids that were taken"))
                document = replace(document, id=f"{name}:{document.id}")
            yield document

    @property
    def problems(self) -> list[Problem]:
        return [replace(p, source=self._files[p.source].name) for p in self._report.problems]

    @property
    def notes(self) -> list[str]:
        return self._report.notes


def _as_file(upload: Upload, is_alone: bool) -> SourceFile:
    """Another file of the same name is another source, so it cannot replace this one unasked."""
    with upload.path.open("rb") as file:
        source = f"{upload.name} (upload {file_digest(file, 'sha256').hexdigest()[:8]})"
    size = upload.path.stat().st_size
    return SourceFile(source, upload.name, size, 0, 0, str(upload.path), named=is_alone)


def _is_clutter(name: str) -> bool:
    """As when a folder is indexed."""
    return any(map(is_hidden, PurePosixPath(name).parts[1:]))
