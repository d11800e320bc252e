"""Language names. Snowball has a stemmer for most; the rest are analysed without one."""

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
STEMMED = frozenset(Stemmer.algorithms())


def language_name(language: str) -> str:
    """The English name, in lower case, for a name or an ISO 639-1 code such as "pt-BR"."""
    name = str(language).strip().lower().replace("_", "-").partition("-")[0]
    name = _CODES.get(name, name)
    known = sorted({*_CODES.values(), "none"})
    if name not in known:
        raise InputError(
            f"Unknown language {language!r}.{did_you_mean(name, known)} "
            "The language 'none' suits any text: it has no stop list and no stems."
        )
    return name


def language_code(language: str) -> str:
    """The ISO 639-1 code of a language, or "" for the language "none"."""
    name = language_name(language)
    return next((code for code, known in _CODES.items() if known == name), "")
