"""Where the names are: runs of capitalised words, with their particles and without titles."""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.text import name_cues as cue
from eigentext.text.gaps import AMPERSAND, BREAK, COMMA, HYPHEN, PERIOD, QUOTE, SPACE
from eigentext.text.sequences import Sequences
from eigentext.text.units import MOST_WORDS


class Spans(NamedTuple):
    starts: Array
    ends: Array


def opens_sentence(text: Sequences, roles: Array, places: Array) -> Array:
    """Whether the word at each place would have a capital whatever it was."""
    gaps = text.gaps[places]
    abbreviated = roles[text.words[places - 1]] & (cue.INITIAL | cue.ABBREVIATION) > 0
    opens: Array = (gaps & (BREAK | QUOTE) > 0) | (gaps & PERIOD > 0) & ~abbreviated
    return opens


def name_spans(text: Sequences, roles: Array) -> Spans:
    """`roles` has the flags of each spelling."""
    places = np.flatnonzero(roles.take(text.words) & (cue.CAPITAL | cue.LINKS))
    role, gaps = roles[text.words[places]], text.gaps[places]

    def has(flags: int) -> Array:
        found: Array = role & flags > 0
        return found

    signs = gaps & ~np.uint8(SPACE)
    joined = (np.diff(places, prepend=-2) == 1) & (
        (signs == 0)
        | (gaps == HYPHEN)
        | (signs == AMPERSAND)
        | (signs == PERIOD) & _previous(has(cue.INITIAL | cue.ABBREVIATION) & ~has(cue.SUFFIX))
        | (signs == COMMA) & has(cue.SUFFIX)
    )
    joined &= ~_previous(has(cue.POSSESSIVE)) | has(cue.HEAD)
    # "U.S." and "U.K." are nobody's initials.
    after_country = _previous(has(cue.INITIAL) & _previous(has(cue.INITIAL) & has(cue.OPENER)))
    goes_on = _next(joined & has(cue.CAPITAL))
    joined &= ~after_country | has(cue.INITIAL | cue.HEAD) | has(cue.ORDINARY) & goes_on

    def followed_by(mask: Array) -> Array:
        return _next(mask & joined)

    def preceded_by(mask: Array) -> Array:
        found: Array = _previous(mask) & joined
        return found

    is_dotted = has(cue.INITIAL) & (
        _next(signs == PERIOD) | (gaps == PERIOD) | (signs == AMPERSAND)
    )
    inside = has(cue.CAPITAL) & (~has(cue.NEVER) | is_dotted & (followed_by(role > 0) | joined))
    after = np.minimum(places + 1, len(text.words) - 1)
    is_numbered = (roles[text.words[after]] & cue.NUMBER > 0) & (text.gaps[after] & COMMA == 0)
    inside &= ~(has(cue.LABEL) & is_numbered) | preceded_by(has(cue.GIVEN | cue.TITLE))
    # A capital means nothing at the start of a sentence, or in a word that is all capitals.
    unproven = opens_sentence(text, roles, places) | has(cue.UPPER)
    can_open = followed_by(inside) & has(cue.PROPER | cue.OPENER | cue.HEAD | cue.TITLE | cue.GIVEN)
    can_open |= has(cue.HEAD) & followed_by(has(cue.OF)) | has(cue.SUFFIX | cue.KNOWN | cue.INITIAL)
    inside &= ~(unproven & has(cue.ORDINARY)) | can_open

    particle = has(cue.PARTICLE) & ~inside
    links = particle & followed_by(inside | particle & followed_by(inside))
    inside |= links & (preceded_by(inside | links & preceded_by(inside)) | _next(gaps == HYPHEN))
    article = has(cue.THE) & followed_by(inside)
    of = has(cue.OF) & preceded_by(inside & has(cue.HEAD)) & followed_by(inside | article)
    inside |= of | article & preceded_by(of)

    # "King Street" and "General Motors" keep their titles; "King Olav" loses his.
    first, last = _runs(inside, joined)
    run_has_head = np.zeros(len(places), bool)
    run_has_head[inside] = np.repeat(has(cue.HEAD)[last], last - first + 1)
    is_personal = inside & (~has(cue.ORDINARY | cue.HEAD | cue.LINKS) | has(cue.GIVEN | cue.TITLE))
    is_label = has(cue.TITLE) & followed_by(is_personal) & ~preceded_by(inside & has(cue.GIVEN))
    is_label |= has(cue.NATIONALITY) & followed_by(inside & has(cue.GIVEN | cue.TITLE))
    inside &= ~is_label | run_has_head

    first, last = _runs(inside, joined)
    usable = (last - first < MOST_WORDS) & ((last > first) | ~has(cue.INITIAL | cue.LINKS)[first])
    return Spans(places[first[usable]], places[last[usable]] + 1)


def _runs(inside: Array, joined: Array) -> tuple[Array, Array]:
    continues = inside & joined & _previous(inside)
    return np.flatnonzero(inside & ~continues), np.flatnonzero(inside & ~_next(continues))


def _previous(mask: Array) -> Array:
    return np.concatenate([[False], mask])[:-1]


def _next(mask: Array) -> Array:
    return np.concatenate([mask, [False]])[1:]
