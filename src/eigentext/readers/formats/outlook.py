"""Outlook's .msg files, and the other formats that share their container."""

import io
from collections.abc import Iterator
from email import message_from_string
from typing import Any, BinaryIO

from olefile import OleFileIO
from oxmsg.attachment import Attachment
from oxmsg.properties import Properties
from oxmsg.recipient import Recipient
from oxmsg.storage import Storage

from eigentext.readers.decoding import decode
from eigentext.readers.formats.html import html_text
from eigentext.readers.formats.mail import header_fields
from eigentext.readers.formats.sheets import read_workbook
from eigentext.readers.limits import Unreadable
from eigentext.readers.parts import Found, Inside, Part

# Property ids, from Microsoft's [MS-OXPROPS].
_SUBJECT, _SENT, _HEADERS, _BODY, _RTF_BODY, _HTML_BODY = 0x37, 0x39, 0x7D, 0x1000, 0x1009, 0x1013
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP = 0x0C1A, 0x0C1F, 0x5D01
_MESSAGE_ID, _REFERENCES, _IN_REPLY_TO = 0x1035, 0x1039, 0x1042
_DISPLAY_NAME, _SHORT_FILE_NAME, _CONTENT_ID = 0x3001, 0x3704, 0x3712
_TOP_HEADER_BYTES, _ATTACHED_HEADER_BYTES = 32, 24

_REFUSALS = {
    "EncryptedPackage": "it is encrypted",
    "WordDocument": "it is in the format of Word 97-2003. Save it as .docx",
    "PowerPoint Document": "it is in the format of PowerPoint 97-2003. Save it as .pptx",
}


def read_compound_file(stream: BinaryIO, part: Part) -> Iterator[Found]:
    with OleFileIO(stream) as container:
        for member, reason in _REFUSALS.items():
            if container.exists(member):
                raise Unreadable(reason)
        if container.exists("__properties_version1.0"):
            yield from _message(Storage.from_ole(container), _TOP_HEADER_BYTES, part)
        elif container.exists("Workbook") or container.exists("Book"):
            stream.seek(0)
            yield from read_workbook(stream, part)
        else:
            raise Unreadable("unknown file type")


def _message(storage: Any, header_bytes: int, part: Part) -> Iterator[Found]:
    properties = Properties(storage, header_bytes)

    def text(id: int) -> str:
        return (properties.str_prop_value(id) or "").strip("\0 \r\n").replace("\r\n", "\n")

    recipients = [Recipient(each) for each in storage.iter_recipient_storages()]
    own = {
        "title": text(_SUBJECT),
        "author": text(_SENDER_NAME),
        "sender": (text(_SENDER_SMTP) or text(_SENDER_ADDRESS)).lower(),
        "recipients": [each.email_address.lower() or each.name for each in recipients],
        "date": properties.date_prop_value(_SENT),
        "message_id": text(_MESSAGE_ID),
        "in_reply_to": text(_IN_REPLY_TO),
        "references": text(_REFERENCES).replace(",", " ").split(),
    }
    headers = header_fields(message_from_string(text(_HEADERS)))
    page = text(_HTML_BODY) or decode(properties.binary_prop_value(_HTML_BODY) or b"")
    body = text(_BODY) or html_text(page)
    yield part.document(body, **{name: headers[name] or own[name] for name in own})
    if not body and properties.binary_prop_value(_RTF_BODY):
        yield part.problem("it is only in Outlook's rich text. Save the message as .eml", "body")
    for each in storage.iter_attachment_storages():
        attachment = Attachment(each)
        about = attachment.properties.str_prop_value
        name = attachment.file_name or about(_SHORT_FILE_NAME) or about(_DISPLAY_NAME)
        if about(_CONTENT_ID) and attachment.mime_type.startswith("image/"):
            continue  # an illustration in the body
        inner = part.inner(name or "attachment", parent=part.name)
        if attachment.file_bytes is not None:
            yield Inside(inner, io.BytesIO(attachment.file_bytes))
        elif each.storages and any("__properties" in s.name for s in each.storages[0].streams):
            yield from _message(each.storages[0], _ATTACHED_HEADER_BYTES, inner)
        else:
            yield inner.problem("it is a link or an embedded object")
