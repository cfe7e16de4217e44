from itertools import combinations

import attrs
import pytest

import parallel
import quillprint as qp
from passages import PASSAGES, SERVED, cut
from quillprint.text import detection
from quillprint.text.detection import (
    detect_language,
    language_conflict,
    language_warnings,
    main_language,
)
from quillprint.text.tokenizer import Tokenizer
from quillprint_plugins.languages.generic import Generic


def document(code, times=1, name=None):
    return qp.Document(name or code, " ".join([PASSAGES[code]] * times))


@pytest.mark.parametrize("times", [1, 60])
@pytest.mark.parametrize("code", PASSAGES)
def test_a_neighbour_gets_the_generic_tokenizer(code, times):
    tokenizer = cut(document(code, times).text).lexicon.tokenizer
    assert tokenizer.language == code if code in SERVED else tokenizer == Generic()


@pytest.mark.parametrize("code", SERVED)
def test_capitals_and_a_foreign_preface_do_not_mislead(code):
    assert detect_language(qp.Document("", PASSAGES[code].upper())).code == code
    assert detect_language(qp.Document("", f"{PASSAGES['de']} {PASSAGES[code] * 60}")).code == code


@pytest.mark.parametrize("text", ["", " \n", "12 345 ...", "zzz"])
def test_no_language_is_found_in_nothing(text):
    assert detect_language(qp.Document("", text)).code is None


def test_most_texts_decide_in_any_order():
    texts = [document(code, times) for code in ("cs", "cs", "en") for times in range(1, 25)]
    assert main_language(texts) == main_language(texts[::-1]) == "cs"
    assert main_language([document("cs"), document("en")]) is None


def test_texts_too_short_to_tell_decide_together():
    assert main_language([qp.Document(word, word) for word in PASSAGES["ru"].split()]) == "ru"


@pytest.mark.parametrize("pair", ["cs en", "cs sk", "ru uk", "zh ja", "de nl", "de bg"])
def test_different_languages_are_named(pair):
    first, second = (document(code, 12, f"{code}.txt") for code in pair.split())
    assert first.id in language_conflict(first, [first, second])
    assert second.id in language_conflict(first, [first, second])
    assert language_conflict(second, [second]) is None
    others = [document(pair[3:], times, str(times)) for times in (12, 13, 14)]
    assert list(language_warnings([first, *others])) == [first]


def test_a_text_too_short_to_tell_is_not_called_foreign():
    assert language_conflict(qp.Document("note", "Meeting Tuesday, noon"), [document("en")]) is None


@pytest.mark.parametrize(
    ("code", "listed"),
    [("pl", "kiedy nad już nie było nam że w go i na się tylko"), ("ja", "は に の と もう とき")],
)
def test_a_third_partys_language_takes_part(code, listed, tmp_path, monkeypatch):
    (tmp_path / "function_words.txt").write_text(listed, "utf-8")

    @attrs.frozen
    class Added(Tokenizer):
        language = code
        word_lists = tmp_path

    @attrs.frozen
    class Broken(Tokenizer):
        def recognize(self, sample):
            raise RuntimeError

    languages = detection.installed_languages() | {code: Added(), "xx": Broken()}
    monkeypatch.setattr(detection, "installed_languages", lambda: languages)
    codes = [code, *SERVED]
    assert [detect_language(document(each)).code for each in codes] == codes


@pytest.mark.parametrize("folder", ["cs", "de", "en", "ru", "zh"])
def test_every_novel_is_found_and_none_is_called_foreign(data, folder):
    paths = (data / "authors" / folder).glob("*/*")
    novels = [qp.Document(str(path), path.read_text("utf-8")) for path in paths]
    assert {detect_language(n).code for n in novels} == {folder if folder in SERVED else None}
    assert language_warnings(novels) == {}


MESSAGES = (
    "ok la u go 1st, i take da bus. wat time u reach? im still in sch la, ü wan eat wif us? "
    "haha dun worry la, da exam over liao. call me wen ü r home k, got smth 2 tell ü. "
)


def test_text_messages_are_english():
    messages = qp.Document("messages", MESSAGES * 8)
    assert detect_language(messages).code == "en"
    assert language_conflict(messages, [document("en", 12)]) is None
    assert language_conflict(messages, [document("nl", 12)])


def test_a_text_with_few_function_words_is_not_called_foreign():
    notes = qp.Document("notes", "buy milk, eggs, fresh bread and cheese tomorrow " * 40)
    assert detect_language(notes).code is None
    assert language_conflict(notes, [document("en", 12)]) is None
    assert language_conflict(notes, [document("cs", 12)])


def test_hardly_any_senders_messages_are_called_foreign(data):
    senders = {}
    for message in qp.read(data / "messages" / "en-sms.jsonl"):
        senders.setdefault(message.author, []).extend(message.text.split())
    texts = [" ".join(w[i : i + 300]) for w in senders.values() for i in range(0, 1500, 300)]
    english = detect_language(document("en", 12))
    foreign = [t for t in texts if detect_language(qp.Document("", t)).differs_from(english)]
    # One sender writes half in Hindi.
    assert len(foreign) <= 0.01 * len(texts)


def test_each_parallel_corpus_is_one_language_and_unrelated_ones_differ(data):
    corpora = parallel.corpora(data)
    assert [name for name, texts in corpora.items() if language_warnings(texts)] == []
    longest = {name: max(texts, key=lambda t: len(t.text)) for name, texts in corpora.items()}
    guesses = {name: detect_language(text) for name, text in longest.items()}
    alike = {(a, b) for a, b in combinations(guesses, 2) if not guesses[a].differs_from(guesses[b])}
    relatives = [{"fra", "ita", "por", "spa"}, {"pol", "slk"}]
    assert [pair for pair in alike if not any(set(pair) <= group for group in relatives)] == []


def test_texts_with_one_id_are_told_apart():
    texts = [document(code, times, "1") for code, times in (("cs", 3), ("en", 3), ("en", 4))]
    assert list(language_warnings(texts)) == texts[:1]
    assert [len(d.warnings) for d in qp.extract_features(texts).documents] == [1, 0, 0]


def test_a_fitted_recipe_calls_foreign_what_is_not_in_its_own_language():
    english = [qp.Document(str(n), PASSAGES["en"] * 3 + " and so on" * n) for n in range(3)]
    fitted = qp.load_recipe("features").fit(english)
    texts = [document("en", 3), document("cs", 3), document("cs", 4, "second")]
    assert [len(d.warnings) for d in fitted.extract(texts).documents] == [0, 1, 1]


def test_a_language_without_a_tokenizer_is_not_ruled_out_by_its_own_texts():
    guess = detect_language(document("nl", 12))
    assert (guess.rules_out("nl"), guess.rules_out("ru")) == (False, True)
