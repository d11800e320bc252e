"""Units: names, phrases and senses that count as single terms.

A unit's term is a mark, its kind, a colon and its text. No word holds the mark, and people are
shown the unit as it was written. What a build learns about units is a few tables keyed by hashes.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np

from eigentext.core.arrays import Array
from eigentext.errors import InputError

MARK = "\x1e"
PERSON, ORGANIZATION, LOCATION = NAME_KINDS = ("person", "organization", "location")
PHRASE, SENSE, FIELD = "phrase", "sense", "field"
OTHER_KINDS = (PHRASE, SENSE, FIELD)
MOST_WORDS = 8  # in one unit
MOST_KINDS = 100
CASELESS = 8  # a flag in `Units.names`
NEEDS_CAPITAL = 128  # a flag in `Units.listed`

_USUAL_KINDS = {
    **dict.fromkeys(["per", "people", "persons"], PERSON),
    **dict.fromkeys(["org", "organisation", "organisations", "organizations"], ORGANIZATION),
    **dict.fromkeys(["loc", "gpe", "fac", "place", "places", "locations"], LOCATION),
}
_FILTER_BITS = 22


def unit_term(kind: str, text: str) -> str:
    return f"{MARK}{kind}:{text}"


def kind_of(term: str) -> str:
    """A unit's kind, or "word"."""
    return term[1 : term.find(":")] if term.startswith(MARK) else "word"


def text_of(term: str) -> str:
    return term.partition(":")[2] if term.startswith(MARK) else term


def is_entity(term: str) -> bool:
    return term.startswith(MARK) and kind_of(term) not in OTHER_KINDS


def without_parts(names: Iterable[str]) -> list[str]:
    """Terms as shown, less those that only repeat a unit among them or a word of one.

    Example:
        >>> without_parts(["curie", "radium", "paris", "Marie Curie", "Paris"])
        ['radium', 'Marie Curie', 'Paris']
    """
    words = {name: set(re.findall(r"\w+", name.casefold())) for name in names}

    def is_part(name: str, of: str) -> bool:
        return words[name] < words[of] or (words[name] == words[of] and of < name)

    return [name for name in words if not any(is_part(name, other) for other in words)]


class Table:
    """A byte other than 0 for each of some 64-bit keys."""

    def __init__(self, keys: Array, values: Array) -> None:
        self.keys, self.values = keys, values
        self._filter: Array | None = None

    @classmethod
    def of(cls, keys: Array, values: Array | int = 1) -> Self:
        """Of equal keys, the first counts."""
        distinct, first = np.unique(keys.astype(np.uint64), return_index=True)
        return cls(distinct, np.broadcast_to(values, keys.shape)[first].astype(np.uint8))

    @classmethod
    def empty(cls) -> Self:
        return cls.of(np.zeros(0, np.uint64))

    def __len__(self) -> int:
        return len(self.keys)

    def get(self, keys: Array) -> Array:
        """The value of each key, or 0."""
        values = np.zeros(len(keys), np.uint8)
        if len(self):
            asked = self._possible(keys)
            asked = asked[np.argsort(keys[asked])]  # a search in order stays in the cache
            places = np.minimum(self.keys.searchsorted(keys[asked]), len(self) - 1)
            values[asked] = np.where(self.keys[places] == keys[asked], self.values[places], 0)
        return values

    def only(self, keys: Array) -> "Table":
        kept = np.isin(self.keys, keys)
        return Table(self.keys[kept], self.values[kept])

    def _possible(self, keys: Array) -> Array:
        """Most keys of a large request are absent, and their leading bits show it."""
        if len(keys) < 10_000:
            return np.arange(len(keys))
        shift = np.uint64(64 - _FILTER_BITS)
        if self._filter is None:
            present = np.zeros(1 << _FILTER_BITS, bool)
            present[self.keys >> shift] = True
            self._filter = present
        return np.flatnonzero(self._filter.take((keys >> shift).view(np.int64)))


@dataclass(frozen=True, eq=False)
class Units:
    """What a space knows of units. Keys are the hashes of `Sequences`.

    Attributes:
        words: How each word is used, as the flags of `name_cues`.
        names: The kind of each run of capitalised words, as `names.name_value` packs it.
        listed: The kind, counted from 1, of each name from the user's lists or from spaCy.
        phrases: The phrases, by their stems.
        senses: For a word, how many senses it has. For a word and one near it, a sense's vote.
    """

    words: Table = field(default_factory=Table.empty)
    names: Table = field(default_factory=Table.empty)
    listed: Table = field(default_factory=Table.empty)
    phrases: Table = field(default_factory=Table.empty)
    senses: Table = field(default_factory=Table.empty)
    kinds: tuple[str, ...] = NAME_KINDS

    def to_arrays(self) -> dict[str, Array]:
        arrays = {"units.kinds": np.frombuffer(" ".join(self.kinds).encode(), np.uint8)}
        for name, table in self.tables().items():
            arrays |= {f"units.{name}.keys": table.keys, f"units.{name}.values": table.values}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self | None:
        if "units.kinds" not in arrays:
            return None
        tables = {
            name: Table(arrays[f"units.{name}.keys"], arrays[f"units.{name}.values"])
            for name in cls().tables()
        }
        return cls(**tables, kinds=tuple(arrays["units.kinds"].tobytes().decode().split(" ")))

    def is_sound(self) -> bool:
        """Whether tables from a stranger's file can be used."""
        return (
            all(
                table.keys.dtype == np.uint64
                and table.values.dtype == np.uint8
                and table.keys.shape == table.values.shape == (len(table),)
                and (table.keys[1:] > table.keys[:-1]).all()
                for table in self.tables().values()
            )
            and self.kinds[: len(NAME_KINDS)] == NAME_KINDS
            and len(set(self.kinds)) == len(self.kinds) <= MOST_KINDS
            and all(map(is_kind_name, self.kinds))
            and set((self.listed.values % NEEDS_CAPITAL).tolist())
            <= {*range(1, len(self.kinds) + 1)}
            and set(self.names.values.tolist()) <= {*range(4, 8), *range(12, 15)}
        )

    def tables(self) -> dict[str, Table]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "kinds"}


def kind_name(kind: str) -> str:
    """The kind of entity that someone means by a name such as "People" or "ORG"."""
    name = "-".join(kind.lower().split())
    if not is_kind_name(name := _USUAL_KINDS.get(name, name)):
        raise InputError(
            f"{kind!r} cannot name a kind of entity. Use letters, digits and hyphens, "
            f"and none of word, {', '.join(OTHER_KINDS)}."
        )
    return name


def is_kind_name(kind: str) -> bool:
    return kind.replace("-", "_").isidentifier() and kind not in (*OTHER_KINDS, "word")
