"""A query resolved against one state of a collection: its clues, its matches and its concept."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.document import indexed_text
from eigentext.errors import InputError
from eigentext.search.aliases import with_aliases
from eigentext.search.clues import Bag, Clue, bag_at, bag_of
from eigentext.search.concept import Concept
from eigentext.search.passages import entity_term
from eigentext.search.query import (
    And,
    FieldValue,
    Group,
    Leaf,
    Near,
    Node,
    Not,
    Or,
    Phrase,
    Query,
    Words,
    leaves_of,
)  # fmt: skip
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index, Postings
from eigentext.text.units import SENSE

_UNLIKE = 0.5  # Rocchio's weight for what was marked irrelevant, against 1 for what is relevant


class Plan:
    """
    Attributes:
        clues: What a passage gains keyword score for.
        asked: The clues that the user wrote, negated ones included.
        examples: The keys of the documents that the query is like or unlike.
    """

    def __init__(self, index: Index, expression: Node, bags: dict[Leaf, Bag]) -> None:
        self.index = index
        self.expression = expression
        self._bags = bags
        self.clues = [clue for leaf in leaves_of(expression, False) for clue in bags[leaf].clues]
        self.asked = [clue for bag in bags.values() for clue in bag.clues]
        self.examples: list[int] = []
        self._pull: Vectors | None = None

    @classmethod
    def of_bag(cls, index: Index, bag: Bag) -> "Plan":
        return cls(index, Words(""), {Words(""): bag})

    @classmethod
    def of_query(
        cls, catalogue: Catalogue, index: Index, query: Query, strict: bool = False
    ) -> "Plan":
        """With `strict`, as in keyword mode, a quoted phrase matches no other form of its words."""
        leaves = dict.fromkeys(leaves_of(query.expression, True))
        is_plain = isinstance(query.expression, Words)
        plan = cls(
            index,
            query.expression,
            {leaf: _resolve(catalogue, index, leaf, is_plain, strict) for leaf in leaves},
        )
        if query.like or query.unlike:
            plan._add_examples(
                catalogue, catalogue.keys_of(query.like), catalogue.keys_of(query.unlike)
            )
        return plan

    @property
    def is_plain(self) -> bool:
        return isinstance(self.expression, Words)

    def concept(self, scales: Array) -> Concept:
        """With dimension i multiplied by `scales[i]`, and later dimensions dropped."""
        if not self.is_plain and not any(leaves_of(self.expression, False)) and self._pull is None:
            raise InputError(
                "A query cannot be only NOT, except in keyword mode. Say what to find."
            )
        return self._concept(self.expression, scales)

    def with_clues(self, change: Callable[[Clue], Clue]) -> "Plan":
        """The same operators over changed clues."""
        bags = {
            leaf: Bag([*map(change, bag.clues)], bag.vector) for leaf, bag in self._bags.items()
        }
        return Plan(self.index, self.expression, bags)

    def matches(self) -> Array | None:
        """A mask of the passages of documents that satisfy the operators, if there are any."""
        return None if self.is_plain else self._matches(self.expression)[self.index.keys]

    def rejected(self) -> Array | None:
        """A mask of the passages of documents that have what the query as a whole negates."""
        operands = (
            self.expression.operands if isinstance(self.expression, And) else [self.expression]
        )
        negated = [self._matches(node.operand) for node in operands if isinstance(node, Not)]
        return reduce(np.logical_or, negated)[self.index.keys] if negated else None

    def _add_examples(self, catalogue: Catalogue, like: list[int], unlike: list[int]) -> None:
        index = self.index
        self.examples = like + unlike
        self._pull = np.zeros(index.space.dims, np.float32)
        for keys, weight in ((like, 1), (unlike, -_UNLIKE)):
            if keys:
                self._pull += weight * unit_length(
                    unit_length(index.document_vectors(np.array(keys))).sum(0)
                )
        text = "\n".join(indexed_text(*parts) for parts in catalogue.texts_of(sorted(set(like))))
        clues = bag_of(index, text).clues
        # The examples together weigh as much as the query's own words.
        scale = (sum(clue.weight for clue in self.clues) or 1) / (
            sum(clue.weight for clue in clues) or 1
        )
        self.clues += [clue._replace(weight=clue.weight * scale) for clue in clues]

    def _concept(self, node: Node, scales: Array) -> Concept:
        match node:
            case And(operands):
                wanted = [
                    self._concept(part, scales) for part in operands if not isinstance(part, Not)
                ]
                unwanted = [
                    self._bags[leaf].vector[: len(scales)] * scales
                    for part in operands
                    if isinstance(part, Not)
                    for leaf in leaves_of(part.operand, False)
                ]
                concept = Concept.all_of(wanted or [self._toward([], scales)])
                return concept.without(np.array(unwanted)) if unwanted else concept
            case Or(operands):
                return Concept.any_of([self._concept(part, scales) for part in operands])
            case Not():
                return self._concept(And((node,)), scales)
            case Group(required, optional):
                parts = [*required, *optional]
                leaves = [part for part in parts if isinstance(part, Leaf)]
                others = [
                    self._concept(part, scales) for part in parts if not isinstance(part, Leaf)
                ]
                return Concept.all_of([self._toward(leaves, scales)] * bool(leaves) + others)
            case _:
                return self._toward([node], scales)

    def _toward(self, leaves: list[Leaf], scales: Array) -> Concept:
        vector = sum(
            (self._bags[leaf].vector for leaf in leaves),
            np.zeros(self.index.space.dims, np.float32),
        )
        if self._pull is not None:
            vector = unit_length(vector) + self._pull
        return Concept.toward(vector[: len(scales)] * scales)

    def _matches(self, node: Node) -> Array:
        """A mask by document key, since the words of one document may lie in different passages."""
        match node:
            case And(parts) | Group(parts) if parts:
                return reduce(np.logical_and, map(self._matches, parts))
            case Or(parts) | Group(_, parts):
                return reduce(np.logical_or, map(self._matches, parts))
            case Not(operand):
                return ~self._matches(operand)
        mask = np.zeros(self.index.manifest.next_key, bool)
        for leaf in leaves_of(node, False):
            for clue in self._bags[leaf].clues:
                mask[self.index.keys[clue.postings.rows]] = True
        return mask


def _resolve(
    catalogue: Catalogue, index: Index, leaf: Leaf, is_whole_query: bool, strict: bool
) -> Bag:
    if isinstance(leaf, FieldValue) and leaf.name.casefold() == "title":
        return _located(catalogue, index, Phrase(leaf.value), in_titles=True)
    if isinstance(leaf, FieldValue):
        from eigentext.search.filters import Condition, passing

        try:
            rows = np.flatnonzero(
                passing(catalogue, index, Condition(leaf.name, (leaf.value,))) & index.live
            )
        except InputError:
            if unit := _unit(catalogue, index, leaf):
                return unit
            leaf = Words(f"{leaf.name}:{leaf.value}")
        else:
            return bag_at(
                index, f"{leaf.name}:{leaf.value}", Postings(rows, np.ones(len(rows), np.float32))
            )
    if isinstance(leaf, Words):
        bag = bag_of(index, leaf.text)
        # As an operand, one typed word must match whole, be it a stop word, ZX-4471 or x-ray.
        if not (is_whole_query or len(bag.clues) == 1 or len(leaf.text.split()) != 1):
            exact = _located(catalogue, index, Phrase(leaf.text))
            bag = Bag(exact.clues, bag.vector) if bag.clues else exact
        return with_aliases(catalogue, index, leaf.text, bag)
    bag = _located(catalogue, index, leaf, stemmed=not (strict and isinstance(leaf, Phrase)))
    return with_aliases(catalogue, index, leaf.text, bag) if isinstance(leaf, Phrase) else bag


def _unit(catalogue: Catalogue, index: Index, leaf: FieldValue) -> Bag | None:
    """sense:bank/2, or an entity by its kind, as in person:"John Kennedy"."""
    units = index.space.model.units
    if leaf.name == SENSE and "/" in leaf.value:
        from eigentext.search.senses import sense_postings

        postings = sense_postings(catalogue, index, leaf.value)
        return bag_at(index, leaf.value.partition("/")[0], postings)
    if units and leaf.name in units.kinds:
        return bag_at(index, leaf.value, index.postings(entity_term(index, leaf.value, leaf.name)))
    return None


def _located(catalogue: Catalogue, index: Index, leaf: Phrase | Near, **how: bool) -> Bag:
    from eigentext.search.positions import matching_passages

    phrases = leaf.phrases if isinstance(leaf, Near) else (leaf,)
    word = " NEAR ".join(phrase.text for phrase in phrases)
    return bag_at(index, word, matching_passages(catalogue, index, leaf, **how))
