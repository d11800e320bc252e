"""Ranking the message that said something before the replies that only quote it."""

import re

from eigentext.search.mail import mail_among
from eigentext.search.plan import Plan
from eigentext.store.catalogue import Catalogue
from eigentext.text.quotations import own_text

DEPTH = 50  # the best documents, which are read for quotations
_QUOTED = 0.5  # what a word counts for in a message that only quotes it


def quoting_factors(catalogue: Catalogue, plan: Plan, keys: list[int]) -> dict[int, float]:
    """By key, the part of its score that a message keeps, where that is not all."""
    analysis = plan.index.space.settings
    weights: dict[str, float] = {}
    for clue in plan.clues:
        terms = [clue.term] if clue.term else analysis.terms_of(re.findall(r"\w+", clue.word))
        weights |= dict.fromkeys(filter(None, terms), clue.weight / max(len(terms), 1))
    # Only words that begin as the query's do need be stemmed.
    beginnings = {word[:2] for word in (*weights, *(clue.word for clue in plan.clues))}
    likely = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(beginnings)))})\w*", re.I)

    def weight_in(*texts: str) -> float:
        terms = analysis.terms_of(list({word for text in texts for word in likely.findall(text)}))
        return sum(weights.get(term, 0) for term in sorted(set(terms)))

    mail, factors = mail_among(catalogue, keys), {}
    for key, (title, text) in zip(mail, catalogue.texts_of(mail), strict=True):
        if len(own := own_text(text, signed=True)) < len(text.strip()):
            said, whole = weight_in(title, own), weight_in(title, text)
            if said < whole:
                factors[key] = _QUOTED + (1 - _QUOTED) * said / whole
    return factors
