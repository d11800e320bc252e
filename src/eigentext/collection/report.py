"""What a build or an update did."""

from dataclasses import dataclass, field

from eigentext.errors import plural, some_of, warn
from eigentext.readers.report import Problem


@dataclass
class Report:
    """Counts of documents, and all that was skipped or chosen on the way.

    Attributes:
        missing: Stored documents that are gone from their source, and were kept.
        wordless: The ids of new documents with no usable word. They are stored, but never found.
        problems: What could not be read.
        notes: Choices made for the user, such as which field was taken as the text.
    """

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    missing: int = 0
    wordless: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def raise_warnings(self) -> None:
        if self.problems:
            lines = [f"  {problem}" for problem in self.problems[:10]]
            rest = ["  `eigentext info` lists them all."] * (len(self.problems) > len(lines))
            warn(
                "\n".join([f"Could not read {plural(len(self.problems), 'item')}:", *lines, *rest])
            )
        if self.wordless:
            count = plural(len(self.wordless), "document")
            warn(f"No usable words in {count}: {some_of(self.wordless)}.")
        if self.missing:
            count = plural(self.missing, "document")
            warn(f"Kept {count} that the source no longer has. --prune removes such documents.")
