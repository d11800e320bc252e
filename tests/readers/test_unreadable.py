import gzip
import os
import subprocess
import sys
from contextlib import nullcontext

import pytest
import samples
from hypothesis import given, settings
from hypothesis import strategies as st

import eigentext as et
from eigentext.errors import InputError
from eigentext.readers import limits, worker
from eigentext.readers.formats import plain

BAD = {
    "cut.pdf": (samples.pdf(["grain"])[:90], "damaged or cut short"),
    "cut.docx": (samples.docx("grain")[:90], "damaged or cut short"),
    "cut.txt.gz": (gzip.compress(b"grain " * 99)[:20], "damaged or cut short"),
    "scan.pdf": (samples.pdf([""]), "--ocr"),
    "photo.png": (b"\x89PNG\r\n\x1a\n", "--ocr"),
    "locked.docx": (samples.compound({"EncryptedPackage": b"x"}), "encrypted"),
    "program.exe": (b"MZ\0\0\1\2" * 9, "unknown file type"),
    "secret.pem": (b"-----BEGIN KEY-----\nMIIEvQIBADANBg\n", "unknown file type"),
    "empty.xlsx": (b"", "empty"),
    "no-rows.csv": (b"id,title,text\n", "empty"),
    "outlook.pst": (b"!BDN\0\0\0\0", "Export the mail"),
    "deep.json": (b"[" * 100_000, "nested too deeply"),
    "lines.jsonl": (b'{"text": "ports"}\n{"text": \n', "line 2: not valid JSON"),
    "wide.csv": (b"n,text\n1,oats\n2,rye\n3,a,b\n", "line 4: it has 3 cells"),
}


def test_unreadable_files_are_counted_named_and_listed_by_info(folder, cli):
    root = folder({"good.txt": "ships"} | {name: data for name, (data, _) in BAD.items()})
    assert f"4 added, {len(BAD)} skipped" in cli("index", root).out
    listed = cli("info", "--json").records[0]["problems"]
    found = {os.path.split(p["source"])[1]: f"{p['place']}: {p['reason']}" for p in listed}
    assert found.keys() == BAD.keys()
    assert [name for name, (_, reason) in BAD.items() if reason not in found[name]] == []


@pytest.mark.parametrize("name", ["cut.pdf", "lines.jsonl", "program.exe"])
def test_strict_makes_them_fatal(folder, read, name):
    with pytest.raises(InputError, match=f"{name}.*{BAD[name][1]}"):
        read(folder({name: BAD[name][0]}), threads=2, strict=True)


def test_an_empty_folder_creates_nothing(folder, cli, tmp_path):
    outcome = cli("index", folder({}))
    assert outcome.status
    assert "No documents found in" in outcome.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="needs links and any bytes in names")
def test_hidden_folders_loops_and_the_collection_are_left_out_and_odd_names_kept(folder):
    odd = os.fsdecode(b"caf\xe9")
    root = folder({"b/a.txt": "ships", f"{odd}/{odd}.html": "grain", ".git/c.txt": "x", "~$d": "x"})
    (root.parent / "outside.txt").write_text("x")
    for name, target in (("up", root.parent), ("again", root / "b"), ("b/loop", root)):
        (root / name).symlink_to(target)
    docs = et.Collection.build(root / "c.et", root)
    report = docs.add([root, root / odd])
    assert (len(docs), report.unchanged, report.problems) == (2, 2, [])
    assert docs["docs/caf\\xe9/caf\\xe9.html"].text == "grain"
    assert docs["docs/b/a.txt"].text == "ships"


def test_what_is_past_a_limit_is_refused_by_itself(folder, read, monkeypatch):
    monkeypatch.setattr(limits, "_ALWAYS_UNPACKED", 1_000_000)
    monkeypatch.setattr(plain, "LONGEST_DOCUMENT", 1_000_000)
    nested = b"grain"
    for level in range(limits.DEEPEST + 1):
        nested = samples.zipped({"a.zip" if level else "a.txt": nested})
    large = "grain " * 1_000_000
    files = {
        "a.zip": samples.zipped({"b.zip": samples.zipped({"a.txt": large}), "c.txt": "unread"}),
        "b.jsonl.gz": gzip.compress(b'{"text": "%s"}' % large.encode()),
        "c.docx": samples.docx(large),
        "d.zip": nested,
        "e.txt": large,
        "f.txt": "ships",
    }
    documents, report = read(folder(files))
    assert list(documents) == ["docs/f.txt"]
    reasons = ["unpacked, it is larger"] * 3 + ["nested deeper", "it is larger than the limit"]
    assert all(a in b.reason for a, b in zip(reasons, report.problems, strict=True))


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("import ctypes; ctypes.string_at(0)", "crashed"), ("sum(range(10**15))", "took too long")],
)
def test_a_library_that_crashes_or_hangs_costs_one_file(folder, read, monkeypatch, fault, reason):
    library = folder({"pypdfium2.py": f"{fault}\n"})
    monkeypatch.syspath_prepend(library)
    monkeypatch.setattr(worker, "WORKER_SECONDS", 1 if "long" in reason else 60)
    message = samples.email("ships", {"a.pdf": samples.pdf(["x"]), "b.docx": samples.docx("grain")})
    documents, report = read(folder({"a.eml": message, "z.docx": samples.docx("oats")}), threads=2)
    assert [document.text for document in documents.values()] == ["ships", "grain", "oats"]
    assert [(p.place, reason in p.reason) for p in report.problems] == [("a.pdf", True)]


def test_workers_follow_threads_and_do_not_change_the_order(folder, read, monkeypatch):
    root = folder({f"{n}.{'xml' if n % 3 else 'txt'}": f"<a>{n}</a>" for n in range(60)})
    started, start = [], worker._start
    monkeypatch.setattr(worker, "_start", lambda: started.append(start()) or started[-1])
    alone = list(read(root, threads=1)[0].items())
    assert len(started) == 1
    assert list(read(root, threads=2)[0].items()) == alone
    assert len(started) == 3
    assert all(process.poll() is not None for process in started)


def test_an_unguarded_script_runs_once_and_can_stop_early(folder, tmp_path):
    root = folder({f"{n}.html": "grain" for n in range(200)})
    script = tmp_path / "script.py"
    script.write_text(
        f"import eigentext as et, sys\ndocuments = et.read({str(root)!r}, threads=2)\n"
        "print(next(documents).text, {'selectolax', 'numpy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("grain set()\n", "")


WHOLE = {
    "a.csv": b'id,text,date\n1,"a, b",03/04/2020\n2,c d,2020-01-01\n',
    "a.jsonl": b'{"id": 1, "text": "a"}\n{"id": 2, "text": ["b"]}\n',
    "a.zip": samples.zipped({"a.txt": "grain", "b.csv": "text\nships"}),
    "trec": b"<DOC><DOCNO>1</DOCNO><TEXT>a</TEXT></DOC>",
}


@settings(max_examples=100)
@given(st.sampled_from(list(WHOLE)), st.data())
def test_a_damaged_file_gives_documents_or_a_reason(tmp_path, name, data):
    whole, path = WHOLE[name], tmp_path / name
    start, stop = sorted(data.draw(st.integers(0, len(whole))) for _ in range(2))
    path.write_bytes(whole[:start] + data.draw(st.binary(max_size=3)) + whole[stop:])
    with pytest.warns(et.EigentextWarning) if not list(et.read(path)) else nullcontext():
        assert all(type(document.text) is str for document in et.read(path))


def test_a_stray_cell_in_the_last_corner_is_named_as_the_cause(folder, read):
    book, root = pytest.importorskip("openpyxl").Workbook(), folder({})
    book.active["A1"] = book.active["XFD1048576"] = "grain"
    book.save(root / "far.xlsx")
    assert "stray cell" in read(root)[1].problems[0].reason
