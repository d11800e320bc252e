"""Commands about entities, senses and names."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag
from eigentext.cli.output import say, show, show_json, show_table
from eigentext.cli.queries import QUERY, QueryFlags, QueryWords
from eigentext.core.files import replacing
from eigentext.core.records import to_plain
from eigentext.errors import InputError, plural

if TYPE_CHECKING:
    from eigentext.explore.evidence import Evidence

Count = Annotated[int, Parameter(name="-n")]
_LEAST_SHOWN = 0.0005  # a lower confidence would read 0.000


def entities(
    *words: QueryWords,
    asking: QueryFlags = QUERY,
    kind: str | None = None,
    n: Count = 10,
    evidence: int = 2,
    common: Common = COMMON,
) -> None:
    """List the people, organisations and places nearest a query.

    Args:
        words: A topic or a name, as for `search`. For a document, use --like. Without a query,
            those that most documents mention are listed.
        kind: person, organization, location, or a kind from your own lists.
        n: How many entities.
        evidence: How many passages to give for each. The table shows the first.
    """
    from eigentext.explore.entities import nearest_entities

    query = asking.query(words) if words or asking != QUERY else None
    found = nearest_entities(common.open(), query, n, kind=kind, evidence=evidence)
    if not found:
        return say("No entity is near that." if query else "No document mentions one.")
    if common.json:
        return show_json(found)
    rows = [[e.score, e.name, e.kind, e.documents, _first(e.evidence)] for e in found]
    return show_table(rows, ["score", "name", "kind", "documents", "evidence"])


def graph(
    *words: QueryWords,
    asking: QueryFlags = QUERY,
    kind: str | None = None,
    n: Count = 15,
    links: int = 3,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    overwrite: Flag = False,
    common: Common = COMMON,
) -> None:
    """Link the entities around a query or name, with evidence.

    Args:
        words: A topic or a name, as for `search`.
        kind: Only entities of this kind.
        n: How many entities.
        links: How many of its closest others each is linked to.
        output: Write the graph to this .graphml or .json file.
        overwrite: Replace that file if it exists.
    """
    from eigentext.explore.graphs import entity_graph

    if output and output.suffix.lower() not in (".graphml", ".json"):
        raise InputError(f"The name of {output} must end in .graphml or .json.")
    if output and output.exists() and not overwrite:
        raise InputError(f"{output} exists. Choose another name, or use --overwrite.")
    found = entity_graph(common.open(), asking.query(words), n, kind=kind, links=links)
    if output:
        is_json = output.suffix.lower() == ".json"
        with replacing(output) as file:
            file.write((json.dumps(to_plain(found)) if is_json else found.to_graphml()).encode())
        say(f"{output}: {plural(len(found.nodes), 'node')}, {plural(len(found.links), 'link')}.")
    if common.json:
        show_json([found])
    elif not found.links:
        say("No entity is near that.")
    elif not output:
        rows = [
            [
                link.similarity,
                *(found.nodes[id].name for id in (link.source, link.target)),
                link.passages,
                f"through {', '.join(link.bridges)}" if link.bridges else _first(link.evidence),
            ]
            for link in found.links
        ]
        show_table(rows, ["score", "from", "to", "passages", "evidence"])


def discover(
    *words: Annotated[str, Parameter(name="TERM")],
    grow: Flag = False,
    kind: str | None = None,
    n: Count = 10,
    common: Common = COMMON,
) -> None:
    """List terms that are near yet never meet, or grow a word list.

    Args:
        words: A word or name. Without one, the nearest such pairs of common terms are listed.
        grow: Take each argument as a seed, and list more terms of their kind.
        kind: Only terms of this kind: word, phrase, or a kind of entity.
        n: How many to list.
    """
    from eigentext.explore import discovery, word_lists

    if grow:
        if kind:
            raise InputError("With --grow the seeds decide the kind. Leave out --kind.")
        seeds = [seed.strip() for word in words for seed in word.split(",") if seed.strip()]
        members = word_lists.grow_word_list(common.open(), seeds, n)
        if not members:
            say("No term is near those.")
        return show(members, ["score", "term", "kind"], common.json)
    found = discovery.discover(common.open(), " ".join(words) or None, n, kind=kind)
    if not found:
        say("Nothing is near without also being in the same document.")
    return show(found, ["score", "first", "second", "bridges"], common.json)


def senses(
    *words: Annotated[str, Parameter(name="WORD")],
    n_senses: Annotated[int | None, Parameter(name="-n")] = None,
    occurrences: Flag = False,
    common: Common = COMMON,
) -> None:
    """Tell apart the senses of a word, or the people who share a name.

    Args:
        words: A word, or a full name.
        n_senses: How many senses. The default is to find out.
        occurrences: List each passage that has the word, with its sense and a confidence.
    """
    from eigentext.explore.senses import word_senses

    if not words:
        raise InputError("Give a word or a name.")
    found = word_senses(common.open(), " ".join(words), n_senses)
    if occurrences:
        uses = [{**vars(use), "sense": s.number} for s in found for use in s.occurrences]
        return show(uses, ["id", "start", "sense", "confidence"], common.json)
    if common.json:
        return show_json(found)
    rows = [[sense.query, sense.passages, sense.terms, _first(sense.examples)] for sense in found]
    return show_table(rows, ["query", "passages", "terms", "example"])


def variants(
    *words: Annotated[str, Parameter(name="NAME")],
    confirm: tuple[str, ...] = (),
    forget: Flag = False,
    n: Count = 10,
    common: Common = COMMON,
) -> None:
    """Find other spellings of a name, and confirm aliases for search.

    Args:
        words: The name. Without one, the confirmed aliases are listed.
        confirm: Record this as an alias of the name. Repeat the flag for several.
        forget: Take the name out of its group of aliases.
        n: How many variants.
    """
    from eigentext.explore import variants as library

    docs, name = common.open(), " ".join(words)
    if confirm and forget:
        raise InputError("Use --confirm or --forget, not both.")
    if (confirm or forget) and not name:
        raise InputError("Give the name first, as in: variants NAME --confirm ALIAS.")
    if forget:
        library.forget_alias(docs, name)
        say(f"{name} is no longer an alias.")
    elif confirm or not name:
        groups = [library.confirm_aliases(docs, name, confirm)] if name else library.aliases(docs)
        if not groups:
            say("No aliases are confirmed. Give a name to see its variants.")
        show([{"aliases": group} for group in groups], ["aliases"], common.json)
    else:
        found = library.name_variants(docs, name, n)
        likely = [variant for variant in found if common.json or variant.score >= _LEAST_SHOWN]
        if not likely:
            say("No likely variant found.")
        if left := len(found) - len(likely):
            say(f"Left out {plural(left, 'remote candidate')}, which --json lists.")
        show(likely, ["score", "name", "methods", "documents", "confirmed"], common.json)


def _first(quotes: "list[Evidence]") -> str:
    return f"{quotes[0].id}: {quotes[0].snippet}" if quotes else ""
