"""Options for making and updating a collection, beside those of its space and of reading."""

from dataclasses import dataclass

from eigentext.core.options import check_choice, check_count
from eigentext.prepare.passages import Split


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    """How a collection is indexed. It keeps these for later updates.

    Attributes:
        split: How documents are cut into passages. auto cuts only long ones; topics cuts
            wherever the subject changes.
        train_sample: Train the space on this many documents, picked at random, not on all.
    """

    split: Split = "auto"
    train_sample: int | None = None

    def __post_init__(self) -> None:
        check_choice("split", self.split, Split)
        if self.train_sample is not None:
            check_count("train_sample", self.train_sample)
            object.__setattr__(self, "train_sample", int(self.train_sample))


@dataclass(frozen=True, kw_only=True)
class UpdateOptions:
    """What an update may do to documents that are stored already.

    Attributes:
        replace: Overwrite a document whose id comes again, or comes from another source.
        prune: Remove documents that are no longer in the files and folders given.
    """

    replace: bool = False
    prune: bool = False
