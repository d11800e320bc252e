"""Language names. Snowball has a stemmer for most; the rest are analysed without one."""

import re

import Stemmer

from eigentext.core.options import did_you_mean
from eigentext.errors import InputError

_CODES = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque",
    "fa": "persian", "fi": "finnish", "fr": "french", "ga": "irish", "he": "hebrew", "hi": "hindi",
    "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian", "ja": "japanese",
    "ko": "korean", "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "sv": "swedish", "ta": "tamil", "th": "thai", "tr": "turkish", "uk": "ukrainian",
    "vi": "vietnamese", "yi": "yiddish", "zh": "chinese",
}  # fmt: skip
LANGUAGES = sorted({*_CODES.values(), "none"})
STEMMED = frozenset(Stemmer.algorithms())


def language_name(language: str) -> str:
    """The English name, in lower case, for a name or an ISO 639-1 code such as "pt-BR"."""
    name = str(language).strip().lower().replace("_", "-").partition("-")[0]
    name = _CODES.get(name, name)
    if name not in LANGUAGES:
        raise InputError(
            f"Unknown language {language!r}.{did_you_mean(name, LANGUAGES)} "
            "The language 'none' suits any text: it has no stop list and no stems."
        )
    return name


def language_named(label: str) -> str | None:
    """The language that a label such as "fr", "French" or "text_fr" names, if any."""
    parts = re.findall(r"[^\W_]+", label.lower())
    # A code after another word is a language in text_en, but not in doc_id or invoice_no.
    wanted = [part for place, part in enumerate(parts) if not place or part not in ("id", "no")]
    return next(
        (name for part in wanted if (name := _CODES.get(part, part)) in _CODES.values()), None
    )


def language_code(language: str) -> str:
    """The ISO 639-1 code of a language, or "" for the language "none"."""
    name = language_name(language)
    return next((code for code, known in _CODES.items() if known == name), "")
