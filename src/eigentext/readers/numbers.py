"""Numbers as people type them."""

import math
import re
from numbers import Real
from typing import Any
from unicodedata import normalize

_DECORATION = re.compile(r"^(?:[A-Z]{3} ?|[A-Z]{0,2}[$€£¥₹] ?)|(?: ?[$€£¥₹%]| [A-Z]{3})$")
_SPELLINGS = {
    mark: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<power>[eE][-+]?\d{{1,3}})?"
    )
    for mark, group in ((".", ","), (",", "."))
}


def number_readings(value: Any) -> dict[str, float]:
    """What `value` means with each decimal mark that it allows.

    >>> number_readings("1,250"), number_readings("-3,5")
    ({'.': 1250.0, ',': 1.25}, {',': -3.5})
    """
    if isinstance(value, Real):
        return dict.fromkeys(_SPELLINGS, float(value)) if math.isfinite(value) else {}
    text = (
        " ".join(normalize("NFKC", str(value)).split())
        .replace("−", "-")
        .replace("–", "-")
        .removeprefix("'")
    )
    text = _DECORATION.sub("", text)
    negative = text.startswith("-") or text.endswith("-") or text[:1] + text[-1:] == "()"
    signed = re.fullmatch(r"\((.*)\)|[-+] ?(.*)|(.*)-", text)
    text = _DECORATION.sub("", signed[signed.lastindex or 0] if signed else text)
    readings = {}
    for mark, spelling in _SPELLINGS.items():
        if (match := spelling.fullmatch(text)) and (match["whole"] or match["fraction"]):
            whole = re.sub(r"\D", "", match["whole"])
            number = float(f"{whole}.{match['fraction'] or 0}{match['power'] or ''}")
            if math.isfinite(number):
                readings[mark] = -number if negative else number
    return readings
