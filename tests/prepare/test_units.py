import numpy as np
import pytest
from corpora import topical_texts
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et

KENNEDYS = [
    "President John Kennedy spoke in Berlin. Later Kennedy flew home.",
    "Senator Robert Kennedy joined Acme Corp. The board heard Kennedy on taxes.",
    "Taxes on rockets rose in the spring.",
]


def spans(text, **options):
    return [(text[e.start : e.end], e.kind) for e in et.find_entities([text], **options)[0]]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Yesterday Dr. Zora Quill's team left.", [("Zora Quill", "person")]),
        ("She joined the Bank of England in May.", [("Bank of England", "organization")]),
        ("It sold Zorbex Inc. to us.", [("Zorbex Inc.", "organization")]),
        ("They sailed on Lake Zorba.", [("Lake Zorba", "location")]),
        ("It was by Ludwig van Beethoven.", [("Ludwig van Beethoven", "person")]),
        ("Él vio a José Núñez.", [("José Núñez", "person")]),
        ("Reserve Board chairman Paul\nVolcker said so.", None),
        ("So said Zora Quill\nPage 2 of 3", [("Zora Quill", "person")]),
        ("Ask the University of Zorba Tel: 555 0100", [("University of Zorba", "organization")]),
        ("We met Zora Page, 31, at noon.", [("Zora Page", "person")]),
        ("The French wine was good on Monday.", []),
        ("", []),
    ],
)
def test_exact_spans_and_kinds(text, wanted):
    if wanted is None:  # a wrapped line
        assert ("Paul\nVolcker", "person") in spans(f"A title\nFederal {text}")
    else:
        assert spans(text) == wanted


def test_a_surname_resolves_within_its_own_document():
    first, second, _ = et.find_entities(KENNEDYS)
    assert (first[-1].name, second[-1].name) == ("John Kennedy", "Robert Kennedy")


def test_other_texts_are_evidence():
    texts = ["We like Zorbia a lot.", "He was born in Zorbia.", "It lies near Zorbia."]
    assert spans(texts[0]) == []
    assert et.find_entities(texts)[0][0].kind == "location"


@given(st.lists(st.text("AbZo .,-'\n&é東", max_size=40), max_size=4))
def test_spans_lie_in_order_within_any_text(texts):
    for text, entities in zip(texts, et.find_entities(texts), strict=True):
        edges = [edge for entity in entities for edge in (entity.start, entity.end)]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


@pytest.mark.parametrize("query", ["kennedy", "KENNEDY", "Kennedy"])
def test_a_surname_is_found_in_any_case(build, query):
    docs = build(KENNEDYS, entities=True)
    for mode in ("keyword", "concept", "hybrid"):
        assert {hit.id for hit in docs.search(query, n=2, mode=mode)} == {"0", "1"}


def test_a_query_can_name_the_entity_and_its_kind(build):
    query = et.Query.parse('person:"robert kennedy"')
    assert [h.id for h in build(KENNEDYS, entities=True).search(query, mode="keyword")] == ["1"]


def test_entities_survive_pruning_and_saving_and_show_no_markup(tmp_path):
    texts = [*topical_texts(80), *KENNEDYS, "NEWS: JOHN KENNEDY SPEAKS"][::-1]
    space = et.Space.train(texts, entities=True, max_terms=50)
    space.save(tmp_path / "space")
    loaded = et.Space.load(tmp_path / "space")
    assert {"John Kennedy", "Robert Kennedy", "Berlin"} <= set(loaded.vocabulary)
    assert all(word.isprintable() for word in loaded.vocabulary)
    np.testing.assert_array_equal(loaded.encode(texts), space.encode(texts))


def test_folding_in_a_document_gives_its_stored_vector(build):
    docs = build(KENNEDYS, entities=True, phrases=True)
    with docs.store.snapshot() as (_, index):
        stored = index.vectors(np.arange(3))
    np.testing.assert_allclose(docs.space.encode(KENNEDYS), stored, atol=1e-5)


def test_a_name_means_its_bearer_and_not_its_words():
    texts = ["the john and the baker bake bread"] * 20 + ["rockets orbit the moon"] * 5
    space = et.Space.train([*texts, "Rockets took John Baker into orbit."], entities=True, dims=2)
    assert space.similarity("John Baker", "moon") > 0.9 > space.similarity("John Baker", "bread")


def test_own_lists_and_kinds(cli, tmp_path):
    (tmp_path / "drugs.txt").write_text("# analgesics\nacetylsalicylic acid\n")
    (tmp_path / "a.txt").write_text("Acetylsalicylic acid eases pain.")
    assert cli("index", "a.txt", "--entity-list", "drug=drugs.txt").status == 0
    [found] = cli("entities", "pain", "--kind", "drug", "--json").records
    assert found["name"].lower() == "acetylsalicylic acid"
    lists = {"person": ["Bush"]}
    assert spans("a bush hid Bush from us", entity_lists=lists) == [("Bush", "person")]


def test_a_phrase_is_kept_if_it_means_more_than_its_words():
    rng, texts = np.random.default_rng(0), []
    subjects = {
        "hot dog": "mustard bun sausage ketchup onion",
        "solar panel": "roof inverter grid volt watt",
        "hot": "weather summer sun drought heat",
        "dog": "leash bark puppy kennel collar",
    }
    for subject, words in list(subjects.items()) * 12:
        texts.append(", ".join([subject, *rng.choice(words.split(), 4)]))
    vocabulary = et.Space.train(texts, phrases=True).vocabulary
    assert [word for word in vocabulary if " " in word] == ["hot dog"]
