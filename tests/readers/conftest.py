import pytest

from eigentext.readers.options import ReadOptions
from eigentext.readers.report import ReadReport
from eigentext.readers.sources import read_source


@pytest.fixture
def folder(tmp_path_factory):
    """Make a folder called docs from contents by name."""

    def folder(files):
        root = tmp_path_factory.mktemp("readers") / "docs"
        root.mkdir()
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return folder


@pytest.fixture
def read():
    """The documents of a source by id, and the report."""

    def read(source, threads=1, **options):
        reading = ReadOptions(**options)
        report = ReadReport(reading.strict)
        documents = list(read_source(source, reading, report, threads))
        assert len({document.id for document in documents}) == len(documents)
        return {document.id: document for document in documents}, report

    return read
