import io
import json
import os
import sys
from functools import partial
from pathlib import Path

import pytest
from corpora import topic_word

import eigentext as et


@pytest.fixture
def run(cli, docs, monkeypatch):
    monkeypatch.setenv("EIGENTEXT_COLLECTION", str(docs.path))
    monkeypatch.delenv("EIGENTEXT_USER", raising=False)
    return cli


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def test_a_profile_is_made_refined_listed_and_deleted(run, news):
    Path("example.txt").write_text(news[0]["text"])
    run("profile", "zero", topic_word(0, 0), "--example", "example.txt")
    run("profile", "zero", "--like", "5", "--unlike", "1", "--threshold", "0.4")
    (saved,) = run("profile", "--json").records
    assert (saved["words"], saved["examples"], saved["threshold"]) == (topic_word(0, 0), 2, 0.4)
    assert run("profile", "--json", "--user", "other").records == []
    assert run("profile", "zero", "--delete").status == 0
    assert "no profile 'zero'" in run("profile", "zero").err


def test_a_trec_topic_becomes_a_profile_of_its_title_and_description(run):
    Path("topics.txt").write_text(
        f"<top>\n<num> Number: 051\n<title> Topic: {topic_word(1, 0)}\n"
        f"<desc> Description:\nDocument will discuss or report {topic_word(1, 1)}\n"
        "<narr> Narrative:\nNot apples.\n</top>\n"
    )
    (saved,) = run("profile", "--topics", "topics.txt", "--json").records
    assert saved["name"] == "51"
    assert set(saved["words"].split()) == {topic_word(1, 0), topic_word(1, 1)}


@pytest.mark.parametrize("layout", ["file", "jsonl", "csv"])
def test_filter_reads_files_and_pipes_alike(run, docs, profiles, news, monkeypatch, layout):
    news.append(news[0] | {"id": "copy"})
    table = "id,text\n" + "".join(f"{r['id']},{r['text']}\n" for r in news)
    Path("news").write_bytes(table.encode() if layout == "csv" else as_lines(news))
    with Path("news").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        given = {"file": ["news"], "jsonl": [], "csv": ["--format", "csv"]}[layout]
        outcome = run("filter", *given, "--json")
    assert [match["id"] for match in outcome.records] == ["n0", "n5"]
    assert "11 documents read, 2 matched, and 1 repeat held back" in outcome.err
    assert len(docs) == 200


def test_a_piped_line_is_matched_before_the_pipe_ends(profiles, news, monkeypatch):
    reading, writing = os.pipe()
    send = partial(os.write, writing)
    with io.TextIOWrapper(os.fdopen(reading, "rb")) as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        send(as_lines(news[:2]) + b'{"id": "n5", ')
        matches = et.Filter(profiles).run("-")
        assert next(matches).id == "n0"
        send(as_lines([{"text": news[5]["text"]}])[1:] + b"{broken\n")
        send(as_lines([news[0] | {"id": "copy"}]))
        os.close(writing)
        with pytest.warns(et.EigentextWarning, match="line 4"):
            assert [match.id for match in matches] == ["n5"]


def test_the_history_steers_a_novel_search(run):
    search = "search", topic_word(0, 0), "--novel", "--json"
    first = run(*search).records[0]
    assert first["novelty"] == 1
    run("history", "--opened", first["id"], "--user", "reader")
    assert run(*search).records[0] == first
    assert first["id"] not in [hit["id"] for hit in run(*search, "--user", "reader").records]
    (entry,) = run("history", "--json", "--user", "reader").records
    assert (entry["id"], entry["action"]) == (first["id"], "opened")
    run("history", "--clear", "--user", "reader")
    assert run(*search, "--user", "reader").records[0] == first


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("filter collection.txt", "no profiles"),
        ("profile --like 1", "name first"),
        ("profile a b --delete", "only the profile's name"),
        ("profile a --example nowhere.txt", "no file or folder"),
        ("watch nowhere --once", "no folder"),
        ("history --opened nope", "no document"),
        ("search word --novel --all", "does not go with"),
    ],
)
def test_mistakes_are_named(run, command, message):
    outcome = run(*command.split())
    assert outcome.status == 1
    assert message in outcome.err


def test_several_ids_or_files_after_a_flag_do_not_become_the_words(run, news):
    for number in (0, 5):
        Path(f"{number}.txt").write_text(news[number]["text"])
    run("profile", "zero", topic_word(0, 0), "--example", "0.txt", "5.txt")
    (saved,) = run("profile", "zero", "--like", "5", "10", "--json").records
    assert (saved["words"], saved["examples"]) == (topic_word(0, 0), 4)
    assert "holds 2" in run("history", "--opened", "1", "2").err
