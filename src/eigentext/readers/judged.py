"""Queries and relevance judgments, in the layouts of BEIR, TREC and SMART or as ordinary tables."""

import re
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike

from eigentext.errors import InputError
from eigentext.readers.decoding import decode
from eigentext.readers.formats.trec import SMART_START, TOPICS_START, smart_records, trec_topics
from eigentext.readers.tables import Loaded, Table, TableSource, load, parse_table, read_table

_QUERY_IDS = ("query_id", "qid", "topic_id", "question_id", "query_number")
_QUERY_TEXTS = ("text", "query", "question", "query_text", "title", "topic", "description")
_DOCUMENTS = ("corpus_id", "doc_id", "document_id", "docno", "document", "doc", "pid", "id")
_GRADES = ("score", "relevance", "rel", "grade", "relevant", "judgment", "label", "rating")
_GRADE_WORDS = {"yes": 1, "true": 1, "relevant": 1, "no": 0, "false": 0, "not relevant": 0}


def read_queries(source: TableSource, described: bool = False) -> dict[str, str]:
    """Each query's text by its id. Queries without ids are numbered from 1.

    With `described`, a TREC topic gives its description as well as its title.
    """
    names, headerless = (*_QUERY_IDS, *_QUERY_TEXTS), ("column 1", "column 2")
    if not isinstance(source, str | PathLike):
        return _queries_of(read_table(source))
    loaded = load(source)
    start = _start(loaded).lstrip()
    if SMART_START.match(start):
        records = smart_records(decode(loaded.data).split("\n"))
        pairs = [(id, f"{parts.get('T', '')} {parts.get('W', '')}") for id, parts in records]
    elif start.startswith("<") and TOPICS_START.search(start):
        pairs = list(trec_topics(decode(loaded.data), described))
    else:
        return _queries_of(parse_table(loaded, names, headerless))
    return _by_id(loaded.name, ((_unpadded(id), " ".join(text.split())) for id, text in pairs))


def _queries_of(table: Table) -> dict[str, str]:
    if not table.rows:
        return _by_id(table.name, ())
    id = table.find(*_QUERY_IDS, "id", "num", "number", "key")
    text = table.find(*_QUERY_TEXTS, "body")
    filled = [name for name in table.columns if name != id and any(table.texts(name))]
    if text is None and 1 <= len(filled) <= 1 + (id is None):
        text, id = filled[-1], filled[0] if len(filled) == 2 else id
    ids = table.texts(id, required=True) if id else map(str, range(1, len(table) + 1))
    texts = table.texts(text or table.column(*_QUERY_TEXTS), required=True)
    return _by_id(table.name, zip(ids, texts, strict=True))


def _by_id(name: str, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    queries: dict[str, str] = {}
    for number, (id, text) in enumerate(pairs, 1):
        if not id or not text:
            raise InputError(f"{name}: query {id or number} has no {'text' if id else 'number'}.")
        if queries.setdefault(id, text) != text:
            raise InputError(f"{name}: two queries have the id {id!r}. Make the ids distinct.")
    if not queries:
        raise InputError(f"No queries found in {name}.")
    return queries


def read_judgments(source: TableSource) -> dict[str, dict[str, int]]:
    """Grades by query id and document id. A pair that is listed with no grade has grade 1.

    Without a header, the columns are `query document [grade]`, TREC's `query 0 document grade` or
    SMART's `query document 0 0`.
    """
    queries_named = (*_QUERY_IDS, "query", "topic")
    unnamed = [f"column {number}" for number in range(1, 5)]
    names = (*queries_named, *_DOCUMENTS, *_GRADES)
    if isinstance(source, str | PathLike):
        table = _judgments_table(load(source), names, unnamed)
    else:
        table = read_table(source)
    if not table.rows:
        raise InputError(f"No judgments found in {table.name}.")
    is_smart = False
    if table.columns[0] != unnamed[0]:
        query, document = table.column(*queries_named), table.column(*_DOCUMENTS)
        others = [name for name in table.columns if name not in (query, document)]
        # A third column by another name may hold grades, and ignoring it would make all relevant.
        grade = (
            table.column(*_GRADES) if any(map(table.is_numeric, others)) else table.find(*_GRADES)
        )
    elif len(table.columns) == 4:
        last_two = {*table.texts(unnamed[2]), *table.texts(unnamed[3])}
        is_smart = not any(cell.strip("0.") for cell in last_two)
        query = unnamed[0]
        document, grade = (unnamed[1], None) if is_smart else (unnamed[2], unnamed[3])
    elif len(table.columns) in (2, 3):
        query, document, grade = *unnamed[:2], unnamed[2] if len(table.columns) == 3 else None
    else:
        table.fail(0, "a judgment is a query's id, a document's id and a grade.")
    queries, documents = table.texts(query, required=True), table.texts(document, required=True)
    if is_smart:
        queries, documents = list(map(_unpadded, queries)), list(map(_unpadded, documents))
    judgments: dict[str, dict[str, int]] = {}
    for index, value in enumerate(_grades(table, grade)):
        if judgments.setdefault(queries[index], {}).setdefault(documents[index], value) != value:
            table.fail(index, f"{documents[index]!r} has another grade above. Keep one of them.")
    return judgments


def _judgments_table(loaded: Loaded, names: Iterable[str], unnamed: list[str]) -> Table:
    start = _start(loaded)
    if re.match(r'\s*\{\s*"[^"]*"\s*:\s*\{', start) and loaded.suffix == ".json":
        nested = parse_table(loaded)  # {query: {document: grade}}
        rows = [
            {"query": row["id"], "document": document, "grade": grade}
            for row in nested.rows
            for document, grade in row.items()
            if document != "id"
        ]
        return replace(read_table(rows), name=loaded.name)
    if re.match(r"\s*\d+ +\d+\t\d", start):  # some SMART files mix spaces and tabs
        loaded = loaded._replace(data=loaded.data.replace(b"\t", b" "))
    return parse_table(loaded, names, unnamed, spaces=True)


def _start(loaded: Loaded) -> str:
    return decode(loaded.data[:4096])


def _grades(table: Table, column: str | None) -> list[int]:
    if column is None:
        return [1] * len(table)
    words = [text.casefold() for text in table.texts(column)]
    if all(word in _GRADE_WORDS for word in words):
        return [_GRADE_WORDS[word] for word in words]
    grades = table.numbers(column)
    for index, grade in enumerate(grades):
        if not grade.is_integer():
            table.fail(index, f"the grade {grade} is not a whole number. Use 0, 1, 2 and so on.")
    return list(map(int, grades))


def _unpadded(number: str) -> str:
    """These formats write one number as 051 in one file and 51 in the next."""
    return number.lstrip("0") or "0" if number.isdecimal() else number
