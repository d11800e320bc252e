import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import eigentext as et
from eigentext.errors import InputError, NotFoundError
from eigentext.search.plan import Plan
from eigentext.space import algebra


def rows(least, most=None):
    """Small whole numbers, so that zero, equal and dependent vectors turn up often."""
    shapes = st.tuples(st.integers(least, most or least), st.integers(1, 7))
    return arrays(np.float32, shapes, elements=st.integers(-3, 3))


@given(rows(1, 6))
def test_a_basis_is_orthonormal_and_spans_the_same(vectors):
    basis = algebra.orthonormal_basis(vectors)
    assert len(basis) == np.linalg.matrix_rank(vectors.astype(float))
    assert np.allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-5)
    assert np.allclose(vectors @ basis.T @ basis, vectors, atol=1e-4)


@given(rows(2, 6))
def test_negation_is_what_least_squares_leaves(vectors):
    wanted, unwanted = vectors[0], vectors[1:]
    rest = algebra.negate(wanted, unwanted)
    columns = unwanted.T.astype(float)
    assert np.allclose(rest, wanted - columns @ np.linalg.lstsq(columns, wanted)[0], atol=1e-4)
    assert np.allclose(algebra.negate(rest, unwanted[::-1]), rest, atol=1e-4)
    assert not algebra.negate(unwanted.sum(axis=0), unwanted).any()


@given(rows(2, 6))
def test_disjunction_and_negation_share_a_vector_between_them(vectors):
    candidate, alternatives = vectors[:1], vectors[1:]
    inside = algebra.disjunction(candidate, alternatives)[0] ** 2 * (candidate**2).sum()
    outside = (algebra.negate(candidate, alternatives) ** 2).sum()
    assert inside + outside == pytest.approx((candidate**2).sum(), abs=1e-3)
    assert np.allclose(algebra.disjunction(alternatives, alternatives), alternatives.any(axis=1))


@given(rows(4))
def test_the_inner_product_of_tensors_factors(vectors):
    a, b, c, d = vectors
    product = algebra.tensor_inner_product(*map(algebra.tensor_product, (a, c), (b, d)))
    assert product == (a @ c) * (b @ d)
    assert (algebra.tensor_product([a, c], [b, d]) == np.outer(a, b) + np.outer(c, d)).all()


@given(rows(3))
def test_convolution_follows_its_definition_and_is_undone(vectors):
    a, b, c = vectors
    bound = algebra.convolve(a, b)
    assert np.allclose(bound, sum(a[i] * np.roll(b, i) for i in range(len(a))), atol=1e-3)
    assert bound @ c == pytest.approx(b @ algebra.correlate(a, c), abs=1e-2)
    recovered = algebra.deconvolve(a, bound)
    assert np.allclose(algebra.convolve(a, recovered), bound, atol=1e-2)
    if np.abs(np.fft.rfft(a)).min() > 0.1:
        assert np.allclose(recovered, b, atol=1e-2)


def test_correlation_finds_a_filler_among_several_bound_pairs():
    roles, fillers = np.random.default_rng(0).normal(size=(2, 5, 512))
    record = algebra.convolve(roles, fillers).sum(axis=0)
    assert (algebra.correlate(roles, record) @ fillers.T).argmax(axis=1).tolist() == [*range(5)]


BANKS = [
    "bank river water shore",
    "river bank mud fishing",
    "river water boat shore",
    "bank loan money interest",
    "money bank credit loan",
    "credit interest money",
]


def space_of_kind(kind, tmp_path):
    if kind in ("lsi", "random", "positional"):
        return et.Space.train(BANKS, method=kind)
    if kind == "cycles":
        return et.Space.train(BANKS, method="random", cycles=2)
    if kind == "updated":
        return et.Space.train(BANKS[:3]).updated(BANKS[3:])
    if kind == "imported":
        et.VectorStore.of_terms(et.Space.train(BANKS)).write(tmp_path / "banks.vec")
        return et.import_space(tmp_path / "banks.vec")
    pairs = [{"en": text, "fr": " ".join(word[::-1] for word in text.split())} for text in BANKS]
    return et.Space.train_parallel(pairs, method=kind.removeprefix("parallel "))


@pytest.mark.parametrize(
    "kind",
    [
        *("lsi", "random", "positional", "cycles", "updated", "imported"),
        *("parallel lsi", "parallel random"),
    ],
)
def test_bank_not_river_is_orthogonal_to_river(kind, build, tmp_path):
    space, query = space_of_kind(kind, tmp_path), et.Query.parse("bank NOT river")
    docs = build([*BANKS, "river"], space=space)
    with docs.store.snapshot() as (catalogue, index):
        plan = Plan.of_query(catalogue, index, query)
    for scales in (np.ones(space.dims, np.float32), space.term_scales):
        bank, river = space.encode(["bank", "river"]) * scales
        (direction,) = plan.concept(scales).directions
        assert abs(direction @ river) < 1e-5 * np.linalg.norm(river)
        assert direction @ bank > 0
    assert "6" in [hit.id for hit in docs.search("bank river", mode="concept")]
    assert "6" not in [hit.id for hit in docs.search(query, mode="concept")]
    assert {hit.id for hit in docs.search(query, n=2)} == {"3", "4"}


def test_a_store_is_searched_by_name_vector_or_function():
    store = et.VectorStore(["east", "northeast", "north"], [[9, 0], [1, 1], [0, 2]])
    assert [match.name for match in store.search("east")] == ["northeast", "north"]
    assert store.search([0, 5], n=1, exclude=["north"])[0].score == pytest.approx(0.5**0.5)
    assert store.search(lambda units: units.min(axis=1), n=1)[0].name == "northeast"
    with pytest.raises(NotFoundError, match="south"):
        store.search("south")
    with pytest.raises(InputError, match="2 dimensions"):
        store.search([1, 2, 3])
    with pytest.raises(InputError, match="a score for each"):
        store.search(lambda units: 1.0)


def test_a_query_from_one_store_searches_another(build):
    docs = build(topical_texts(50), dims=5)
    terms = et.VectorStore(docs.space.vocabulary, docs.space.term_vectors)
    matches = et.VectorStore(*docs.vectors()).search(terms[topic_word(3, 0)])
    assert [int(match.name) % 5 for match in matches] == [3] * 10


@pytest.fixture(scope="module")
def royals():
    rank_and_sex = np.random.default_rng(0).normal(size=(8, 256))
    ranks, (male, female) = rank_and_sex[:6], rank_and_sex[6:]
    names = "man king boy uncle monk actor woman queen girl aunt nun actress"
    return et.VectorStore(names.split(), [*(ranks + male), *(ranks + female)]).to_space()


def test_an_offset_completes_an_analogy(royals):
    assert et.analogy(royals, [("man", "woman")], "king")[0].term == "queen"
    for typed in ("boy:girl, uncle:?", "boy : girl :: uncle : ?", "boy:girl man:woman uncle:"):
        assert et.complete(royals, typed)[0].term == "aunt"
    with pytest.raises(InputError, match="man:king"):
        et.complete(royals, "boy:girl:aunt")
    with pytest.warns(et.EigentextWarning, match="zeppelin"):
        assert et.complete(royals, "boy:girl, zeppelin:?") == []


@pytest.mark.parametrize("product", ["tensor", "convolution"])
def test_a_product_recalls_what_goes_with_a_word_like_the_cue(product):
    vectors = np.random.default_rng(0).normal(size=(7, 512))
    vectors[6] = vectors[2] + 0.5 * vectors[6]
    names = ["cat", "milk", "dog", "bone", "cow", "hay", "puppy"]
    space = et.VectorStore(names, vectors).to_space()
    foods = [("cat", "milk"), ("dog", "bone"), ("cow", "hay")]
    assert et.analogy(space, foods, "puppy", product=product)[0].term == "bone"
