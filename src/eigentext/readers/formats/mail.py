"""Internet mail: a message, and a mailbox of them."""

import hashlib
import io
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message
from email.utils import collapse_rfc2231_value, getaddresses, parsedate_to_datetime
from functools import partial
from typing import Any, BinaryIO

from eigentext.readers.decoding import decode
from eigentext.readers.limits import LARGEST_FILE, Unreadable, read_whole, too_large
from eigentext.readers.parts import Found, Inside, Part

_ENVELOPE = re.compile(rb"From (\S* .*\d:\d\d.*\d{4}.*|-?\s*)\n?")
_MESSAGE_ID = re.compile(rb"^message-id:\s*(\S+)", re.I | re.M)
_QUOTED_FROM = re.compile(rb"\n>(>*From )")
_SIGNATURE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
_ENCRYPTED = re.compile(r"multipart/encrypted|application/(x-)?pkcs7-mime")
# Mail programs put these labels on text in other encodings.
_VAGUE_CHARSETS = (None, "us-ascii", "ascii")
_SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}


def read_mbox(stream: BinaryIO, part: Part) -> Iterator[Found]:
    for number, message in enumerate(_messages(stream), 1):
        # An id must outlast the deletion of earlier messages, so it is not the position.
        found = _MESSAGE_ID.search(re.split(rb"\n\r?\n", message[:100_000], maxsplit=1)[0])
        name = hashlib.sha256(found[1] if found else message).hexdigest()[:12]
        inner = part.inner(name, place=f"message {number}")
        inner.format = "mail"
        yield Inside(inner, io.BytesIO(message))


def _messages(stream: BinaryIO) -> Iterator[bytes]:
    message = bytearray()
    for line in iter(partial(stream.readline, 1 << 20), b""):
        if line.startswith(b"From ") and _ENVELOPE.fullmatch(line[:200]):
            if message.strip():
                yield _QUOTED_FROM.sub(rb"\n\1", message).rstrip() + b"\n"
            message.clear()
        else:
            message += line
            if len(message) > LARGEST_FILE // 4:
                raise Unreadable(too_large("a message is", LARGEST_FILE // 4))
    if message.strip():
        yield _QUOTED_FROM.sub(rb"\n\1", message).rstrip() + b"\n"


def read_message(stream: BinaryIO, part: Part) -> Iterator[Found]:
    data = read_whole(stream, LARGEST_FILE)
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved by a text editor
        data = decode(data).encode()
    message = message_from_bytes(data)  # the older parser: far faster, and it refuses nothing
    attachments: list[Message] = []
    body = _body(message, attachments)
    yield part.document(body, **header_fields(message))
    for attachment in attachments:
        yield _attachment(attachment, part)


def header_fields(message: Message) -> dict[str, Any]:
    """The title and fields that a message's headers give. Addresses are in lower case."""
    headers: dict[str, list[str]] = {}
    for name, value in message.raw_items():
        value = value if value.isascii() else decode(value.encode(errors="surrogateescape"))
        headers.setdefault(name.lower(), []).append(" ".join(value.split()))

    def first(name: str) -> str:
        return headers.get(name, [""])[0]

    def people(*names: str) -> list[tuple[str, str]]:
        lists = [value.replace(";", ",") for name in names for value in headers.get(name, ())]
        pairs = (pair for value in lists for pair in getaddresses([value.strip(", ")]))
        # A name with a comma and no quotes comes out as an address of its own.
        found = [(name, address.lower()) for name, address in pairs if "@" in address]
        return found or [("", address.lower()) for address in _addresses(" ".join(lists))]

    name, sender = next(iter(people("from")), ("", ""))
    date: Any = first("date")
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(date)
    return {
        "title": _unencoded(first("subject")),
        "author": _unencoded(name or sender or first("from")),
        "sender": sender,
        "recipients": list(dict.fromkeys(address for _, address in people("to", "cc", "bcc"))),
        "date": date,
        "message_id": next(iter(_message_ids(first("message-id"))), ""),
        "in_reply_to": next(iter(_message_ids(first("in-reply-to"))), ""),
        "references": _message_ids(first("references")),
    }


def _addresses(text: str) -> list[str]:
    return [word for word in re.split(r"""[\s<>,"'()\[\]]+""", text) if "@" in word]


def _message_ids(header: str) -> list[str]:
    return re.findall(r"<[^<>\s]+>", header) or [f"<{id}>" for id in _addresses(header)]


def _unencoded(header: str) -> str:
    return str(policy.default.header_factory("subject", header)) if "=?" in header else header


def _body(message: Any, attachments: list[Message]) -> str:
    """The text to be read in the message itself. The rest is added to `attachments`."""
    kind = message.get_content_type()
    if kind.startswith("multipart/") and message.is_multipart() and not _ENCRYPTED.match(kind):
        texts = [text for child in message.get_payload() if (text := _body(child, attachments))]
        if kind == "multipart/alternative" and texts:
            # The plain form comes first, but may only say that the message is in HTML.
            return texts[0] if 4 * len(texts[0]) >= len(texts[-1]) else texts[-1]
        return "\n\n".join(texts)
    is_attached = message.get_content_disposition() == "attachment" or message.get_filename()
    if kind.startswith(("text/", "multipart/")) and not message.is_multipart() and not is_attached:
        text = _decoded(message.get_payload(decode=True), message.get_content_charset())
        if kind != "text/html":
            return text.strip()
        from eigentext.readers.formats.html import html_text

        return html_text(text)
    is_illustration = kind.startswith("image/") and "content-id" in message
    if not (is_illustration or _SIGNATURE.match(kind)):
        attachments.append(message)
    return ""


def _decoded(data: bytes, charset: str | None) -> str:
    if charset not in _VAGUE_CHARSETS:
        with suppress(LookupError, ValueError):
            return data.decode(_SUPERSETS.get(str(charset), str(charset))).replace("\r\n", "\n")
    return decode(data)


def _attachment(attachment: Any, part: Part) -> Found:
    kind = attachment.get_content_type()
    name = _unencoded(collapse_rfc2231_value(attachment.get_filename(""))).replace("\\", "/")
    name = " ".join(name.rpartition("/")[2].split())
    if "." not in name:
        name = (name or "attachment") + (mimetypes.guess_extension(kind) or "")
    inner = part.inner(name, parent=part.name)
    if _ENCRYPTED.match(kind):
        return inner.problem("it is encrypted, or signed in a form that cannot be read")
    if attachment.is_multipart():  # a forwarded message, or a report on a delivery
        data = b"".join(child.as_bytes() for child in attachment.get_payload())
        inner.format = "mail" if kind == "message/rfc822" else "text"
    else:
        data = attachment.get_payload(decode=True)
        if kind == "text/plain" and (charset := attachment.get_content_charset()):
            data = _decoded(data, charset).encode(errors="replace")
    return Inside(inner, io.BytesIO(data))
