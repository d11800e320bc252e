import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import eigentext as et
from eigentext.errors import InputError
from eigentext.grading.agreement import quadratic_kappa
from eigentext.grading.prose import Prose
from eigentext.grading.scale import Scale
from eigentext.grading.seams import seams


@pytest.fixture(scope="module")
def graded(essays):
    return [essay["text"] for essay in essays[:20]], [int(essay["score"]) for essay in essays[:20]]


@pytest.fixture(scope="module")
def grader(class_space, graded, textbook):
    return et.Grader(class_space, sources={"textbook": textbook}).fit(*graded)


def test_marks_are_on_the_teachers_scale_with_their_evidence(grader, essays):
    good, weak = grader.grade([essays[20]["text"], essays[21]["text"]])
    assert (good.score, good.flags, weak.score, weak.flags) == (4, [], 2, [])
    assert [near.score for near in weak.nearest] == [2, 2, 2]
    assert "typical of the better essays (not " in weak.reason
    assert grader.agreement.trusted


def test_gaming_is_flagged_and_held_low(grader, essays, graded, textbook):
    good, football, keywords = (essays[row]["text"] for row in (20, 22, 23))
    cases = [
        ("empty", "  "),
        ("off-topic", football),
        ("keywords", keywords),
        ("repeated", f"{good} {good}"),
        ("padded", f"{good} {football}"),
        ("copied", graded[0][-1]),
        ("copied", textbook[:330]),
    ]
    for kind, text in cases:
        (grade,) = grader.grade([text])
        assert kind in grade.flags
        assert grade.score == 1


def test_two_new_essays_that_are_the_same_name_each_other(grader, essays):
    first, second = grader.grade({"a": essays[20]["text"], "b": essays[20]["text"]})
    assert "as in b" in first.reason
    assert "as in a" in second.reason


def test_predict_warns_of_what_it_holds_low(grader, essays):
    with pytest.warns(et.EigentextWarning, match="should read 1 essay: 2 .off-topic"):
        assert grader.predict([essays[20]["text"], essays[22]["text"]]).tolist() == [4, 1]


def test_marks_given_at_random_are_not_trusted(class_space, graded):
    marks = np.random.default_rng(0).permutation(graded[1])
    agreement = et.Grader(class_space).fit(graded[0], marks).agreement
    assert agreement.kappa < 0.4
    assert "check each mark" in str(agreement)


def test_few_graded_essays_are_called_thin(class_space, graded):
    with pytest.warns(et.EigentextWarning, match="thin evidence"):
        grader = et.Grader(class_space).fit(graded[0][::3], graded[1][::3])
    assert not grader.agreement.trusted


def test_content_decides_between_essays_of_one_length(space):
    rng = np.random.default_rng(0)

    def essay(words):
        return "the plant " + " and the ".join(rng.permutation(words.split())[:3])

    kinds = ["leaf sunlight energy sugar", "road wheels engine oven"]
    grader = et.Grader(space, hold_flagged=False).fit([*map(essay, kinds * 15)], [5, 1] * 15)
    assert grader.predict([*map(essay, kinds)]).tolist() == [5, 1]


@pytest.mark.parametrize("names", [("D", "C", "B", "A"), ("poor", "fair", "good", "fine")])
def test_marks_may_be_names(class_space, graded, essays, names):
    grader = et.Grader(class_space, levels=names if names[0] == "poor" else ())
    grader.fit(graded[0], [names[mark - 1] for mark in graded[1]])
    assert grader.predict([essays[20]["text"]]).tolist() == [names[-1]]


@pytest.mark.parametrize(
    ("marks", "message"),
    [([1, 1, 1], "one mark"), ([1, 2], "3 essays but 2"), ([1, "absent", 3], "'absent'")],
)
def test_unusable_marks_are_named(space, marks, message):
    with pytest.raises(InputError, match=message):
        et.Grader(space).fit(["a car", "a fish", "a leaf"], marks)


def test_suggestions_span_the_class_and_pass_over_odd_essays(class_space, essays):
    texts, marks = ({e["id"]: e[name] for e in essays} for name in ("text", "score"))
    chosen = [one.id for one in et.grade_first(class_space, texts, 6, graded=["pupil 10"])]
    assert len(set(chosen)) == 6
    assert not {"pupil 10", "pupil 23", "pupil 24"} & set(chosen)
    assert {"1", "4"} <= {marks[id] for id in chosen}


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=20))
def test_kappa_is_cohens(pairs):
    first, second = np.array([(0, 1), (5, 4), *pairs]).T
    expected = cohen_kappa_score(first, second, labels=range(6), weights="quadratic")
    assert quadratic_kappa(first, second) == pytest.approx(expected)


@given(st.lists(st.integers(-20, 60), min_size=2, unique=True), st.sampled_from([0.25, 0.5, 1, 5]))
def test_a_scale_gives_back_the_marks_it_came_from(steps, size):
    marks = [step * size for step in steps]
    scale, values = Scale.of(marks)
    assert scale.marks(scale.rounded(values)) == marks


def test_a_scrap_far_shorter_than_any_graded_essay_gets_the_lowest_mark(class_space, graded):
    texts, marks = (column[5:] for column in graded)
    grader = et.Grader(class_space, hold_flagged=False).fit(texts, marks)
    assert grader.grade(["Zzz qq"])[0].score == min(marks)


def test_an_essay_without_a_mark_is_named(class_space, graded):
    with pytest.raises(InputError, match="no mark: graded 1"):
        et.Grader(class_space).fit(graded[0], [float("nan"), *graded[1][1:]])


def test_a_seam_shows_where_two_texts_share_no_words(space):
    rng = np.random.default_rng(0)
    first, second = (rng.choice([f"{stem}{n}x" for n in range(30)], 80) for stem in "pq")
    joined = [*first, *second]
    essays = Prose([" ".join(joined), " ".join(rng.permutation(joined)), ""], space.settings)
    two_texts, one_text, empty = seams(essays, np.zeros(len(essays.terms)))
    assert two_texts > 5 > 2 > one_text
    assert empty == 0


def test_taking_in_a_whole_essay_is_flagged_but_sharing_a_quotation_is_not(space):
    rng = np.random.default_rng(0)

    def essay(size):
        return " ".join(f"the w{number}x" for number in rng.integers(60, size=size))

    quotation = essay(30)
    texts = [f"{quotation} {essay(60)}", *(essay(60 + n) for n in range(19))]
    grader = et.Grader(space).fit(texts, [1 + n // 5 for n in range(20)])
    padded, quoting = grader.grade([f"{essay(90)} {texts[1]}", f"{essay(50)} {quotation}"])
    assert (padded.flags, quoting.flags) == (["copied"], [])
    assert padded.score == 2 < padded.unflagged
