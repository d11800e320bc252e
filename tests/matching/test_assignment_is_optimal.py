import sys
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.errors import InputError
from eigentext.matching import flow
from eigentext.matching.request import ImpossibleError

pytest.importorskip("ortools")


def small_case(seed, most_per_paper=2):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 5), rng.integers(2, 5)
    scores = rng.integers(-3, 9, (height, width)) / 8
    marks = rng.random((height, width))
    least = rng.integers(0, 2, width) * (rng.random() < 0.4)
    return scores, {
        "per_paper": rng.integers(1, most_per_paper + 1, height).tolist(),
        "min_load": least.tolist(),
        "max_load": (least + rng.integers(0, 4, width)).tolist(),
        "conflicts": np.argwhere(marks < 0.15).tolist(),
        "forced": np.argwhere(marks > 0.95).tolist(),
    }


def solutions(scores, per_paper, min_load, max_load, conflicts, forced):
    width = scores.shape[1]
    for choice in product(*(combinations(range(width), count) for count in per_paper)):
        pairs = {(paper, person) for paper, own in enumerate(choice) for person in own}
        loads = np.bincount([person for _, person in pairs], minlength=width)
        if (
            ((min_load <= loads) & (loads <= max_load)).all()
            and pairs.isdisjoint(map(tuple, conflicts))
            and pairs.issuperset(map(tuple, forced))
        ):
            yield pairs


def total(scores, pairs):
    return sum(scores[pair] for pair in pairs)


def worst(scores, pairs):
    return min(np.mean([scores[p] for p in pairs if p[0] == i]) for i in range(len(scores)))


@pytest.mark.parametrize("spare", [2, 12])
def test_small_cases_match_brute_force(monkeypatch, spare):
    monkeypatch.setattr(flow, "_SPARE_CANDIDATES", spare)
    solved = 0
    for seed in range(250):
        scores, request = small_case(seed)
        if every := list(solutions(scores, **request)):
            result = et.assign(scores, **request)
            assert set(result.pairs) in every
            assert result.total == max(total(scores, pairs) for pairs in every)
            solved += 1
        else:
            with pytest.raises(ImpossibleError):
                et.assign(scores, **request)
    assert 50 < solved < 200


@pytest.mark.parametrize("kind", ["random", "popular", "ties", "mostly conflicts"])
@pytest.mark.parametrize("min_load", [0, 3])
def test_a_few_candidates_reach_the_optimum_of_all_pairs(monkeypatch, kind, min_load):
    rng = np.random.default_rng(1)
    scores = rng.random((120, 90))
    if kind == "popular":  # everybody wants the same people, so the first candidates cannot do
        scores = scores / 20 + np.outer(rng.random(120), rng.random(90))
    elif kind == "ties":
        scores = (scores > 0.97) * 1.0
    conflicts = rng.random(scores.shape) < (0.8 if kind == "mostly conflicts" else 0.05)
    result = et.assign(scores, 3, 5, min_load, conflicts)
    monkeypatch.setattr(flow, "_SPARE_CANDIDATES", 1000)
    assert result.total == pytest.approx(et.assign(scores, 3, 5, min_load, conflicts).total)
    assert not conflicts[tuple(np.array(result.pairs).T)].any()


@given(st.integers(0, 10**6))
def test_a_repair_makes_the_fewest_changes_and_then_scores_best(seed):
    scores, request = small_case(seed)
    before = set(
        map(tuple, np.argwhere(np.random.default_rng(seed + 1).random(scores.shape) < 0.4))
    )
    if every := list(solutions(scores, **request)):
        result = et.assign(scores, previous=before, **request)
        best = max((-len(pairs - before), total(scores, pairs)) for pairs in every)
        assert (-len(result.added), result.total) == best
        assert set(result.removed) == before - set(result.pairs)


@pytest.mark.parametrize("most_per_paper", [1, 2])
def test_fair_mode_raises_the_worst_paper(most_per_paper):
    cases = best = 0
    for seed in range(300):
        scores, request = small_case(seed, most_per_paper)
        if every := list(solutions(scores, **request)):
            fair = et.assign(scores, method="fair", **request).pairs
            assert set(fair) in every
            assert worst(scores, fair) >= worst(scores, et.assign(scores, **request).pairs)
            cases += 1
            best += worst(scores, fair) == max(worst(scores, pairs) for pairs in every)
    assert best == cases if most_per_paper == 1 else best >= 0.95 * cases


def test_fair_mode_gives_up_some_of_the_total():
    scores = [[1.0, 0.5], [0.45, 0.0]]
    assert et.assign(scores, 1, 1).pairs == [(0, 0), (1, 1)]
    assert et.assign(scores, 1, 1, method="fair").pairs == [(0, 1), (1, 0)]


def test_a_paper_with_too_many_conflicts_is_named_with_them():
    names = ["P1", "P2"], ["R1", "R2", "R3"]
    with pytest.raises(
        ImpossibleError, match=r"Paper P2 needs 2 .* with reviewers R1, R3"
    ) as error:
        et.assign(np.ones((2, 3)), 2, conflicts=[(1, 0), (1, 2)], names=names)
    assert (error.value.papers, error.value.people) == ([1], [0, 2])


def test_too_little_capacity_is_counted():
    with pytest.raises(ValueError, match="6 reviews needed, 4 available"):
        et.assign(np.ones((3, 2)), per_paper=2, max_load=2)


def test_a_minimum_load_gives_each_one_paper():
    pairs = et.assign([[0.9, 0.1], [0.9, 0.1]], per_paper=1, min_load=1).pairs
    assert sorted(person for _, person in pairs) == [0, 1]


def test_the_best_reviewer_is_left_to_the_paper_with_no_other():
    pairs = et.assign([[0.9, 0.8], [0.5, 0.5]], 1, max_load=1, conflicts=[(1, 1)]).pairs
    assert pairs == [(0, 1), (1, 0)]


def test_papers_that_compete_for_too_few_people_are_named():
    conflicts = [(paper, person) for paper in (1, 3) for person in (0, 1, 3)]
    with pytest.raises(ImpossibleError, match=r"2 reviews needed for papers 1, 3.* reviewer 2\."):
        et.assign(np.ones((4, 4)), 1, 1, conflicts=conflicts)


def test_a_reviewer_who_cannot_reach_the_minimum_is_named():
    with pytest.raises(ImpossibleError, match="from reviewer 1,"):
        et.assign(np.ones((3, 2)), 1, 3, 1, conflicts=[(0, 1), (1, 1), (2, 1)])


def test_alternates_avoid_conflicts_and_prefer_spare_load():
    scores = [[0.9, 0.8, 0.7, 0.1], [0.1, 0.9, 0.2, 0.3]]
    result = et.assign(scores, 1, 1, conflicts=[(0, 2)], alternates=3)
    assert result.alternates == [(0, 3), (0, 1), (1, 3), (1, 2), (1, 0)]


def test_top_n_ignores_coverage_and_n_of_2n_keeps_it():
    scores = np.array([[0.9, 0.9, 0.9], [0.8, 0.8, 0.8], [0.1, 0.2, 0.1]])
    assert et.assign(scores, 1, 1, method="top-n").pairs == [(0, 0), (0, 1), (0, 2)]
    offers = np.array(et.assign(scores, 1, 1, method="n-of-2n").pairs)
    assert np.bincount(offers[:, 1]).tolist() == [2, 2, 2]
    assert set(offers[:, 0]) == {0, 1, 2}


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ([[1.0, np.nan]], {}, "paper 0 and person 1 is nan"),
        ([1.0, 2.0], {}, "a row per paper"),
        ([[1.0], [1.0, 2.0]], {}, "equal length"),
        ([[1.0]], {"conflicts": [(0, 5)]}, r"not \(0, 5\)"),
        ([[1.0]], {"conflicts": [(-1, 0)]}, "indices"),
        ([[1.0]], {"max_load": [1, 2]}, "max_load must be"),
        ([[1.0]], {"max_load": 1.5}, "max_load must be"),
        ([[1.0]], {"conflicts": [(0, 0)], "forced": [(0, 0)]}, "Both forced and in conflict"),
    ],
)
def test_bad_input_is_explained(scores, options, message):
    with pytest.raises(InputError, match=message):
        et.assign(scores, per_paper=1, **options)


def test_scores_of_any_size_and_no_papers_work():
    for scale in (1e-30, 1e30):
        assert et.assign(np.array([[1, 2], [1, 3]]) * scale, 1, 1).pairs == [(0, 0), (1, 1)]
    assert et.assign([[-np.inf, -5.0]], 1).pairs == [(0, 1)]
    assert et.assign(np.zeros((0, 3))).pairs == []


def test_a_missing_solver_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ortools.graph.python.max_flow", None)
    with pytest.raises(et.EigentextError, match=r'pip install "\.\[match\]"'):
        et.assign([[1.0]], 1)
