import json
import tempfile

import numpy as np
import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.errors import InputError

OPEN = [topic_word(topic, rank) for topic in range(5) for rank in range(8)] + ["swim"]
PLANTED = ["zanzibar", "quokka", "xylophonist", "wumpus", "swimmings", "narwhal"]


@pytest.fixture
def background(tmp_path):
    records = [
        {
            "id": f"zanzibar{i}",
            "title": "Quokka",
            "text": f"{text} xylophonist swimmings",
            "by": "Wumpus",
        }
        for i, text in enumerate(topical_texts(300))
    ]
    path = tmp_path / "narwhal.jsonl"
    path.write_text("\n".join([*map(json.dumps, records), "zanzibar is not JSON"]))
    return path


def test_background_text_links_words_that_the_open_documents_do_not(build, background):
    def topics_found(docs):
        return [int(hit.id) // 8 for hit in docs.search(topic_word(2, 0), n=8, mode="concept")]

    assert topics_found(build(OPEN, background=background, dims=5)) == [2] * 8
    assert topics_found(build(OPEN)) == [2]


def test_nothing_of_the_background_is_in_any_file_or_answer(cli, background, tmp_path, monkeypatch):
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(work))
    monkeypatch.chdir(work)
    (work / "open.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in OPEN))
    said = ""
    for command in (
        ["index", "open.jsonl", "--background", background],
        ["rebuild", "--background", background],
        ["info"],
        ["terms", "swim", "-n", 100],
        ["search", "swim xylophonis", "--explain"],
        ["export", "out.jsonl"],
        ["backup", "copy"],
    ):
        outcome = cli(*command)
        assert outcome.status == 0, outcome.err
        said += outcome.out + outcome.err
    assert "1 item of the background" in said
    files = b"".join(path.read_bytes() for path in work.rglob("*") if path.is_file())
    everything = (files + said.encode()).lower()
    assert [word for word in PLANTED if word.encode() in everything] == []


def test_words_that_meet_in_one_background_document_leave_no_trace(build):
    texts = [{"text": text} for text in topical_texts(100)]
    telling = [{"text": texts[0]["text"] + " smith fraud"}, *texts[1:]]
    spaces = [
        build([*OPEN, "smith", "fraud"], background=b, dims=10).space for b in (texts, telling)
    ]
    assert np.array_equal(spaces[0].term_vectors, spaces[1].term_vectors)


def test_settings_that_would_give_the_background_away_are_refused(build, tmp_path):
    few = [{"text": text} for text in topical_texts(30)]
    with pytest.raises(InputError, match="too near the full rank"):
        build(OPEN, background=few, dims=25)
    with pytest.raises(InputError, match="at least 10 different"):
        build(OPEN, background=few[:2] * 100)
    assert not list(tmp_path.iterdir())
    with pytest.warns(et.EigentextWarning, match="background stays hidden"):
        assert build(OPEN, background=few).space.dims <= 15


def test_rebuild_needs_the_background_again_or_leave_to_drop_it(build, background):
    docs = build(OPEN, background=background, dims=5)
    with pytest.raises(InputError, match="--drop-background"):
        docs.rebuild()
    docs.compact()
    assert docs.info().origin == "background"
    docs.rebuild(drop_background=True)
    assert (docs.info().origin, docs.space.model.texts) == ("own", len(OPEN))


@pytest.mark.parametrize("options", [{}, {"split": "paragraphs"}, {"field_terms": ["by"]}])
def test_copies_of_open_documents_do_not_hide_a_lone_secret_one(tmp_path, options):
    *texts, secret = topical_texts(121)
    records = [
        {"text": f"{one}\n\n{other}", "by": "clerk"}
        for one, other in zip(texts[::2], texts[1::2], strict=True)
    ]
    with pytest.raises(InputError, match="besides the open ones"):
        et.Collection.build(
            tmp_path / "a.et", records, background=[*records, {"text": secret}], dims=2, **options
        )


def test_a_background_inside_the_indexed_folder_is_refused(cli, background, tmp_path):
    folder = tmp_path / "all"
    (folder / "secret").mkdir(parents=True)
    (folder / "open.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in OPEN))
    background.rename(folder / "secret" / background.name)
    assert "would be stored" in cli("index", "all", "--background", "all/secret").err
    assert not (tmp_path / "collection.et").exists()
    assert cli("index", "all/open.jsonl", "--background", "all").status == 0
    assert "would be stored" in cli("index", "all", "--background", "all/secret").err
    assert len(et.Collection.open("collection.et")) == len(OPEN)
