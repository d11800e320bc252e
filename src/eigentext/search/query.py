"""What is searched for: plain text or a parsed expression, and stored documents as examples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from eigentext.text.analysis import Text, as_string


@dataclass(frozen=True)
class Words:
    """Plain text. A document need not have every word."""

    text: str


@dataclass(frozen=True)
class Phrase:
    """Words next to each other, in order. Each may hold the wildcards * and ?."""

    text: str


@dataclass(frozen=True)
class Near:
    """Phrases, in any order, with at most `gap` other words among them."""

    phrases: tuple[Phrase, ...]
    gap: int


@dataclass(frozen=True)
class FieldValue:
    """name:value. It is plain words if the collection has no such field."""

    name: str
    value: str


@dataclass(frozen=True)
class Group:
    """Operands written side by side. In keyword mode `required` must all match."""

    required: tuple["Node", ...]
    optional: tuple["Node", ...]


@dataclass(frozen=True)
class And:
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    operand: "Node"


Leaf = Words | Phrase | Near | FieldValue
Node = Leaf | Group | And | Or | Not


def leaves_of(node: Node, with_negated: bool) -> Iterator[Leaf]:
    match node:
        case And(operands) | Or(operands):
            parts = operands
        case Group(required, optional):
            parts = required + optional
        case Not(operand):
            parts = (operand,) * with_negated
        case _:
            yield node
            return
    for part in parts:
        yield from leaves_of(part, with_negated)


class Query:
    """Plain text, with any stored documents that the results should be like or unlike.

    Those documents are themselves left out of the results.

    Example:
        >>> Query.parse("bank NOT river").expression
        And(operands=(Words(text='bank'), Not(operand=Words(text='river'))))
    """

    def __init__(
        self, text: Text = "", *, like: str | Iterable[str] = (), unlike: str | Iterable[str] = ()
    ) -> None:
        self.text = as_string(text)
        self.expression: Node = Words(self.text)
        self.like, self.unlike = _ids(like), _ids(unlike)

    @classmethod
    def parse(
        cls, text: str, *, like: str | Iterable[str] = (), unlike: str | Iterable[str] = ()
    ) -> Self:
        """Read AND, OR, NOT, NEAR/n, brackets, "phrases", wildcards and field:value."""
        from eigentext.search.syntax import parse

        query = cls(text, like=like, unlike=unlike)
        query.expression = parse(query.text)
        return query

    @property
    def wanted_text(self) -> str:
        """The query's words without its operators and what they negate."""
        leaves = leaves_of(self.expression, with_negated=False)
        parts = [
            part for leaf in leaves for part in (leaf.phrases if isinstance(leaf, Near) else [leaf])
        ]
        return " ".join(part.value if isinstance(part, FieldValue) else part.text for part in parts)

    def __repr__(self) -> str:
        return f"Query({self.expression!r}, like={self.like!r}, unlike={self.unlike!r})"


def _ids(ids: str | Iterable[str]) -> tuple[str, ...]:
    return (ids,) if isinstance(ids, str) else tuple(map(str, ids))
