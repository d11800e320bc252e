"""The query language.

query   = all {"OR" all}
all     = run {"AND" run}
run     = {"NOT"} near {{"NOT"} near}
near    = operand {"NEAR/n" operand}
operand = word | "phrase" | "some words"~n | field:value | field:"value" | "(" query ")"
"""

import re
from typing import NamedTuple, NoReturn

from eigentext.errors import InputError
from eigentext.search.query import And, FieldValue, Group, Near, Node, Not, Or, Phrase, Words

DEEPEST = 40
MOST_OPERANDS = 2000
_DEFAULT_GAP = 10
_QUOTES = '"“”„'
_TOKEN = re.compile(
    rf"""(?P<bracket>[()])
    | (?P<operator>AND|OR|NOT|(?:NEAR(?:/\d{{1,6}})?|[Ww]/\d{{1,6}})) (?=[\s(){_QUOTES}]|$)
    | (?:(?P<field>\w{{1,100}}):)? [{_QUOTES}] (?P<phrase>[^{_QUOTES}]*) [{_QUOTES}]
      (?:~(?P<gap>\d{{1,6}}))?
    | (?P<word>[^\s(){_QUOTES}]+)
    | (?P<unclosed>[{_QUOTES}])""",
    re.VERBOSE,
)
_FIELD_VALUE = re.compile(r"([^\W\d]\w*):([^\s:/].*)")
# A question mark that ends a word is punctuation, and so are the stars of *emphasis* and 2*3.
_WILDCARD = re.compile(r"[^\W\d_]\*|\w\w\*(?!\d)|\*[^\W\d_]|\w\?+\w")


class QuerySyntaxError(InputError):
    """A typed query that cannot be read. `position` is the offset of the character at fault."""

    position = 0


class _Token(NamedTuple):
    kind: str  # an operator, a bracket, "operand" or "end"
    position: int
    operand: Node = Words("")
    gap: int = 0


def parse(text: str) -> Node:
    parser = _Parser(text)
    if parser.next.kind == "end":
        return Words("")
    node = parser.query(depth=0)
    if parser.next.kind != "end":
        parser.fail("This bracket closes nothing", parser.next.position)
    return node


def has_wildcard(word: str) -> bool:
    return _WILDCARD.search(word) is not None


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        tokens = [*map(self._token, _TOKEN.finditer(text)), _Token("end", len(text))]
        special = [
            token
            for token in tokens
            if not isinstance(token.operand, Words) or token.kind != "operand"
        ]
        if len(special) > MOST_OPERANDS:
            self.fail(
                f"A query can have {MOST_OPERANDS:,} operators", special[MOST_OPERANDS].position
            )
        self._tokens = iter(tokens)
        self.next = next(self._tokens)

    def query(self, depth: int) -> Node:
        operands = [self._all(depth)]
        while self._accept("OR"):
            operands.append(self._all(depth))
        return Or(tuple(operands)) if len(operands) > 1 else operands[0]

    def fail(self, problem: str, position: int) -> NoReturn:
        start = max(position - 50, 0)
        excerpt = re.sub(r"\s", " ", self._text[start : position + 25])
        error = QuerySyntaxError(
            f"{problem}, at character {position + 1}. To search for the text as it is, use --plain."
            f"\n  {excerpt}\n  {' ' * (position - start)}^"
        )
        error.position = position
        raise error

    def _all(self, depth: int) -> Node:
        operands = self._run(depth)
        while self._accept("AND"):
            operands += self._run(depth)
        return And(tuple(operands)) if len(operands) > 1 else operands[0]

    def _run(self, depth: int) -> list[Node]:
        """Operands side by side: what is wanted as one node, and then each negation."""
        words: list[str] = []
        required: list[Node] = []
        optional: list[Node] = []
        negated: list[Node] = []
        while not (words or required or optional or negated) or self.next.kind in (
            "operand",
            "(",
            "NOT",
        ):
            is_negated = False
            while self._accept("NOT"):
                is_negated = not is_negated
            is_bare = self.next.kind == "operand" and self._text[self.next.position] not in _QUOTES
            node = self._near(depth)
            if is_negated:
                negated.append(Not(node))
            elif is_bare and isinstance(node, Words):
                words.append(node.text)
            else:
                (optional if is_bare and not isinstance(node, Near) else required).append(node)
        if words:
            optional.insert(0, Words(" ".join(words)))
        wanted = required + optional
        return [
            *([Group(tuple(required), tuple(optional))] if len(wanted) > 1 else wanted),
            *negated,
        ]

    def _near(self, depth: int) -> Node:
        operands, gap, position = [self._operand(depth)], 0, self.next.position
        while near := self._accept("NEAR"):
            operands.append(self._operand(depth))
            gap += near.gap
        if len(operands) == 1:
            return operands[0]
        phrases = [Phrase(node.text) for node in operands if isinstance(node, Words | Phrase)]
        if len(phrases) < len(operands):
            self.fail("NEAR joins only words and phrases", position)
        return Near(tuple(phrases), gap)

    def _operand(self, depth: int) -> Node:
        if token := self._accept("operand"):
            return token.operand
        opening = self._accept("(")
        if not opening:
            found = "the end of the query" if self.next.kind == "end" else self.next.kind
            self.fail(f"Expected a word or phrase but found {found}", self.next.position)
        if depth == DEEPEST:
            self.fail(f"Brackets can nest {DEEPEST} deep", opening.position)
        node = self.query(depth + 1)
        if not self._accept(")"):
            self.fail("This bracket is never closed", opening.position)
        return node

    def _accept(self, kind: str) -> _Token | None:
        if self.next.kind != kind:
            return None
        token, self.next = self.next, next(self._tokens)
        return token

    def _token(self, match: re.Match[str]) -> _Token:
        position = match.start()
        if match["unclosed"]:
            self.fail("This quotation mark is never closed", position)
        if operator := match["bracket"] or match["operator"]:
            name, _, gap = operator.partition("/")
            if name in ("NEAR", "W", "w"):
                return _Token("NEAR", position, gap=int(gap or _DEFAULT_GAP))
            return _Token(operator, position)
        node: Node
        if word := match["word"]:
            field = _FIELD_VALUE.fullmatch(word)
            node = (
                FieldValue(*field.groups())
                if field
                else Phrase(word)
                if has_wildcard(word)
                else Words(word)
            )
        elif match["field"]:
            node = FieldValue(match["field"], match["phrase"])
        elif not match["phrase"].strip():
            self.fail("These quotation marks hold nothing", position)
        elif match["gap"]:
            node = Near(tuple(map(Phrase, match["phrase"].split())), int(match["gap"]))
        else:
            node = Phrase(match["phrase"])
        return _Token("operand", position, node)
