"""An index that keeps embeddings."""

import sqlite3
from contextlib import closing

import pytest

import quillprint as qp
from quillprint.text_reuse.store import Store
from quillprint.text_reuse.transactions import FILE

GERMAN = 2


@pytest.fixture
def sources(say):
    return [qp.Document(f"s{n:03}", say(range(100 * n, 100 * n + 10))) for n in range(1, 101)]


@pytest.fixture
def text(say):
    return say([*range(10), *range(702, 707), *range(10, 15), *range(9901, 9906)], GERMAN)


def spans(result):
    return {pair.b: [(p.a, p.b, p.kind) for p in pair.passages] for pair in result}


def search(text, path):
    return qp.reuse(text, index=path, recipe="reuse-semantic")


def sql(path, statement):
    with closing(sqlite3.connect(path / FILE)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_search_embeds_only_the_query_and_reads_few_texts(
    model, sources, text, tmp_path, monkeypatch
):
    expected = spans(qp.reuse(text, sources, recipe="reuse-semantic"))
    update = qp.Index(tmp_path, "reuse-semantic").add([*sources, qp.Document("empty", " ")])
    assert update.embedded == 101 and update.model.startswith(model.name)
    model.embedded.clear()
    read, document = set(), Store.document
    monkeypatch.setattr(Store, "document", lambda *given: read.add(given[1]) or document(*given))
    result = search(text, tmp_path)
    assert spans(result) == expected and expected.keys() == {"s007", "s099"}
    assert len(model.embedded) == 25 and len(read) < 50 and not result.warnings


def test_an_index_of_format_1_is_searched_and_gains_embeddings(model, sources, text, tmp_path, cli):
    qp.Index(tmp_path).add(sources)
    before = search(text, tmp_path)
    assert "no embeddings by this model for 100" in before.warnings[0]
    assert sql(tmp_path, "PRAGMA user_version") == [(1,)]
    for embedded in 100, 0:
        (line,) = cli("index", tmp_path, "--recipe", "reuse-semantic", "--json").lines
        assert (line["documents"], line["embedded"]) == (100, embedded)
    assert spans(search(text, tmp_path)) == spans(before) != {}
    assert qp.reuse(sources[3].text, index=tmp_path)[0].b == "s004"


def test_the_default_recipe_adds_and_removes_without_losing_any(model, sources, text, tmp_path):
    qp.Index(tmp_path, "reuse-semantic").add(sources[:50])
    qp.Index(tmp_path).add(sources[50:])
    assert spans(search(text, tmp_path)).keys() == {"s007", "s099"}
    ((vectors,),) = sql(tmp_path, "SELECT content FROM vectors WHERE number = 7")
    qp.Index(tmp_path).remove("s007")
    assert vectors[:128] not in (tmp_path / FILE).read_bytes()
    assert qp.Index(tmp_path, "reuse-semantic").update().embedded == 50
    assert spans(search(text, tmp_path)).keys() == {"s099"}
    qp.Index(tmp_path).remove(qp.Index(tmp_path).ids())
    assert not search(text, tmp_path)


def test_another_models_embeddings_are_never_used(model, sources, text, tmp_path):
    other = qp.load_recipe("reuse-semantic", overrides={"detector.embedder.model": "an/other"})
    qp.Index(tmp_path, other).add(sources[:10])
    result = search(text, tmp_path)
    assert len(result) == 1 and "no embeddings by this model for 10" in result.warnings[0]
    update = qp.Index(tmp_path, "reuse-semantic").update()
    assert update.embedded == 10 and "an/other@1" in update.warnings[0]


@pytest.mark.parametrize("table", ["vectors", "graph"])
def test_damaged_embeddings_are_refused(model, sources, text, tmp_path, table):
    qp.Index(tmp_path, "reuse-semantic").add(sources[:10])
    sql(tmp_path, f"UPDATE {table} SET content = zeroblob(length(content))")
    with pytest.raises(qp.InputError, match="damaged"):
        search(text, tmp_path)
