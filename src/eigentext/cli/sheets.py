"""What the commands that return a sheet share: their background, columns and output."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flags
from eigentext.cli.output import say, show, show_json
from eigentext.errors import InputError, plural
from eigentext.grading.evidence import Background, check_evidence, is_thin, space_for
from eigentext.grading.options import SheetOptions
from eigentext.grading.results import ResultSheet
from eigentext.space.space import Space
from eigentext.store.folder import Folder

Output = Annotated[
    Path | None, Parameter(alias="-o", help="Write the sheet to this .csv, .tsv or .jsonl file.")
]
Sentences = Annotated[bool, Parameter(negative=(), help="Give a row for each sentence.")]


@Parameter(name="*", group="Columns")
@dataclass(frozen=True, kw_only=True)
class SheetFlags(Flags, SheetOptions):
    pass


@Parameter(name="*", group="The space")
@dataclass(frozen=True, kw_only=True)
class Knowledge:
    """
    Attributes:
        space: A saved space or a collection to use, in place of the one that -c names.
        background: A textbook to learn the space from: a file or folder. Repeat it for more.
        language: The language of a space that is learned here. The default is english.
    """

    space: Path | None = None
    background: Annotated[tuple[Path, ...], Parameter(alias="--textbook")] = ()
    language: str | None = None

    def chosen(self, common: Common) -> Space | Background:
        """Without a space, a textbook or a collection, the work itself is all there is."""
        if self.space and (self.background or self.language):
            raise InputError("--space is learned already. Leave out --background and --language.")
        if self.space:
            return common.space(self.space)
        if not self.background and not self.language:
            if common.collection != COMMON.collection:
                return common.open().space
            if Folder(common.collection).holds_collection():
                say(f"Using the space of {common.collection}.")
                return common.open().space
        return Background(self.background or None, self.language or Background.language)

    def ready(self, common: Common, work: Collection[str] = ()) -> Space:
        """For commands whose own input is too little to learn from, unless it is `work`."""
        if work and not self.background:
            space = space_for(self.chosen(common), work)
            if is_thin(space):
                check_evidence(space, ())
            return space
        if self.language and not self.background:
            raise InputError("--language is that of --background, which is not given.")
        if self.space or self.background:
            return space_for(self.chosen(common), ())
        if not Folder(common.collection).holds_collection():
            raise InputError(
                f"There is no collection at {common.collection} to take a space from. Give a "
                "textbook with --background, a saved space with --space, or a collection with -c."
            )
        return common.open().space


KNOWLEDGE = Knowledge()


def deliver(sheet: ResultSheet, output: Path | None, common: Common) -> None:
    if output:
        sheet.save(output)
        say(f"Wrote {plural(len(sheet.rows), 'row')} to {output}.")
    if common.json:
        show_json(sheet.rows)
    elif not output:
        show(({c: row.get(c) for c in sheet.brief} for row in sheet.rows), sheet.brief, False)
    for note in sheet.notes:
        say(note)
