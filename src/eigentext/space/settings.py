"""Everything that decides what a space learns. It is saved with the space."""

from dataclasses import dataclass
from typing import Literal

from eigentext.core.options import check_choice, check_count, check_share
from eigentext.errors import InputError
from eigentext.space.weighting import GlobalWeight, LocalWeight
from eigentext.text.analysis import Analysis

Method = Literal["lsi", "random", "positional"]
Order = Literal["position", "direction", "none"]

_WIDEST_WINDOW = 50
ONLY_FOR = {"cycles": "random", "window": "positional", "order": "positional"}


@dataclass(frozen=True, kw_only=True)
class Settings(Analysis):
    """How a space is trained.

    Attributes:
        dims: Number of dimensions. auto is 300, or for lsi at most 3 x the root of the texts.
        method: lsi is the most accurate. random is quicker, and its parts add up. positional
            learns from the words around each word, and knows their order.
        cycles: For random: how many rounds of training. From 2, words that never meet can be near.
        window: For positional: how many words on each side of a word are its context.
        order: For positional: whether a context word's position counts, only its side, or neither.
        local_weight: How a term's count in one text is weighted.
        global_weight: How a term is weighted by its spread over all texts.
        min_documents: Leave out terms found in fewer texts. auto is 2 for lsi on over 50, else 1.
        min_occurrences: Leave out terms that occur fewer times in all.
        max_share: Leave out terms found in more than this share of the texts.
        max_terms: Keep at most this many terms, the commonest.
        field_terms: Fields whose values enter the space as terms, such as supplier or author.
        discount_repeats: For lsi: keep copies, boilerplate and quotations from shaping the space.
        tolerance: The SVD's largest allowed error. Lower is slower and more exact.
        seed: The same texts, settings and seed give the same space.
    """

    dims: int | Literal["auto"] = "auto"
    method: Method = "lsi"
    cycles: int = 1
    window: int = 2
    order: Order = "position"
    local_weight: LocalWeight = "log"
    global_weight: GlobalWeight = "entropy"
    min_documents: int | Literal["auto"] = "auto"
    min_occurrences: int = 1
    max_share: float = 1.0
    max_terms: int = 1_000_000
    field_terms: tuple[str, ...] = ()
    discount_repeats: bool = True
    tolerance: float = 0.02
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("method", self.method, Method)
        check_choice("order", self.order, Order)
        check_choice("local_weight", self.local_weight, LocalWeight)
        check_choice("global_weight", self.global_weight, GlobalWeight)
        # Values are stored as Python's own numbers, since NumPy's do not go into JSON.
        for name in (
            "dims",
            "min_documents",
            "min_occurrences",
            "max_terms",
            "seed",
            "cycles",
            "window",
        ):
            value = getattr(self, name)
            if value != "auto" or name not in ("dims", "min_documents"):
                check_count(name, value, least=0 if name == "seed" else 1)
                object.__setattr__(self, name, int(value))
        for name in ("max_share", "tolerance"):
            check_share(name, getattr(self, name))
            object.__setattr__(self, name, float(getattr(self, name)))
        for name, method in ONLY_FOR.items():
            if self.method != method and getattr(self, name) != getattr(Settings, name):
                raise InputError(f"{name} is for the method {method}, not {self.method}.")
        if self.window > _WIDEST_WINDOW:
            raise InputError(f"window must be at most {_WIDEST_WINDOW}, not {self.window}.")
        names = [self.field_terms] if isinstance(self.field_terms, str) else self.field_terms
        object.__setattr__(self, "field_terms", tuple(names))
        if self.keeps_order and (self.wants_units or self.field_terms):
            raise InputError(
                "The method positional reads word by word, without entities, phrases or fields."
            )

    @property
    def keeps_order(self) -> bool:
        return self.method == "positional"
