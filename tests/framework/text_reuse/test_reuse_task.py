import json

import attrs
import pytest

import quillprint as qp
from invented import prose, write
from quillprint.testing import check
from quillprint.testing.contract import ContractError
from quillprint.text_reuse.detector import Match
from quillprint_plugins.reuse import aligning_detector
from quillprint_plugins.reuse.passages import Passages

PROMPT = prose(900, 0, 60)
ESSAYS = [
    qp.Document(f"essays/{n:02}.txt", PROMPT + prose(n, 0, 200) + prose(n // 2, 1, 90) * (n < 4))
    for n in range(12)
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write([*ESSAYS, qp.Document("prompt.txt", PROMPT)], tmp_path))
    return tmp_path


def test_json_lines_are_the_python_results(cli, folder):
    ran = cli("reuse", "essays", "--json", "--common", "common.jsonl")
    result = qp.reuse(qp.read("essays"))
    assert ran.code == 0
    assert ran.lines == [pair.to_dict() for pair in sorted(result, key=lambda pair: pair.a)]
    assert [(line["a"], line["b"]) for line in ran.lines] == [
        (ESSAYS[0].id, ESSAYS[1].id),
        (ESSAYS[2].id, ESSAYS[3].id),
    ]
    assert "12 documents hold" in ran.err
    (common,) = map(json.loads, (folder / "common.jsonl").read_text().splitlines())
    assert common["documents"] == [essay.id for essay in ESSAYS]
    assert common["text"] in PROMPT
    assert cli("reuse", "essays", "--common", "common.jsonl").code == 0


def test_the_table_ends_with_a_sentence(cli, folder):
    ran = cli("reuse", "essays", "--ignore", "prompt.txt")
    assert (ran.code, ran.err) == (0, "")
    assert "1 word-for-word" in ran.out
    assert "Found 2 pairs with reuse among 12 texts." in ran.out


def test_an_unusable_file_is_named_and_the_rest_is_done(cli, folder):
    (folder / "essays/empty.txt").touch()
    ran = cli("reuse", "essays", "--json")
    assert (ran.code, len(ran.lines)) == (2, 2)
    assert "empty.txt" in ran.err


def test_a_file_given_twice_is_no_copy_of_itself(cli, folder):
    ran = cli("reuse", "essays/07.txt", "essays/07.txt", folder / "essays/07.txt", "--json")
    assert (ran.code, ran.lines) == (2, [])
    assert "is given twice, and there is nothing to compare" in ran.err


def test_a_folder_given_under_two_names_counts_once(cli, folder):
    ran = cli("reuse", folder / "essays", "essays", "--json")
    assert (ran.code, ran.lines) == (0, cli("reuse", "essays", "--json").lines)
    assert ran.err.count("is given twice") == 1
    assert "12 documents hold" in ran.err


def test_two_files_with_one_text_are_a_pair_and_one_file_on_both_sides_is_not(cli, folder):
    (folder / "twin.txt").write_text(PROMPT)
    ran = cli("reuse", "prompt.txt", "--sources", folder / "prompt.txt", "twin.txt", "--json")
    assert [line["b"] for line in ran.lines] == ["twin.txt"]
    assert "no copy of itself" in ran.err


def test_checked_texts_among_the_sources_do_not_hide_the_true_source():
    result = qp.reuse(ESSAYS, sources=[*ESSAYS, qp.Document("book", prose(77, 1, 300) + PROMPT)])
    assert sorted(pair.a for pair in result if pair.b == "book") == [e.id for e in ESSAYS]
    assert {pair.a for pair in result if pair.b != "book"} == {e.id for e in ESSAYS[:4]}


def test_an_id_that_two_texts_have_is_named():
    result = qp.reuse([qp.Document("7", prose(n, 0, 100)) for n in (1, 2)])
    assert any(note.startswith("7: different texts have this id") for note in result.warnings)


def test_common_text_is_not_read_back_as_an_essay(cli, folder):
    first = cli("reuse", "essays", "--json", "--common", "essays/common.jsonl")
    again = cli("reuse", "essays", "--json")
    assert (again.code, again.lines) == (2, first.lines)
    assert "list of common text" in again.err


def test_common_text_is_not_written_over_other_json(cli, folder):
    (folder / "mine.json").write_text(mine := '{"documents": ["one", "two"]}')
    assert cli("reuse", "essays", "--common", "mine.json").code == 2
    assert (folder / "mine.json").read_text() == mine


@pytest.mark.parametrize(
    ("swaps", "trick"),
    [(("aeop", "аеор"), "look-alike letters"), ((" ", "\u3164"), "invisible characters")],
)
def test_a_disguised_copy_is_not_called_a_translation(examples, swaps, trick):
    source = (examples / "letters/questioned.txt").read_text("utf-8")
    result = qp.reuse(source.translate(str.maketrans(*swaps)), sources=source)
    assert [passage.disguises for passage in result[0].passages] == [(trick,)]
    assert result.warnings == ()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give the texts"),
        (["prompt.txt"], "nothing to compare"),
        (["essays", "--index", "essays"], "no index here"),
        (["--pairs", "essays"], "no file `pairs`"),
        (["essays", "--common", "prompt.txt"], "goes with --ignore"),
        (["essays", "--common", "a.html", "--report", "a.html"], "a file each"),
        (["essays", "--common", "no/such.jsonl"], "folder that exists"),
        (["essays", "--sources", "essays", "--index", "x"], "not allowed with"),
    ],
)
def test_wrong_calls_are_refused(cli, folder, words, message):
    ran = cli("reuse", *words)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
    assert (folder / "prompt.txt").read_text() == PROMPT


def test_results_do_not_depend_on_order_batches_or_workers(monkeypatch):
    expected = qp.reuse(ESSAYS).to_dict()
    monkeypatch.setattr(aligning_detector, "READING_BATCH", 5000)
    monkeypatch.setattr(aligning_detector, "_ALIGNING_BATCH", 1)
    assert qp.reuse(ESSAYS[::-1], workers=qp.Workers(2)).to_dict() == expected


@pytest.mark.parametrize("recipe", ["reuse", "svdplag"])
def test_no_worker_is_sent_the_whole_corpus(recipe, monkeypatch):
    import pickle

    from quillprint_plugins.reuse import svdplag

    sent = []

    class Watched(qp.Workers):
        def map(self, work, shared, batches):
            for batch in batches:
                parcel = pickle.dumps((shared, batch))
                sent.append(sum(essay.id.encode() in parcel for essay in ESSAYS))
                yield work(*pickle.loads(parcel))

    for module in aligning_detector, svdplag:
        monkeypatch.setattr(module, "READING_BATCH", 4000)
    monkeypatch.setattr(aligning_detector, "_ALIGNING_BATCH", 1)
    assert len(qp.reuse(ESSAYS, recipe=recipe, workers=Watched())) == 2
    assert 0 < max(sent) <= 4


def test_shares_are_counted_for_a_detector_that_gives_none():
    @attrs.frozen
    class Shareless(Passages):
        def detect(self, comparison):
            return (attrs.evolve(m, shares=None) for m in Passages().detect(comparison))

    recipe = attrs.evolve(qp.load_recipe("reuse"), detector=Shareless())
    (pair,) = qp.reuse(prose(1, 0, 300) + PROMPT, PROMPT, recipe=recipe)
    assert (pair.a_share, pair.b_share) == pytest.approx((1 / 6, 1), abs=0.02)


def test_a_detector_that_swaps_its_sides_fails_the_conformance_check():
    @attrs.frozen
    class Swapping(Passages):
        """Names the source first."""

        def detect(self, comparison):
            matches = (m for m in Passages().detect(comparison) if isinstance(m, Match))
            return (Match(m.b, m.a, m.score) for m in matches)

    with pytest.raises(ContractError, match="`b` is a source"):
        check(Swapping())


def test_a_text_in_another_language_is_named(examples):
    russian = qp.Document(
        "russian", "Он не знал, что и как ему теперь делать, но было уже поздно. " * 9
    )
    (warning,) = qp.reuse([*qp.read(examples / "essays/class"), russian]).warnings
    assert 'russian is in "ru"' in warning
    assert "Translated" in warning


def test_rows_with_one_id_in_two_tables_are_two_documents(tmp_path):
    old, new = tmp_path / "old.jsonl", tmp_path / "new.jsonl"
    for table in old, new:
        table.write_text(json.dumps({"id": "1", "text": PROMPT}))
    index = qp.Index(tmp_path / "index")
    index.add(old)
    found = qp.reuse([old, new]), qp.reuse(new, old), qp.reuse(new, index=index)
    assert list(map(len, found)) == [1, 1, 1]
    assert not qp.reuse(old, index=index)
    assert index.add([old, new]).documents == 2


def test_rows_with_one_id_are_shown_with_their_tables(cli, tmp_path):
    for name, other in (("old", 1), ("new", 2)):
        rows = [{"id": "1", "text": PROMPT}, {"id": "2", "text": prose(other)}]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    page = tmp_path / "page.html"
    shown = cli("reuse", tmp_path / "old.jsonl", tmp_path / "new.jsonl", "--report", page).out
    assert shown.count("1 (old.jsonl)") == shown.count("1 (new.jsonl)") == 2
    assert "Nothing was found in 2 (" in shown
    assert "1 (old.jsonl): 100% in all" in page.read_text()
    assert "1 (new.jsonl): 100% in all" in page.read_text()


def test_one_authors_drafts_are_marked_and_come_last(cli, tmp_path):
    texts = {
        "ann/1": prose(1),
        "ann/2": prose(1),
        "bob/1": prose(2) + PROMPT,
        "cy/1": prose(3) + PROMPT,
    }
    write([qp.Document(f"{id}.txt", text) for id, text in texts.items()], tmp_path)
    assert [line["same_author"] for line in cli("reuse", tmp_path, "--json").lines] == [False, True]
    assert [pair.notes for pair in qp.reuse(tmp_path)] == [(), ("same author (ann)",)]


def test_hidden_text_is_a_disguise():
    (pair,) = qp.reuse(qp.Document("copy", PROMPT, hidden=("padding",)), PROMPT)
    assert pair.disguises == pair.passages[0].disguises == ("hidden text",)
