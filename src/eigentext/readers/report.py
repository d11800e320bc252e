"""What reading has to tell the user besides the documents."""

from dataclasses import dataclass, field

from eigentext.errors import InputError


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read.

    Attributes:
        source: The absolute path of the file or folder.
        reason: Why, in words.
        place: The part concerned, such as "line 7". Empty if it is the whole.
    """

    source: str
    reason: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.source}{self.place and ', '}{self.place}: {self.reason}"


@dataclass
class ReadReport:
    """Collects problems, and notes on the choices that were made for the user."""

    strict: bool = False
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def skip(self, problem: Problem) -> None:
        if self.strict:
            raise InputError(f"Cannot read {problem}")
        self.problems.append(problem)
