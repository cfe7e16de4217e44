"""The semantic detector, with a made-up model."""

import itertools
import json
import random
import sys

import pytest

import quillprint as qp
from quillprint.testing import check, check_plugin, running
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.embeddings import Embeddings
from quillprint_plugins.features.sentence_units import spelt_out, units_of
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.reuse.semantic.detector import Semantic
from quillprint_plugins.reuse.semantic.scoring import TRANSLATION, Link, chains

OTHER_WORDS, GERMAN = 1, 2


def found(texts, sources=None, **options):
    return qp.reuse(texts, sources, recipe="reuse-semantic", **options)


@pytest.fixture
def sources(say):
    return [qp.Document(f"s{n:02}", say(range(100 * n, 100 * n + 30))) for n in range(1, 41)]


@pytest.mark.parametrize(("style", "kind"), [(GERMAN, "translated"), (OTHER_WORDS, "paraphrased")])
@pytest.mark.parametrize("count", [1, 40])
def test_a_copy_is_found_with_its_sentences(model, say, sources, style, kind, count):
    copy = say(range(110, 115), style)
    text = f"{say(range(10), style)} {copy} {say(range(10, 20), style)}"
    assert not qp.reuse(text, sources[:count])
    (pair,) = result = found(text, sources[:count])
    (passage,) = pair.passages
    assert (pair.b, passage.kind) == ("s01", kind)
    assert pair.texts(passage) == (copy, say(range(110, 115)))
    assert [pair.texts(sentence) for sentence in passage.sentences] == [
        (say([n], style), say([n])) for n in range(110, 115)
    ]
    assert pair.score == pytest.approx(5 / 25) and pair.b_share == pytest.approx(5 / 30)
    assert not result.warnings


def test_few_sentences_are_embedded_and_none_twice(model, say, sources):
    texts = [say([*range(n, n + 20), *range(110, 115)], GERMAN) for n in (0, 20)]
    assert len(found(texts, sources)) == 2
    assert len(model.embedded) == len(set(model.embedded)) < 0.2 * 40 * 30


def test_sources_in_the_texts_own_language_do_not_hide_a_translation(model, say, sources):
    text = say([*range(10), *range(110, 115), *range(10, 20)], GERMAN)
    own = [qp.Document(f"own{n}", f"{text} {say([9000 + n], GERMAN)}") for n in range(15)]
    assert "s01" in {pair.b for pair in found(text, [*own, *sources])}


def test_a_short_paraphrase_is_found_in_long_texts_too(model, say):
    text = f"{say(range(100, 150))} {say(range(50, 54), OTHER_WORDS)} {say(range(150, 200))}"
    (pair,) = found(text, say(range(100)))
    (passage,) = pair.passages
    assert say(range(50, 54)) in pair.texts(passage)[1]


def test_a_long_translation_is_one_passage(model, say):
    (pair,) = found(say(range(300), GERMAN), say(range(-50, 0)) + " " + say(range(300)))
    assert [len(passage.sentences) for passage in pair.passages] == [300]


def test_joined_sentences_and_passages_in_another_order_are_aligned(model, say):
    joined = say([1], GERMAN)[:-1] + " und der " + say([2], GERMAN)
    text = " ".join([say(range(20, 25), GERMAN), say([0], GERMAN), joined, say([3, 4], GERMAN)])
    (pair,) = found(text, say(range(30)))
    assert [pair.texts(p)[1] for p in pair.passages] == [say(range(20, 25)), say(range(5))]
    assert pair.texts(pair.passages[1].sentences[1]) == (joined, say([1, 2]))


def test_words_and_meaning_give_one_pair(model, say):
    text = f"{say(range(5))} {say(range(50, 55))} {say(range(20, 26), OTHER_WORDS)}"
    (pair,) = found(text, say(range(30)))
    assert [(p.kind, pair.texts(p)[1]) for p in pair.passages] == [
        ("verbatim", say(range(5))),
        ("paraphrased", say(range(20, 26))),
    ]
    assert pair.a_share == pytest.approx(11 / 16)


def test_a_verbatim_copy_does_not_carry_a_faintly_similar_neighbour(model, say):
    half_alike = " ".join(say([6], OTHER_WORDS).split()[:19]) + " " + say([99], OTHER_WORDS).lower()
    (pair,) = found(f"{say(range(6))} {half_alike}", say(range(30)))
    assert not any(passage.sentences for passage in pair.passages)


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_peers_are_named_in_the_order_of_their_ids(model, say, names):
    texts = dict(zip(names, (say(range(6), GERMAN), say(range(30))), strict=True))
    (pair,) = found([qp.Document(*item) for item in texts.items()])
    assert (pair.a, pair.b) == ("a", "b")
    wordings = dict(zip("ab", pair.texts(pair.passages[0].sentences[0]), strict=True))
    assert (wordings[names[0]], wordings[names[1]]) == (say([0], GERMAN), say([0]))
    assert pair.score == pytest.approx(1)


def test_a_whole_class_that_translated_one_source_is_found(model, say, sources):
    texts = [say([*range(9000 + 9 * n, 9009 + 9 * n), *range(110, 115)], GERMAN) for n in range(30)]
    assert [pair.b for pair in found(texts, sources[:5])] == ["s01"] * 30


def test_a_template_makes_no_pair_in_any_wording(model, say):
    texts = [say([*range(6), *range(10, 20)], GERMAN), say([*range(6), *range(30, 40)], 1)]
    assert len(found(texts)) == 1
    assert not found(texts, ignore=say(range(6)))


def test_a_quotation_is_marked_and_can_be_left_out(model, say):
    text = f"{say(range(50, 55), GERMAN)} „{say(range(5), GERMAN)}“ {say(range(60, 65), GERMAN)}"
    assert found(text, say(range(30)))[0].passages[0].a_quoted
    assert not found(text, say(range(30)), overrides={"detector.quotations": False})


def test_only_listed_pairs_are_aligned(model, say):
    a, b = (qp.Document(f"t{n}", say(range(n, n + 8), GERMAN)) for n in (0, 20))
    one, two = (qp.Document(f"s{n}", say(range(n, n + 8))) for n in (0, 20))
    pairs = qp.align([(a, one), (a, two), (b, one)], recipe="reuse-semantic")
    assert [(pair.a, pair.b) for pair in pairs] == [("t0", "s0")]


def test_the_best_chain_is_the_best_of_all_subsets():
    def evidence(links):
        total = sum(link.evidence for link in links)
        for x, y in itertools.pairwise(links):
            gaps = y.a_first - x.a_end, y.b_first - x.b_end
            if min(gaps) < 0:
                return 0
            total -= TRANSLATION.skips[0] * gaps[0] + TRANSLATION.skips[1] * gaps[1]
        return total

    draw = random.Random(0)
    for _ in range(30):
        places = [(draw.randrange(7), draw.randrange(7), draw.randrange(3)) for _ in range(9)]
        links = sorted(
            Link(i, i + 1 + (k == 1), j, j + 1 + (k == 2), 0, draw.random() / 4)
            for i, j, k in places
        )
        subsets = (s for size in range(1, 8) for s in itertools.combinations(links, size))
        assert chains(links, TRANSLATION)[0].evidence == pytest.approx(max(map(evidence, subsets)))


@pytest.mark.parametrize("text", ["word, and more " * 200, "字" * 500, "ภาษาไทย " * 200])
def test_a_text_without_full_stops_is_cut_into_pieces(text):
    (tokens,) = Generic().tokenize([qp.Document("", text)])
    bounds, sizes = units_of(tokens)
    assert sizes.min() > 0 and sizes.max() <= 360
    assert "".join("".join(spelt_out(tokens, bounds)).split()) == "".join(text.split())


def test_the_components_keep_their_contracts(model):
    check(Embeddings)
    check(Semantic(embedder=Characters(n=(4,), top=2000)))


def test_explore_takes_the_embedder(model, say):
    texts = [qp.Document(f"{n}{s}", say(range(n, n + 9), s)) for n in (0, 20, 40) for s in (0, 2)]
    result = qp.explore(texts, overrides={"features": {"use": "embeddings"}})
    assert [place.nearest for place in result.placements] == [
        "02",
        "00",
        "202",
        "200",
        "402",
        "400",
    ]


def test_evaluate_reads_pairs_and_passages_from_json_lines(model, say, tmp_path, cli):
    copy, source = say(range(4), GERMAN), say(range(8))
    for name, text in (("documents/a.txt", copy), ("sources/s.txt", source)):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, "utf-8")
    passage = {"a": [0, len(copy)], "b": [0, len(source)]}
    truth = tmp_path / "truth.jsonl"
    truth.write_text(json.dumps({"a": "a.txt", "b": "s.txt", "passages": [passage]}))
    metrics = cli("evaluate", tmp_path, "--recipe", "reuse-semantic", "--json").lines[0]["metrics"]
    assert metrics["f1"] == metrics["passage_precision"] == 1
    recall = (len(copy) + len(say(range(4)))) / (len(copy) + len(source))
    assert metrics["passage_recall"] == pytest.approx(recall)
    truth.write_text('\n{"a": "a.txt", "b": "s.txt", "passages": [{"a": [5, 2], "b": [0, 1]}]}')
    ran = cli("evaluate", tmp_path, "--recipe", "reuse")
    assert ran.code == 2 and "line 2: must be a JSON object" in ran.err


def test_the_default_points_to_the_recipe_where_languages_differ(cli, examples, tmp_path):
    text, archive = examples / "essays/abroad/jana.txt", examples / "essays/archive"
    cli("index", tmp_path / "index", archive)
    for against in ("--sources", archive), ("--index", tmp_path / "index"):
        assert "--recipe reuse-semantic" in " ".join(cli("reuse", text, *against).err.split())
    many = [f"{(archive / 'town-history.txt').read_text()} {n}" for n in range(600)]
    assert any("reuse-semantic" in warning for warning in qp.reuse(text, many).warnings)


def test_without_the_extra_one_message_says_what_to_do(cli, examples, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    ran = cli("reuse", examples / "essays/class", "--recipe", "reuse-semantic")
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.count('".[semantic]"') == 1 and "Traceback" not in ran.err


def test_the_kit_says_what_it_could_not_check(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    check_entry = running.check_entry
    monkeypatch.setattr(
        running, "check_entry", lambda entry: entry.name == "semantic" and check_entry(entry)
    )
    with pytest.warns(UserWarning, match=r"semantic was not checked.*\[semantic\]"):
        assert "reuse detector semantic" not in check_plugin("quillprint")
