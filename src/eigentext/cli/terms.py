"""Commands that answer with terms: neighbours, translations, and what fills a blank."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, SavedSpace
from eigentext.cli.output import say, show
from eigentext.cli.queries import QUERY, QueryFlags, QueryWords
from eigentext.errors import InputError, some_of
from eigentext.space import relations, translation

Count = Annotated[int, Parameter(name="-n")]


def terms(
    *words: QueryWords,
    asking: QueryFlags = QUERY,
    n: Count = 10,
    field: str | None = None,
    dims: int | None = None,
    space: SavedSpace = None,
    common: Common = COMMON,
) -> None:
    """List the terms nearest a word, text or document.

    Args:
        words: A query, as for `search`.
        n: How many terms.
        field: List the nearest values of this field, such as suppliers or authors.
        dims: Use only the first so many dimensions.
    """
    if space is None:
        found = common.open().terms(asking.query(words), n, field=field, dims=dims)
    elif field:
        raise InputError("A space alone has no fields. Use -c in place of --space.")
    else:
        from eigentext.search.space_terms import nearest_in_space

        found = nearest_in_space(common.space(space), asking.query(words), n, dims)
    if found.unknown_terms:
        say(f"Unknown: {some_of(found.unknown_terms)}.")
    elif not found:
        say("No term is near that.")
    show(found, ["score", "term"], common.json)


def translate(
    *words: Annotated[str, Parameter(name="TEXT")],
    to: str | None = None,
    n: Count = 10,
    candidate: tuple[str, ...] = (),
    candidates: Path | None = None,
    space: SavedSpace = None,
    common: Common = COMMON,
) -> None:
    """List a word's counterparts in another language, or rank translations of a sentence.

    Args:
        words: A word, phrase or sentence in any language of the space.
        to: The language to answer in. The default is each but that of the text.
        n: How many terms for each language.
        candidate: A possible translation to rank. Repeat the flag for several.
        candidates: A file with a possible translation on each line.
    """
    if not (text := " ".join(words).strip()):
        raise InputError("Give a word or sentence to translate.")
    chosen, offered = common.space(space), list(candidate)
    if candidates:
        from eigentext.readers.decoding import decode
        from eigentext.readers.tables import load

        lines = [*filter(None, map(str.strip, decode(load(candidates).data).splitlines()))]
        if not lines:
            raise InputError(f"{candidates} has no text. Put a possible translation on each line.")
        offered += lines
    if offered:
        show(translation.rank_translations(chosen, text, offered), ["score", "text"], common.json)
        return
    found = translation.translate(chosen, text, to, n)
    show(found, ["score", "term"] if to else ["language", "score", "term"], common.json)


def complete(
    *words: Annotated[str, Parameter(name="PATTERN")],
    n: Count = 10,
    product: relations.Product = "offset",
    space: SavedSpace = None,
    common: Common = COMMON,
) -> None:
    """Fill in a blank: the ? of a phrase, or of an analogy.

    Args:
        words: "martin ? king", in a positional space; or "man:king, woman:?", in any space.
        n: How many terms.
        product: What stands for the relation of a to b in an analogy: b - a, their tensor
            product, or their circular convolution.
    """
    found = relations.complete(common.space(space), " ".join(words), n, product=product)
    if not found:
        say("No term fits.")
    show(found, ["score", "term"], common.json)
