from pathlib import Path

import pytest

import eigentext as et

MAIL = Path(__file__).parents[2] / "examples" / "mail"
REPORT = "mail/report.txt"
PARAGRAPHS = (MAIL / "report.txt").read_text().strip().split("\n\n")


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    return et.Collection.build(tmp_path_factory.mktemp("mail") / "mail.et", MAIL)


def topics_of(summary):
    return [next(i for i, own in enumerate(PARAGRAPHS) if s.text in own) for s in summary]


def test_a_summary_has_each_topic_once_in_the_text_s_own_words(docs):
    summary = et.summarize(docs, REPORT, 3)
    assert topics_of(summary) == [0, 1, 2]
    assert all(docs[REPORT].text[s.start : s.end] == s.text for s in summary)


def test_a_query_or_a_liked_document_turns_a_summary(docs):
    assert topics_of(et.summarize(docs, REPORT, 2, query="silt")) == [1, 1]
    (liked,) = docs.search("mooring fee", n=1, where="sender=clerk@harbour.example")
    assert topics_of(et.summarize(docs, REPORT, 2, query=et.Query(like=[liked.id]))) == [2, 2]
    with pytest.raises(et.EigentextError, match="no word of the query: zeppelin"):
        et.summarize(docs, query="zeppelin")


def test_a_summary_of_hits_has_no_repeat_quotation_or_disclaimer(docs):
    text = et.summarize(docs, docs.search("crane mooring", where="sender!=x"), 12).text
    assert text.count("From the first of June") == 1
    assert ">" not in text
    assert "liability" not in text
    assert "confidential" not in text


def test_one_message_s_summary_leaves_out_the_collection_s_disclaimer(docs):
    summary = et.summarize(docs, n=2, each=True, where="sender=engineer@harbour.example")
    assert len({sentence.id for sentence in summary}) == 3
    assert not any(word in summary.text for word in ("liability", "confidential", "mistake"))


def test_documents_with_little_or_no_text(build):
    docs = build(["", {"id": "t", "title": "Only a title"}, "one page.\fsecond page"])
    assert et.summarize(docs, "0") == et.summarize(docs, []) == et.topic_segments(docs, "0") == []
    assert et.summarize(docs, "t").text == "Only a title"
    assert [sentence.page for sentence in et.summarize(docs, "2")] == [1, 2]


def test_segments_are_named_by_their_own_words(docs):
    segments = et.topic_segments(docs, REPORT)
    assert [segment.text for segment in segments] == PARAGRAPHS
    assert "silt" in segments[1].terms


def test_a_thread_through_a_document_stops_where_the_topic_is(docs):
    (stop,) = et.topic_thread(docs, "dredger", id=REPORT)
    assert docs[REPORT].text[stop.start : stop.end] == PARAGRAPHS[1]
    assert stop.sentence.startswith("A dredger was hired")


def test_a_thread_through_time_is_in_order_without_duplicates(build):
    texts = {
        "2024-05": "The strike ended with a pay rise.",
        "2024-01-09": "A strike was called over pay.",
        "2024-02-01": "A strike was called over pay.",
        "2024-03-03T10:00:00+02:00": "The strike closed the port.",
        "2024-04-01": "Herring are plentiful.",
    }
    docs = build([*({"id": d, "date": d, "text": t} for d, t in texts.items()), "A strike."])
    with pytest.warns(et.EigentextWarning, match="1 document on the topic with no date"):
        thread = et.topic_thread(docs, "strike")
    assert [stop.date[:7] for stop in thread] == ["2024-01", "2024-03", "2024-05"]
    assert sorted(thread[2].new_terms) == ["ended", "rise"]
    assert len(et.topic_thread(docs, "strike", 2, where="date>=2024")) == 2
    with pytest.raises(et.EigentextError, match="holds no dates"):
        et.topic_thread(docs, "strike", date_field="title")


def test_commands_save_and_write_their_results(cli):
    cli("index", MAIL, "--split", "topics")
    assert len(cli("segment", REPORT, "-n", 2, "--save", "parts", "--json").records) == 2
    assert (
        cli("summarize", "--where", "parts=2", "-n", 1, "-q", "soup", "--save", "gist").status == 0
    )
    assert "soup" in et.Collection.open("collection.et")[REPORT].fields["gist"]
    assert cli("thread", "crane", "-o", "thread.csv").status == 0
    assert "2024-03-14" in Path("thread.csv").read_text("utf-8-sig")
    assert "no document with the id" in cli("thread", "crane", "--in", "nothing").err


def test_a_document_or_a_hit_stands_for_its_id(docs):
    assert et.summarize(docs, docs[REPORT]) == et.summarize(docs, REPORT)
    (hit,) = docs.search("dredger", n=1)
    assert et.topic_segments(docs, hit) == et.topic_segments(docs, hit.id)


def test_a_file_s_name_or_a_topic_given_as_an_id_gets_a_hint(docs, cli):
    for given in ("report.txt", "C:\\case\\mail\\Report.txt"):
        assert f"Did you mean {REPORT!r}?" in cli("segment", given, "-c", docs.path).err
    assert "Did you mean" not in cli("segment", "port.txt", "-c", docs.path).err
    assert "use -q" in cli("summarize", "crane cable", "-c", docs.path).err


def test_a_thread_passes_over_a_reply_that_only_quotes_the_topic(build):
    first = "A strike was called over pay."
    texts = [first, f"> {first}\n\nRegards.", "Herring are plentiful.", "Regards to all."]
    docs = build(
        {"id": str(n), "text": text, "date": f"2024-01-0{n}", "message_id": f"<{n}@x>"}
        for n, text in enumerate(texts, 1)
    )
    assert [stop.id for stop in et.topic_thread(docs, "strike")] == ["1"]


def test_a_segment_s_terms_do_not_repeat_a_name(build):
    text = "We sailed to Norway with Zora Quill. In Norway it was Zora Quill who sold herring."
    (part,) = et.topic_segments(build([text, "Soup is hot."], entities=True), "0", 1)
    assert "Zora Quill" in part.terms
    assert not {"zora", "quill", "norway"} & set(part.terms)
