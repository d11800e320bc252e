"""What reading has to tell the user besides the documents."""

from dataclasses import dataclass, field

from eigentext.errors import InputError


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read.

    Attributes:
        source: The absolute path of the file or folder. Empty for a pipe or records.
        reason: Why, in words.
        place: The part concerned, such as "line 7". Empty if it is the whole.
    """

    source: str
    reason: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.source or 'the input'}{self.place and ', '}{self.place}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Note:
    """A choice that was made for the user in reading the file or part called `name`."""

    name: str
    message: str


@dataclass
class ReadReport:
    """Collects problems, and notes on the choices that were made for the user.

    Attributes:
        archives: The paths of the files that held other files.
    """

    strict: bool = False
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    archives: set[str] = field(default_factory=set)
    _noted: dict[str, tuple[int, str, int]] = field(default_factory=dict)

    def note(self, note: Note) -> None:
        """Files that were treated alike share a line."""
        line, first, others = self._noted.get(note.message, (len(self.notes), note.name, -1))
        self._noted[note.message] = line, first, others + 1
        more = f" and {others + 1:,} more" if others >= 0 else ""
        self.notes[line : line + 1] = [f"{first}{more}: {note.message}."]

    def skip(self, problem: Problem) -> None:
        if self.strict:
            raise InputError(f"Cannot read {problem}")
        self.problems.append(problem)
