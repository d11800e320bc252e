"""Telling whether two spellings are one person, one mail domain or one institution.

A missed conflict costs more than a needless one, so doubtful cases count as the same.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import permutations

from anyascii import anyascii
from rapidfuzz.distance import OSA

Words = tuple[str, ...]

EMAIL = re.compile(r"[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
BRACKETED = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TITLES = _set("dr prof professor mr mrs ms phd jr sr ii iii et al")
_PARTICLES = _set("van von der den del della dos bin ibn")
_PUBLIC_MAIL = _set(
    "gmail googlemail outlook hotmail live msn yahoo ymail icloud me mac aol proton protonmail pm "
    "gmx web mail email posteo mailbox t-online yandex qq foxmail 163 126 sina sohu naver hanmail "
    "daum zoho fastmail hey orange free wanadoo libero rediffmail comcast acm ieee"
)
_SECOND_LEVELS = _set("ac edu co com org net gov gob go or ne re res nhs ernet")
_FILLERS = _set(
    "the of at in and for de di del des der du la le zu fur degli studi university inc ltd llc "
    "gmbh corp corporation co plc ag research lab labs laboratory laboratories"
)
_NOWHERE = _set("none na a n unknown independent researcher self employed freelance retired other")
_INSTITUTION = _set("university institute college hospital academy polytechnic inc ltd gmbh corp")
_UNIT = _set("department dept school faculty division chair group center centre program")
_SYSTEMS = _set("california texas illinois wisconsin massachusetts carolina colorado indian")
_SHORT = {
    "u": "university",
    "uni": "university",
    "univ": "university",
    "inst": "institute",
    "tech": "technology",
    "natl": "national",
    "uc": "university of california",
    "ut": "university of texas",
    "tu": "technical university",
    "technische": "technical",
    "iit": "indian institute of technology",
    "saint": "st",
}


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub("['`]", "", anyascii(text).lower()))


def as_typed(name: str) -> str:
    """The same for names that differ only in capitals, spaces or how accents are encoded."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def skeleton(word: str) -> str:
    """The same for Müller, Mueller and Muller, and for Sergey and Sergei."""
    return re.sub(r"(.)\1+", r"\1", re.sub("(?<=[aou])e", "", word).replace("y", "i"))


def split_names(cell: str) -> list[str]:
    """The people in a list of authors.

    >>> split_names("Lee, A., Ray, B. and Cy Fox (MIT)")
    ['Lee, A.', 'Ray, B.', 'Cy Fox']
    """
    names = []
    for part in re.split(r"[;|\n&]|\band\b", BRACKETED.sub(" ", EMAIL.sub(",", cell))):
        pieces = [piece.strip(" <>\t\r") for piece in part.split(",") if name_words(piece)]
        if len(pieces) == 2 and not any(map(_is_half_a_name, pieces)):
            names.append(", ".join(pieces))  # two people, or one with two surnames: take both ways
        while pieces:
            is_pair = len(pieces) > 1 and (_is_half_a_name(pieces[0]) or _is_given(pieces[1]))
            names.append(", ".join(pieces[: 1 + is_pair]))
            del pieces[: 1 + is_pair]
    return names


def _is_half_a_name(piece: str) -> bool:
    return len(name_words(piece)) == 1 or _is_given(piece)


def _is_given(piece: str) -> bool:
    words = name_words(piece)
    return len(words) == 1 or all(len(word) == 1 for word in words)


@lru_cache(1 << 16)
def name_words(name: str) -> Words:
    """Given names first, in plain letters. "Lee AB" has two initials."""
    surname, comma, given = anyascii(name).partition(",")
    ordered = f"{given} {surname}" if comma else surname
    if not ordered.isupper():
        ordered = re.sub(r"^(.*) ([A-Z])([A-Z]?)\s*$", r"\2 \3 \1", ordered)
    words = (re.sub(r"\d", "", word) for word in _words(ordered))
    return tuple(word for word in words if word and word not in _TITLES | _PARTICLES)


def name_keys(name: str) -> set[str]:
    """Spellings of one person have at least one of these in common."""
    words = name_words(name)
    if len(words) == 1:
        return {words[0]}
    return {f"{skeleton(a)[0]} {skeleton(b)}" for a, b in permutations(words[:6], 2) if len(b) > 1}


def same_person(first: str, second: str) -> bool:
    """
    >>> same_person("Müller, J.", "Dr. Jürgen K. Mueller"), same_person("Ann Lee", "Amy Lee")
    (True, False)
    """
    one, other = name_words(first), name_words(second)
    if min(len(one), len(other)) < 2:
        return bool(one) and one == other
    # Some write the surname first, with no comma.
    return any(
        _same_in_order(a, b) or _same_in_order(b, a)
        for a, b in [(one, other), ((*one[1:], one[0]), other), (one, (*other[1:], other[0]))]
    )


def _same_in_order(one: Words, other: Words) -> bool:
    """`other` may have further surnames, and either may have middle names."""
    if len(one[-1]) == 1 or not any(_close(one[-1], word) for word in other[1:]):
        return False
    given, others = one[0], other[0]
    if min(len(given), len(others)) == 1:
        return skeleton(given)[0] == skeleton(others)[0]
    is_short_form = min(len(given), len(others)) > 2 and (
        given.startswith(others) or others.startswith(given)
    )
    return is_short_form or _close(given, others) or "".join(one[:-1]) == "".join(other[:-1])


def _close(first: str, second: str) -> bool:
    if min(len(first), len(second)) < 5:  # Xu and Xue are different names
        return first == second
    slips = min(len(first), len(second)) > 6
    return OSA.distance(skeleton(first), skeleton(second)) <= slips


def mail_domain(address: str) -> str:
    """The organisation's part of an address, or "" for a public mail service.

    >>> mail_domain("a@cs.ox.ac.uk"), mail_domain("b@CSAIL.mit.edu"), mail_domain("c@yahoo.co.jp")
    ('ox.ac.uk', 'mit.edu', '')
    """
    labels = address.rpartition("@")[2].strip(" .").lower().split(".")
    size = 3 if len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVELS else 2
    return "" if len(labels) < 2 or labels[-size] in _PUBLIC_MAIL else ".".join(labels[-size:])


@lru_cache(1 << 16)
def institutions(affiliation: str) -> tuple[frozenset[str], frozenset[str]]:
    """Keys for the institutions that an affiliation names, and the acronyms that they may go by.

    >>> institutions("Dept. of Physics, Univ. of Oxford, UK")[0]
    frozenset({'oxford'})
    """
    text = re.sub(r"\b(\w)\.(?=\w\.)", r"\1", affiliation)  # M.I.T.
    pieces = [words for piece in re.split(r"[,()]| - ", text) if (words := _spelled_out(piece))]
    named = [i for i, words in enumerate(pieces) if _INSTITUTION.intersection(words)]
    others = [i for i, words in enumerate(pieces) if _UNIT.isdisjoint([words[0], words[-1]])]
    whole = [0] if len(pieces) == 1 and not pieces[0][0].startswith("dep") else []
    keys, acronyms = set(), set()
    for place in named or others[:1] or whole:
        words = pieces[place]
        if "of" in words and _SYSTEMS.intersection(words) and len(_telling(words)) in (1, 3):
            is_system = words[-1] in _SYSTEMS or words[-1] == "technology"
            if is_system and not ("institute" in words and "indian" not in words):
                words = words + next(iter(pieces[place + 1 :]), [])  # the campus
        if not _NOWHERE.issuperset(telling := _telling(words)):
            keys.add(" ".join(sorted(set(map(skeleton, telling)))))
            major = [word for word in words if word == "university" or word not in _FILLERS]
            if len(major) > 2:
                acronyms.add(skeleton("".join(word[0] for word in major)))
    if len(pieces) and not named:  # "MIT CSAIL", "IBM Zurich"
        first = re.match(r"\W*([A-Z]{3,5})\b", text)
        if first and not text.isupper() | (first[1].lower() in _SHORT):
            acronyms.add(skeleton(first[1].lower()))
        elif first and len(pieces[0]) == 2 and max(map(len, pieces[0])) <= 5:
            keys.add(skeleton(first[1].lower()))
    return frozenset(keys), frozenset(acronyms)


def _spelled_out(piece: str) -> list[str]:
    words = " ".join(_SHORT.get(word, word) for word in _words(piece))
    return re.sub(
        r"\binstitut\w*", "institute", re.sub(r"\bunivers[ia]\w*|\buniverz\w*", "university", words)
    ).split()


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in _FILLERS]
