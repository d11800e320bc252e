"""Lists of names and their kinds."""

from pathlib import Path

from eigentext.errors import InputError
from eigentext.readers.decoding import decode
from eigentext.readers.tables import read_table


def read_name_list(source: str) -> list[tuple[str, str]]:
    """Pairs of a kind and a name, from a table of both, or from "KIND=FILE" for one kind."""
    kind, equals, file = source.partition("=")
    if not equals or Path(source).exists():
        kind, file = "", source
    path = Path(file).expanduser()
    if path.suffix.lower() in ("", ".txt") and kind:
        names = [line.strip() for line in decode(path.read_bytes()).splitlines()]
        pairs = [(kind, name) for name in names if name and not name.startswith("#")]
    else:
        table = read_table(path)
        if not kind and not table.find("kind", "type", "label"):
            raise InputError(
                f"{path} has no column 'kind'. Add one, or give a kind for all its names, "
                f"as in --entity-list person={path}"
            )
        names = table.texts(table.column("name", "entity", "term"), required=True)
        column = None if kind else table.column("kind", "type", "label")
        kinds = table.texts(column, required=True) if column else [kind] * len(names)
        pairs = list(zip(kinds, names, strict=True))
    if not pairs:
        raise InputError(f"{path} has no names in it.")
    return pairs
