"""Telling what a message says from what it quotes."""

import re

# Re, and its like in German, the Nordic languages, Dutch, Portuguese, Polish, Italian and Chinese.
_PREFIXES = re.compile(
    r"(?:\s*+(?:\[[^\]\n]{1,40}\]\s*+)?"
    r"(?:re|fwd?|aw|wg|sv|vs|vb|antw|tr|rv|res|enc|odp|rif|回复|答复|转发|返信|転送)"
    r" ?(?:[\[(^]\d{1,3}[\])]?)? ?[:：])++",
    re.I,
)
_LIST_TAG = re.compile(r"\s*\[[^\]\n]{1,40}\]")
_SAYS = r"(?:wrote|writes|says|a écrit|schrieb|escribió|ha scritto|schreef|skrev|escreveu)"
_ATTRIBUTION = (
    rf"(?:(?:On|In|Le|Am|El|Il|Op|Den|Em) .{{0,200}}\n)??.{{0,200}}\b{_SAYS}\b.{{0,100}}:[ \t\r]*\n"
)
_MARKED_LINES = re.compile(r"^(?:[ \t]{0,8}(?:(?:\||[A-Z]{1,3})?>|: ).*(?:\n\s*?(?=^)|\Z))+", re.M)
_LAST_ATTRIBUTION = re.compile(rf"^{_ATTRIBUTION}\s*\Z", re.M)
# After one of these, all the rest is an earlier message, without marks.
_EARLIER_MESSAGE = re.compile(
    r"^[ \t]*-{2,30} ?(?i:original message|forwarded|ursprüngliche nachricht|message d'origine"
    r"|mensaje original)"
    r"|^Begin forwarded message:"
    r"|^\*?(?:From|Von|De|Da|Van) ?:.*\n\s{0,4}\*?"
    r"(?:Sent|Date|To|Gesendet|Envoyé|Enviado|Inviato|Verzonden)(?: el)? ?:"
    rf"|^(?:On|Le|Am|El|Il|Op|Den|Em) (?=.{{0,60}}\d).{{0,200}}\n?.{{0,100}}\b{_SAYS}\b.{{0,100}}:"
    r"[ \t\r]*\n(?!\s*\|?>)",
    re.M,
)
_SIGNATURE = re.compile(r"^-- ?\r?$", re.M)
_LONGEST_SIGNATURE = 600


def is_reply(subject: str) -> bool:
    """Whether a subject starts as that of a reply or a forwarded message does."""
    return _PREFIXES.match(subject) is not None


def base_subject(subject: str) -> str:
    """A subject as all the messages of its conversation have it.

    Example:
        >>> base_subject("RE: Fwd: [crew] Night  shift")
        'Night shift'
    """
    for prefix in (_PREFIXES, _LIST_TAG):
        if found := prefix.match(subject):
            subject = subject[found.end() :]
    return " ".join(subject.split())


def own_spans(text: str, signed: bool = False) -> list[tuple[int, int]]:
    """The parts of a message that are neither quoted nor, unless `signed`, its signature."""
    earlier = _EARLIER_MESSAGE.search(text)
    stop = earlier.start() if earlier else len(text)
    spans, start = [], 0
    for quoted in _MARKED_LINES.finditer(text, 0, stop):
        heading = _LAST_ATTRIBUTION.search(text, max(start, quoted.start() - 400), quoted.start())
        spans.append((start, (heading or quoted).start()))
        start = quoted.end()
    signature = _SIGNATURE.search(text, max(start, stop - _LONGEST_SIGNATURE), stop)
    spans.append((start, signature.start() if signature and not signed else stop))
    return [(start, end) for start, end in spans if text[start:end].strip()]


def own_text(text: str, signed: bool = False) -> str:
    """What a message says itself.

    Example:
        >>> own_text("Yes, at noon.\\n\\nOn 3 May, the mate wrote:\\n> Do we sail today?")
        'Yes, at noon.'
    """
    return "\n\n".join(text[start:end].strip() for start, end in own_spans(text, signed))
