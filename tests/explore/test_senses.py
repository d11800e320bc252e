import numpy as np
import pytest
from corpora import topic_word, topical_texts

import eigentext as et

RIVER, MONEY = {"n22", "n23", "n24", "n25"}, {"n18", "n19", "n20", "n21"}


def with_word(word, topics, count=150):
    """Texts on five topics. Those on `topics` have the word in their middle."""
    texts = [text.split() for text in topical_texts(count)]
    return [
        " ".join([*words[:15], *[word] * (number % 5 in topics), *words[15:]])
        for number, words in enumerate(texts)
    ]


@pytest.mark.parametrize("topics", [{0}, {0, 1}, {0, 1, 2}])
def test_the_number_of_senses_is_found(topics):
    texts = with_word("crane", topics)
    numbers = [number for number, text in enumerate(texts) if "crane" in text]
    labels = et.split_senses(et.Space.train(texts, dims=8), "crane", [texts[n] for n in numbers])
    assert len({*zip(labels, np.mod(numbers, 5), strict=True)}) == len({*labels}) == len(topics)


def test_a_mixed_context_is_less_sure(notes):
    contexts = [notes[id].text for id in sorted(RIVER | MONEY)]
    contexts.append("mud water bank loan interest")
    found = et.split_senses(notes.space, "bank", contexts, 2, with_confidence=True)
    assert found[-1][1] < min(confidence for _, confidence in found[:-1])


def test_few_or_repeated_contexts(notes):
    assert et.split_senses(notes.space, "bank", []) == []
    assert et.split_senses(notes.space, "bank", ["river bank"] * 5, 3) == [0] * 5
    assert et.split_senses(notes.space, "bank", ["bank", "bank zeppelin"], 2) == [0, 0]
    with pytest.raises(et.EigentextError, match="None of the contexts"):
        et.split_senses(notes.space, "bank", ["river mud"])


def test_senses_are_labelled_and_a_query_can_choose_one(notes):
    senses = et.word_senses(notes, "bank")
    assert [{use.id for use in sense.occurrences} for sense in senses] == [MONEY, RIVER]
    assert "loan" in senses[0].terms
    assert "river" in senses[1].terms
    assert {hit.id for hit in notes.search(et.Query.parse(senses[1].query), n=4)} == RIVER
    with pytest.raises(et.EigentextError, match="has 2 senses"):
        notes.search(et.Query.parse("sense:bank/3"))


def test_namesakes_are_told_apart():
    lives = [
        "the Arsenal striker, scored a goal in the cup final",
        "the Arsenal striker, missed the cup final",
        "a surgeon at the Mayo clinic, led the transplant",
        "a Mayo surgeon, spoke on transplant risks",
        "who sailed to Jamestown, mapped the colony",
    ]
    texts = [f"John Smith, {life}." for life in lives]
    assert et.split_senses(et.Space.train(texts), "John Smith", texts) == [0, 0, 1, 1, 2]


def test_a_build_marks_senses_in_its_documents_and_in_later_ones(build):
    docs = build(with_word("crane", {0, 1}), senses=True, dims=8)
    assert {"crane (sense 1)", "crane (sense 2)"} <= set(docs.space.vocabulary)
    docs.add([{"id": "1001", "text": f"{topic_word(1, 0)} crane {topic_word(1, 1)}"}])
    for sense in et.word_senses(docs, "crane"):
        hits = docs.search(et.Query.parse(sense.query), n=100, mode="keyword")
        assert len({int(hit.id) % 5 for hit in hits}) == 1
        assert len(hits) == sense.passages
    assert len(docs.search("crane", n=100, mode="keyword")) == 61


def test_the_command_lists_occurrences(notes, cli):
    uses = cli("senses", "bank", "--occurrences", "-c", notes.path, "--json").records
    assert {use["id"] for use in uses if use["sense"] == 2} == RIVER
    assert all(0.5 < use["confidence"] <= 1 for use in uses)


def test_a_collection_given_for_a_space_or_the_reverse_is_named_as_the_mistake(notes):
    contexts = ["a bank loan", "the river bank"]
    for call in (
        lambda: et.split_senses(notes, "bank", contexts),
        lambda: et.segment(notes, contexts),
    ):
        with pytest.raises(AttributeError, match=r"docs\.space"):
            call()
    for call in (lambda: et.duplicates(notes.space), lambda: et.name_variants(notes.space, "Ada")):
        with pytest.raises(AttributeError, match="needs a Collection"):
            call()
    with pytest.raises(AttributeError, match="no attribute 'serch'"):
        notes.serch("bank")
