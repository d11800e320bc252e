"""What holds for every command, and the first ones that people run."""

import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from eigentext.cli.commands import COMMANDS, name_of
from eigentext.cli.main import make_app

NAMES = [name_of(command) for commands in COMMANDS.values() for command in commands]
ROOT = Path(__file__).parents[2]
TICKETS = ROOT / "examples" / "tickets.csv"


def test_the_overview_names_every_command_on_one_screen(cli):
    lines = cli("--help").out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert set(NAMES) <= set(" ".join(lines).split())


def test_every_command_has_help_for_each_option_and_the_common_flags():
    app, lacking = make_app(load_all=True), []
    for name in NAMES:
        arguments = app[name].assemble_argument_collection(parse_docstring=True)
        flags = {flag for argument in arguments for flag in argument.names}
        lacking += [(name, flag) for flag in {"-c", "--json"} - flags]
        lacking += [
            (name, each.name) for each in arguments if each.show and not each.parameter.help
        ]
    assert lacking == []


def test_every_command_is_explained_in_the_manual():
    pages = [page for page in (ROOT / "docs").glob("*.md") if page.stem != "commands"]
    text = " ".join(page.read_text("utf-8") for page in pages)
    assert [name for name in NAMES if not re.search(rf"(eigentext |`){name}\b", text)] == []


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"demo", "serve"}))
def test_a_command_with_nothing_to_work_on_says_so(cli, name, tmp_path):
    outcome = cli(name)
    assert outcome.status != 0
    assert outcome.err.startswith("Error: ")
    assert list(tmp_path.iterdir()) == []


def test_a_search_loads_no_heavy_library(cli):
    cli("index", TICKETS)
    code = "from eigentext.cli.main import *; run(['search', 'toner']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "t09" in done.stdout
    assert {"numba", "scipy", "sklearn", "faiss", "pandas", "rich"}.isdisjoint(done.stdout.split())


def test_a_folder_is_indexed_with_no_flags(cli, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "farm.txt").write_text("The ox eats hay.")
    (tmp_path / "docs" / "sea.md").write_text("# Fishing\n\nCod in the net.")
    assert "2 documents" in cli("index", "docs").out
    assert cli("search", "cod", "--json").records[0]["title"] == "Fishing"
    assert "2 unchanged" in cli("index", "docs").out


def test_unusual_field_names_are_reported_and_can_be_overridden(cli, tmp_path):
    records = [
        {"key": "a", "body": "ox and hay", "aside": "cod"},
        {"key": "b", "body": "a cod net"},
    ]
    with gzip.open(tmp_path / "in.jsonl.gz", "wt") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    assert re.search("'key' as id.*'body' as text", cli("index", "in.jsonl.gz").err)
    assert cli("search", "cod", "--json").records[0]["id"] == "b"
    cli("index", "in.jsonl.gz", "--text-field", "aside", "-c", "other.et")
    assert cli("search", "cod", "--json", "-c", "other.et").records[0]["id"] == "a"


def test_a_mistyped_command_gets_a_suggestion(cli):
    assert 'Did you mean "search"' in cli("serach", "ox").err


def test_results_never_overwrite_a_source_or_the_collection(cli):
    source = Path("tickets.csv")
    source.write_bytes(TICKETS.read_bytes())
    cli("index", source)
    catalogue = "collection.et/catalogue.sqlite"
    for command in (["search", "laptop"], ["similar", "t01"]):
        assert "your own data" in cli(*command, "-o", source).err
        assert "inside the collection" in cli(*command, "-o", catalogue).err
    for name in ("export", "save-space"):
        assert "inside the collection" in cli(name, catalogue, "--overwrite").err
    assert source.read_bytes() == TICKETS.read_bytes()
    assert cli("check").status == 0


def test_index_takes_the_space_of_another_collection(cli):
    cli("index", TICKETS, "--dims", 3)
    cli("index", TICKETS, "--space", "collection.et", "-c", "b")
    assert json.loads(cli("info", "--json", "-c", "b").out)["dims"] == 3
