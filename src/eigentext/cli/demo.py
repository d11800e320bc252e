"""A first look, on text that every Python has: the standard library's docstrings."""

import ast
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext import progress
from eigentext.cli.common import Flag
from eigentext.cli.output import say, show_json, show_table
from eigentext.collection.collection import Collection
from eigentext.core.excerpts import excerpt
from eigentext.document import Document, indexed_text
from eigentext.search.results import Hit
from eigentext.store.folder import Folder

QUERIES = ("deadlock", "gzip", "timezone", "median", "inbox")
_NOT_THE_LIBRARY = {
    "test",
    "tests",
    "idlelib",
    "lib2to3",
    "site-packages",
    "dist-packages",
    "turtledemo",
}
_FEWEST_WORDS = 12
_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def demo(
    *, collection: Annotated[Path | None, Parameter(alias="-c")] = None, json: Flag = False
) -> None:
    """Index Python's own docstrings, and find some that share no word with the query.

    Args:
        collection: Keep the collection in this folder, to search it yourself.
        json: Print JSON Lines.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        path = collection or Path(scratch, "demo.et")
        is_built = Folder(path).holds_collection()
        with Collection.open(path) if is_built else Collection.build(path, docstrings()) as docs:
            say(f"{len(docs):,} docstrings, {docs.space.dims} dimensions.")
            for query in QUERIES:
                hits = _hits_sharing_no_word(docs, query)
                if json:
                    show_json({"query": query, "id": hit.id, "score": hit.score} for hit in hits)
                elif hits:
                    print(f'\n"{query}" also finds these, which share no word with it:')
                    show_table([[hit.score, hit.id, _opening(docs[hit.id].text)] for hit in hits])
    if collection:
        say(f'\nTry your own: eigentext search "QUERY" -c {collection}')
    say("\nTo search your documents, start with: eigentext index FOLDER")


def docstrings() -> Iterator[Document]:
    """Read from the source files, since importing every module would run it."""
    root = Path(sysconfig.get_path("stdlib"))
    files = []
    for entry in sorted(root.iterdir()):
        if entry.name not in _NOT_THE_LIBRARY:
            files += (
                sorted(entry.rglob("*.py")) if entry.is_dir() else [entry] * (entry.suffix == ".py")
            )
    found: dict[str, str] = {}
    with progress.stage("Gathering docstrings", len(files)) as advance:
        for file in files:
            parts = file.relative_to(root).with_suffix("").parts
            if _NOT_THE_LIBRARY.isdisjoint(parts) and parts[0] != "encodings":
                module = ".".join(parts).removesuffix(".__init__")
                for name, text in _documented(ast.parse(file.read_bytes()), module):
                    found.setdefault(name, text)
            advance(1)
    return (Document(name, text=text) for name, text in found.items())


def _documented(
    node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, name: str
) -> Iterator[tuple[str, str]]:
    text = ast.get_docstring(node) or ""
    if len(text.split()) >= _FEWEST_WORDS:
        yield name, text
    for child in node.body:
        if isinstance(child, _DEFINITIONS):
            yield from _documented(child, f"{name}.{child.name}")


def _hits_sharing_no_word(docs: Collection, query: str) -> list[Hit]:
    def terms(text: str) -> set[str]:
        return {word.term for word in docs.space.settings.words(text) if word.term}

    hits = docs.search(query, n=40, mode="concept")
    asked = terms(query)
    return [
        hit for hit in hits if asked.isdisjoint(terms(indexed_text(hit.title, docs[hit.id].text)))
    ][:3]


def _opening(text: str) -> str:
    return excerpt(text.split("\n\n")[0], 90)
