"""The manual's examples run, its links lead somewhere, and its references are current."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from eigentext.cli.main import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_command(line):
    words = shlex.split(line, comments=True)
    if words[0] == "eigentext" and not re.search(r"\s(\||<|&&)\s|\*\.", line):
        words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, os.devnull)
        with Path(target).open("w") as output, redirect_stdout(output):
            return run(words[1:])
    program = f'eigentext() {{ "{sys.executable}" -m eigentext "$@"; }}'
    return subprocess.run(["bash", "-o", "pipefail", "-c", f"{program}; {line}"]).returncode


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("docs") / "demo.et"
    assert run(["demo", "-c", str(path)]) == 0
    return path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.stem
)
def test_examples_run(page, cli, demo, tmp_path):
    text, names = page.read_text("utf-8"), {}
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    if "eigentext demo -c demo.et" in text:
        shutil.copytree(demo, tmp_path / "demo.et")
    for language, code in BLOCK.findall(text):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in re.findall(r"^\$ (.*)", code.replace("\\\n", " "), re.MULTILINE):
            assert run_command(line) == 0, line


def test_links_lead_to_files_and_every_page_is_linked():
    targets = {
        (page.parent / link).resolve()
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text("utf-8"))
    }
    assert [target for target in targets if not target.exists()] == []
    assert set(PAGES[1:]) <= targets


def test_references_are_current():
    for name, text in runpy.run_path(ROOT / "docs" / "references.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "run: make references"
