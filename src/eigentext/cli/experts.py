"""The command that ranks people and organisations."""

from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common
from eigentext.cli.output import show_json, show_table
from eigentext.cli.queries import QUERY, QueryFlags, QueryWords, say_what_is_unknown
from eigentext.matching import experts as ranking
from eigentext.search.options import Mode


def experts(
    *words: QueryWords,
    by: str,
    asking: QueryFlags = QUERY,
    n: Annotated[int, Parameter(name="-n")] = 10,
    evidence: int = 3,
    mode: Mode = "hybrid",
    where: tuple[str, ...] = (),
    common: Common = COMMON,
) -> None:
    """Rank authors, departments or companies by what they have written.

    Args:
        words: What they should know about. With --file, the query is a whole document.
        by: The field that names them.
        n: How many to give.
        evidence: How many documents to show for each.
        mode: concept ranks by meaning, keyword by words, and hybrid by both.
        where: Count only documents that meet this condition, such as year=2020..2024.
    """
    query = asking.query(words)
    found = ranking.experts(common.open(), query, by, n, evidence=evidence, mode=mode, where=where)
    say_what_is_unknown(found.hits, query)
    if common.json:
        return show_json(found)
    rows = []
    for expert in found:
        shown = [[hit.id, hit.title or hit.snippet] for hit in expert.evidence] or [["", ""]]
        for place, document in enumerate(shown):
            own = [None] * 3 if place else [expert.score, expert.name, expert.documents]
            rows.append([*own, *document])
    return show_table(rows, ["score", by, "documents", "evidence", "title"]) if rows else None
