"""What a user can say about comparisons and about the sheets that hold students' work."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class CompareOptions:
    """How texts are compared.

    Attributes:
        dims: Use only this many leading dimensions.
        geometry: terms and documents give the classic cosines. auto takes terms for two words,
            and for texts also counts the words that they share. keyword counts those alone.
        drop_first: Leave out the first dimension, which mostly reflects how common words are.
    """

    dims: int | None = None
    geometry: Literal["auto", "terms", "documents", "keyword"] = "auto"
    drop_first: bool = False


@dataclass(frozen=True, kw_only=True)
class SheetOptions:
    """Which columns hold what, where their names do not say.

    Attributes:
        id_field: The column that names each student or text.
        text_field: The column that holds the writing.
        score_field: The column that holds the marks.
        question_field: The column that says which question each text answers.
    """

    id_field: str | None = None
    text_field: str | None = None
    score_field: str | None = None
    question_field: str | None = None
