"""Loading spaCy pipelines. That runs their code, so a name read from a file is not trusted."""

from typing import Any

from eigentext.core.extras import import_extra
from eigentext.errors import InputError


class StoredPipeline(str):
    """A pipeline that a space or a collection names, and so perhaps a stranger."""

    __slots__ = ()


def as_stored(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings that were read from a file. The mark stays with the name wherever it is copied."""
    if settings.get("spacy") is None:
        return settings
    return {**settings, "spacy": StoredPipeline(settings["spacy"])}


def load_pipeline(name: str) -> Any:
    from importlib.metadata import entry_points

    # spaCy itself would import any installed package of this name, or else open it as a folder.
    is_installed = name in entry_points(group="spacy_models").names
    if isinstance(name, StoredPipeline) and not is_installed:
        raise InputError(
            f"The stored settings name the spaCy pipeline {name!r}, which is not an installed "
            "model package. Loading a pipeline runs its code: if you trust it, name it yourself "
            "with --spacy. To use the built-in extractor, give --spacy ''."
        )
    spacy = import_extra("spacy", "spacy")
    try:
        return spacy.util.load_model_from_package(name) if is_installed else spacy.load(name)
    except (OSError, ValueError, AttributeError, TypeError, ImportError):
        raise InputError(
            f"spaCy cannot load the pipeline {name!r}. Give its folder, or install it: "
            f"python -m spacy download {name}"
        ) from None
