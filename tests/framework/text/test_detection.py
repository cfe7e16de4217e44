import attrs
import pytest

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
    assert list(language_warnings([first, *others])) == [first.id]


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
