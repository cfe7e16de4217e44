import subprocess
import sys

import pytest

import quillprint as qp
from invented import tokenize
from parallel import corpora, spliced_copies_found
from passages import PASSAGES, SERVED, cut, words
from quillprint.text.detection import installed_languages
from quillprint_plugins.languages import russian, russian_syntax
from quillprint_plugins.languages.chinese import Chinese
from quillprint_plugins.languages.generic import Generic
from treebanks import GENERIC_TARGETS, TARGETS, f1, scores, treebank


@pytest.mark.parametrize("name", TARGETS)
def test_words_and_sentences_match_the_treebank(data, name):
    found = scores(installed_languages()[name[:2]], treebank(data, name))
    assert found[0] >= TARGETS[name][0]
    assert found[1] >= TARGETS[name][1]


@pytest.mark.parametrize("name", GENERIC_TARGETS)
def test_the_generic_tokenizer_finds_words_without_spaces(data, name):
    assert scores(Generic(), treebank(data, name))[0] >= GENERIC_TARGETS[name]


def test_a_spliced_copy_is_found_in_every_language(data):
    found = {name: spliced_copies_found(texts, 3) for name, texts in corpora(data).items()}
    assert found == dict.fromkeys(found, 3)


@pytest.mark.parametrize(
    ("code", "text", "lemmas"),
    [
        ("cs", "Ženy byly doma", "žena být doma"),
        ("en", "Children were running", "child be run"),
        ("ru", "Дети шли к ёлкам", "ребенок идти к елка"),
        ("tr", "Işıklar evlerde", "ışık ev"),
    ],
)
def test_lemmas(code, text, lemmas):
    assert cut(text, code).words("lemma").strings() == lemmas.split()


@pytest.mark.parametrize(
    ("code", "text", "classes"),
    [
        ("en", "She sat on 2 chairs.", "PRON CONTENT ADP NUM CONTENT PUNCT"),
        ("ru", "Иван и я читали новую книгу.", "PROPN CCONJ PRON VERB ADJ NOUN PUNCT"),
        ("zh", "我們在北京學習歷史。", "PRON ADP PROPN VERB NOUN PUNCT"),
    ],
)
def test_word_classes(code, text, classes):
    assert cut(text, code).layer("class").strings() == classes.split()


@pytest.mark.parametrize("code", SERVED)
def test_a_listed_function_word_is_one_token_and_is_not_foreign(code):
    tokenizer = installed_languages()[code]
    listed = tokenizer.word_list("function_words")
    assert cut("; ".join(listed), code).words().strings() == list(listed)
    if "foreign_words" in tokenizer.offers:
        assert not set(listed) & set(tokenizer.word_list("foreign_words"))


def test_traditional_chinese_is_cut_and_counted_as_simplified():
    traditional = "他們看著這個著名的實驗，覺得很驚訝。"
    assert words(traditional) == words("他们看着这个著名的实验，觉得很惊讶。")
    assert cut(traditional).words("form").strings()[0] == "他們"
    assert {"这", "个", "著名"} <= set(words(traditional))


def test_classical_chinese_by_characters():
    (tokens,) = tokenize("學而時習之，不亦說乎？", tokenizer=Chinese(segment=False))
    listed = tokens.lexicon.listed("classical_function_words")[tokens.ids]
    assert tokens.layer("lower")[listed].strings() == list("而之不亦乎")


def test_words_alone_load_no_dictionary():
    script = (
        "import sys; from passages import *\n"
        "[cut(PASSAGES[code]).sentences for code in ('cs', 'en', 'ru', 'tr')]\n"
        "print({'simplemma', 'pymorphy3', 'rjieba', 'opencc', 'slovnet'} & set(sys.modules))"
    )
    folder = sys.modules["passages"].__file__.removesuffix("passages.py")
    ran = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert ran.stdout == "set()\n", ran.stderr


def test_russian_syntax():
    pytest.importorskip("slovnet")
    tokens = cut("Шёл дождь. Старый перевозчик открыл дверь.")
    second = tokens.split(tokens.sentences)[1].syntax
    assert second.relations.strings() == ["amod", "nsubj", "root", "obj", "punct"]
    assert second.heads.tolist() == [4, 5, -1, 5, 5]
    assert "Case=Nom" in second.morphology.strings()[1]
    assert len(cut("", "ru").syntax.heads) == 0


@pytest.mark.parametrize("batch", [1, 1000])
def test_russian_syntax_is_what_slovnet_gives_for_each_sentence(monkeypatch, batch):
    slovnet = pytest.importorskip("slovnet")
    monkeypatch.setattr(russian_syntax, "_BATCH", batch)
    tagger, parser = (slovnet.api.API(model, 1) for model in russian_syntax._models())
    tokens = cut(
        "Шёл дождь. Ночь\n\nСтарый перевозчик открыл дверь, и Анна Петровна вошла в дом. "
        "Кто там? В 1912 году глокая куздра читала Times!"
    )
    parts = tokens.split(tokens.sentences)
    for first, part in zip(tokens.sentences, parts, strict=False):
        words, found = part.layer("form").strings(), part.syntax
        tags, arcs = tagger(words).tokens, parser(words).tokens
        heads = [-1 if a.head_id in ("0", a.id) else first + int(a.head_id) - 1 for a in arcs]
        assert found.heads.tolist() == heads
        assert found.relations.strings() == [arc.rel for arc in arcs]
        assert found.classes.strings() == [tag.pos for tag in tags]
        assert found.morphology.strings() == [
            "|".join(map("=".join, sorted(tag.feats.items()))) or "_" for tag in tags
        ]


def test_russian_subjects_match_the_treebank(data):
    pytest.importorskip("slovnet")
    gold = treebank(data, "ru_gsd")
    tokens = cut(gold.text[:20_000])

    def subjects(starts, syntax):
        pairs = zip(starts.tolist(), syntax.relations.strings(), strict=True)
        return [start for start, name in pairs if name.startswith("nsubj") and start < 20_000]

    right = subjects(gold.annotation.starts, gold.annotation.syntax)
    assert f1(subjects(tokens.starts, tokens.syntax), right) > 0.78


def test_without_the_extra_syntax_is_not_offered(monkeypatch):
    monkeypatch.setattr(russian, "_has_parser", lambda: False)
    assert "syntax" not in russian.Russian().offers
    assert ".[syntax]" in russian.Russian().advice("syntax")
    with pytest.raises(qp.RecipeError, match="CoNLL-U"):
        _ = cut(PASSAGES["cs"]).syntax
