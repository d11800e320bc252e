"""A review's decisions, as people fill them in on a spreadsheet."""

from eigentext.errors import InputError
from eigentext.organize.examples import ID_NAMES
from eigentext.readers.tables import TableSource, read_table

_NAMES = ("relevant", "decision", "responsive", "relevance", "include", "label")
_MEANINGS = {
    **dict.fromkeys(["yes", "y", "true", "1", "relevant", "responsive", "include"], True),
    **dict.fromkeys(["no", "n", "false", "0", "irrelevant", "not relevant", "exclude"], False),
    **dict.fromkeys(["not responsive", "non-responsive", "nonresponsive"], False),
}


def read_decisions(
    source: TableSource, review: str
) -> tuple[dict[str, bool | None], dict[str, str]]:
    """Decisions and notes by id. A row with an empty decision is still undecided."""
    table = read_table(source, names=(*ID_NAMES, *_NAMES, review))
    ids, answers = table.texts(table.column(*ID_NAMES)), table.texts(table.column(*_NAMES, review))
    decisions: dict[str, bool | None] = {}
    for row, (id, answer) in enumerate(zip(ids, answers, strict=True)):
        if not answer:
            continue
        if (value := _MEANINGS.get(" ".join(answer.casefold().split()))) is None:
            table.fail(row, f"{answer[:40]!r} is no decision. Write yes or no, or leave it empty.")
        if not id:
            table.fail(row, "the id is empty. Fill it in or remove the row.")
        if decisions.setdefault(id, value) != value:
            table.fail(row, f"an earlier row decides {id!r} the other way. Keep one.")
    if not decisions:
        raise InputError(f"{table.name} holds no decision. Fill in yes or no.")
    notes = table.texts(column) if (column := table.find("note", "notes", "comment")) else []
    return decisions, {id: note for id, note in zip(ids, notes, strict=False) if id and note}
