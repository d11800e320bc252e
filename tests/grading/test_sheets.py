import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.errors import InputError
from eigentext.grading.marks import match_names
from eigentext.grading.rubrics import read_rubrics


@pytest.fixture
def folder(tmp_path, essays):
    (tmp_path / "essays").mkdir()
    for essay in essays:
        (tmp_path / "essays" / f"{essay['id'].replace(' ', '_')}.txt").write_text(essay["text"])
    return tmp_path / "essays"


@pytest.fixture
def marks(essays):
    return [{"Student": essay["id"].title(), "Mark": essay["score"]} for essay in essays]


def scores(sheet):
    return [row["score"] for row in sheet.rows]


def test_a_folder_and_a_mark_sheet_give_what_a_spreadsheet_does(class_space, essays, folder, marks):
    expected = scores(et.grade_sheet(class_space, essays))
    assert expected[-5:] == [4, 4, 2, 1, 1]
    assert scores(et.grade_sheet(class_space, folder, marks)) == expected
    out_of = [{**row, "Mark": f"{row['Mark']}/4" if row["Mark"] else "-"} for row in marks]
    packed = shutil.make_archive(folder, "zip", folder)
    found = et.grade_sheet(class_space, packed, out_of).rows
    assert [row["score"] for row in sorted(found, key=lambda row: row["id"])] == expected


def test_what_does_not_match_is_named(class_space, folder, marks):
    marks[0]["Student"] = "pupel_01"
    (folder / "scan.pdf").write_bytes(b"\0\1\2")
    with pytest.warns(et.EigentextWarning) as caught:
        sheet = et.grade_sheet(class_space, folder, marks)
    said = " ".join(str(warning.message) for warning in caught)
    assert "pupel_01 (is it pupil_01?)" in said
    assert "Not on The table: pupil_01, scan" in said
    assert sheet.rows[0]["graded_by"] == "model"
    assert (sheet.rows[-1]["id"], sheet.rows[-1]["score"]) == ("scan", None)


def test_an_empty_file_keeps_its_row(class_space, folder, marks):
    (folder / "pupil_22.txt").write_text("")
    (row,) = [r for r in et.grade_sheet(class_space, folder, marks).rows if r["id"] == "pupil_22"]
    assert row["flags"] == ["empty"] or "cannot be read" in row["reason"]


def test_conflicting_or_unreadable_rows_are_refused(class_space, essays, folder, marks):
    with pytest.raises(InputError, match=r"record 25: .* has another mark"):
        et.grade_sheet(class_space, folder, [*marks, {**marks[0], "Mark": 3}])
    with pytest.raises(InputError, match=r"record 1: 'see me' .* not a number"):
        et.grade_sheet(class_space, folder, [{**marks[0], "Mark": "see me"}, *marks[1:]])
    with pytest.raises(InputError, match="also on record 1"):
        et.grade_sheet(class_space, [*essays, essays[0]])


def test_its_own_marks_are_not_learned_from(class_space, essays, tmp_path):
    et.grade_sheet(class_space, essays).save(tmp_path / "graded.csv")
    assert "on 20 graded" in et.grade_sheet(class_space, essays, tmp_path / "graded.csv").notes[0]


def test_each_question_has_its_own_scale(class_space, essays):
    second = [{**e, "question": "b", "score": e["score"] and e["score"] + "0"} for e in essays]
    rows = et.grade_sheet(class_space, [*({**e, "question": "a"} for e in essays), *second]).rows
    assert [(r["question"], r["score"]) for r in (rows[20], rows[44])] == [("a", 4), ("b", 40)]


def test_answers_may_come_a_column_for_each_question(space):
    rubric = [{"question": "Q1", "expected": "a car"}, {"question": "Q2", "expected": "bread"}]
    rows = et.answer_sheet(space, [{"Name": "a", "q1": "car", "q2": "shark"}], rubric).rows
    assert [(r["id"], r["verdict"]) for r in rows] == [("a", "right"), ("a", "no match")]


def test_a_question_without_a_rubric_gets_no_score(space):
    answers = [{"id": "a", "question": question, "answer": "car"} for question in ("1", "2")]
    with pytest.warns(et.EigentextWarning, match="lacks these questions"):
        sheet = et.answer_sheet(space, answers, [{"question": 1, "expected": "car"}])
    assert scores(sheet) == [1, None]


def test_a_rubrics_rows_become_points_wordings_and_misconceptions():
    rows = [
        {"Question": "1", "Point": "a", "Expected": "car", "Hint": "Wheels?"},
        {"Point": "a", "Expected": "automobile"},
        {"Expected": "fish", "Kind": "Misconception"},
    ]
    points = [et.Point(["car", "automobile"], "Wheels?")]
    assert read_rubrics(rows) == {"1": et.Rubric(points, [et.Point(["fish"])])}
    with pytest.raises(InputError, match="record 1: the kind 'maybe'"):
        read_rubrics([{"expected": "car", "kind": "maybe"}])


NAMES = st.lists(st.text("ab01 _", min_size=1, max_size=5), unique=True, max_size=6)


@given(NAMES, NAMES)
def test_no_essay_gets_two_names_and_exact_names_win(names, ids):
    matches = match_names(names, ids)
    assert len(set(matches.values())) == len(matches)
    assert all(matches[name] == name for name in set(names) & set(ids))


def test_a_total_row_is_nobodys_essay_and_a_slip_is_named(class_space, essays):
    sheet = et.grade_sheet(class_space, [*essays, {"id": "Total", "score": 50}])
    assert len(sheet.rows) == len(essays)
    with pytest.raises(InputError, match="pupil 01, 44, is far above"):
        et.grade_sheet(class_space, [{**essays[0], "score": 44}, *essays[1:]])


@pytest.mark.parametrize("heading", ["Mark (out of 4)", "Final score /4", "Essay grade"])
def test_a_heading_may_say_more_than_mark(class_space, essays, folder, heading):
    sheet = [{"Student": essay["id"], heading: essay["score"]} for essay in essays]
    expected = scores(et.grade_sheet(class_space, essays))
    assert scores(et.grade_sheet(class_space, folder, sheet)) == expected


def test_an_absent_student_has_no_mark(class_space, folder, marks):
    marks[2]["Mark"] = "Absent"
    with pytest.warns(et.EigentextWarning, match="absent or excused.*record 3"):
        assert et.grade_sheet(class_space, folder, marks).rows[2]["graded_by"] == "model"


def test_a_class_list_is_not_taken_for_the_writing(class_space):
    with pytest.raises(InputError, match="--text-field"):
        et.coherence_sheet(class_space, [{"Student": "pupil 01"}, {"Student": "pupil 02"}])
