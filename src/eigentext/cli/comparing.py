"""Commands that compare words and texts."""

from eigentext.cli.common import COMMON, Common
from eigentext.cli.output import show
from eigentext.document import indexed_text


def compare(
    first: str, second: str, /, *, dims: int | None = None, common: Common = COMMON
) -> None:
    """Say how near two words, texts or stored documents are."""
    docs = common.open()
    one, other = (
        indexed_text(docs[item].title, docs[item].text) if item in docs else item
        for item in (first, second)
    )
    show([{"score": docs.space.similarity(one, other, dims=dims)}], ["score"], common.json)
