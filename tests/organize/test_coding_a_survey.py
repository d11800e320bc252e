import pytest
from corpora import topical_texts

from eigentext.readers.table_writing import write_table
from eigentext.readers.tables import read_table

ANSWERS = topical_texts(40, topics=2)
ANSWERS[0] = " ".join([ANSWERS[0]] * 100)


@pytest.fixture(autouse=True)
def survey(cli):
    write_table("survey.csv", [{"Respondent ID": i, "Answer": a} for i, a in enumerate(ANSWERS)])
    write_table("codes.csv", [{"Respondent ID": i, "Code": f"c{i % 2}"} for i in range(8)])
    cli("index", "survey.csv")


def test_examples_go_by_the_column_that_gave_the_ids(cli):
    found = cli("categorize", "codes.csv", "--json").records
    assert [record["labels"] for record in found] == [[f"c{i % 2}"] for i in range(40)]


@pytest.mark.parametrize(
    "command",
    [["cluster"], ["concepts"], ["categorize", "codes.csv"], ["review", "r", ANSWERS[1], "-n", 40]],
)
def test_an_exported_row_holds_the_answer(cli, command):
    cli(*command, "-o", "out.csv")
    texts = {int(row["id"]): row["text"] for row in read_table("out.csv").rows}
    assert texts == dict(enumerate([ANSWERS[0][:3000] + "…", *ANSWERS[1:]]))


def test_a_corrected_export_labels_the_stored_documents(cli):
    cli("categorize", "codes.csv", "-o", "out.csv")
    write_table(
        "out.csv",
        [row | {"label": "odd"} if row["id"] == "0" else row for row in read_table("out.csv").rows],
    )
    first = cli("categorize", "out.csv", "--json").records[0]
    assert (first["labels"], first["confidences"]) == (["odd"], [1.0])


def test_a_full_stop_makes_no_new_label(cli):
    codes = ["even", "odd", "Even.", "odd\0", "even", "odd"]
    write_table("codes.csv", [{"id": i, "code": code} for i, code in enumerate(codes)])
    found = cli("categorize", "codes.csv", "--json").records
    assert {label for record in found for label in record["labels"]} == {"even", "odd"}
