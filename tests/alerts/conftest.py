import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.alerts.profiles import Profiles


@pytest.fixture(scope="session")
def space():
    return et.Space.train(topical_texts(200), dims=12)


@pytest.fixture
def docs(build):
    """Document i is on topic i % 5."""
    return build(topical_texts(200), dims=12)


@pytest.fixture
def profiles(docs):
    """The default user's, with one named "zero" on topic 0."""
    profiles = Profiles(docs)
    profiles.save("zero", " ".join(topic_word(0, rank) for rank in range(3)))
    return profiles


@pytest.fixture
def news():
    """Ten further records, of which n0 and n5 are on topic 0."""
    return [{"id": f"n{i}", "text": text} for i, text in enumerate(topical_texts(10, seed=1))]
