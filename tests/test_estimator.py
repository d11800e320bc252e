import pickle

import numpy as np
import pytest
from corpora import topical_texts
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import eigentext as et

TEXTS, TOPICS = topical_texts(60, topics=4), np.arange(60) % 4


def test_a_grid_search_over_a_pipeline_picks_enough_dimensions():
    pipeline = make_pipeline(et.LSI(), LogisticRegression())
    search = GridSearchCV(pipeline, {"lsi__dims": np.array([1, 4])}, cv=3).fit(TEXTS, TOPICS)
    assert search.best_params_ == {"lsi__dims": 4}
    assert search.score(topical_texts(20, topics=4, seed=1), TOPICS[:20]) == 1


@pytest.mark.parametrize("method", ["lsi", "random", "positional"])
def test_fitting_pickling_and_cloning_agree(method):
    fitted = et.LSI(dims=8, method=method, stop_words=["ox"])
    vectors = fitted.fit_transform(iter(TEXTS))
    assert np.allclose(pickle.loads(pickle.dumps(fitted)).transform(TEXTS), vectors, atol=1e-5)
    with pytest.raises(NotFittedError):
        clone(fitted).transform(TEXTS)
    assert np.allclose(clone(fitted).fit(np.array(TEXTS)).transform(TEXTS), vectors, atol=1e-5)


def test_it_takes_a_column_of_a_data_frame_and_refuses_the_whole_frame():
    frame = pytest.importorskip("pandas").DataFrame({"body": TEXTS}, index=range(100, 160))
    columns = ColumnTransformer([("text", et.LSI(dims=2), "body")]).set_output(transform="pandas")
    vectors = columns.fit_transform(frame)
    assert list(vectors.columns) == ["text__lsi0", "text__lsi1"]
    assert (vectors.index == frame.index).all()
    for wrong in (frame, frame.to_numpy()):
        with pytest.raises(ValueError, match="one column"):
            et.LSI().fit(wrong)
        with pytest.raises(ValueError, match="one column"):
            et.LSI().fit(TEXTS).transform(wrong)


def test_partial_fit_learns_batch_by_batch():
    streamed = et.LSI(dims=4).partial_fit(TEXTS[:30]).partial_fit(TEXTS[30:])
    whole = et.LSI(dims=4).fit(TEXTS)
    assert np.allclose(streamed.space_.singular_values, whole.space_.singular_values, rtol=0.1)
