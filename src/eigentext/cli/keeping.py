"""The flags of commands that organise documents: which to take, and where the results go."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from eigentext.cli.output import say
from eigentext.core.files import check_output
from eigentext.errors import InputError, plural

if TYPE_CHECKING:
    from eigentext.collection.collection import Collection
    from eigentext.organize.saving import Fields

WhereFlag = Annotated[
    tuple[str, ...],
    Parameter(help="Take only documents that meet this condition on a field, such as year=2020."),
]
Output = Annotated[Path | None, Parameter(alias="-o")]


@Parameter(name="*", group="Results")
@dataclass(frozen=True, kw_only=True)
class Keep:
    """
    Attributes:
        save: Save the results as a field of this name, for --where and --facet to use.
        output: Write the results to this CSV, TSV or JSON Lines file.
    """

    save: str | None = None
    output: Output = None

    def check(self, docs: "Collection", *inputs: Path | None) -> None:
        """Fail before the work is done, not after. `inputs` are files that the command reads."""
        from eigentext.organize.saving import check_names

        if self.save is not None:
            with docs.store.reading() as catalogue:
                check_names(catalogue, self.save)
        check_table_file(docs, self.output, *inputs)

    def keep(
        self,
        docs: "Collection",
        fields: Callable[[str], "Fields"],
        rows: Callable[[], Iterable[Mapping[str, Any]]],
        columns: Sequence[str] = (),
    ) -> bool:
        """Save `fields(name)` and write `rows()` with texts, as asked. Says if either was."""
        from eigentext.organize.saving import save_fields
        from eigentext.organize.selection import with_texts

        if self.save is not None:
            save_fields(docs, saved := fields(self.save))
            say(f"Saved the field{'s' * (len(saved) > 1)} {', '.join(saved)}.")
        if self.output:
            write_rows(self.output, with_texts(docs, rows()), columns and [*columns, "text"])
        return bool(self.save or self.output)


KEEP = Keep()


def check_table_file(docs: "Collection", output: Path | None, *inputs: Path | None) -> None:
    """Results may replace neither `inputs`, nor an indexed file, nor part of the collection."""
    if output is None:
        return
    check_output(output, *inputs)
    with docs.store.reading() as catalogue:
        if str(output.expanduser().resolve()) in catalogue.files():
            raise InputError(f"{output} holds your own data. Write to another file.")
    docs.store.folder.refuse_inside(output)


def write_rows(
    output: Path, rows: Iterable[Mapping[str, Any]], columns: Sequence[str] = (), noun: str = "row"
) -> None:
    from eigentext.readers.table_writing import write_table

    write_table(output, rows := list(rows), columns)
    say(f"Wrote {plural(len(rows), noun)} to {output}.")
