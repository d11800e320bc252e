"""Commands that ask the space about words."""

from eigentext.cli.common import COMMON, Common
from eigentext.cli.output import show


def terms(*query: str, n: int = 10, common: Common = COMMON) -> None:
    """List the terms nearest a word or text."""
    show(common.open().space.neighbors(" ".join(query), n), ["score", "term"], common.json)
