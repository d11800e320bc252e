import json
import sqlite3
from contextlib import closing

import pytest
from corpora import topical_texts

import eigentext as et
from eigentext.errors import InputError, StorageError


@pytest.fixture
def docs(build):
    return build([{"id": str(i), "text": text, "n": i} for i, text in enumerate(topical_texts(80))])


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()


def test_compact_erases_removed_text_and_its_words_from_every_file(build, tmp_path):
    secrets = [
        {
            "id": f"zanzibar{i}",
            "title": "Quokka",
            "text": "xylophonist swimmings " * 900,
            "by": "Wumpus",
        }
        for i in range(2)
    ]
    docs = build([*secrets, *topical_texts(70), "swim", "swim again"])
    (tmp_path / "narwhal.txt").write_text("kumquat")
    docs.add(tmp_path / "narwhal.txt")
    docs.saved_field("note")["zanzibar0"] = "platypus"
    words = [
        b"zanzibar",
        b"quokka",
        b"xylophon",
        b"swimmings",
        b"wumpus",
        b"narwhal",
        b"kumquat",
        b"platypus",
    ]
    assert all(word in everything_in(docs.path) for word in words)
    reader = et.Collection.open(docs.path)
    reader.search("swim")

    docs.remove(["zanzibar0", "zanzibar1", "narwhal.txt"])
    docs.compact()
    assert [word for word in words if word in everything_in(docs.path)] == []
    assert (len(reader.search("swim", mode="keyword")), docs.check()) == (2, [])


def test_a_collection_can_be_emptied_compacted_and_filled_again(build):
    docs = build(["red apple", "green pear"])
    docs.remove(["0", "1"])
    docs.compact()
    assert b"apple" not in everything_in(docs.path)
    assert (list(docs.search("apple")), docs.info().documents, docs.check()) == ([], 0, [])
    docs.add([{"id": "a", "text": "blue whale"}])
    assert docs.search("whale", mode="concept")[0].id == "a"


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("kind", ["segment", "space"])
@pytest.mark.parametrize("harm", [flip_a_byte, lambda p: p.write_bytes(b""), lambda p: p.unlink()])
def test_check_names_a_damaged_file_and_rebuild_mends_it(docs, cli, kind, harm):
    query = docs["5"].text
    docs.close()
    (path,) = docs.path.glob(f"arrays/*.{kind}")
    harm(path)
    outcome = cli("check", "-c", docs.path)
    assert outcome.status == 1
    assert str(path) in outcome.out
    assert cli("rebuild", "-c", docs.path).status == 0
    assert (docs.check(), docs.search(query)[0].id) == ([], "5")


def test_check_names_a_document_whose_text_has_changed_on_disk(docs):
    text = docs["5"].text.encode()
    docs.close()
    catalogue = docs.path / "catalogue.sqlite"
    catalogue.write_bytes(catalogue.read_bytes().replace(text, text[::-1]))
    (damage,) = docs.check()
    assert (damage.file, damage.reason[-11:]) == (str(catalogue), "documents 5")


def test_a_newer_format_is_refused_by_name(docs):
    with closing(sqlite3.connect(docs.path / "catalogue.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 2")
    with pytest.raises(StorageError, match="has format 2, but this Eigentext reads up to format 1"):
        et.Collection.open(docs.path)


def test_a_backup_taken_during_an_add_is_the_state_before_it(docs, tmp_path):
    docs.saved_field("label")["3"] = "kept"

    def arriving():
        yield from ({"id": f"n{i}", "text": "words " * 20_000} for i in range(60))
        docs.backup(tmp_path / "copy")

    docs.add(arriving())
    copy = et.Collection.open(tmp_path / "copy")
    assert (len(docs), len(copy), copy.check()) == (140, 80, [])
    assert copy["3"] == docs["3"]
    assert copy.add([{"id": "n0", "text": "other"}]).added == 1


def test_export_writes_documents_fields_and_user_data(docs, build, tmp_path):
    docs.add([et.Document("odd", "T", "line\nbreak", {"id": 7, "tags": ["a", "b"]})])
    docs.saved("profile")["mine"] = {"text": "dogs"}
    documents, saved = docs.export(tmp_path / "out.jsonl")
    again = et.Collection.build(tmp_path / "again.et", documents)
    assert [(d.id, d.title, d.text) for d in again] == [(d.id, d.title, d.text) for d in docs]
    assert again["odd"].fields.items() >= {"id_": 7, "tags": ["a", "b"]}.items()
    assert json.loads(saved.read_text())["value"] == {"text": "dogs"}
    with pytest.raises(InputError, match="exists"):
        docs.export(tmp_path / "out.jsonl")


def test_compact_erases_removed_words_from_the_names_of_saved_clusters(tmp_path):
    texts = ["zorblat ship port"] * 4 + ["ship port dock"] + ["ox hay barn"] * 4
    records = [{"id": str(i), "text": f"{text} {i}"} for i, text in enumerate(texts)]
    docs = et.Collection.build(tmp_path / "a.et", records)
    et.save_fields(docs, et.cluster(docs, 2).fields())
    assert "zorblat" in docs.field("cluster_name")["4"]
    docs.remove(["0", "1", "2", "3"])
    docs.compact()
    assert "ship" in docs.field("cluster_name")["4"]
    files = [path for path in docs.path.rglob("*") if path.is_file()]
    assert not any(b"zorblat" in path.read_bytes() for path in files)
