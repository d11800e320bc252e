"""Named users. Only the hashes of their tokens are kept, in the collection."""

import re
import secrets
from dataclasses import dataclass
from hashlib import sha256

from eigentext.alerts.users import DEFAULT_USER
from eigentext.collection.collection import Collection
from eigentext.core.clock import now
from eigentext.errors import InputError, NotFoundError
from eigentext.service.desk import Role, User

_NAME = re.compile(r"\w[\w .@'-]{0,63}")


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    issued: str


def new_token() -> str:
    return secrets.token_hex(24)


def digest_of(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).hexdigest()


class Accounts:
    """A user has one token to sign in with, and perhaps one that opens only their feed."""

    def __init__(self, docs: Collection) -> None:
        self._saved = docs.saved("tokens")

    def issue(self, name: str, role: Role) -> str:
        """A new token, in place of the user's earlier one."""
        if role != "feed" and not _NAME.fullmatch(name):
            raise InputError(f"{name!r} cannot be a name. Use up to 64 letters, digits or . @ - '")
        if role != "feed" and name == DEFAULT_USER:
            raise InputError(f"The name {name!r} is that of whoever launches the server.")
        earlier = self._digests_of(name, feed_only=role == "feed")
        token = new_token()
        self._saved[digest_of(token)] = {"name": name, "role": role, "issued": now()}
        for digest in earlier:
            del self._saved[digest]
        return token

    def revoke(self, name: str) -> None:
        """End the user's access at once. Their history and profiles stay."""
        if not (digests := self._digests_of(name)):
            raise NotFoundError(f"There is no user {name!r}. `eigentext users` lists them.")
        for digest in digests:
            del self._saved[digest]

    def user_with(self, digest: str) -> User | None:
        account = self._saved.get(digest)
        return User(account["name"], account["role"]) if account else None

    def all(self) -> list[Account]:
        accounts = [Account(**account) for account in self._saved.to_dict().values()]
        return [account for account in accounts if account.role != "feed"]

    def _digests_of(self, name: str, feed_only: bool = False) -> list[str]:
        return [
            digest
            for digest, account in self._saved.to_dict().items()
            if account["name"] == name and (account["role"] == "feed" or not feed_only)
        ]
