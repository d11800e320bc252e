import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.errors import InputError, NotFoundError

QUERY = topic_word(0, 0)


@pytest.fixture
def best(docs):
    """The best hit, which also has a near copy in the collection."""
    best = docs[docs.search(QUERY)[0].id]
    docs.add([{"id": "copy", "text": f"{best.text} {topic_word(0, 30)}"}])
    assert {best.id, "copy"} <= set(ids(docs.search(QUERY, 5)))
    return best


def ids(hits):
    return [hit.id for hit in hits]


def test_what_was_seen_and_its_copy_go_to_the_end(docs, best):
    et.History(docs).record(best.id)
    hits = et.novel_search(docs, QUERY, 100, mode="keyword")
    assert ids(hits)[-2:] == ["copy", best.id]
    assert hits[-2].resembles == best.id
    assert hits[-2].novelty < 0.3 < hits[0].novelty
    assert all(int(hit.id) % 5 == 0 for hit in et.novel_search(docs, QUERY))


def test_another_user_gets_one_of_the_two(docs, best):
    et.History(docs).record(best.id)
    assert len({best.id, "copy"} & set(ids(et.novel_search(docs, QUERY, user="other")))) == 1


def test_what_the_user_wrote_counts_until_it_is_cleared(docs, best):
    history = et.History(docs)
    history.wrote([{"title": "Draft", "text": best.text}])
    assert not {best.id, "copy"} & set(ids(et.novel_search(docs, QUERY)))
    (entry,) = history.entries()
    assert (entry.action, entry.title) == ("wrote", "Draft")
    history.clear(entry.id)
    assert {best.id, "copy"} & set(ids(et.novel_search(docs, QUERY)))


def test_a_long_history_finds_the_same_repeat(docs, best):
    docs.add([{"id": f"x{i}", "text": t} for i, t in enumerate(topical_texts(100, seed=5))])
    et.History(docs).record([d.id for d in docs if d.id not in ("copy", "x0")])
    fresh, copy = et.novel_search(docs, QUERY, 2)
    assert (fresh.id, copy.id, copy.resembles) == ("x0", "copy", best.id)


def test_pages_continue_each_other(docs):
    pages = [et.novel_search(docs, QUERY, 5, offset=offset) for offset in (0, 5)]
    assert ids(pages[0]) + ids(pages[1]) == ids(et.novel_search(docs, QUERY))
    assert et.to_plain(pages[0][0]).keys() >= {"novelty", "snippet", "score"}


def test_mistakes_are_named(docs):
    assert et.novel_search(docs, "zeppelin").unknown_terms == ["zeppelin"]
    with pytest.raises(InputError, match="at most 1,000"):
        et.novel_search(docs, QUERY, None)
    with pytest.raises(NotFoundError, match="'nope'"):
        et.History(docs).record("nope")
    with pytest.raises(NotFoundError, match="no entry"):
        et.History(docs).clear(["0"])
