import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.linalg import svds

import eigentext as et
from eigentext.core.parallel import use_threads
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.linalg.products import gram, times
from eigentext.linalg.svd import decompose
from eigentext.linalg.topk import top_k


def random(rows, columns, density=0.02, dtype=np.float64, seed=0):
    rng = np.random.default_rng(seed)
    return sp.random_array(
        (rows, columns), density=density, format="csr", rng=rng, data_sampler=rng.standard_normal
    ).astype(dtype)


def sharded(matrix):
    rows = Shard(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data)
    cut = matrix.shape[0] // 3
    return SparseMatrix([rows.rows(0, cut), rows.rows(cut, rows.height)], matrix.shape[1])


def assert_matches_lapack(matrix, k, rtol=1e-6):
    result = u, s, vt = et.truncated_svd(matrix, k)
    dense = matrix.toarray().astype(np.float64)
    np.testing.assert_allclose(s, np.linalg.svd(dense, compute_uv=False)[:k], rtol=rtol)
    np.testing.assert_allclose(u.T @ u, np.eye(k), atol=1e-3)
    np.testing.assert_allclose(vt @ vt.T, np.eye(k), atol=1e-4)
    np.testing.assert_allclose(dense @ vt.T, u * s, atol=1e-5 * s[0])
    assert result.error <= 1e-4


@pytest.mark.parametrize("shape", [(40, 30), (1200, 700), (700, 1200), (9000, 120)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_flat_spectrum_matches_lapack(shape, dtype):
    assert_matches_lapack(random(*shape, 0.1, dtype), 20, 1e-5 if dtype == np.float32 else 1e-6)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_steep_spectrum_keeps_its_small_values(dtype):
    matrix = random(900, 700) @ sp.diags_array(0.6 ** np.arange(700.0).clip(max=100))
    assert_matches_lapack(matrix.astype(dtype), 20, rtol=1e-4)


def test_a_value_repeated_more_often_than_a_block_is_wide():
    values = np.concatenate([np.full(70, 2.0), np.linspace(1, 0.01, 1130)])
    assert_matches_lapack(sp.diags_array(values), 75)


def test_the_identity_has_as_many_ones_as_are_asked_for():
    assert_matches_lapack(sp.eye_array(800), 50)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [50, 900])
def test_k_is_lowered_to_the_rank(dtype, size):
    matrix = sp.vstack([random(7, size, 0.3, dtype)] * (size // 5))
    with pytest.warns(et.EigentextWarning, match="from 40 to 7"):
        u, s, vt = et.truncated_svd(matrix, 40)
    np.testing.assert_allclose(u * s @ vt, matrix.toarray(), atol=1e-4)


def test_a_large_matrix_matches_arpack():
    matrix = abs(random(6000, 4000, 0.003))
    _, expected, right = svds(matrix, 12, rng=0)
    _, s, vt = et.truncated_svd(matrix, 12, tolerance=1e-7)
    np.testing.assert_allclose(s, expected[::-1], rtol=1e-9)
    np.testing.assert_allclose(np.abs(np.sum(vt * right[::-1], axis=1)), 1, atol=1e-6)


@pytest.mark.parametrize("k", [10, 60])
def test_the_reported_error_is_the_real_one(k):
    matrix = random(3000, 2000)
    result = u, s, vt = et.truncated_svd(matrix, k, tolerance=0.1)
    real = np.linalg.norm(matrix.T @ u / s - vt.T) / np.sqrt(k)
    assert 1e-4 < result.error <= 0.1
    assert result.error == pytest.approx(real, rel=0.2)
    assert pickle.loads(pickle.dumps(result)).error == result.error


def test_solving_on_the_heavy_columns_loses_little_energy():
    rng = np.random.default_rng(0)
    rows = np.repeat(np.arange(25_000), 12)
    columns = (rng.zipf(1.15, len(rows)) * 30 + rows % 30) % 40_000
    matrix = sp.csr_array((np.ones(len(rows), np.float32), (rows, columns)))
    with use_threads():
        _, values, error = decompose(sharded(matrix), 40, tolerance=0.02, seed=0)
    exact = svds(matrix, 40, return_singular_vectors=False, rng=0)
    assert error <= 0.02
    assert np.sum(values**2) / np.sum(exact**2) > 0.999


@pytest.mark.parametrize("form", [sp.coo_array, sp.csc_matrix, sp.lil_matrix, sp.dok_array])
def test_any_sparse_form_and_number_type_is_taken(form):
    matrix = form((random(30, 20, 0.3) * 9).astype(np.int16))
    assert_matches_lapack(matrix, 5)


def test_signs_do_not_depend_on_the_seed():
    one, other = (
        et.truncated_svd(random(900, 800), 5, seed=seed, tolerance=1e-8) for seed in (1, 2)
    )
    np.testing.assert_allclose(one[2], other[2], atol=1e-5)


def test_a_matrix_of_zeros_has_no_dimensions():
    u, s, vt = et.truncated_svd(sp.csr_array((100, 8)), 2)
    assert (u.shape, s.shape, vt.shape) == ((100, 0), (0,), (0, 8))


@pytest.mark.parametrize(
    ("matrix", "k", "message"),
    [
        (sp.eye_array(3) * np.nan, 1, "NaN"),
        (sp.eye_array(3) * 1j, 1, "real"),
        (sp.eye_array(3), 0, "k must"),
    ],
)
def test_bad_input_is_named(matrix, k, message):
    with pytest.raises(ValueError, match=message):
        et.truncated_svd(matrix, k)


@given(st.integers(1, 150), st.integers(1, 90), st.integers(1, 70), st.integers(0, 99))
def test_products_agree_with_scipy(rows, columns, width, seed):
    matrix = random(rows, columns, 0.1, np.float32, seed)
    dense = np.random.default_rng(seed).standard_normal((columns, width), np.float32)
    np.testing.assert_allclose(times(sharded(matrix), dense), matrix @ dense, atol=1e-4)
    np.testing.assert_allclose(gram(sharded(matrix), dense), matrix.T @ (matrix @ dense), atol=1e-3)
    np.testing.assert_array_equal(sharded(matrix).transposed().to_dense(), matrix.T.toarray())


@given(st.integers(0, 3000), st.integers(0, 20), st.sampled_from([2, 50, 10**6]))
def test_top_k_is_a_stable_sort(size, k, levels):
    scores = np.random.default_rng(size).integers(-levels, levels, size).astype(np.float32)
    assert top_k(scores, k).tolist() == np.argsort(-scores, kind="stable")[:k].tolist()
