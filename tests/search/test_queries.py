"""The query language, held against brute force."""

import re
from fnmatch import fnmatch

import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.errors import InputError
from eigentext.search.plan import Plan
from eigentext.search.syntax import QuerySyntaxError

WORDS = ["ox", "hay", "cod", "net", "the", "codex"]
_RNG = np.random.default_rng(0)
TEXTS = [list(_RNG.choice(WORDS, _RNG.integers(1, 9))) for _ in range(80)]


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    records = [{"id": str(i), "text": " ".join(words)} for i, words in enumerate(TEXTS)]
    docs = et.Collection.build(tmp_path_factory.mktemp("queries") / "a.et", records[:70])
    docs.add([*records[70:], {"id": "gone", "text": " ".join(WORDS)}])
    docs.remove("gone")
    return docs


def matches(docs, typed):
    hits = docs.search(et.Query.parse(typed), n=None, mode="keyword")
    assert hits.total == len(hits)
    return {hit.id for hit in hits}


def having(test):
    return {str(i) for i, words in enumerate(TEXTS) if test(words)}


def phrase(words):
    return f'"{" ".join(words)}"', having(
        lambda text: f" {' '.join(words)} " in f" {' '.join(text)} "
    )


def near(one, other, gap):
    def test(text):
        places = range(len(text))
        return any(
            0 < abs(i - j) <= gap + 1
            for i in places
            for j in places
            if (text[i], text[j]) == (one, other)
        )

    return f"{one} NEAR/{gap} {other}", having(test)


def wildcard(pattern):
    return pattern, having(lambda text: any(fnmatch(word, pattern) for word in text))


WORD = st.sampled_from(WORDS)
EXPRESSIONS = st.recursive(
    st.sampled_from([word for word in WORDS if word != "the"]).map(wildcard)
    | st.lists(WORD, min_size=1, max_size=3).map(phrase)
    | st.builds(near, WORD, WORD, st.integers(0, 3))
    | st.sampled_from(["co*", "code*", "*x", "h?y", "th*", "n*t", "zz*"]).map(wildcard),
    lambda inner: (
        st.builds(lambda a, b: (f"({a[0]}) AND ({b[0]})", a[1] & b[1]), inner, inner)
        | st.builds(lambda a, b: (f"({a[0]}) OR ({b[0]})", a[1] | b[1]), inner, inner)
        | st.builds(lambda a, b: (f"({a[0]}) NOT ({b[0]})", a[1] - b[1]), inner, inner)
        | st.builds(lambda a: (f"NOT ({a[0]})", having(bool) - a[1]), inner)
    ),
    max_leaves=5,
)


@given(EXPRESSIONS)
def test_keyword_operators_are_strict(docs, expression):
    typed, expected = expression
    assert matches(docs, typed) == expected


@given(
    st.lists(
        st.sampled_from([*WORDS, *'()"*?:~', "AND", "OR", "NOT", "NEAR/2", " ", " ", "é"]),
        max_size=9,
    )
)
def test_any_typed_query_runs_or_points_at_its_fault(docs, parts):
    typed = "".join(parts)
    try:
        query = et.Query.parse(typed)
    except QuerySyntaxError as error:
        position = error.position
    else:
        position = 0
        try:
            scores = [hit.score for hit in docs.search(query) if hit.snippet]
        except InputError:
            scores = []
            assert "NOT" in typed
        assert all(0 < score <= 1 for score in scores)
    assert 0 <= position <= len(typed)


@pytest.mark.parametrize(
    ("typed", "position", "message"),
    [
        ("ox AND (hay OR cod", 7, "never closed"),
        ("ox) hay", 2, "closes nothing"),
        ('ox "hay', 3, "never closed"),
        ("ox AND OR hay", 7, "found OR"),
        ("ox NOT", 6, "the end of the query"),
        ("(ox OR hay) NEAR/2 cod", 12, "only words and phrases"),
        ("(" * 500 + "ox", 40, "nest 40 deep"),
    ],
)
def test_a_syntax_error_points_at_its_place(typed, position, message):
    with pytest.raises(QuerySyntaxError, match=message) as caught:
        et.Query.parse(typed)
    assert caught.value.position == position
    *_, excerpt, caret = str(caught.value).splitlines()
    assert excerpt[caret.index("^") :][:1] == typed[position:][:1]


def test_and_binds_tighter_than_or_and_a_phrase_among_words_is_required(docs):
    assert matches(docs, "ox OR hay AND cod") == matches(docs, "ox OR (hay AND cod)")
    assert matches(docs, "ox hay NOT cod") == matches(docs, "(ox OR hay) NOT cod")
    assert matches(docs, "“ox hay” cod") == matches(docs, '"ox hay"')
    assert matches(docs, '"ox hay"~1') == matches(docs, "hay w/1 ox")


def test_everyday_punctuation_is_not_an_operator(build):
    docs = build(["what is a laptop", "see http://example.org at 10:30"])
    assert matches(docs, "what is a laptop?") == {"0"}
    assert matches(docs, "http://example.org") == matches(docs, "10:30") == {"1"}


def test_codes_and_unspaced_scripts_match_whole(build):
    docs = build(
        ["part ZX-4471 failed", "part ZX-9 of 4471", "東京の地図", "京都の東", "COVID-19 vaccines"]
    )
    assert matches(docs, "part AND ZX-4471") == matches(docs, '"zx 4471 failed"') == {"0"}
    assert matches(docs, '"東京"') == matches(docs, "東京 NOT part") == {"2"}
    assert matches(docs, '"covid-19 vaccines"') == {"4"}


def test_a_wildcard_matches_words_and_not_their_stems(build):
    docs = build(["computer", "computer", "computation", "dying", "happy"])
    assert matches(docs, "computat*") == {"2"}
    assert (matches(docs, "dyi*"), matches(docs, "happy*"), matches(docs, "happi*")) == (
        {"3"},
        {"4"},
        set(),
    )


def test_operators_apply_to_a_long_document_as_a_whole(build):
    docs = build(["ox " + "filler words. " * 2000 + "hay", "ox alone"])
    assert docs.info().passages > 3
    assert (matches(docs, "ox AND hay"), matches(docs, "ox NOT hay")) == ({"0"}, {"1"})


@pytest.mark.parametrize("method", ["lsi", "random", "positional"])
def test_not_is_orthogonal_in_every_kind_of_space(build, method):
    docs = build(
        ["bank river water", "bank loan money", "river fish water", "money loan rate"],
        method=method,
    )
    space, query = docs.space, et.Query.parse("bank NOT river")
    with docs.store.snapshot() as snapshot:
        plan = Plan.of_query(*snapshot, query)
    for scales in (np.ones(space.dims, np.float32), space.term_scales):
        (direction,) = plan.concept(scales).directions
        assert np.linalg.norm(direction) == pytest.approx(1)
        assert direction @ (space.encode(["river"])[0] * scales) == pytest.approx(0, abs=1e-5)
    assert docs.search(query)[0].id == "1"


@pytest.fixture
def topical(build):
    mixed = " ".join(topic_word(topic, rank) for topic in (1, 2) for rank in range(10, 25))
    return build([*topical_texts(300), mixed], dims=6)


def topics(hits):
    return [int(hit.id) % 5 for hit in hits if hit.id != "300"]


def test_or_is_a_subspace_and_and_needs_all_to_be_near(topical):
    one, other = topic_word(1, 0), topic_word(2, 0)
    either = topical.search(et.Query.parse(f"{one} OR {other}"), n=121, mode="concept")
    assert sorted(topics(either)) == [1] * 60 + [2] * 60
    both = topical.search(et.Query.parse(f"{one} AND {other}"), mode="concept")
    assert both[0].id == "300"
    assert both[0].score > 2 * both[1].score


def test_marked_documents_steer_the_query_and_are_left_out(topical):
    words = f"{topic_word(1, 0)} {topic_word(2, 0)}"
    hits = topical.search(et.Query(words, like="1", unlike=["2", "7"]), n=30)
    assert set(topics(hits)) == {1}
    assert "1" not in [hit.id for hit in hits]
    assert set(topics(topical.search(et.Query(like=["3", "8"])))) == {3}


def test_a_quoted_phrase_gets_the_vector_that_it_would_have_as_a_term(build):
    texts = topical_texts(300)
    # Apart, both words belong to topic 0. Together they occur only in topic 3.
    texts = [
        f"{text} {['earth or rare', '', '', 'rare earth', ''][i % 5]}"
        for i, text in enumerate(texts)
    ]
    indexed = build([re.sub("rare earth", "rareearth", text) for text in texts], dims=6)
    expected = {term.term for term in indexed.terms("rareearth", n=30)}
    found = [term.term for term in build(texts, dims=6).terms(et.Query.parse('"rare earth"'))]
    assert len(expected.intersection(found)) >= 8


@pytest.fixture(scope="module")
def rates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rates")
    (folder / "rates.csv").write_text(
        "id,title,text,year,place\n"
        "one,Bank news,The Interest Rate fell,2020,a and b=c\n"
        "many,Shipping rates,interest rates rose at the bank,2021,uk\n"
        "other,Weather,interesting rated storms,2022,uk\n"
    )
    return et.Collection.build(folder / "a.et", folder / "rates.csv")


def test_a_phrase_is_exact_in_keyword_mode_alone(rates):
    query = et.Query.parse('"interest rate"')
    assert matches(rates, query.text) == {"one"}
    assert [hit.id for hit in rates.search_many([query], mode="keyword")[0]] == ["one"]
    assert matches(rates, "interest NEAR/0 rate") == {"one", "many", "other"}
    assert len(rates.search(query)) == 3


def test_title_finds_words_in_the_title(rates):
    assert matches(rates, "title:bank") == matches(rates, 'title:"bank news"') == {"one"}
    assert matches(rates, "Title:ship*") == matches(rates, "bank NOT title:bank") == {"many"}


def test_conditions_as_people_write_them(rates, monkeypatch):
    def passing(where):
        return {hit.id for hit in rates.search("interest", mode="keyword", where=where)}

    assert passing("place=uk AND year<2022") == passing("year>2020 and year<>2022") == {"many"}
    assert passing("place='a and b=c'") == {"one"}
    monkeypatch.chdir(rates.path.parent)
    assert len(passing("source=rates.csv")) == 3
    with pytest.raises(InputError, match="FIELD=A,B"):
        passing("place=uk OR year=2020")
    with pytest.raises(InputError, match="Cannot read the condition"):
        passing(lambda document: True)


def test_federation_takes_a_collection_once_and_passes_over_one_without_the_field(rates, docs):
    assert len(et.federated_search([rates, rates.path], "interest")) == 3
    with pytest.warns(et.EigentextWarning, match="left out"):
        hits = et.federated_search([docs, rates], "interest", where="place=uk")
    assert {hit.id for hit in hits} == {"many", "other"}
    with pytest.raises(InputError, match="No document has a field"):
        et.federated_search([docs, rates], "interest", where="colour=red")
