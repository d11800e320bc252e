"""Everything that decides what a space learns. It is saved with the space."""

from dataclasses import dataclass
from typing import Literal

from eigentext.core.options import check_choice, check_count, check_share
from eigentext.space.weighting import GlobalWeight, LocalWeight
from eigentext.text.analysis import Analysis

Method = Literal["lsi"]


@dataclass(frozen=True, kw_only=True)
class Settings(Analysis):
    """How a space is trained.

    Attributes:
        dims: Number of dimensions. auto is 3 x the square root of the texts, up to 300.
        method: How the dimensions are found.
        local_weight: How a term's count in one text is weighted.
        global_weight: How a term is weighted by its spread over all texts.
        min_documents: Leave out terms found in fewer texts. auto is 2, or 1 for very few texts.
        min_occurrences: Leave out terms that occur fewer times in all.
        max_share: Leave out terms found in more than this share of the texts.
        max_terms: Keep at most this many terms, the commonest.
        tolerance: The SVD's largest allowed error. Lower is slower and more exact.
        seed: The same texts, settings and seed give the same space.
    """

    dims: int | Literal["auto"] = "auto"
    method: Method = "lsi"
    local_weight: LocalWeight = "log"
    global_weight: GlobalWeight = "entropy"
    min_documents: int | Literal["auto"] = "auto"
    min_occurrences: int = 1
    max_share: float = 1.0
    max_terms: int = 1_000_000
    tolerance: float = 0.02
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("method", self.method, Method)
        check_choice("local_weight", self.local_weight, LocalWeight)
        check_choice("global_weight", self.global_weight, GlobalWeight)
        # Values are stored as Python's own numbers, since NumPy's do not go into JSON.
        for name in ("dims", "min_documents", "min_occurrences", "max_terms", "seed"):
            value = getattr(self, name)
            if value != "auto" or name not in ("dims", "min_documents"):
                check_count(name, value, least=0 if name == "seed" else 1)
                object.__setattr__(self, name, int(value))
        for name in ("max_share", "tolerance"):
            check_share(name, getattr(self, name))
            object.__setattr__(self, name, float(getattr(self, name)))
