import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given
from hypothesis import strategies as st

from eigentext.alerts.filtering import Filter
from eigentext.alerts.history import History
from eigentext.alerts.profile import Interest, Profile, Scorer
from eigentext.alerts.profiles import Profiles
from eigentext.errors import EigentextWarning, InputError, NotFoundError

STREAM = topical_texts(50, seed=2)
ON_TOPIC = np.arange(50) % 5 == 0


@pytest.mark.parametrize("words", [None, topic_word(0, 9)])
@pytest.mark.parametrize("count", [0, 1, 5])
def test_words_or_examples_put_the_topic_first(space, words, count):
    examples = topical_texts(25, seed=3)[::5][:count]
    if not (words or examples):
        with pytest.raises(InputError, match="needs words or examples"):
            Profile(space, words, examples)
        return
    scores = Profile(space, words, examples).score(STREAM)
    assert scores[ON_TOPIC].min() > scores[~ON_TOPIC].max()


def test_a_score_does_not_depend_on_the_other_texts(space):
    profile = Profile(space, topic_word(0, 0), STREAM[5])
    alone = [profile.score([text])[0] for text in STREAM[:6]]
    assert np.allclose(alone, profile.score(STREAM)[:6], atol=1e-6)
    assert profile.score(["", "the of", "zeppelin"]).tolist() == [0, 0, 0]
    assert profile.score([]).shape == (0,)


def test_a_word_that_the_space_lacks_still_matches(space):
    scores = Profile(space, "graphene").score(["Graphene batteries", STREAM[0]])
    assert scores[0] > 0.5
    assert scores[1] == 0


def test_a_long_text_scores_as_its_best_passage(space):
    other = "\n\n".join(topical_texts(1000, seed=4)[1::5])
    long = other + "\n\n" + "\n\n".join(STREAM[::5] * 2)
    scores = Profile(space, topic_word(0, 0)).score([other, long, STREAM[1]])
    assert scores[1] > 0.4 > max(scores[0], scores[2])


@given(st.lists(st.floats(0.01, 1), min_size=3, max_size=3), st.integers(0, 12))
def test_matches_are_the_scores_that_reach_their_thresholds(space, thresholds, count):
    scorer = Scorer(space, [Interest(topic_word(topic, 0)) for topic in range(3)])
    texts, limits = [*STREAM[:count], "\n\n".join(STREAM)], np.array(thresholds, np.float32)
    rows, places, scores = scorer.matches(texts, limits)
    whole = scorer.scores(texts)
    assert np.array_equal(np.argwhere(whole >= limits), np.column_stack([rows, places]))
    assert np.array_equal(scores, whole[rows, places])


def test_the_calibrated_threshold_separates_the_topic(profiles, news):
    assert [match.id for match in Filter(profiles).run(news)] == ["n0", "n5"]
    assert profiles["zero"].share == pytest.approx(0.2, abs=0.02)


def test_a_rate_or_a_fixed_threshold_overrides_calibration(profiles):
    calibrated = profiles["zero"]
    assert profiles.save("zero", rate=0.05).share == pytest.approx(0.05, abs=0.01)
    assert profiles.save("zero", threshold=0.9).threshold == 0.9
    assert profiles.save("zero", threshold="auto") == calibrated
    with pytest.raises(InputError, match="not both"):
        profiles.save("zero", threshold=0.5, rate=0.1)


def test_feedback_drops_an_unwanted_side_of_a_profile(docs, news):
    profiles = Profiles(docs)
    profiles.save("two", f"{topic_word(0, 0)} {topic_word(1, 0)}")
    assert {match.id for match in Filter(profiles).run(news)} == {"n0", "n1", "n5", "n6"}
    profiles.save("two", like=["0", "5", "10"], unlike=["1", "6", "11"])
    assert {match.id for match in Filter(profiles).run(news)} == {"n0", "n5"}


def test_opening_and_saving_refine_until_the_history_is_cleared(docs, profiles):
    before, history = profiles["zero"], History(docs)
    history.record(["0", "1"])
    history.record("5", "saved")
    history.record("5")
    assert profiles["zero"].feedback == {"0": "opened", "5": "saved"}
    assert profiles["zero"].threshold != before.threshold
    assert history.clear() == 3
    assert profiles["zero"] == before


def test_a_profile_is_recalibrated_after_a_rebuild(docs, profiles, news):
    before = profiles.save("zero", like="0")
    docs.rebuild(dims=40)
    after = Profiles(docs)["zero"]
    assert (after.words, after.feedback) == (before.words, before.feedback)
    assert after.threshold != before.threshold
    assert [match.id for match in Filter(profiles).run(news)] == ["n0", "n5"]


def test_a_profile_whose_only_example_is_removed_says_so(docs, news):
    profiles = Profiles(docs)
    profiles.save("like", like="0")
    docs.remove("0")
    with pytest.warns(EigentextWarning, match="No words or examples are left in like"):
        assert not list(Filter(profiles).run(news))


def test_users_do_not_see_each_others_profiles(docs, profiles):
    other = Profiles(docs, 'default", "zero')
    assert not list(other)
    with pytest.raises(NotFoundError, match="no profile 'zero'"):
        other.delete("zero")
    profiles.delete("zero")
    assert not len(profiles)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"words": "the of"}, "stop words"),
        ({"like": ["nope"]}, "no document"),
        ({"like": "1", "unlike": "1"}, "both relevant and irrelevant"),
        ({"words": "ship", "threshold": 2}, "at most 1"),
    ],
)
def test_a_bad_profile_is_not_saved(docs, keywords, message):
    with pytest.raises((InputError, NotFoundError), match=message):
        Profiles(docs).save("bad", **keywords)
    assert not len(Profiles(docs))
