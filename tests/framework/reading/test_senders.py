"""The right words go to the right person, in the command and in Python alike."""

import csv
import io

import pytest

import quillprint as qp
from invented import corpus, prose, write
from made_messages import letter, mbox, telegram, whatsapp
from quillprint.reading import files

TALK = [
    *[("Ann", prose(0, work, 300).strip()) for work in range(2)],
    ("Ann", "👍"),
    ("Ann", "12:30 ?"),
    *[("Bob", prose(1, work, 200).strip()) for work in range(2)],
]


def table(talk):
    text = io.StringIO()
    csv.writer(text).writerows([("author", "text"), *talk])
    return text.getvalue()


FORMATS = {"chat.txt": whatsapp, "chat.json": telegram, "Inbox": mbox, "chat.csv": table}


def saved(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder


@pytest.fixture(params=FORMATS)
def chat(request, tmp_path):
    saved(tmp_path, {request.param: FORMATS[request.param](talk=TALK), "q.txt": prose(0, 9, 300)})
    return tmp_path / request.param


def counted(warnings):
    return [warning for warning in warnings if "words" in warning and "left out" in warning]


def test_several_authors_are_refused_by_name(chat, cli):
    ran = cli("verify", chat.parent / "q.txt", "--known", chat)
    assert ran.code == 2
    assert all(word in ran.err for word in ('"Ann"', '"Bob"', "--author"))
    with pytest.raises(qp.InputError, match="several authors"):
        qp.verify(chat.parent / "q.txt", known=chat)
    with pytest.raises(qp.InputError, match=r'no text is by "Cy".*"Bob"'):
        qp.verify(chat.parent / "q.txt", known=chat, author="Cy")


def test_one_author_is_picked_and_wordless_messages_are_counted(chat, cli):
    questioned = chat.parent / "q.txt"
    plain = qp.verify(questioned, known=[text for _, text in TALK[:2]])
    result = qp.verify(questioned, known=chat, author="ann")
    ran = cli("verify", questioned, "--known", chat, "--author", "Ann", "--json")
    assert ran.code == 0
    assert result.known_words == ran.lines[0]["known_words"] == plain.known_words
    assert counted(result.warnings) == counted(ran.lines[0]["warnings"])
    (warning,) = counted(result.warnings)
    assert "left out: 2," in warning


def test_questioned_messages(chat, cli):
    arguments = ("verify", chat, "--known", chat.parent / "q.txt", "--json")
    ran = cli(*arguments)
    assert (ran.code, len(ran.lines), len(counted(ran.err.splitlines()))) == (0, 4, 1)
    assert "--questioned-author" in cli(*arguments, "--join").err
    (line,) = cli(*arguments, "--join", "--questioned-author", "Bob").lines
    assert line["id"] == f"{chat}#5 and 1 more"


def test_messages_as_candidates_and_as_questioned_texts_of_attribution(chat, cli):
    ran = cli("attribute", chat.parent / "q.txt", "--candidates", chat, "--json")
    assert (ran.code, len(counted(ran.lines[0]["warnings"]))) == (0, 1)
    assert len(counted(qp.attribute(chat.parent / "q.txt", candidates=chat).warnings)) == 1
    write(corpus(range(2), 2, 300), chat.parent / "authors")
    ran = cli("attribute", chat, "--candidates", chat.parent / "authors", "--json")
    assert (ran.code, len(ran.lines), len(counted(ran.err.splitlines()))) == (0, 4, 1)


def test_messages_as_a_reference(chat, cli):
    known = saved(chat.parent, {"k.txt": prose(5, 0, 300)}) / "k.txt"
    ran = cli("verify", chat.parent / "q.txt", "--known", known, "--reference", chat, "--json")
    assert (ran.code, len(counted(ran.lines[0]["warnings"]))) == (0, 1)


def test_an_authors_folder_names_their_mail(tmp_path):
    texts = {
        "ann/1.eml": letter("Ann Lee <ann@example.org>", "One."),
        "ann/2.eml": letter("ann@example.org", "Two."),
        "ann/3.txt": "Three.",
        "received/1.eml": letter("Bob", "Four."),
        "received/2.eml": letter("Cy", "Five."),
        "received/3.eml": letter("Cy", "> Only quoted."),
    }
    documents = qp.read(saved(tmp_path, texts))
    assert [document.author for document in documents] == ["ann", "ann", "ann", "Bob", "Cy"]
    assert counted(documents[0].warnings)


@pytest.mark.parametrize(
    ("senders", "people"),
    [
        (["Ann Lee <a@example.org>", "A@example.org", "A. Lee <a@example.org>"], {"Ann Lee"}),
        (["Ann Lee <a@example.org>", '"Lee, Ann" <lee@example.com>'], {"Lee, Ann"}),
        (["Ann Lee <list@example.org>", "Bob Lee <list@example.org>"], {"Ann Lee", "Bob Lee"}),
    ],
)
def test_one_person_under_several_spellings(senders, people, tmp_path):
    saved(tmp_path, {f"{n}.eml": letter(who, prose(0, n, 200)) for n, who in enumerate(senders)})
    assert {document.author for document in qp.read(tmp_path)} == people
    if len(people) == 1:
        assert qp.verify(prose(0, 9, 200), known=sorted(tmp_path.iterdir())).known_words


def test_a_namesake_is_told_of_and_an_address_picks_one(tmp_path):
    talk = [("Ann <a@example.org>", prose(0, 0, 300)), ("Ann <b@example.org>", prose(1, 0, 300))]
    known = saved(tmp_path, {"a.mbox": mbox(talk)}) / "a.mbox"
    both = qp.verify(prose(0, 9, 200), known=known)
    assert any("2 addresses" in warning for warning in both.warnings)
    one = qp.verify(prose(0, 9, 200), known=known, author="a@example.org")
    assert one.known_words == qp.verify(prose(0, 9, 200), known=talk[0][1]).known_words


def test_folders_and_file_names_are_no_senders(tmp_path):
    saved(tmp_path, {"2023/a.txt": prose(0, 0, 200), "essay_1.txt": prose(0, 1, 200)})
    assert qp.verify(prose(0, 9, 200), known=tmp_path).known_words > 300


def test_a_maildir(tmp_path):
    texts = {
        "cur/1739552400.M1.host,S=90": letter("Ann", "One."),
        ".Sent/cur/1739552401.M2.host": letter("Bob", "Two."),
        "tmp/1739552402.M3.host": "Half deliv",
        "dovecot-uidlist": "3 V1 N2",
    }
    (saved(tmp_path, texts) / "new").mkdir()
    found = {(document.author, document.text) for document in qp.read(tmp_path)}
    assert found == {("Ann", "One."), ("Bob", "Two.")}


def test_a_whole_chat_is_not_filed_under_one_name(tmp_path):
    chat = saved(tmp_path, {"chat.txt": whatsapp(talk=TALK)}) / "chat.txt"
    picked = qp.tokenize({"Bob": chat})
    assert [one.text for one in picked] == [text for who, text in TALK if who == "Bob"]
    with pytest.raises(qp.InputError, match="The authors are"):
        qp.tokenize({"suspect": chat})


def test_a_large_file_is_read_as_a_small_one(chat, monkeypatch):
    expected = qp.read(chat)
    monkeypatch.setattr(files, "_LARGE_FILE", 0)
    found = qp.read(chat)
    assert found == expected
    assert [(one.sender, one.file) for one in found] == [(one.sender, one.file) for one in expected]


def test_a_letter_beside_a_chat_is_kept_and_told_of(tmp_path):
    saved(tmp_path, {"chat.txt": whatsapp(talk=TALK), "letter.txt": prose(0, 5, 300)})
    result = qp.verify(prose(0, 9, 200), known=tmp_path, author="Ann")
    texts = [TALK[0][1], TALK[1][1], prose(0, 5, 300)]
    assert result.known_words == qp.verify(prose(0, 9, 200), known=texts).known_words
    assert any("taken for Ann's" in warning for warning in result.warnings)


def test_a_maildirs_subfolders_and_the_files_beside_them_are_read(tmp_path):
    texts = {
        "new/1739552400.M1.host": letter("Ann", "One."),
        "Sent/cur/1739552401.M2.host": letter("Bob", "Two."),
        "Sent/dovecot.index.log": "3 V1 N2",
        "cy/essay.txt": "Three.",
    }
    saved(tmp_path, texts)
    for empty in ("cur", "tmp", "Sent/new", "Drafts/cur", "Drafts/new"):
        (tmp_path / empty).mkdir(parents=True)
    found = {(document.author, document.text) for document in qp.read(tmp_path)}
    assert found == {("Ann", "One."), ("Bob", "Two."), ("cy", "Three.")}
