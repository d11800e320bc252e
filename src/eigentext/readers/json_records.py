"""Records in JSON and JSON Lines."""

import re
from collections.abc import Iterable
from typing import Any

import orjson

from eigentext.readers.decoding import decode
from eigentext.readers.grids import Complain, Records
from eigentext.readers.limits import LONGEST_DOCUMENT, Unreadable, too_large


def json_layout(start: str, suffix: str) -> str | None:
    """Tell "json" from "jsonl" by how a text starts, since either name is used for both."""
    first, _, rest = start.strip().partition("\n")
    if suffix in (".jsonl", ".ndjson"):
        return "json" if first.strip() == "{" or re.match(r"\[\s*(\{|$)", first) else "jsonl"
    if suffix != ".json" and not re.match(r'\s*(\[\s*)?\{\s*"', start):
        return None
    # With no second line in sight, the first may be the whole file or one long record.
    return "jsonl" if first.startswith("{") and rest.lstrip().startswith("{") else "json"


def json_lines(lines: Iterable[str | bytes], complain: Complain) -> Records:
    for number, line in enumerate(lines, 1):
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            if len(line) > LONGEST_DOCUMENT:
                raise Unreadable(too_large(f"line {number} is", LONGEST_DOCUMENT)) from None
            if not (text := decode(line) if isinstance(line, bytes) else line).strip():
                continue
            try:
                record = _loads(text.rstrip().removesuffix(","))  # as when cut out of a list
            except ValueError as error:
                complain(f"not valid JSON ({getattr(error, 'msg', error)})", f"line {number}")
                continue
        if isinstance(record, dict):
            yield number, record
        else:
            complain("not a JSON object", f"line {number}")


def parse_json(text: str) -> Any:
    try:
        return _loads(text)
    except ValueError as error:
        raise Unreadable(f"not valid JSON ({error})") from None


def records_in(value: Any) -> list[dict[str, Any]] | None:
    """The records of a list, of a list under a key, or of an object keyed by id."""
    if isinstance(value, list):
        return value if all(isinstance(item, dict) for item in value) else None
    if not isinstance(value, dict) or not value:
        return None
    if all(isinstance(item, dict) for item in value.values()):
        return [{"id": key, **item} for key, item in value.items()]
    lists = [item for item in value.values() if isinstance(item, list) and records_in(item)]
    return max(lists, key=len, default=None)


def _loads(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        import json

    # Python writes NaN and half surrogate pairs, which strict JSON forbids.
    try:
        return json.loads(text, strict=False, parse_constant=lambda name: None)
    except RecursionError:
        raise ValueError("nested too deeply") from None
