from pathlib import Path

import pytest

import eigentext as et

NOTES = Path(__file__).parents[2] / "examples" / "notes.jsonl"


@pytest.fixture(scope="session")
def notes(tmp_path_factory):
    """The sample notes with their entities. Tests must not change it."""
    path = tmp_path_factory.mktemp("notes") / "notes.et"
    return et.Collection.build(path, NOTES, entities=True, dims=6)


@pytest.fixture
def records():
    return [{"id": document.id, "text": document.text} for document in et.read(NOTES)]
