"""Options are frozen dataclasses. This makes them from keywords and checks their values."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, TypeVar, get_args

from eigentext.errors import InputError

T = TypeVar("T")

# What gensim and scikit-learn call an option.
_PEERS_NAMES = {
    "n_components": "dims",
    "num_topics": "dims",
    "random_state": "seed",
    "min_df": "min_documents",
    "max_df": "max_share",
    "max_features": "max_terms",
}


def names_of(*kinds: type) -> list[str]:
    return [field.name for kind in kinds for field in fields(kind)]


def given(keywords: Mapping[str, Any], *kinds: type) -> dict[str, Any]:
    """Those of `keywords` that the dataclasses `kinds` declare."""
    return {name: keywords[name] for name in names_of(*kinds) if name in keywords}


def pick(kind: type[T], keywords: Mapping[str, Any]) -> T:
    return kind(**given(keywords, kind))


def reject_unknown(keywords: Mapping[str, Any], *kinds: type) -> None:
    known = names_of(*kinds)
    for name in keywords:
        if name not in known:
            raise InputError(f"There is no option {name!r}.{did_you_mean(name, known)}")


def parse(kind: type[T], keywords: Mapping[str, Any]) -> T:
    reject_unknown(keywords, kind)
    return kind(**keywords)


def did_you_mean(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(_PEERS_NAMES.get(name, name), list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else f" Choose from: {', '.join(known)}."


def check_choice(name: str, value: object, literal: object) -> None:
    if value not in (choices := get_args(literal)):
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_share(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise InputError(f"{name} must be above 0 and at most 1, not {value!r}.")
