import csv
from pathlib import Path

import pytest


@pytest.fixture
def saved(space, tmp_path):
    space.save(tmp_path / "topics.space")
    return "--space", tmp_path / "topics.space"


def test_grade_writes_a_sheet_and_says_how_far_to_trust_it(cli, examples):
    outcome = cli("grade", examples / "essays.csv", "-o", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["score"], row["flags"]) for row in rows[21:23]] == [("2", ""), ("1", "off-topic")]
    assert all(row["reason"] for row in rows)
    assert "Cross-validated on 20" in outcome.err


def test_a_teachers_files_are_not_overwritten(cli, examples):
    marks = Path("marks.csv")
    marks.write_text("id,score\npupil 01,1\n")
    assert cli("grade", examples / "essays.csv", marks, "-o", "./marks.csv").status == 1
    assert cli("grade-first", examples / "essays.csv", "-o", marks).status == 1
    assert marks.read_text() == "id,score\npupil 01,1\n"


def test_grade_first_leaves_out_what_is_graded(cli, examples):
    found = cli("grade-first", examples / "essays.csv", "--json").records
    assert {row["id"] for row in found} == {"pupil 21", "pupil 22"}


def test_answers_take_a_textbook(cli, examples):
    files = examples / "answers.csv", examples / "rubric.csv"
    outcome = cli("check-answers", *files, "--background", examples / "textbook.md", "--json")
    verdicts = [row["verdict"] for row in outcome.records]
    assert verdicts == ["probably right", "partly right", "misconception", "negated"]
    assert "evidence is thin" in outcome.err


@pytest.mark.parametrize(
    ("command", "column", "value"),
    [("check-summaries", "problem", "copied"), ("trace-sources", "use", "copied, uncited")],
)
def test_sentences_get_a_row_each(cli, examples, command, column, value):
    files = examples / "summaries", examples / "textbook.md"
    row = cli(command, *files, "--sentences", "--json").records[3]
    assert (row["id"], row["number"], row[column]) == ("pupil-02", 1, value)


def test_read_next_and_coherence_take_a_folder(cli, examples):
    found = cli("read-next", examples / "summaries", examples / "readings", "--json").records
    assert (found[2]["learner"], found[2]["id"]) == ("pupil-01", "volcanoes")
    assert len(cli("coherence", examples / "summaries", "--sentences", "--json").records) == 5


def test_compare_takes_words_files_ids_and_pairs(cli, build, space):
    docs = build(["engine and wheel", "oven and dough"], space=space)
    Path("note.txt").write_text("the baker")
    found = cli("compare", "note.txt", "car", "1", "-c", docs.path, "--json").records
    assert [(row["second"], row["score"] > 0.4) for row in found] == [("1", True), ("car", False)]
    Path("pairs.csv").write_text("car,automobile\n0,1\n")
    found = cli("compare", "--pairs", "pairs.csv", "-c", docs.path, "--json").records
    assert [round(row["score"]) for row in found] == [1, 0]


def test_a_word_with_itself_scores_one(cli, saved):
    assert cli("compare", "car", "car", *saved, "--json").records[0]["score"] == 1


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
def test_a_list_of_words_makes_a_matrix_and_a_heat_map(cli, saved, name):
    Path(name).write_text("car\nautomobile\nbread\n")
    rows = cli("compare", "--texts", name, "--heat-map", "map.html", *saved, "--json").records
    assert [round(row["car"]) for row in rows] == [1, 1, 0]
    assert "heatmap" in Path("map.html").read_text(encoding="utf-8")


def test_a_synonym_test_is_marked(cli, saved):
    Path("test.csv").write_text("Word,B,A,Answer\ncar,automobile,bread,B\nfish,shark,oven,oven\n")
    assert "1 of 2 right" in cli("synonym-test", "test.csv", *saved).err


def test_predication_measures_landmarks(cli, saved):
    found = cli("predication", "lawyer", "shark", "--landmark", "ruthless", *saved, "--json")
    assert found.records[0]["score"] > 0.8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "car"], "two or more"),
        (["grade", "missing.csv"], "no file missing.csv"),
        (["grade", "bare.csv"], "No essay has a mark"),
        (["grade", "bare.csv", "--text-field", "essay"], "no column 'essay'"),
        (["coherence", "bare.csv", "--space", "a", "--background", "b"], "Leave out"),
    ],
)
def test_mistakes_are_named(cli, arguments, message):
    Path("bare.csv").write_text("id,text\n1,a car\n")
    outcome = cli(*arguments)
    assert outcome.status == 1
    assert message in outcome.err


def test_essays_are_compared_without_a_collection_but_words_need_a_space(cli, examples):
    outcome = cli("compare", "--texts", examples / "readings", "--json")
    assert (outcome.status, len(outcome.out.splitlines())) == (0, 3)
    assert "evidence is thin" in outcome.err
    assert "--background" in cli("compare", "cat", "dog").err
