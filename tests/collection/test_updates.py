import json
import os
import warnings

import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.collection.learning import Learning
from eigentext.errors import BusyError, InputError, StorageError
from eigentext.store import folder


def write(path, content):
    """Dated in the past, as a file is that has not just been written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
    path.write_text(lines)
    os.utime(path, (1e9, 1e9))
    return path


@pytest.fixture
def notes(tmp_path):
    for name, text in {"a": "red apple", "b": "green pear", "c": "blue whale"}.items():
        write(tmp_path / "notes" / f"{name}.txt", text)
    return tmp_path / "notes"


@pytest.fixture
def docs(notes, tmp_path):
    return et.Collection.build(tmp_path / "docs.et", notes)


def texts(docs):
    return {document.id: document.text for document in docs}


def counts(report):
    return report.added, report.replaced, report.unchanged, report.removed, report.missing


def test_an_update_adds_replaces_and_skips(docs, notes):
    write(notes / "a.txt", "red grape")  # the same size and date as before
    write(notes / "d.txt", "grey seal")
    assert counts(docs.add(notes)) == (1, 1, 2, 0, 0)
    assert [hit.id for hit in docs.search("grape", mode="keyword")] == ["notes/a.txt"]
    assert not docs.search("apple", mode="keyword")


def test_unchanged_files_are_not_read_again(docs, notes, monkeypatch):
    from eigentext.collection import intake

    monkeypatch.setattr(intake, "to_row", None)
    assert counts(docs.add(notes)) == (0, 0, 3, 0, 0)


def test_a_file_is_the_same_document_by_whatever_path_it_is_reached(docs, notes, monkeypatch):
    write(notes / "a.txt", "red grape")
    monkeypatch.chdir(notes)
    assert counts(docs.add("a.txt")) == (0, 1, 0, 0, 0)
    assert docs["notes/a.txt"].text == "red grape"


def test_an_equal_name_elsewhere_is_a_new_document(docs, tmp_path):
    docs.add(write(tmp_path / "2021" / "notes" / "a.txt", "grey seal").parent)
    docs.add(write(tmp_path / "x" / "rows.jsonl", [{"text": "first table"}]))
    docs.add(write(tmp_path / "y" / "rows.jsonl", [{"text": "second table"}]))
    assert len(docs) == 6
    assert (docs["notes/a.txt"].text, docs["2021/notes/a.txt"].text) == ("red apple", "grey seal")


def test_records_without_ids_never_overwrite_each_other(build):
    docs = build([{"text": "same words"}])
    docs.add([{"text": "same words"}, {"text": "same words"}])
    assert len(docs) == 3


def test_an_id_that_comes_twice_is_refused_unless_told(build):
    twice = [{"id": "x", "text": "first try"}, {"id": "x", "text": "second try"}]
    docs = build(["red apple"])
    with pytest.raises(InputError, match="'x' comes twice"):
        docs.add(twice)
    assert len(docs) == 1
    docs.add(twice, replace=True)
    assert texts(docs) == {"0": "red apple", "x": "second try"}
    assert texts(build(twice, replace=True)) == {"x": "second try"}
    assert not docs.search("first", mode="keyword")


def test_an_id_from_another_source_is_refused_unless_told(docs, tmp_path):
    docs.add(write(tmp_path / "one.jsonl", [{"id": "1", "text": "old text"}]))
    other = write(tmp_path / "two.jsonl", [{"id": "1", "text": "new text"}])
    with pytest.raises(InputError, match=r"belongs to a document from .*one\.jsonl"):
        docs.add(other)
    assert docs["1"].text == "old text"
    docs.add(other, replace=True)
    assert docs["1"].text == "new text"


def test_only_prune_drops_what_has_gone(docs, notes, tmp_path):
    docs.add(write(tmp_path / "other.txt", "from elsewhere"))
    table = write(
        notes / "rows.jsonl", [{"id": "1", "text": "kept row"}, {"id": "2", "text": "lost row"}]
    )
    docs.add(notes)
    (notes / "b.txt").unlink()
    write(table, [{"id": "1", "text": "kept row"}])
    with pytest.warns(et.EigentextWarning, match="Kept 2 documents"):
        assert docs.add(notes).missing == 2
    assert docs.add(notes, prune=True).removed == 2
    assert sorted(texts(docs)) == ["1", "notes/a.txt", "notes/c.txt", "other.txt"]


def test_prune_follows_a_renamed_table(docs, notes):
    docs.add(write(notes / "old.jsonl", [{"id": "1", "text": "a row"}]))
    (notes / "old.jsonl").rename(notes / "new.jsonl")
    docs.add(notes, prune=True)
    assert docs["1"].source == str(notes / "new.jsonl")


def test_prune_refuses_a_missing_or_empty_source(docs, notes):
    for file in notes.iterdir():
        file.unlink()
    with pytest.raises(InputError, match="Is its drive mounted"):
        docs.add(notes, prune=True)
    notes.rmdir()
    with pytest.raises(InputError, match="no file or folder"):
        docs.add(notes, prune=True)
    assert len(docs) == 3
    assert docs.remove(source=notes) == 3


def test_prune_spares_what_could_not_be_read(docs, notes):
    table = write(notes / "rows.jsonl", [{"id": "1", "text": "one"}, {"id": "2", "text": "two"}])
    docs.add(notes)
    write(table, '{"id": "1", "text": "one"}\n{"id": "2", "te')
    (notes / "b.txt").unlink()
    (notes / "b.txt").symlink_to(notes / "unmounted")
    for _ in range(2):
        assert docs.add(notes, prune=True).removed == 0
    assert len(docs) == 5
    assert len(docs.info().problems) == 2


def test_a_removed_document_returns_when_its_file_is_indexed_again(docs, notes):
    with pytest.raises(KeyError, match="no document with the id 'nope'"):
        docs.remove(["notes/a.txt", "nope"])
    assert docs.remove("notes/a.txt") == 1
    assert not docs.search("apple")
    assert docs.add(notes).added == 1


def test_a_source_that_fails_midway_changes_nothing(docs):
    def failing():
        yield from ({"id": str(i), "text": "words " * 20_000} for i in range(60))
        raise RuntimeError("the database went away")

    with pytest.raises(RuntimeError):
        docs.add(failing())
    assert (len(docs), "0" in docs, docs.check()) == (3, False, [])
    assert docs.add([{"id": "0", "text": "fresh"}]).added == 1


def test_a_new_word_gets_a_vector_without_changing_the_space(build):
    docs = build(topical_texts(200), dims=6)
    space = docs.space
    docs.add(
        {"id": f"n{i}", "text": f"graphene {topic_word(3, i)} {topic_word(3, 9)}"} for i in range(3)
    )
    assert docs.space is space
    assert "graphene" not in space.vocabulary
    older = [hit.id for hit in docs.search("graphene", mode="concept") if hit.id.isdigit()]
    assert older
    assert {int(id) % 5 for id in older} == {3}
    assert "graphene" in [term.term for term in docs.terms(topic_word(3, 9), n=45)]
    drift = docs.info().drift
    assert (drift.new_documents, drift.unknown_since) == (3, pytest.approx(1 / 3))


def test_a_small_collection_that_doubles_is_retrained(build):
    docs = build(["red apple", "green pear", "blue whale"])
    report = docs.add({"id": f"n{i}", "text": text} for i, text in enumerate(topical_texts(400)))
    assert "Retrained" in report.notes[-1]
    assert (docs.space.dims, docs.info().drift.new_documents) == (60, 0)


def test_a_large_collection_that_doubles_says_so(build, monkeypatch):
    monkeypatch.setattr("eigentext.collection.drift._CHEAP_TERMS", 0)
    docs = build(topical_texts(20))
    with pytest.warns(et.EigentextWarning, match="eigentext rebuild"):
        docs.add({"id": f"n{i}", "text": text} for i, text in enumerate(topical_texts(20, seed=1)))
    assert docs.info().needs_rebuild


def test_a_supplied_space_is_kept_until_told_otherwise(build, tmp_path):
    et.Space.train(topical_texts(100), dims=7).save(tmp_path / "shared.space")
    docs = build(topical_texts(3), space=tmp_path / "shared.space")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        docs.add({"id": f"n{i}", "text": text} for i, text in enumerate(topical_texts(30, seed=1)))
    docs.rebuild()
    assert docs.space.dims == 7
    with pytest.raises(InputError, match="--retrain"):
        docs.rebuild(dims=3)
    docs.rebuild(dims=3, retrain=True)
    assert (docs.space.dims, docs.info().origin) == (3, "own")


def test_a_space_can_be_trained_on_other_texts_or_on_a_sample(build):
    other = [{"text": text} for text in topical_texts(100)]
    docs = build([topic_word(1, 5), topic_word(2, 5)], train_on=other, dims=5)
    assert docs.search(topic_word(2, 0), mode="concept")[0].id == "1"
    assert (len(docs), docs.space.model.texts) == (2, 100)
    sampled = build(topical_texts(100), train_sample=30)
    assert (len(sampled), sampled.space.model.texts) == (100, 30)


def test_rebuild_keeps_fields_and_user_data_and_takes_new_settings(build):
    docs = build([{"id": "a", "text": "running dogs", "year": 2020}, {"id": "b", "text": "a cat"}])
    docs.saved_field("label")["a"] = "pets"
    docs.saved("profile")["mine"] = {"text": "dogs"}
    docs.rebuild(stem=False)
    assert docs["a"].fields == {"year": 2020, "label": "pets"}
    assert dict(docs.saved("profile")) == {"mine": {"text": "dogs"}}
    assert not docs.search("dog")


def test_searches_labels_and_updates_go_on_during_a_rebuild(build, monkeypatch):
    docs = build(topical_texts(50))
    other = et.Collection.open(docs.path)

    learn = Learning.learn

    def learn_amid_changes(*arguments):
        other.add([{"id": "new", "text": "graphene"}, {"id": "1", "text": "changed"}])
        other.remove("2")
        other.saved_field("label")["3"] = "kept"
        assert other.search("graphene")[0].id == "new"
        with pytest.raises(BusyError, match="under way"):
            other.rebuild()
        return learn(*arguments)

    monkeypatch.setattr(Learning, "learn", learn_amid_changes)
    docs.rebuild()
    assert (len(docs), docs.check(), docs["3"].fields) == (50, [], {"label": "kept"})
    assert [hit.id for hit in docs.search("graphene changed", mode="keyword")] == ["new", "1"]


def test_a_second_writer_gets_a_clear_message_and_labels_do_not_wait(docs, monkeypatch):
    monkeypatch.setattr(folder, "WAIT_SECONDS", 0.05)
    other = et.Collection.open(docs.path)
    with docs.store.writing():
        other.saved_field("label")["notes/a.txt"] = "fruit"
        with pytest.raises(BusyError, match="is writing to"):
            other.add([{"text": "more"}])


def test_a_folder_that_is_not_a_collection_is_never_written_to(notes):
    before = sorted(notes.iterdir()), notes.stat().st_mode
    with pytest.raises(StorageError, match="not a collection"):
        et.Collection.build(notes, [{"text": "red apple"}])
    with pytest.raises(StorageError, match="no collection"):
        et.Collection.open(notes)
    assert (sorted(notes.iterdir()), notes.stat().st_mode) == before


def test_building_over_a_collection_is_refused(docs):
    with pytest.raises(StorageError, match="a collection already"):
        et.Collection.build(docs.path, [{"text": "other"}])
    assert len(docs) == 3


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_the_folder_is_private(docs):
    docs.add([{"text": "more"}])
    assert not any(path.stat().st_mode & 0o077 for path in [docs.path, *docs.path.rglob("*")])
