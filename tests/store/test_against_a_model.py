"""Any sequence of changes leaves a collection equal to a dict given the same changes."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import eigentext as et

WORDS = ["ox", "hay", "cod", "net", "elk", "fig"]
IDS = st.sampled_from([*"abcdefgh", "é 東'\"", "001"])
TEXTS = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)


class CollectionAgainstDict(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.texts, self.labels = {"a": "ox hay"}, {}
        self.docs = et.Collection.build(self.folder / "0", [{"id": "a", "text": "ox hay"}])
        self.reader = et.Collection.open(self.docs.path)

    def teardown(self):
        self.docs.close()
        self.reader.close()
        shutil.rmtree(self.folder)

    @rule(texts=st.dictionaries(IDS, TEXTS, max_size=5))
    def add(self, texts):
        report = self.docs.add([{"id": id, "text": text} for id, text in texts.items()])
        assert report.added == len(texts.keys() - self.texts.keys())
        assert report.unchanged == len(texts.items() & self.texts.items())
        self.texts |= texts

    @rule(ids=st.sets(IDS, max_size=3))
    def remove(self, ids):
        self.docs.remove(ids & self.texts.keys())
        self.texts = {id: text for id, text in self.texts.items() if id not in ids}

    @rule(id=IDS, label=st.integers(0, 3))
    def label(self, id, label):
        self.docs.saved_field("label")[id] = self.labels[id] = label

    @precondition(lambda self: any(self.texts.values()))
    @rule()
    def rebuild(self):
        self.docs.rebuild()

    @rule()
    def compact(self):
        self.docs.compact()
        self.labels = {id: label for id, label in self.labels.items() if id in self.texts}

    @rule()
    def carry_on_in_a_backup(self):
        path = self.folder / str(int(self.docs.path.name) + 1)
        self.docs.backup(path)
        self.docs, self.reader = et.Collection.open(path), et.Collection.open(path)

    @invariant()
    def agrees(self):
        docs = self.reader
        assert {document.id: document.text for document in docs} == self.texts
        assert dict(docs.saved_field("label")) == self.labels
        for word, hits in zip(WORDS, docs.search_many(WORDS, n=None, mode="keyword"), strict=True):
            assert {hit.id for hit in hits} == {id for id, t in self.texts.items() if word in t}
        ids, vectors = docs.vectors()
        np.testing.assert_allclose(vectors, docs.space.encode(map(self.texts.get, ids)), atol=1e-6)
        assert {hit.id for hit in docs.search("ox net", n=None)} <= self.texts.keys()
        assert docs.check() == []


TestCollectionAgainstDict = CollectionAgainstDict.TestCase
TestCollectionAgainstDict.settings = settings(max_examples=12, stateful_step_count=20)
