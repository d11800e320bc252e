"""Sorting dated documents into days, weeks, months or years."""

import re
from datetime import date, timedelta
from typing import Any, Literal

import numpy as np

from eigentext.core.arrays import Array
from eigentext.errors import InputError, plural, warn
from eigentext.store.catalogue import Catalogue
from eigentext.store.fields import field_values

Period = Literal["auto", "day", "week", "month", "year"]

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ].*)?)?)?")
_LONGEST_SPANS: dict[Period, int] = {"day": 45, "week": 200, "month": 2200}  # in days


def periods_of(
    catalogue: Catalogue, keys: Array, field: str | None, period: Period
) -> tuple[list[str], Array]:
    """The periods that have documents, in order, and each document's place among them, or -1."""
    if field is None:
        return [], np.full(len(keys), -1)
    values = field_values(catalogue, field)
    days = [_day(values.get(key)) for key in keys.tolist()]
    if not (dated := sorted(filter(None, days))):
        raise InputError(f"The field {field!r} has no dates such as 2020-03-31, and no years.")
    if len(dated) < len(days):
        warn(f"The timeline leaves out {plural(len(days) - len(dated), 'document')} with no date.")
    if period == "auto":
        period = _fitting(dated)
    names = {day: _name(day, period) for day in dict.fromkeys(dated)}
    places = {name: place for place, name in enumerate(dict.fromkeys(names.values()))}
    return list(places), np.array([places[names[day]] if day else -1 for day in days])


def _day(value: Any) -> date | None:
    first = value[0] if isinstance(value, list) and value else value
    match = _DATE.fullmatch(str(first).removesuffix(".0"))
    try:
        return date(*(int(part or 1) for part in match.groups())) if match else None
    except ValueError:
        return None


def _fitting(days: list[date]) -> Period:
    if all(day.day == 1 for day in days):
        return "year" if all(day.month == 1 for day in days) else "month"
    strays = len(days) // 100
    span = (days[-1 - strays] - days[strays]).days
    return next((period for period, most in _LONGEST_SPANS.items() if span <= most), "year")


def _name(day: date, period: Period) -> str:
    """A week goes by its Monday."""
    start = day - timedelta(day.weekday()) if period == "week" else day
    return start.isoformat()[: {"month": 7, "year": 4}.get(period)]
