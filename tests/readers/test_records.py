import io
import json
import sys
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.errors import InputError
from eigentext.readers.dates import date_readings
from eigentext.readers.numbers import number_readings

EXPECTED = {
    "001": ("Ports", "Ships, in port", {"date": "2020-03-04", "price": 1250.5}),
    "002": ("Grain", "Wheat is dear", {"date": "2020-12-25", "price": 3}),
}
RECORDS = [{"id": id, "title": a, "text": b, **rest} for id, (a, b, rest) in EXPECTED.items()]


def summary(documents):
    return {id: (each.title, each.text, each.fields) for id, each in documents.items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "t.CSV",
            "Survey, 2020\r\n\r\nID;Title;TEXT;Date;Price\r\n001;Ports;Ships, in port;04.03.2020;"
            "1.250,5\r\n;;;;\r\n002;Grain;Wheat is dear;25.12.2020;3\r\n".encode("utf-16"),
        ),
        (
            "t.txt",
            "key\theadline\tbody\tdate\tprice\n001\tPorts\tShips, in port\t3/4/2020\t$1,250.50\n"
            "002\tGrain\tWheat is dear\t12/25/20\t3\n",
        ),
        (
            "qualtrics.csv",
            "ResponseId,Title,Text,Date,Price\nResponse ID,Title,Why?,When?,How much?\n"
            '"{""ImportId"":""a""}",b,c,d,e\n001,Ports ,"Ships, in port",43894,1250.5\n'
            "002,Grain,Wheat is dear,44190,３\n",
        ),
        ("t.json", json.dumps({"count": 2, "items": RECORDS}, indent=2)),
        ("t.json", "\n".join(map(json.dumps, RECORDS))),
        ("t.jsonl", json.dumps(RECORDS, indent=2)),
        ("t.jsonl", ",\n".join(map(json.dumps, RECORDS))),
        (
            "fenced.csv",
            '```csv\nid,title,text,date,price\n001,Ports,"Ships, in port",2020-03-04,1250.5\n'
            "002,Grain,Wheat is dear,2020-12-25,3\n```\n",
        ),
        ("t.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig")),
        ("t.jsonl", "\n".join(map(json.dumps, RECORDS)).encode("utf-16")),
        ("t.jsonl", "\n".join(map(json.dumps, RECORDS)).replace("2020-03-04", "4 March 2020")),
    ],
)
def test_a_table_gives_the_same_documents_however_it_was_saved(folder, read, name, content):
    documents, report = read(folder({name: content}) / name)
    assert (summary(documents), report.problems) == (EXPECTED, [])


def test_workbooks_frames_and_parquet_give_them_too(tmp_path, read):
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    dated = [record | {"date": datetime.fromisoformat(record["date"])} for record in RECORDS]
    frame = pandas.DataFrame(dated)
    frame.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    frame.to_parquet(tmp_path / "t.parquet")
    for source in (frame, frame.set_index("id"), polars.DataFrame(dated), *tmp_path.iterdir()):
        assert summary(read(source)[0]) == EXPECTED


def test_the_run_says_which_fields_it_took_and_flags_override(folder, cli):
    lines = [{"key": "a", "body": "grain ships", "note": "zinc"}, {"key": "b", "body": "ports"}]
    path = folder({"t.jsonl": "\n".join(map(json.dumps, lines))}) / "t.jsonl"
    assert "took 'key' as id, 'body' as text" in cli("index", path).err
    assert "'note' as text" in cli("index", path, "--text-field", "Note", "-c", "2.et").err
    assert et.Collection.open("2.et")["a"].text == "zinc"
    wrong = cli("index", path, "--text-field", "nope", "-c", "3.et")
    assert wrong.status
    assert "no field 'nope' for the text, only 'key', 'body', 'note'" in wrong.err


def test_all_open_answers_of_a_survey_are_its_text(folder, read):
    rows = "".join(
        f"{n},Neither agree nor disagree,The staff were kind {n},Shorter queues at the till {n}\n"
        for n in range(9)
    )
    documents, _ = read(folder({"s.csv": f"Age,Rating,What went well?,What next?\n{rows}"}))
    first = documents["docs/s.csv:2"]
    assert first.text == "The staff were kind 0\n\nShorter queues at the till 0"
    assert first.fields == {"age": 0, "rating": "Neither agree nor disagree"}


def test_a_table_with_no_header_loses_no_row(folder, read):
    files = {
        "a.tsv": "d1\tships come into the port\nd2\twheat is dear this year\n",
        "b.csv": "ships come into the port\nwheat is dear this year\n",
    }
    assert list(read(folder(files))[0]) == ["d1", "d2", "docs/b.csv:1", "docs/b.csv:2"]


def test_a_table_of_figures_is_one_document(folder, read):
    documents, report = read(folder({"t.csv": "id,region,sales\n1,North,3\n2,South,4\n"}))
    assert documents["docs/t.csv"].text == "id\tregion\tsales\n1\tNorth\t3\n2\tSouth\t4"
    assert report.problems == []


def test_an_ambiguous_date_is_named_and_an_option_or_a_later_row_settles_it(folder, read):
    rows = "text,date\n" + "grain,03/04/2020\n" * 600
    documents, report = read(folder({"t.csv": rows}))
    assert documents["docs/t.csv:2"].fields == {"date": "03/04/2020"}
    assert "line 2: '03/04/2020' in 'date' could be" in str(*report.problems)
    for content, options in ((rows, {"date_order": "dmy"}), (rows + "x,25/04/2020", {})):
        documents, report = read(folder({"t.csv": content}), **options)
        assert (documents["docs/t.csv:2"].fields, report.problems) == ({"date": "2020-04-03"}, [])


def test_codes_stay_as_typed(folder, read):
    documents, _ = read(folder({"t.csv": "text,area,user_id\na,01234,12\nb,99999,13\n"}))
    assert documents["docs/t.csv:3"].fields == {"area": "99999", "user_id": "13"}


def test_tables_in_a_folder_that_share_ids_keep_their_documents_through_updates(folder, tmp_path):
    root = folder({"a.csv": "id,text\n1,ships\n", "b.csv": "id,text\n1,grain\n1,oats\n1,rye\n"})
    docs = et.Collection.build(tmp_path / "c.et", root)
    ids = ["1", "docs/b.csv:1", "docs/b.csv:1~2", "docs/b.csv:1~3"]
    assert [docs[id].text for id in ids] == ["ships", "grain", "oats", "rye"]
    (root / "a.csv").unlink()
    (root / "b.csv").write_text("id,text\n1,wheat\n1,oats\n1,rye\n")
    docs.add(root, prune=True)
    assert (len(docs), [docs[id].text for id in ids[1:]]) == (3, ["wheat", "oats", "rye"])


@pytest.mark.parametrize(
    ("piped", "flags"),
    [
        (b'{"text": "ships"}\n{"text": "grain"}\n', ()),
        (b"n,text\n1,ships\n2,grain\n", ()),
        (b"ships\n\ngrain\n", ("--format", "lines")),
    ],
)
def test_what_is_piped_in_does_not_replace_earlier_input(cli, monkeypatch, piped, flags):
    for data, total in ((piped, 2), (piped.replace(b"ships", b"ports"), 4)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert cli("index", "-", "--json", *flags).records[0]["documents"] == total


@pytest.mark.parametrize("texts", [["red apple", "green pear"], ["apple"], ["a long text " * 99]])
def test_texts_mistaken_for_paths_get_advice(texts):
    with pytest.raises(InputError, match=r'pass \[\{"text": text\}'):
        list(et.read(texts))


@given(
    st.dates(date(1970, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%Y"]),
)
def test_a_date_has_one_meaning_unless_it_has_slashes(day, spelling):
    assert set(date_readings(day.strftime(spelling)).values()) == {day.isoformat()}
    assert date_readings(day.strftime("%d/%m/%Y"))["dmy"] == day.isoformat()
    assert date_readings(day.strftime("%m/%d/%Y"))["mdy"] == day.isoformat()


@given(st.integers(-(10**9), 10**9), st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_a_number_reads_back_in_any_style(hundredths, marks):
    typed = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert number_readings(typed) == {marks[1]: hundredths / 100}


@given(st.text("0123456789 ,.-/:+eE()marT"))
def test_no_cell_breaks_the_parsers(cell):
    assert all(isinstance(number, float) for number in number_readings(cell).values())
    assert all(datetime.fromisoformat(text) for text in date_readings(cell).values())
