import bz2
import csv
import gzip
import hashlib
import io
import lzma
import shutil
import tarfile

import pytest
import samples
from hypothesis import given
from hypothesis import strategies as st

from eigentext.readers.decoding import decode_lines
from eigentext.readers.formats.html import html_text
from eigentext.readers.limits import Allowance
from eigentext.readers.options import ReadOptions
from eigentext.readers.parts import Inside, Part
from eigentext.readers.unpacking import adapt

TEXT = "Le café était très bon, mais la crème brûlée coûtait déjà plus cher à Noël."


def adapted(format, data):
    part = Part("file", "/file", ReadOptions(), Allowance(len(data)), format=format)
    return list(adapt(io.BytesIO(data), part))


def tar(name, data):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return output.getvalue()


def test_every_format_gives_the_same_text(folder, read):
    escaped = "".join(c if c.isascii() else f"\\'{ord(c):x}" for c in TEXT)
    files = {
        "plain.TXT": TEXT,
        "marked.txt": TEXT.encode("utf-8-sig"),
        "wide.txt": TEXT.encode("utf-16"),
        "unmarked.txt": TEXT.encode("utf-16-le"),
        "windows.txt": TEXT.encode("cp1252"),
        "README": TEXT,
        "a.md": f"---\nauthor: Ann\n---\n{TEXT}",
        "a.htm": f"<style>p {{}}</style><p>{TEXT}<script>x()</script>".encode("cp1252"),
        "a.xml": f"<a><b>{TEXT}</b></a>",
        "rtf.doc": f"{{\\rtf1\\ansi\\ansicpg1252 {escaped}}}",
        "a.docx": samples.docx(TEXT),
        "misnamed.pdf": samples.docx(TEXT),
        "a.pptx": samples.pptx(TEXT),
        "a.odt": samples.odt(TEXT),
        "a.epub": samples.epub(TEXT),
        "a.eml": samples.email(TEXT),
        "1.": samples.email(TEXT, subject="a", from_="a@example.com"),
        "Inbox": samples.mbox(samples.email(TEXT)),
        "a.txt.gz": gzip.compress(TEXT.encode()),
        "a.txt.bz2": bz2.compress(TEXT.encode()),
        "a.docx.xz": lzma.compress(samples.docx(TEXT)),
        "a.tgz": tar("x/a.txt", TEXT.encode()),
        "a.zip": samples.zipped({"b.zip": samples.zipped({"a.odt": samples.odt(TEXT)}), ".x": "x"}),
        "a.json": f'{{"body": "{TEXT}"}}',
        "la0101": f"<DOC>\n<DOCNO> LA-1 </DOCNO>\n<TEXT><P>{TEXT}</P></TEXT>\n</DOC>",
        "A.ALL": f".I 7\n.W\n{TEXT}\n.X\n1 5 1\n",
    }
    documents, report = read(folder(files), threads=2)
    assert report.problems == []
    assert [document.text for document in documents.values()] == [TEXT] * len(files)
    assert {"docs/a.zip/b.zip/a.odt", "LA-1", "7"} < set(documents)


def test_a_pdf_keeps_its_pages_and_properties_and_names_textless_pages(folder, read):
    data = samples.pdf(["one", "", "", "four", ""], "Annual report")
    root = folder({"a.pdf": data, "b.pdf": samples.pdf(["x"], "Microsoft Word - b.doc")})
    documents, report = read(root)
    found = documents["docs/a.pdf"]
    assert (found.title, found.text) == ("Annual report", "one\f\f\ffour\f")
    assert found.source == str(root / "a.pdf")
    assert found.fields == {
        "author": "Ann Lee",
        "date": "2020-03-04",
        "path": "docs/a.pdf",
        "content_hash": hashlib.sha256(data).hexdigest(),
    }
    assert documents["docs/b.pdf"].title == ""
    assert [problem.place for problem in report.problems] == ["pages 2-3, 5"]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_ocr_reads_scans(data, read):
    documents, report = read(data / "files/samples/tika-testOCR.pdf", ocr=True)
    assert "Happy New Year" in documents["tika-testOCR.pdf"].text
    assert report.problems == []


def test_slides_are_pages_in_the_order_shown():
    assert adapted("pptx", samples.pptx("first", "", "third"))[0].text == "first\f\fthird"


def test_word_leaves_out_deleted_text_and_counts_each_page_break_once():
    raw = (
        '<w:p><w:del><w:t>old</w:t></w:del><w:br w:type="page"/></w:p>'
        "<w:p><w:lastRenderedPageBreak/><w:t>gra</w:t><w:softHyphen/><w:t>in</w:t></w:p>"
    )
    pages = adapted("docx", samples.docx("ships", raw=raw))[0].text.split("\f")
    assert [page.strip() for page in pages] == ["ships", "grain"]


def test_html_breaks_words_only_where_a_browser_does():
    page = "<h1>Gr<b>ain</b></h1><ul><li>a<li>b\n c</ul><table><tr><td>d<td>e<br>f</table>"
    assert html_text(page) == "Grain\n\na\nb c\n\nd e\nf"


def test_mail_keeps_its_headers_and_is_the_parent_of_its_attachments(folder, read):
    message = samples.email(
        "See attached.",
        {"résumé.docx": samples.docx("skills"), "more.zip": samples.zipped({"a.txt": "zipped"})}
        | {"locked.pdf": b"%PDF-1.4 cut short"},
        subject="Re: Café",
        from_='"Lée, Ann" <Ann@Example.com>',
        to="bo@example.com, Cy <cy@example.com>",
        cc="di@example.com",
        date="Wed, 04 Mar 2020 10:15:00 +0100",
        message_id="<3@x>",
        in_reply_to="<2@x>",
        references="<1@x> <2@x>",
    )
    documents, report = read(folder({"a.eml": message}))
    found = documents.pop("docs/a.eml")
    assert (found.title, found.text) == ("Re: Café", "See attached.")
    assert (
        found.fields.items()
        >= {
            "author": "Lée, Ann",
            "sender": "ann@example.com",
            "recipients": ["bo@example.com", "cy@example.com", "di@example.com"],
            "date": "2020-03-04T10:15:00+01:00",
            "message_id": "<3@x>",
            "in_reply_to": "<2@x>",
            "references": ["<1@x>", "<2@x>"],
        }.items()
    )
    assert {id: (each.text, each.fields["parent"]) for id, each in documents.items()} == {
        "docs/a.eml/résumé.docx": ("skills", "docs/a.eml"),
        "docs/a.eml/more.zip/a.txt": ("zipped", "docs/a.eml"),
    }
    assert [problem.place for problem in report.problems] == ["locked.pdf"]


def test_outlook_messages_give_attached_files_and_messages(folder, read):
    data = samples.outlook("Plan", "See both.", ("a.txt", b"grain"), ("Older", "ships"))
    documents, report = read(folder({"a.msg": data}))
    assert report.problems == []
    assert {id: (d.title, d.text, d.fields.get("parent")) for id, d in documents.items()} == {
        "docs/a.msg": ("Plan", "See both.", None),
        "docs/a.msg/a.txt": ("", "grain", "docs/a.msg"),
        "docs/a.msg/Fwd": ("Older", "ships", "docs/a.msg"),
    }
    assert documents["docs/a.msg"].fields["recipients"] == ["bo@example.com"]


def test_a_message_keeps_its_id_when_earlier_ones_are_deleted(folder, read):
    first, second = samples.email("a", message_id="<1@x>"), samples.email("b", message_id="<2@x>")
    before, _ = read(folder({"in.mbox": samples.mbox(first, second, second)}))
    after, _ = read(folder({"in.mbox": samples.mbox(second)}))
    assert len(before) == 3
    assert [before[id].text for id in after] == ["b"]


def test_the_sample_files_give_the_words_of_their_manifest(data, read):
    documents, report = read(data / "files/samples", threads=2)
    with (data / "files/manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    for row in rows:
        own = [d for d in documents.values() if d.source.endswith(row["name"])]
        text = " ".join(f"{document.title} {document.text}" for document in own)
        reported = any(problem.source.endswith(row["name"]) for problem in report.problems)
        assert reported == (row["words"] == "-"), row["name"]
        assert reported or all(word in text for word in row["words"].split()), row["name"]


def test_the_original_med_collection_matches_its_conversion(data, read):
    original, _ = read(data / "med/original")
    converted, _ = read(next((data / "med").glob("corpus.jsonl*")))
    assert {id: d.text.split() for id, d in original.items()} == {
        id: d.text.split() for id, d in converted.items()
    }


words = st.text("abé<&>東", min_size=1)
lines = st.lists(words | st.sampled_from(["From", ".I", ".W"]), min_size=1).map(" ".join)


@given(st.lists(lines, min_size=1))
def test_any_paragraphs_survive_word(paragraphs):
    assert adapted("docx", samples.docx(*paragraphs))[0].text.split("\n\n") == paragraphs


@given(st.lists(st.lists(lines, min_size=1).map("\n".join), min_size=1, max_size=4))
def test_any_messages_survive_a_mailbox(bodies):
    messages = [f"Subject: s\n\n{body}\n".encode() for body in bodies]
    found = adapted("mbox", samples.mbox(*messages))
    assert [each.stream.read() for each in found if isinstance(each, Inside)] == messages


@given(st.lists(st.tuples(lines, lines), min_size=1), st.sampled_from(["", "\n", "\r\n"]))
def test_any_records_survive_trec_and_smart(records, end):
    trec = smart = ""
    for id, (title, text) in enumerate(records):
        smart += f".I {id}\n.T\n {title}\n.W\n {text}\n"
        title, text = samples.escape(title), samples.escape(text)
        trec += f"<DOC>{end}<DOCNO>{id}</DOCNO><HL>{title}</HL>{end}<TEXT>{text}</TEXT></DOC>{end}"
    expected = [(str(id), *record) for id, record in enumerate(records)]
    for format, content in (("trec", trec), ("smart", smart)):
        assert [(d.id, d.title, d.text) for d in adapted(format, content.encode())] == expected


@given(
    st.lists(st.text("abé 東"), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_lines_are_the_same_in_any_unicode_form(texts, end, encoding):
    data = "".join(f"x{text}{end}" for text in texts).encode(encoding)
    assert list(decode_lines(io.BytesIO(data))) == [f"x{text}\n" for text in texts]


def test_a_maildirs_dotted_subfolders_are_read(folder, read):
    names = ["cur/1", "new/2", "tmp/.keep", ".Sent/cur/3", ".Sent/maildirfolder", ".git/config"]
    message = samples.email("grain", From="clerk@example.com", Subject="Prices")
    documents, report = read(folder(dict.fromkeys(names, message)))
    assert sorted(documents) == ["docs/.Sent/cur/3", "docs/cur/1", "docs/new/2"]
    assert not report.problems


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["late.jsonl", "late.csv"])
def test_the_first_accent_may_come_after_megabytes(folder, read, name, encoding):
    last = "Les employés du port réclament une journée de huit heures dès le mois de février"
    texts = ["grain " * 2000] * 200 + [last]
    rows = [f'{{"text": "{text}"}}' for text in texts] if "json" in name else ["text", *texts]
    documents, _ = read(folder({name: "\n".join(rows).encode(encoding)}))
    assert [*documents.values()][-1].text == last
