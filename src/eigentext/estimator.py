"""A scikit-learn transformer over raw text."""

from collections.abc import Iterable
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from eigentext.core.arrays import Array, Vectors
from eigentext.core.parallel import use_threads
from eigentext.errors import InputError
from eigentext.space.settings import Method, Order, Settings
from eigentext.space.space import Space, count_for_training
from eigentext.space.training import train_model
from eigentext.space.weighting import GlobalWeight, LocalWeight, Weighted
from eigentext.text.analysis import Text
from eigentext.text.counting import Counts


class LSI(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts in, LSI vectors out: `TfidfVectorizer` and `TruncatedSVD` in one step.

    The parameters are those of `Settings`, and `threads`. The fitted space is `space_`.

    Example:
        >>> LSI(dims=2).fit_transform(["red apple", "green apple", "blue whale"]).shape
        (3, 2)
    """

    # scikit-learn reads parameters from the signature, so each has to be spelled out here.
    def __init__(
        self,
        dims: int | Literal["auto"] = Settings.dims,
        *,
        language: str = Settings.language,
        stop_words: Iterable[str] | None = Settings.stop_words,
        stem: bool = Settings.stem,
        entities: bool = Settings.entities,
        phrases: bool = Settings.phrases,
        senses: bool = Settings.senses,
        method: Method = Settings.method,
        cycles: int = Settings.cycles,
        window: int = Settings.window,
        order: Order = Settings.order,
        local_weight: LocalWeight = Settings.local_weight,
        global_weight: GlobalWeight = Settings.global_weight,
        min_documents: int | Literal["auto"] = Settings.min_documents,
        min_occurrences: int = Settings.min_occurrences,
        max_share: float = Settings.max_share,
        max_terms: int = Settings.max_terms,
        discount_repeats: bool = Settings.discount_repeats,
        tolerance: float = Settings.tolerance,
        seed: int = Settings.seed,
        threads: int | None = None,
    ) -> None:
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def fit(self, X: Iterable[Text], y: object = None) -> Self:
        with use_threads(self.threads):
            self._train(X)
        return self

    def partial_fit(self, X: Iterable[Text], y: object = None) -> Self:
        """Learn from these texts too. The vectors of earlier texts change."""
        if not hasattr(self, "space_"):
            return self.fit(X)
        self.space_: Space = self.space_.updated(_one_column(X), threads=self.threads)
        return self

    def fit_transform(self, X: Iterable[Text], y: object = None) -> Vectors:
        with use_threads(self.threads):
            counts, weighted = self._train(X)
            return self.space_.project(counts, weighted)

    def transform(self, X: Iterable[Text]) -> Vectors:
        check_is_fitted(self)
        return self.space_.encode(_one_column(X), threads=self.threads)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array([f"lsi{i}" for i in range(self.space_.dims)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _train(self, texts: Iterable[Text]) -> tuple[Counts, Weighted | None]:
        keywords = self.get_params()
        del keywords["threads"]
        counts, settings = count_for_training(_one_column(texts), keywords)
        model, weighted = train_model(counts, settings)
        self.space_ = Space(model)
        return counts, weighted


def _one_column(texts: Iterable[Text]) -> Iterable[Text]:
    """Going through a data frame would give its column names, and no error."""
    if len(getattr(texts, "shape", ())) > 1:
        raise InputError(
            "LSI takes one column of texts, not a table. In a ColumnTransformer, "
            "write 'text' and not ['text']."
        )
    return texts
