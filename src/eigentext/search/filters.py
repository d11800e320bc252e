"""Conditions on fields: `where={"year": 2020}`, or `--where year>=2020`."""

import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from eigentext.core.arrays import Array
from eigentext.errors import InputError
from eigentext.store.catalogue import Catalogue
from eigentext.store.fields import column
from eigentext.store.index import Index

Where = str | Iterable[str] | Mapping[str, Any]

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"\s*([^=!<>]*[^=!<>\s])\s*(==?|!=|<>|<=|>=|<|>)(.*)", re.DOTALL)
# Quoted values are passed over. "and" joins conditions only where another plainly follows.
_JOINER = re.compile(
    r"""(?<=[=<>])\s*(?:"[^"]*"|'[^']*')|\s(and|or|&&?)\s+(?=[\w-]+\s*[=!<>])""", re.I
)
_DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])([T ]\d\d.*)?)?)?")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


class Condition(NamedTuple):
    """One of the field's values is in `equal` or within `bounds`; or, if `negated`, none is."""

    field: str
    equal: tuple[str, ...] | None = None
    negated: bool = False
    bounds: tuple[tuple[str, str], ...] = ()


def parse_where(where: Where | None) -> tuple[Condition, ...]:
    if isinstance(where, Mapping):
        return tuple(part for name, value in where.items() for part in _from_value(name, value))
    entries = [where] if isinstance(where, str) or callable(where) else where or ()
    return tuple(condition for entry in entries for condition in _from_entry(entry))


def _from_entry(entry: Any) -> list[Condition]:
    if isinstance(entry, Condition):
        return [entry]
    conditions, start = [], 0
    for match in _JOINER.finditer(entry) if isinstance(entry, str) else ():
        if match[1] and match[1].lower() == "or":
            raise InputError(
                f"Conditions cannot be joined by OR, as in {entry!r}. "
                "For either of two values, write FIELD=A,B."
            )
        if match[1]:
            conditions.append(_from_text(entry[start : match.start()]))
            start = match.end()
    return [*conditions, _from_text(entry[start:] if start else entry)]


def passing(catalogue: Catalogue, index: Index, condition: Condition) -> Array:
    """A mask over the index's passages."""
    values = column(catalogue, index, condition.field)
    if condition not in values.masks:
        if len(values.masks) > 20:
            values.masks.clear()
        mask = values.documents_where(_test(condition))[index.keys]
        values.masks[condition] = ~mask if condition.negated else mask
    return values.masks[condition]


def _from_text(text: str) -> Condition:
    match = _CONDITION.fullmatch(text) if isinstance(text, str) else None
    if not match or not match[3].strip():
        raise InputError(
            f"Cannot read the condition {text!r}. Write FIELD=VALUE, FIELD=A,B, FIELD!=VALUE, "
            "FIELD>=LOW or FIELD=LOW..HIGH."
        )
    name, sign, value = match[1], match[2].replace("<>", "!="), match[3].strip()
    if sign in _ORDERS:
        return Condition(name, bounds=(_bound(sign, value),))
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return Condition(name, (value[1:-1],), sign == "!=")
    low, dots, high = (part.strip() for part in value.partition(".."))
    ends = [(sign, end) for sign, end in ((">=", low), ("<=", high)) if end]
    if dots and ends and any(end[0].isdigit() or _NUMBER.fullmatch(end) for _, end in ends):
        return Condition(name, None, sign == "!=", tuple(_bound(*end) for end in ends))
    return Condition(name, (value, *(part.strip() for part in value.split(","))), sign == "!=")


def _from_value(name: str, value: Any) -> list[Condition]:
    if not isinstance(value, Mapping):
        several = isinstance(value, Iterable) and not isinstance(value, str)
        return [Condition(name, tuple(map(_as_text, value if several else [value])))]
    if unknown := value.keys() - {*_ORDERS, "!="}:
        raise InputError(
            f"A condition on {name!r} takes <, <=, >, >= or !=, not {unknown.pop()!r}."
        )
    bounds = tuple(_bound(sign, _as_text(end)) for sign, end in value.items() if sign != "!=")
    excluded = _from_value(name, value["!="]) if "!=" in value else []
    return [Condition(name, bounds=bounds)] * bool(bounds) + [
        c._replace(negated=True) for c in excluded
    ]


def _as_text(value: Any) -> str:
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _bound(sign: str, end: str) -> tuple[str, str]:
    if not (_NUMBER.fullmatch(end) or _DATE.fullmatch(end)):
        raise InputError(f"A range takes numbers, or dates written as 2020-03-31, not {end!r}.")
    return sign, end


def _test(condition: Condition) -> Callable[[Any], bool]:
    if condition.equal is None:
        return lambda value: all(
            _compare(value, _ORDERS[sign], end) for sign, end in condition.bounds
        )
    texts = {text.casefold() for text in condition.equal}
    if condition.field.casefold() == "source":  # which is stored as an absolute path
        texts |= {os.path.abspath(text).casefold() for text in condition.equal}  # noqa: PTH100
    numbers = {
        int(text) if text.isdecimal() else float(text) for text in texts if _NUMBER.fullmatch(text)
    }
    dates = tuple(text.replace(" ", "T") for text in condition.equal if _DATE.fullmatch(text))

    def is_equal(value: Any) -> bool:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return value in numbers
        text = str(value)
        return text.strip().casefold() in texts or (text.startswith(dates) and _is_date(text))

    return is_equal


def _compare(value: Any, holds: Callable[[Any, Any], bool], end: str) -> bool:
    text = str(value)
    if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(end):
        return holds(float(text), float(end))
    # A date is compared as far as the bound goes, so that <=2020-03 takes in all of March.
    are_dates = _is_date(text) and _DATE.fullmatch(end) is not None
    return are_dates and holds(text.replace(" ", "T")[: len(end)], end.replace(" ", "T"))


def _is_date(text: str) -> bool:
    return len(text) > 4 and _DATE.fullmatch(text) is not None
