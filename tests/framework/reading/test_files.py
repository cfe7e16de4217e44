"""The folder that a user really has."""

import io
import unicodedata

import pytest

import quillprint as qp
from made_files import in_every_format, packed
from quillprint.reading import files, source
from quillprint.reading.source import Source

CZECH = "Když jsme se večer vraceli domů, už se stmívalo. Šťastný pes běžel před námi a štěkal.\r\n"
RUSSIAN = "Когда мы вечером возвращались домой, уже темнело. Собака бежала впереди и лаяла.\n"
SIMPLIFIED = "我们晚上回家的时候，天已经黑了。那只狗在前面一边跑一边叫，谁也没有说话。\n"
TRADITIONAL = "我們晚上回家的時候，天已經黑了。那隻狗在前面一邊跑一邊叫，誰也沒有說話。\n"
TURKISH = "Akşam eve dönerken hava kararmıştı. İhtiyar köpeğimiz önümüzde koşuyor ve havlıyordu.\n"
ENGLISH = "It was dark when we left the café — “too dark”, she said, and she wasn’t wrong.\n"


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def listing(folder, **options):
    return [(d.id[len(str(folder)) + 1 :], d.author) for d in qp.read(folder, **options)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(CZECH, e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250", "iso8859-2")],
        *[(CZECH, encoding) for encoding in ("cp852", "mac-latin2")],
        *[(RUSSIAN, encoding) for encoding in ("cp1251", "koi8-r", "cp866", "mac-cyrillic")],
        (SIMPLIFIED, "gb18030"),
        (TRADITIONAL, "big5"),
        (TURKISH, "cp1254"),
        (TURKISH * 7, "cp857"),
        (ENGLISH, "cp1252"),
    ],
    ids=lambda value: value[:9],
)
def test_any_usual_encoding_gives_the_same_text(tmp_path, text, encoding):
    assert qp.read(write(tmp_path, {"a.txt": text.encode(encoding)}))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_that_come_late_in_a_long_file(encoding):
    text = "Plain words, and nothing but plain words. " * 10_000 + ENGLISH
    assert Source("a", text.encode(encoding)).text() == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(RUSSIAN, "utf-16-le"), ("Plain words.", "utf-32-be"), ("今日は雨でした。", "iso-2022-jp")],
)
def test_bytes_that_are_valid_utf8_by_chance_keep_their_own_encoding(text, encoding):
    source = Source("a", text.encode(encoding))
    assert source.is_utf8() and source.text() == text


def test_a_named_encoding_is_obeyed_even_inside_an_archive(tmp_path):
    write(tmp_path, {"a.zip": packed({"a.txt": CZECH.encode("mac-latin2")})})
    assert qp.read(tmp_path, encoding="mac-latin2")[0].text == CZECH
    with pytest.raises(qp.InputError, match=r"a\.txt: cannot be read as utf-8"):
        qp.read(tmp_path, encoding="utf-8")


def test_names_as_people_give_them(tmp_path):
    names = ["2 Úvaha o jaře.txt", "10.txt", "ESSAY.TXT", "notes", "version 1.2"]
    write(tmp_path, dict.fromkeys(names, "Text.") | {"WEB.HTM": "<p>Text."})
    assert [name for name, _ in listing(tmp_path)] == [*names, "WEB.HTM"]
    assert {document.text for document in qp.read(tmp_path)} == {"Text."}


def test_what_a_desktop_leaves_behind_is_ignored(tmp_path):
    litter = [".DS_Store", "Thumbs.db", "~$essay.docx", ".~lock.a.odt#", ".git/config"]
    write(tmp_path, dict.fromkeys(litter, b"\0\1") | {"a.txt": "Text."})
    assert listing(tmp_path) == [("a.txt", None)]


def test_authors_and_files_of_one_name(tmp_path):
    names = ["ann/essay.txt", "ann/old/my_essay.txt", "Austen_Emma_1.txt", "bob/essay.txt"]
    write(tmp_path, dict.fromkeys(names, "Text."))
    assert listing(tmp_path) == list(zip(names, ["ann", "ann", "Austen", "bob"], strict=True))


def test_an_author_is_the_same_from_a_mac(tmp_path):
    write(tmp_path, {unicodedata.normalize("NFD", "Čapek_A.txt"): "a", "Čapek_B.txt": "b"})
    assert {document.author for document in qp.read(tmp_path)} == {"Čapek"}


def test_each_unusable_file_is_named_and_the_rest_is_read(tmp_path):
    write(tmp_path, {"a.txt": " \n", "b.docx": "?", "c.txt": "Text."})
    (tmp_path / "d.txt").symlink_to("nowhere")
    (tmp_path / "e").symlink_to("e")
    (tmp_path / "f").symlink_to(".")
    errors = []
    assert listing(tmp_path, on_error=errors.append) == [("c.txt", None)]
    named = [str(error).partition(":")[0] for error in errors]
    assert named == [str(tmp_path / name) for name in ("a.txt", "b.docx", "d.txt", "e")]
    with pytest.raises(qp.InputError, match="no text"):
        qp.read(tmp_path)


@pytest.mark.parametrize("name", ["missing.txt", "A whole text. " * 99, "a\0b"], ids=len)
def test_what_is_no_file(name):
    with pytest.raises(qp.InputError, match="cannot be read"):
        qp.read(name)


def test_an_empty_folder(tmp_path):
    with pytest.raises(qp.InputError, match="no files"):
        qp.read(tmp_path)


def test_the_limit_on_a_files_size(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(2_000_000_001)
    with pytest.raises(qp.InputError, match="larger than the limit"):
        qp.read(tmp_path)


def test_several_processes_read_what_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BATCH", 1)
    write(tmp_path, {f"ann/a.{s}": data for s, data in in_every_format(["One.", "Two."]).items()})
    write(tmp_path, {"bob/broken.docx": "?"})
    errors, batches = [], []
    workers = qp.Workers(2, progress=lambda done, _: batches.append(done))
    shared = qp.read(tmp_path, on_error=errors.append, workers=workers)
    assert shared == qp.read(tmp_path, on_error=errors.append)
    assert len(batches) == len(shared) + 1
    assert str(errors[0]) == str(errors[1])


@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview, io.BytesIO])
def test_a_file_in_memory_is_read_like_one_on_disk(wrap):
    for suffix, data in in_every_format(["One.", "Two."]).items():
        (document,) = qp.read(wrap(data), name=f"Ann_essay.{suffix}")
        assert document.text.split() == ["One.", "Two."], suffix
    (document,) = qp.read(wrap(CZECH.encode("cp852")), name="Ann_essay.txt", encoding="cp852")
    assert (document.id, document.author, document.text) == ("Ann_essay.txt", "Ann", CZECH)


def test_a_file_object_has_its_own_name_and_bytes_are_numbered(tmp_path):
    with (write(tmp_path, {"a.html": "<p>One."}) / "a.html").open("rb") as file:
        found = qp.read(file, in_every_format(["Two."])["docx"])
    assert [(d.id, d.text) for d in found] == [
        (str(tmp_path / "a.html"), "One."),
        ("file-2", "Two."),
    ]


def test_wrong_files_in_memory(monkeypatch):
    monkeypatch.setattr(source, "MOST_FILE_BYTES", 10)
    closed = io.BytesIO()
    closed.close()
    for file, cause in [
        (io.StringIO("Text."), "binary mode"),
        (closed, "cannot be read"),
        (b"", "no text"),
        (7, "must be a path, bytes"),
        (io.BytesIO(b"More than ten bytes."), "larger than the limit"),
        ("a.txt", "names one file"),
    ]:
        with pytest.raises(qp.InputError, match=f"^a.txt: .*{cause}"):
            qp.read(file, name="a.txt")


def test_authors_with_an_underscore_in_their_name(tmp_path):
    write(tmp_path, dict.fromkeys(["ann_lee_-_the_ferry.txt", "ann_roe_-_bees.txt"], "Text."))
    assert [document.author for document in qp.read(tmp_path)] == ["ann_lee", "ann_roe"]


def test_folders_named_new_and_tmp_are_no_maildir(tmp_path):
    write(tmp_path, dict.fromkeys(["new/a.txt", "old/a.txt", "tmp/a.txt"], "Text."))
    assert [author for _, author in listing(tmp_path)] == ["new", "old", "tmp"]


def test_an_empty_name_is_not_the_current_folder():
    with pytest.raises(qp.InputError, match="an empty name"):
        qp.read("")


def test_an_authors_empty_folder_is_named_and_the_rest_is_read(tmp_path):
    (tmp_path / "ann" / "drafts").mkdir(parents=True)
    (tmp_path / "bob").mkdir()
    (tmp_path / "ann" / "one.txt").write_text("Some words.")
    errors = []
    assert [d.author for d in qp.read(tmp_path, on_error=errors.append)] == ["ann"]
    assert list(map(str, errors)) == [f"{tmp_path / 'bob'}: there are no files in this folder."]


def test_folders_named_cur_and_new_hide_nothing_beside_them(tmp_path):
    names = {"cur/a.txt": "cur", "new/b.txt": "new", "old/c.txt": "old", "tmp/d.txt": "tmp"}
    names["top.txt"] = None
    assert dict(listing(write(tmp_path, dict.fromkeys(names, "Text.")))) == names
