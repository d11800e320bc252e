"""What words tell the built-in extractor. The cues are English; capitals work in any language."""

import re
from functools import cache
from itertools import repeat

import numpy as np

from eigentext.core.arrays import Array
from eigentext.text import name_lists as lists
from eigentext.text.sequences import Spellings, name_hashes
from eigentext.text.stopwords import STOP_WORDS
from eigentext.text.units import Table

(
    # Learned from the collection, and stored in `Units.words`.
    ORDINARY,  # mostly in lower case
    PROPER,  # often capitalised within a sentence
    GIVEN,
    SURNAME,
    # Read off the spelling.
    CAPITAL, UPPER, INITIAL, POSSESSIVE, CODE, NUMBER,
    # From the lists.
    NEVER, TITLE, HEAD, OPENER, NATIONALITY, KNOWN, ABBREVIATION, SUFFIX,
    PARTICLE, OF, THE, AND, WHERE, LABEL,
) = (1 << bit for bit in range(24))  # fmt: skip
LEARNED = ORDINARY | PROPER | GIVEN | SURNAME
LINKS = PARTICLE | OF | THE
KNOWN_WEIGHT = 6

_ROLES = {
    ORDINARY: f"{lists.SENTENCE_OPENERS} {lists.OPENERS} {lists.ORGANIZATION_HEADS} "
    f"{lists.LOCATION_HEADS} {lists.THING_HEADS} {lists.TITLES}",
    GIVEN: lists.GIVEN_NAMES,
    NEVER: f"{STOP_WORDS['english']} {lists.CALENDAR}",
    TITLE: f"{lists.TITLES} {lists.OCCUPATIONS}",
    HEAD: f"{lists.ORGANIZATION_HEADS} {lists.LOCATION_HEADS} {lists.THING_HEADS} {lists.LEGAL}",
    OPENER: f"{lists.OPENERS} u",
    NATIONALITY: lists.NATIONALITIES,
    KNOWN: f"{lists.LOCATIONS} {lists.ORGANIZATIONS}",
    ABBREVIATION: "mr mrs ms dr prof st mt ft gen col lt sgt capt maj rev sen rep gov adm",
    SUFFIX: f"{lists.LEGAL} jr sr",
    PARTICLE: lists.PARTICLES,
    OF: "of for",
    THE: "the",
    AND: "and or",
    WHERE: "in at near from into across throughout",
    LABEL: lists.LABELS,
}

# Where a word stands, then its weight for a person, an organisation, a location and anything else.
_CUES: dict[str, list[tuple[tuple[float, float, float, float], str]]] = {
    "only": [
        ((0, 0, 0, 6), f"{lists.NATIONALITIES} {lists.TITLES} {lists.LEGAL} {lists.NUMERALS}"),
        ((0, 0, 0, 1), f"{lists.LOCATION_HEADS} {lists.THING_HEADS}"),
        ((0, 2.2, 0, 0), "army navy congress senate parliament"),
    ],
    "first": [
        ((-1, 0, 4, 0), lists.LOCATION_OPENERS),
        (
            (-1, 0, 1.2, 0),
            f"{lists.DIRECTIONS} upper lower new",
        ),
        ((-1.5, 1, 0, 0), "national international royal united general federal first real fc"),
        ((-1.5, 0.5, 0, 1), lists.NATIONALITIES),
        ((-1, 0.8, 0.3, 0), lists.LOCATIONS),
        ((1, 0, 0, 0), lists.TITLES),
    ],
    "last": [
        ((0, 7, 0, 0), lists.LEGAL),
        ((0, 5, 0, 0), lists.ORGANIZATION_HEADS),
        ((0, 0, 4.5, 0), lists.LOCATION_HEADS),
        ((2.5, 0, 0, 0), "hill hall park wood lake ford jr sr"),
        ((0, 0, 0, 5), lists.THING_HEADS),
        ((-1, 0, 0, 3), lists.NATIONALITIES),
        ((0, 0, 0, 1.5), lists.TITLES),
        ((-0.5, 0, 1.5, 0), lists.LOCATIONS),
    ],
    "later": [
        ((-1, 1, 0, 0), lists.ORGANIZATION_HEADS),
        ((1, 0, 0, 0), lists.PARTICLES),
        ((-2, 0, 0, 0), "of for the"),
    ],
    "ending": [
        (
            (0, 0, 1, 0),
            "lle urg ire ton and tan ord ham ury eld ort ica nia sia lia ria bad pur ale",
        ),
        ((0.8, 0, 0, 0), "son sky ski ova lov nov rov kov yev ich ann man ein sen uez dez lez ini"),
        ((-0.5, 0, 0, 1.5), "ian ans ese ism ist sts ish tic nic ing ion ons ity ous ive ted lly"),
        ((-0.5, 0.6, 0, 0), "ers ics ech tel com net"),
    ],
    "before": [
        ((3.5, 0, 0, 0), lists.TITLES),
        ((2.5, 0, 0, 0), lists.OCCUPATIONS),
        ((0.9, 0.3, 0, 0), "by with said says told asked wrote married"),
        ((-1, 0, 2, 0), "in near throughout across outside around"),
        ((-0.3, 0.4, 1, 0), "at from into"),
        ((0, 0, 0.5, 0), "to of"),
        ((-1, 0, 2.5, 0), f"{lists.DIRECTIONS} central downtown"),
        ((-2, 0.6, 0.1, 0.3), "the"),
        ((-1.5, 0, -0.5, 1), "a an"),
        (
            (0, 2.5, 0, 0),
            "band company firm label club team group publisher maker subsidiary joined",
        ),
        ((0, 1, 0, 0), "against for"),
        (
            (0, 0, 0, 2.5),
            "album song single film movie novel book series game play titled show hit",
        ),
    ],
    "second before": [
        ((0, 0, 2, 0), "town city village county province state district region island born"),
        ((0, 0, 2, 0), "north south east west capital coast located moved lived municipality"),
        ((0, 1.5, 0, 0), "member members chairman ceo founder subsidiary division signed played"),
        ((1.2, 0, 0, 0), "son daughter wife brother death written directed produced"),
    ],
    "after": [
        ((3, 0, 0, 0), "born who died himself herself married jr"),
        ((1.2, 0.5, 0, 0), "said says wrote told argued believed claimed stated explained et"),
        ((0.6, 0.3, 0, 0), "had became began joined left played won served returned took went"),
        ((0, 1.5, 0, 0), "announced acquired shares spokesman spokeswoman are were have"),
        ((0, 0, 1.5, 0), "where area region county province based"),
    ],
    "second after": [
        ((1.2, 0, 0, 0), "born he she his her"),
        ((0, 0, 1.2, 0), "located situated"),
    ],
}
_CODE = re.compile(r"\d")


@cache
def _vocabulary() -> tuple[dict[str, int], Array]:
    """A row for each listed word, from 1, and the roles of each row."""
    texts = [*_ROLES.values(), *(words for cues in _CUES.values() for _, words in cues)]
    rows = {word: row for row, word in enumerate(dict.fromkeys(" ".join(texts).split()), 1)}
    roles = np.zeros(len(rows) + 1, np.uint32)
    for role, words in _ROLES.items():
        roles[[rows[word] for word in words.split()]] |= role
    return rows, roles


@cache
def weights() -> dict[str, Array]:
    rows, _ = _vocabulary()
    tables = {place: np.zeros((len(rows) + 1, 4), np.float32) for place in _CUES}
    for place, cues in _CUES.items():
        for scores, words in cues:
            tables[place][[rows[word] for word in words.split()]] += scores
    return tables


@cache
def known_names() -> Table:
    """Well-known names, with their kinds counted from 1."""
    groups = {2: lists.ORGANIZATIONS, 3: lists.LOCATIONS, 4: lists.THINGS}
    names = [(kind, name.split("_")) for kind, words in groups.items() for name in words.split()]
    hashes = name_hashes([words for _, words in names])
    return Table.of(hashes, np.array([kind for kind, _ in names]))


def look_up(spellings: Spellings) -> tuple[Array, Array, Array]:
    """Each spelling's roles, its row of `weights`, and the row of its last three letters."""
    rows, listed_roles = _vocabulary()
    count = len(spellings.strings)
    cues = np.fromiter(map(rows.get, spellings.folded, repeat(0)), np.int32, count)
    roles, endings = listed_roles[cues], np.zeros(count, np.int32)
    roles[spellings.columns < 0] |= NEVER  # the stop words of other languages
    strings = spellings.strings
    openings = strings.lines[strings.offsets[:-1]]
    roles[(openings >= ord("0")) & (openings <= ord("9"))] |= NUMBER
    capitals = np.flatnonzero(spellings.capitalised)
    written = [spellings.written[number] for number in capitals.tolist()]
    folded = [spellings.folded[number] for number in capitals.tolist()]
    endings[capitals] = [rows.get(word[-3:], 0) if len(word) > 4 else 0 for word in folded]
    lengths = np.fromiter(map(len, folded), np.int64, len(folded))
    for role, mask in (
        (CAPITAL, lengths > 0),
        (INITIAL, lengths == 1),
        (UPPER, np.array([word.isupper() for word in written], bool) & (lengths > 1)),
        (POSSESSIVE, np.array([word.endswith(("'s", "’s")) for word in written], bool)),
        (CODE, np.array([not w.isalpha() and bool(_CODE.search(w)) for w in folded], bool)),
    ):
        roles[capitals[mask]] |= role
    roles[roles & (UPPER | KNOWN) == UPPER | KNOWN] &= ~np.uint32(NEVER)
    roles[roles & NEVER > 0] |= ORDINARY
    return roles, cues, endings
