import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.errors import InputError

RUBRIC = et.Rubric(
    [et.Point("It uses energy from sunlight", "Energy?"), et.Point("It makes sugar", "Product?")],
    [et.Point("It takes food from the soil", "Think again.")],
)
FOOD = "Plants make food from sunlight"


def check(space, answer, expected):
    return et.check_answers(space, [answer], et.Rubric([expected]))[0]


def test_the_hint_is_for_the_misconception_or_the_missing_point(space):
    answers = [
        "It uses sunlight energy to make sugar",
        "Sunlight gives energy",
        "Food from soil",
        "",
    ]
    full, half, mistaken, blank = et.check_answers(space, answers, RUBRIC)
    assert (full.verdict, full.hint, full.missing) == ("right", "", [])
    assert (half.verdict, half.hint, half.missing) == (
        "partly right",
        "Product?",
        ["It makes sugar"],
    )
    assert (mistaken.verdict, mistaken.hint) == ("misconception", "Think again.")
    assert (blank.verdict, blank.score) == ("no match", 0)


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (FOOD, "Plants don’t make food from sunlight"),
        (FOOD, "No plant makes food from sunlight"),
        (FOOD, "Plants make food, but not from sunlight"),
        (FOOD, "Plants hardly make food from sunlight"),
        (FOOD, "I don't think that plants make food from sunlight"),
        (
            "It splits the array, and merges it",
            "It is false that it splits the array, and merges it",
        ),
        ("Antibiotics do not kill viruses", "Antibiotics kill viruses"),
        ("The pressure increases with depth", "The pressure decreases with depth"),
        ("Salt is soluble in water", "Salt is insoluble in water"),
        ("Water boils at 100 degrees", "Water boils at 50 degrees"),
        ("Yes, the ice floats", "No, the ice floats"),
    ],
)
def test_a_contradiction_is_not_marked_right(space, expected, answer):
    feedback = check(space, answer, expected)
    assert feedback.covered == []
    assert feedback.score <= 0.5


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (FOOD, "Plants make food from sunlight, not soil"),
        (FOOD, "Plants cannot make food without sunlight"),
        (FOOD, "It is not true that they eat. Plants make food from sunlight"),
        (FOOD, "Plants make food from sunligt"),
        ("Antibiotics do not kill viruses", "Viruses aren't killed by antibiotics"),
        ("A node has two children", "A node has no more than two children"),
    ],
)
def test_other_ways_to_say_it_are_right(space, expected, answer):
    assert check(space, answer, expected).covered == [expected]


def test_related_words_and_swapped_roles_are_only_probably_right(space):
    related = check(space, "an automobile", "a car")
    assert related.verdict == "probably right"
    assert "“automobile” for “car”" in related.reason
    assert check(space, "The sun orbits the earth", "The earth orbits the sun").verdict != "right"


def test_references_are_shared_or_given_for_each_answer(space):
    assert et.score_answers(space, ["car", "bread"], ["car", "bread"]).tolist() == [1, 1]
    assert et.score_answers(space, ["car", "bread"], [["bread"], ["car"]]).max() < 0.1
    with pytest.raises(InputError, match="2 answers but 1"):
        et.score_answers(space, ["car", "bread"], [["car"]])


def test_thin_evidence_is_said(space, class_space):
    with pytest.warns(et.EigentextWarning, match="comes from 24 texts"):
        et.score_answers(class_space, ["leaf"], "leaf")
    with pytest.warns(et.EigentextWarning, match="lacks 100% of the words"):
        et.score_answers(space, ["zeppelin"], "leaf")


WORDS = [
    "not",
    "no",
    "without",
    "false that",
    ",",
    ".",
    "but",
    "plants",
    "food",
    "more",
    "7",
    "東京",
]


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_any_answer_gets_a_score_in_range_and_a_reason(space, answer):
    (feedback,) = et.check_answers(space, [answer], RUBRIC)
    assert 0 <= feedback.score <= 1
    assert feedback.reason
