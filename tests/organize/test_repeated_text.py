import csv
from pathlib import Path

import pytest
from corpora import topical_texts, word
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et

MAIL = Path(__file__).parents[2] / "examples" / "mail"
TEXTS = topical_texts(30, length=80)


def words(start, count):
    return " ".join(map(word, range(start, start + count)))


def message(id, title, text="", day=1, sender="a", to="b", **fields):
    people = {"from": f"{sender}@ship.example", "to": f"{to}@ship.example"}
    return {"id": id, "title": title, "text": text, "date": f"2024-03-{day:02}", **people, **fields}


def test_duplicates_stand_under_their_principal_with_their_kind(build):
    docs = build([*TEXTS, TEXTS[3].replace(" ", " new ", 1), TEXTS[3].upper(), TEXTS[3], TEXTS[9]])
    first, second = et.duplicates(docs)
    assert (first.ids, second.ids) == (["3", "32", "31", "30"], ["9", "33"])
    assert first.kinds == ["principal", "exact", "near", "near"]
    assert et.duplicates(docs, 1)[0].ids == ["3", "32", "31"]
    docs.remove("3")
    assert et.duplicates(docs)[0].principal == "30"


def test_short_messages_over_one_disclaimer_are_no_duplicates(build):
    footer = words(5000, 150)
    short = [f"{said} {footer}" for said in ("yes go on", "never", "call me at home", "never")]
    docs = build([*(f"{text} {footer}" for text in TEXTS), *short])
    assert [group.ids for group in et.duplicates(docs)] == [["31", "33"]]


def test_a_reply_is_no_duplicate_of_what_it_quotes_but_a_bare_forward_is(build):
    docs = build(
        [
            message("first", "Plan", TEXTS[0]),
            message("reply", "Re: Plan", f"I do not agree.\n\n> {TEXTS[0]}"),
            message("forward", "Fwd: Plan", f"> {TEXTS[0]}"),
        ]
    )
    assert [group.ids for group in et.duplicates(docs)] == [["first", "forward"]]


def test_a_difference_shows_numbers_and_unspaced_scripts_whole():
    assert et.difference("Pay 1,400.50 now", "Pay  1,900.50\nnow").marked(None).split() == [
        *("Pay", "[-1,400.50-]", "{+1,900.50+}", "now")
    ]
    assert et.difference("東京の地図", "京都の地図").marked(None).endswith("の地図")
    assert et.difference("caf\u00e9 open", "cafe\u0301\nopen").marked() == ""


@given(*[st.lists(st.sampled_from(["ox", "hay", ",", "4"]), max_size=10).map(" ".join)] * 2)
def test_a_difference_holds_both_texts(first, second):
    pieces = et.difference(first, second)
    for text, other in ((first, "added"), (second, "removed")):
        assert " ".join(p.text for p in pieces if p.kind != other).split() == text.split()


def test_boilerplate_is_found_anywhere_and_neighbouring_blocks_apart(build):
    common, rare = words(5000, 40), words(6000, 20)
    texts = [
        f"{text[: 8 * i]} {common} {rare * (i < 10)} {text[8 * i :]}"
        for i, text in enumerate(TEXTS)
    ]
    blocks = et.boilerplate(build(texts))
    assert [(block.text, len(block.ids)) for block in blocks] == [(common, 30), (rare, 10)]
    assert blocks.fields()["boilerplate"]["0"] == [1, 2]


def test_copies_and_quotations_are_no_boilerplate(build):
    replies = [message(f"r{i}", "Re: Plan", f"{TEXTS[i]}\n> {TEXTS[0]}") for i in range(1, 9)]
    assert et.boilerplate(build([message("m", "Plan", TEXTS[0]), *replies, *[TEXTS[20]] * 9])) == []


def test_headers_join_a_conversation_across_a_missing_message_and_a_new_subject(build):
    docs = build(
        [
            message("c", "Other words", "c", 3, **{"Message-ID": "<3>", "In-Reply-To": "<2>"}),
            message("a", "Plan", "a", 1, **{"Message-ID": "<1>"}),
            message("d", "Re: Plan", "d", 4, **{"Message-ID": "<4>", "References": "<1> <2>"}),
            message("e", "Plan", "e", 5, **{"Message-ID": "<5>"}),
            {"id": "memo", "text": "not mail"},
        ]
    )
    assert [each.ids for each in et.conversations(docs)] == [["a", "c", "d"], ["e"]]


def test_without_headers_a_subject_needs_the_same_people_and_season(build):
    docs = build(
        [
            message("a", "Lunch", "x"),
            message("b", "RE: Lunch", "x", 2, "b", "a"),
            message("stranger", "Re: Lunch", "x", 3, "y", "z"),
            message("late", "Re: Lunch", "x", sender="b", date="2025-01-01"),
        ]
    )
    assert [each.ids for each in et.conversations(docs)] == [["a", "b"], ["stranger"], ["late"]]


def test_a_message_must_be_read_unless_it_is_quoted_word_for_word(build):
    texts = ["Pay 40 now.", "Why?\n> Pay 40 now.", "Because.\n> Why?\n> > Pay 90 now."]
    chain = [
        message(str(i), "Fee", text, i + 1, message_id=f"<{i}>", in_reply_to=f"<{i - 1}>")
        for i, text in enumerate(texts)
    ]
    assert et.conversations(build(chain))[0].inclusive == ["1", "2"]
    attachment = {"id": "0/a", "text": "bill", "path": "0/a", "parent": "0"}
    (found,) = et.conversations(build([*chain, attachment]))
    assert found.inclusive == found.ids == ["0", "0/a", "1", "2"]


def test_messages_that_answer_each_other_in_a_circle_are_still_read(build):
    pair = [message(a, "Ring", "same", message_id=a, in_reply_to=b) for a, b in ("xy", "yx")]
    (found,) = et.conversations(build(pair))
    assert len(found.inclusive) == 1


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
def test_the_writer_ranks_above_those_who_quote_and_pages_agree(build, mode):
    replies = [message(f"r{i}", "Re: Plan", "No.\n> The anchor is lost.") for i in range(4)]
    docs = build([*replies, message("m", "Plan", f"The anchor is lost. {words(0, 4)}"), *TEXTS])
    assert docs.search("anchor", mode=mode, discount_quotes=False)[0].id == "r0"
    ids = [hit.id for hit in docs.search("anchor", n=5, mode=mode)]
    assert ids == ["m", "r0", "r1", "r2", "r3"]
    assert [docs.search("anchor", n=1, offset=i, mode=mode)[0].id for i in range(5)] == ids
    hit, *others = docs.search("anchor", mode=mode, collapse="conversations")
    assert (hit.id, hit.group, hit.group_size) == ("m", "m", 5)
    assert not {other.id for other in others} & set(ids)


def test_collapsed_duplicates_leave_room_for_other_hits(build):
    docs = build([*TEXTS, *[TEXTS[0]] * 150])
    hits = docs.search(TEXTS[0], n=3, collapse="duplicates", mode="keyword")
    assert [(hit.group, hit.group_size) for hit in hits] == [("0", 151), (None, 1), (None, 1)]
    with pytest.raises(et.EigentextError, match="collapse or group_by"):
        docs.search("x", collapse="duplicates", group_by="id")


def test_commands_save_fields_to_filter_on_and_write_tables(cli):
    cli("index", MAIL)
    assert cli("duplicates", "--diff", "--save", "copy", "-o", "copies.csv").status == 0
    _, near = csv.DictReader(Path("copies.csv").read_text("utf-8-sig").splitlines())
    assert "[-40-] {+45+}" in near["difference"]
    assert "{+45+}" in cli("diff", near["principal"], near["id"]).out
    (hit,) = cli("search", "fee", "--where", "copy_kind=near", "--json").records
    assert hit["id"] == near["id"]

    (block,) = cli("boilerplate", "--save", "block", "--json").records
    assert block["text"].startswith("This message is meant")
    assert len(cli("conversations", "--save", "talk", "--where", "block=1", "--json").records) == 9
    assert len(cli("search", "worn", "--where", "talk_inclusive=false", "--json").records) >= 2
    assert "threshold must be" in cli("duplicates", "--threshold", 90).err
    assert "already have a field" in cli("conversations", "--save", "sender").err
