"""Small files of each format, made from text."""

import io
import struct
import zipfile
from email.message import EmailMessage
from xml.sax.saxutils import escape


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def pdf(pages, title=""):
    """A page for each text. An empty one has no text."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Title({title})/Author(Ann Lee)/CreationDate(D:20200304101500Z)>>",
    ]
    for text in pages:
        lines = " ".join(f"({line}) '" for line in text.splitlines())
        content = f"BT /F 12 Tf 15 TL 20 780 Td {lines} ET"
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    output, table = io.StringIO(), ""
    output.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        table += f"{output.tell():010} 00000 n \n"
        output.write(f"{number} 0 obj\n{body}\nendobj\n")
    size, start = len(objects) + 1, output.tell()
    output.write(f"xref\n0 {size}\n0000000000 65535 f \n{table}")
    output.write(f"trailer<</Size {size}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{start}\n%%EOF")
    return output.getvalue().encode("latin-1")


def docx(*paragraphs, raw=""):
    runs = "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs)
    return zipped({"word/document.xml": f'<w:document xmlns:w="w">{runs}{raw}</w:document>'})


def pptx(*slides):
    """Slides are stored in the reverse of their order."""
    numbers = range(len(slides), 0, -1)
    entries = "".join(f'<sldId id="9{n}" r:id="r{n}"/>' for n in numbers)
    links = "".join(f'<R Id="r{n}" Type="x/slide" Target="slides/slide{n}.xml"/>' for n in numbers)
    return zipped(
        {
            "ppt/presentation.xml": f'<p xmlns:r="r"><sldIdLst>{entries}</sldIdLst></p>',
            "ppt/_rels/presentation.xml.rels": f"<Rs>{links}</Rs>",
        }
        | {
            f"ppt/slides/slide{n}.xml": f"<sld><p><t>{escape(text)}</t></p></sld>"
            for n, text in zip(numbers, slides, strict=True)
        }
    )


def odt(text):
    kind = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": kind, "content.xml": f"<c><p>{escape(text)}</p></c>"})


def epub(text):
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="o/book.opf"/></c>',
            "o/book.opf": '<p><item id="a" href="c%201.xhtml"/><itemref idref="a"/></p>',
            "o/c 1.xhtml": f"<html><head><title/></head><body><p>{escape(text)}</p></body></html>",
        }
    )


def email(text, attachments=(), **headers):
    message = EmailMessage()
    for name, value in headers.items():
        message[name.strip("_").replace("_", "-")] = value
    message.set_content(text)
    for name, data in dict(attachments).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def mbox(*messages):
    envelope = b"From ann@example.com Mon Jun  1 10:00:00 2009\n"
    return b"".join(envelope + each.replace(b"\nFrom ", b"\n>From ") + b"\n" for each in messages)


def outlook(subject, text, attached_file, attached_message):
    """A message with a file (name, bytes) and another message (subject, text) attached."""

    def storage(header_bytes, values, **children):
        streams, entries = {}, bytes(header_bytes)
        for id, value in values.items():
            kind, data = (0x1F, value.encode("utf-16-le")) if type(value) is str else (0x102, value)
            streams[f"__substg1.0_{id:04X}{kind:04X}"] = data
            entries += struct.pack("<HHIQ", kind, id, 0, len(data))
        return streams | {"__properties_version1.0": entries} | children

    inner = storage(24, dict(zip((0x37, 0x1000), attached_message, strict=True)))
    children = {
        "__recip_version1.0_#00000000": storage(8, {0x39FE: "Bo@example.com"}),
        "__attach_version1.0_#00000000": storage(
            8, dict(zip((0x3707, 0x3701), attached_file, strict=True))
        ),
        "__attach_version1.0_#00000001": storage(8, {0x3001: "Fwd"})
        | {"__substg1.0_3701000D": inner},
    }
    return compound(
        storage(32, {0x37: subject, 0x1000: text, 0x5D01: "ann@example.com"}) | children
    )


def compound(tree):
    """Microsoft's compound file, from nested dicts of streams that total under 8 kB."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, small, small_chain = [], bytearray(), []

    def add(name, content, kind=None):
        entry = {"name": name, "next": free, "child": free, "start": end, "size": 0}
        entry["kind"] = kind or (1 if isinstance(content, dict) else 2)
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, dict):
            for child in content.items():
                index = add(*child)
                entries[index]["next"], entry["child"] = entry["child"], index
        else:
            count = -(-len(content) // 64)
            entry |= {"start": len(small_chain), "size": len(content)}
            small_chain.extend([*range(len(small_chain) + 1, len(small_chain) + count), end])
            small.extend(content.ljust(64 * count, b"\0"))
        return number

    add("Root Entry", tree, 5)
    entries[0] |= {"start": 2, "size": len(small)}
    small = small.ljust(-(-len(small) // 512) * 512, b"\0")
    listing = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            e["name"].encode("utf-16-le"),
            *(2 * len(e["name"]) + 2, e["kind"], 1, free, e["next"], e["child"]),
            *(e["start"], e["size"]),
        )
        for e in entries
    ).ljust(-(-len(entries) // 4) * 512, b"\0")
    first, last = 2 + len(small) // 512, 2 + (len(small) + len(listing)) // 512
    chain = [0xFFFFFFFD, end, *range(3, first), end, *range(first + 1, last), end]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x9I", 0x3E, 3, 0xFFFE, 9, 6, 1, first, 0, 4096, 1, 1, end, 0, 0
    )
    tables = (struct.pack(f"<{len(t)}I", *t).ljust(512, b"\xff") for t in (chain, small_chain))
    return header.ljust(512, b"\xff") + b"".join(tables) + small + listing
