"""Where the sentences of a text are."""

import re

import sentencex

from eigentext.text.analysis import encode
from eigentext.text.languages import language_code

# sentencex takes neither a page break nor a line of spaces for the end of a paragraph.
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n|\f|\Z")


def sentence_spans(text: str, language: str = "english") -> list[tuple[int, int]]:
    """The start and end of each sentence, in characters, without the space around it.

    A blank line or a page break always ends a sentence. A single line break, as in wrapped text,
    does not.

    Example:
        >>> sentence_spans("Dr. Lee came. She sat.")
        [(0, 13), (14, 22)]
    """
    code = language_code(language) or "en"
    text = encode(text).decode()
    spans, offset = [], 0
    for end in _PARAGRAPH_END.finditer(text):
        for found in sentencex.get_sentence_boundaries(code, text[offset : end.start()]):
            padded = found["text"]
            if length := len(padded.strip()):
                start = offset + found["start_index"] + len(padded) - len(padded.lstrip())
                spans.append((start, start + length))
        offset = end.end()
    return spans


def sentences(text: str, language: str = "english") -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]
