"""What format 1 stored must open, whole, in every later release. Never write `format1` anew."""

import shutil
from pathlib import Path

import pytest

import eigentext as et

STORED = Path(__file__).parent / "format1"
LEAK = {"id": "x", "text": "Toner leaks from the cartridge."}


@pytest.fixture
def docs(tmp_path):
    return et.Collection.open(shutil.copytree(STORED / "collection", tmp_path / "old.et"))


def test_the_space_opens_with_its_settings_and_vectors():
    space = et.Space.load(STORED / "tickets.space")
    assert (space.dims, space.settings.entities) == (6, True)
    assert space.similarity("toner", "cartridge") == pytest.approx(0.9964, abs=1e-3)


def test_the_collection_opens_whole(docs):
    assert docs.check() == []
    assert (len(docs), "t24" in docs, docs["added"].text) == (24, False, "graphene battery")
    assert docs["t07"].fields["supplier"] == "Inkwell"
    assert docs.search("graphene")[0].id == "added"
    assert {hit.id for hit in docs.search("jams", mode="keyword")} == {"t07", "t10"}


def test_what_users_saved_is_there_and_survives_a_rebuild(docs):
    docs.add([{"id": "new", "text": "toner dust"}])
    docs.rebuild()
    assert [hit.id for hit in docs.search("printer", where="tag=urgent")] == ["t07"]
    assert len(et.annotations(docs, ["t07"])) == 3
    assert et.History(docs).ids() == ["t13"]
    assert [match.profile for match in et.Filter(et.Profiles(docs)).run([LEAK])] == ["toner"]
