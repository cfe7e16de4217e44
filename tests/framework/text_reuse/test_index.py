import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

import quillprint as qp
from invented import prose, write
from quillprint.text_reuse import posting_pages, store
from quillprint.text_reuse.postings import Postings
from quillprint.text_reuse.search import Search
from quillprint_plugins.reuse.passages import Passages

TRIALS = 100
ARCHIVE = [qp.Document(f"old/{n:02}.txt", prose(n, 0, 300)) for n in range(20)]
QUERY = qp.Document("new", prose(99, 0, 99) + ARCHIVE[3].text[:600] + " " + ARCHIVE[7].text[700:])


@pytest.fixture
def index(tmp_path):
    index = qp.Index(tmp_path / "index")
    index.add(ARCHIVE)
    return index


def found(index, query=QUERY, **options):
    return [(pair.b, pair.score, pair.passages) for pair in qp.reuse(query, index=index, **options)]


def entries(index):
    with closing(sqlite3.connect(index.path / store.FILE)) as connection:
        return connection.execute("SELECT sum(length(entries)) / 8 FROM pages").fetchone()[0]


@pytest.mark.parametrize("recipe", ["reuse", "svdplag"])
def test_a_search_finds_what_the_sources_would_give(index, recipe):
    direct = [(p.b, p.score, p.passages) for p in qp.reuse(QUERY, ARCHIVE, recipe=recipe)]
    assert len(direct) == 2
    assert found(index, recipe=recipe) == direct


def test_sources_may_go_and_the_index_may_move(cli, tmp_path):
    write([*ARCHIVE, QUERY], tmp_path)
    assert cli("index", tmp_path / "a", tmp_path / "old", "--json").lines[0]["documents"] == 20
    shutil.rmtree(tmp_path / "old")
    moved = (tmp_path / "a").rename(tmp_path / "b")
    assert len(cli("reuse", tmp_path / "new", "--index", moved, "--json").lines) == 2
    ran = cli("index", moved, "--remove", tmp_path / "old/03.txt", "--list", "--json")
    assert ran.lines[0]["documents"] == len(ran.lines[0]["ids"]) == 19
    assert "19" in cli("index", moved).out


def test_adding_again_changes_nothing_and_a_changed_text_is_replaced(index):
    before = (index.path / store.FILE).read_bytes()
    assert index.add(ARCHIVE).unchanged == 20
    assert (index.path / store.FILE).read_bytes() == before
    update = index.add([qp.Document(ARCHIVE[3].id, prose(50)), qp.Document("extra", prose(51))])
    assert (update.documents, update.added, update.replaced) == (21, 1, 1)
    assert [id for id, *_ in found(index)] == [ARCHIVE[7].id]
    assert [id for id, *_ in found(index, prose(50))] == [ARCHIVE[3].id]


def test_bare_strings_do_not_replace_each_other(tmp_path):
    index = qp.Index(tmp_path)
    assert [index.add(prose(n)).documents for n in (1, 2, 1)] == [1, 2, 2]


@pytest.mark.parametrize("keys_changed", [False, True])
def test_removing_leaves_nothing_behind(index, monkeypatch, keys_changed):
    if keys_changed:
        monkeypatch.setattr(
            Passages, "fingerprints", lambda _, texts: [np.arange(9) for _ in texts]
        )
    assert index.remove(index.ids()).documents == 0
    assert entries(index) == 0
    assert b"old/" not in (index.path / store.FILE).read_bytes()
    assert found(index) == []


def test_an_indexed_text_is_no_copy_of_itself(index):
    result = qp.reuse(ARCHIVE[0], index=index)
    assert not result
    assert "no copy of itself" in result.warnings[0]


def test_a_search_reads_only_what_it_needs(index, monkeypatch):
    index.add([qp.Document(str(n), prose(n, 1, 4000)) for n in range(25)])
    read, loaded = [], []
    page, document = posting_pages.PostingPages._read, store.Store.document
    monkeypatch.setattr(
        posting_pages.PostingPages, "_read", lambda *given: read.append(0) or page(*given)
    )
    monkeypatch.setattr(
        store.Store, "document", lambda *given: loaded.append(0) or document(*given)
    )
    assert len(found(index, ARCHIVE[0].text[:120])) == 1
    assert len(read) < 25 < entries(index) / 1000 / 4
    assert len(loaded) <= 3 + 5  # Five more show the languages of the index.


def test_wrong_calls_change_nothing(index, tmp_path):
    with pytest.raises(qp.InputError, match=r'no document "03.txt".*old/03.txt'):
        index.update(add=QUERY, remove=[ARCHIVE[0].id, "03.txt"])
    with pytest.raises(qp.InputError, match="two different texts"):
        index.add([qp.Document("x", "one"), qp.Document("x", "other")])
    with pytest.raises(qp.RecipeError, match="cannot build an index"):
        qp.Index(index.path, "svdplag").add(QUERY)
    with pytest.raises(qp.RecipeError, match="was built for"):
        qp.Index(index.path, qp.load_recipe("reuse", {"tokenizer": "czech"})).add(QUERY)
    with pytest.raises(qp.InputError, match="holds other files"):
        qp.Index(tmp_path).add(QUERY)
    for call in lambda i: i.remove("x"), found, len:
        with pytest.raises(qp.InputError, match="no index here"):
            call(qp.Index(tmp_path / "missing"))
    assert not (tmp_path / "missing").exists()
    assert len(index) == 20


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 3", "has format 3"),
        ("PRAGMA application_id = 7", "not an index"),
        ("CREATE TRIGGER t AFTER INSERT ON texts BEGIN DELETE FROM pages; END", "damaged"),
        ("DELETE FROM pages WHERE first > 0", "damaged"),
        ("DELETE FROM texts", "damaged"),
        ("UPDATE documents SET id = id || 'x'", "damaged"),
        ("UPDATE state SET documents = 'many'", "damaged"),
    ],
)
def test_an_altered_index_is_refused(index, statement, message):
    with closing(sqlite3.connect(index.path / store.FILE, isolation_level=None)) as connection:
        connection.execute(statement)
    with pytest.raises(qp.InputError, match=message):
        found(index)


def test_a_damaged_index_answers_rightly_or_is_refused(index):
    file, right, draw = index.path / store.FILE, found(index), random.Random(0)
    whole, recipe, refused = file.read_bytes(), qp.load_recipe("reuse"), 0
    # Most of a page is empty; damage is aimed at the bytes that hold something.
    used = np.flatnonzero(np.frombuffer(whole, np.uint8)).tolist()
    heads = [place for place in used if place % 16384 < 120]
    for _ in range(TRIALS):
        data, place = bytearray(whole), draw.choice(draw.choice([used, heads]))
        match draw.randrange(4):
            case 0:
                del data[place:]
            case 1:
                data[place : place + 512] = draw.choice([bytes, draw.randbytes])(512)
            case _:
                data[place] ^= 1 << draw.randrange(8)
        file.write_bytes(data)
        try:
            assert found(index, recipe=recipe) == right
            qp.Index(index.path, recipe).update(QUERY, index.ids()[0])
        except qp.InputError:
            refused += 1
    assert TRIALS / 4 < refused < TRIALS


WRITER = """
import os, resource, signal, sys
import numpy as np
import quillprint as qp
from quillprint.text_reuse import posting_pages

folder, fate = sys.argv[1:]
words = np.random.default_rng(0).integers(10**6, size=(40, 10_000)).astype(str)
texts = [qp.Document(f"old/{n:02}.txt", " ".join(own)) for n, own in enumerate(words)]
if fate == "killed":
    pages = posting_pages.PostingPages
    add = pages.add
    pages.add = lambda *given: (add(*given), os.kill(os.getpid(), signal.SIGKILL))
else:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
try:
    qp.Index(folder).add(texts)
except qp.InputError as error:
    sys.exit(str(error))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
@pytest.mark.parametrize(("fate", "existed"), [("killed", True), ("killed", False), ("full", True)])
def test_a_killed_writer_or_a_full_disk_leaves_the_last_state(index, fate, existed):
    right, before = found(index), (index.path / store.FILE).read_bytes()
    if not existed:
        shutil.rmtree(index.path)
    ran = subprocess.run([sys.executable, "-c", WRITER, index.path, fate], capture_output=True)
    if fate == "killed":
        assert ran.returncode == -9
        assert (index.path / store.FILE).stat().st_size > len(before), "it had begun to write"
    else:
        assert b"may be full" in ran.stderr
    if not existed:
        with pytest.raises(qp.InputError, match="no index here"):
            found(index)
        index.add(ARCHIVE)
    assert found(index) == right
    assert index.add(QUERY).documents == 21


def test_writers_take_turns(tmp_path):
    index = qp.Index(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        sizes = [update.documents for update in pool.map(index.add, ARCHIVE[:12])]
    assert sorted(sizes) == list(range(1, 13))
    assert len(found(index)) == 2


def test_a_writer_that_waits_too_long_says_so(index, monkeypatch):
    monkeypatch.setattr("quillprint.text_reuse.transactions.SECONDS_TO_WAIT", 0.01)
    with store.writing(index.path, ""), pytest.raises(qp.InputError, match="busy"):
        index.add(QUERY)


def test_pages_hold_what_a_plain_set_would(tmp_path, monkeypatch):
    monkeypatch.setattr(posting_pages, "_MOST_ENTRIES", 5)
    draw, expected = np.random.default_rng(0), set()
    keys = np.array([*range(12), 2**Postings.KEY_BITS - 1])
    with store.writing(tmp_path, "") as opened:
        for holder in range(30):
            some = Postings.of([holder % 12], [draw.choice(keys, 8)])
            if holder % 3:
                opened.pages.add(some)
                expected |= set(some.entries.tolist())
            else:
                assert opened.pages.remove(some) == len(expected & set(some.entries.tolist()))
                expected -= set(some.entries.tolist())
            wanted = sorted(e for e in expected if e >> Postings.HOLDER_BITS in keys[::2])
            assert opened.postings(keys[::2]).entries.tolist() == wanted


def test_keys_are_those_that_stored_indexes_hold():
    """If this fails, the detector's `scheme` must change."""
    document = qp.Document("", "Ten příliš Žluťoučký конь 說話很快的人 ran, 12 miles.")
    recipe = qp.load_recipe("reuse")
    (keys,) = recipe.detector.fingerprints(
        recipe.language_of([document]).tokenizer.tokenize([document])
    )
    assert (recipe.detector.scheme, keys.tolist()) == (
        "phrases 2",
        [
            485865593592,
            494710718272,
            118102065110,
            11846163852,
            385180239465,
            460981336767,
            472605348742,
        ],
    )


@pytest.mark.parametrize("text", [b"CREATE TABLE pages", b"tablepages", b"phrases 2", b"old/03"])
def test_bytes_that_are_no_text_are_damage(index, text):
    file = index.path / store.FILE
    file.write_bytes(file.read_bytes().replace(text, text[:-5] + b"\xff" + text[-4:]))
    with pytest.raises(qp.InputError, match="damaged"):
        found(index)


def test_a_file_under_another_spelling_of_its_path_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(write(ARCHIVE[:3], tmp_path))
    index = qp.Index("index")
    assert index.add(qp.read("old", tmp_path / "old")).documents == 3
    update = index.add(qp.read(tmp_path / "old"))
    assert (update.documents, update.added, update.unchanged) == (3, 0, 3)
    shutil.copy("old/00.txt", "twin.txt")
    assert index.add(qp.read("twin.txt")).added == 1


def test_only_the_same_file_or_a_wish_replaces_a_text(tmp_path, monkeypatch):
    index = qp.Index(tmp_path / "index")

    def add(year, seed, **options):
        monkeypatch.chdir(write([qp.Document("ann.txt", prose(seed))], tmp_path / year))
        update = index.add(qp.read("ann.txt"), **options)
        return update.documents, update.replaced

    assert [add("2025", 1), add("2026", 2), add("2026", 2)] == [(1, 0), (2, 0), (2, 0)]
    assert add("2026", 3) == (2, 1)
    assert [len(found(index, prose(seed))) for seed in (1, 2, 3)] == [1, 0, 1]
    assert add("2027", 4, replace=True) == (2, 1)


@pytest.mark.parametrize("writable", [True, False])
def test_an_index_of_another_revision_renews_itself(tmp_path, monkeypatch, writable):
    index = qp.Index(tmp_path)
    with monkeypatch.context() as earlier:
        earlier.setattr(Passages, "scheme", "phrases 0")
        earlier.setattr(Passages, "fingerprints", lambda _, texts: [np.arange(9) for _ in texts])
        index.add(ARCHIVE)
    if not writable:
        connect = sqlite3.connect
        monkeypatch.setattr(
            sqlite3, "connect", lambda path, **kw: connect(f"file:{path}?mode=ro", uri=True, **kw)
        )
    assert [id for id, *_ in found(index)] == [pair.b for pair in qp.reuse(QUERY, ARCHIVE)]
    assert (entries(index) > 9 * 20) == writable


def test_a_waiting_writer_says_so_and_can_be_interrupted(index):
    def interrupt(message):
        raise KeyboardInterrupt(message)

    with store.reading(index.path), pytest.raises(KeyboardInterrupt, match="waiting"):
        qp.Index(index.path, on_wait=interrupt).add(QUERY)
    assert len(index) == 20


def test_a_search_that_is_read_slowly_does_not_block_a_writer(index, monkeypatch):
    monkeypatch.setattr("quillprint.text_reuse.transactions.SECONDS_TO_WAIT", 0.01)
    pairs = Search.of(qp.load_recipe("reuse"), [QUERY], ()).against(index.path).pairs()
    next(pairs)
    assert index.add(QUERY).added == 1
