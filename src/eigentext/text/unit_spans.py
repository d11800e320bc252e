"""Where a text's units stand, in characters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigentext.core.parallel import ordered_map
from eigentext.text import marking
from eigentext.text.marking import Marker
from eigentext.text.sequences import Sequences


@dataclass(frozen=True, slots=True)
class Entity:
    """A mention at `text[start:end]`. `name` is the full name that it stands for."""

    start: int
    end: int
    kind: str
    name: str


def entities_in(strings: Sequence[str], text: Sequences, marker: Marker) -> list[list[Entity]]:
    """`text` must have been read from `strings`, each as a document of its own."""
    found: list[list[Entity]] = [[] for _ in strings]
    parts, analysis, current = list(text.parts()), text.spellings.analysis, -1
    for part, marks in zip(parts, ordered_map(marker.mark, parts), strict=True):
        marks = marks.take(marks.kinds < marking.PHRASE)
        owners = text.text_of(marks.starts + part.start)
        shift = part.start - text.texts[owners]
        places = (marks.starts, marks.ends, marks.name_starts, marks.name_ends)
        rows = zip(
            *(array.tolist() for array in (owners, marks.kinds, *(np.array(places) + shift))),
            strict=True,
        )
        for owner, kind, first, stop, name_first, name_stop in rows:
            string = strings[owner]
            if owner != current:
                current, (starts, ends) = owner, analysis.spans(string)
            name_end = _end(string, ends[name_stop - 1])
            name = " ".join(string[starts[name_first] : name_end].split())
            end = _end(string, ends[stop - 1])
            found[owner].append(Entity(starts[first], end, marker.units.kinds[kind], name))
    return found


def _end(string: str, end: int) -> int:
    """Without a possessive, and with the full stop of "U.S." and "Inc."."""
    if string.endswith(("'s", "’s"), 0, end):
        return end - 2
    is_short = string[max(end - 2, 0)] == "." or string.endswith(_SHORTENED, 0, end)
    return end + (is_short and string.startswith(".", end))


_SHORTENED = (" Inc", " Corp", " Co", " Ltd", " Jr", " Sr")
