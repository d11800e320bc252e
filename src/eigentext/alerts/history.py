"""What a user has seen or written."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from xxhash import xxh3_64_hexdigest

from eigentext.alerts.profiles import Profiles
from eigentext.alerts.users import DEFAULT_USER, kind_of, texts_by_id
from eigentext.collection.collection import Collection
from eigentext.core.clock import now
from eigentext.core.options import check_choice
from eigentext.core.records import Records
from eigentext.document import indexed_text
from eigentext.errors import InputError, NotFoundError
from eigentext.readers.sources import Source, read

Action = Literal["opened", "saved"]
_WRITTEN = "written:"


@dataclass(frozen=True)
class Entry:
    """A stored document that was opened or saved, or a text that the user wrote."""

    id: str
    action: Literal["opened", "saved", "wrote"]
    title: str
    time: str


class History:
    """One user's history. It decides what is novel to them, and refines their profiles."""

    def __init__(self, docs: Collection, user: str = DEFAULT_USER) -> None:
        self.docs = docs
        self._seen = docs.saved(kind_of("seen", user), by_document=True)
        self._written = docs.saved(kind_of("written", user))
        self._profiles = Profiles(docs, user)

    def record(self, ids: str | Iterable[str], action: Action = "opened") -> None:
        """Note that the user has opened or saved stored documents."""
        check_choice("action", action, Action)
        ids = [ids] if isinstance(ids, str) else list(map(str, ids))
        with self.docs.store.reading() as catalogue:
            catalogue.keys_of(ids)
        saved = {id for id in ids if self._seen.get(id, {}).get("action") == "saved"}
        self._seen.set_many(
            {id: {"action": "saved" if id in saved else action, "time": now()} for id in ids}
        )
        self._profiles.notice(ids, action)

    def wrote(self, source: Source, **reading: Any) -> None:
        """Keep the text of files or records that the user wrote. They are not indexed."""
        entries = {}
        for document in read(source, **reading):
            text = indexed_text(document.title, document.text).encode(errors="replace")
            entries[_WRITTEN + xxh3_64_hexdigest(text)] = {
                "title": document.title or document.id,
                "text": text.decode(),
                "time": now(),
            }
        if not entries:
            raise InputError("There is no text in what was given as written.")
        self._written.set_many(entries)

    def entries(self) -> Records[Entry]:
        """Oldest first."""
        seen = self._seen.to_dict()
        with self.docs.store.reading() as catalogue:
            keys = [version.key for version in catalogue.versions(seen).values()]
            titles = dict(catalogue.headings(keys).values())
        entries = [Entry(id, title=titles.get(id, ""), **value) for id, value in seen.items()]
        entries += [
            Entry(id, "wrote", value["title"], value["time"])
            for id, value in self._written.to_dict().items()
        ]
        return Records(sorted(entries, key=lambda entry: entry.time))

    def __len__(self) -> int:
        return len(self._seen) + len(self._written)

    def ids(self) -> list[str]:
        """The stored documents in it, oldest first."""
        return list(self._seen)

    def texts(self, ids: Iterable[str]) -> dict[str, str]:
        """The texts of these documents, and all that the user wrote, by id."""
        with self.docs.store.reading() as catalogue:
            texts = texts_by_id(catalogue, ids)
        return texts | {id: value["text"] for id, value in self._written.to_dict().items()}

    def clear(self, ids: Iterable[str] | None = None) -> int:
        """Forget some entries or all, and what they did to profiles. Returns how many."""
        known = {*self._seen, *self._written}
        gone = known if ids is None else {ids} if isinstance(ids, str) else set(ids)
        for id in sorted(gone - known):
            raise NotFoundError(f"The history has no entry {id!r}.")
        self._profiles.forget_noticed(None if ids is None else gone)
        for saved in (self._seen, self._written):
            saved.discard(gone)
        return len(gone)
