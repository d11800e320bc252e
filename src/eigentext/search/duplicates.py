"""Duplicates among stored documents."""

from eigentext.document import indexed_text
from eigentext.prepare.duplicates import NEAR, Originals, find_originals
from eigentext.search.mail import mail_among
from eigentext.store.catalogue import Catalogue
from eigentext.text.quotations import own_text


def originals_among(catalogue: Catalogue, keys: list[int], threshold: float = NEAR) -> Originals:
    """The keys must be in rising order. A reply is no duplicate of the message that it quotes."""

    def said(rows: list[int]) -> dict[int, str]:
        row_of = {keys[row]: row for row in rows}
        mail = mail_among(catalogue, list(row_of))
        stored = zip(mail, catalogue.texts_of(mail), strict=True)
        return {row_of[key]: own_text(text) for key, (_, text) in stored}

    texts = (indexed_text(*parts) for parts in catalogue.texts_of(keys))
    return find_originals(texts, threshold, said)
