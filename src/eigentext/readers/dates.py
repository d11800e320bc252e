"""Dates as people type them."""

import re
from datetime import date, datetime, time
from typing import Any, Literal

DateOrder = Literal["dmy", "mdy"]

_ORDERS = ("dmy", "mdy")
_LONGEST = 60
_NUMERIC = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}([-/.])\d{1,2}\1\d{1,2}(?!\d)")
_MONTH_NAME = re.compile(r"(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.I)
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def iso_date(moment: date) -> str:
    """ISO 8601. Midnight with no zone is how most programs write a day, so it becomes one."""
    if isinstance(moment, datetime) and moment.time() == time() and moment.tzinfo is None:
        moment = moment.date()
    return moment.isoformat()


def date_readings(value: Any) -> dict[str, str]:
    """What `value` means, in ISO 8601, in each order of day and month that it allows.

    >>> date_readings("03/04/2020"), date_readings("25/12/2020")
    ({'dmy': '2020-04-03', 'mdy': '2020-03-04'}, {'dmy': '2020-12-25'})
    """
    if isinstance(value, date):
        return dict.fromkeys(_ORDERS, iso_date(value))
    text = " ".join(str(value).split())
    if len(text) > _LONGEST:
        return {}
    if numeric := _NUMERIC.match(text):
        first, mark, second, year = numeric.groups()
        spellings = {"dmy": f"{second}/{first}/{year}", "mdy": f"{first}/{second}/{year}"}
        readings = {
            order: reading
            for order, spelling in spellings.items()
            if int(spelling.partition("/")[0]) <= 12
            if (reading := _parse(spelling + text[numeric.end() :]))
        }
        if mark == "." and "dmy" in readings:  # nobody who puts the month first writes points
            return dict.fromkeys(_ORDERS, readings["dmy"])
        return readings
    if _YEAR_FIRST.match(text) or _MONTH_NAME.search(text) or re.fullmatch(r"[12]\d{7}", text):
        return dict.fromkeys(_ORDERS, reading) if (reading := _parse(text)) else {}
    return {}


def _parse(text: str) -> str | None:
    try:
        return iso_date(datetime.fromisoformat(text))
    except ValueError:
        from dateutil.parser import parse

    def offset(zone: str | None, seconds: int | None) -> int | None:
        return 3600 * _ZONES[zone] if seconds is None and zone in _ZONES else seconds

    try:
        # What is missing is taken from the default, so two defaults show whether anything is.
        one, other = (
            parse(text, default=default, tzinfos=offset)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
        return iso_date(one) if one == other else None
    except (ValueError, OverflowError):
        return None
