"""Tokenizers that write `analyze` or `spans` get one document at a time, and are checked."""

import re
import textwrap
import unicodedata
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from passages import PASSAGES
from quillprint.testing import ContractError, check
from quillprint.text.corpus import Corpus
from quillprint.text.slicing import join
from quillprint.text.tokenizer import Token, Tokenizer

ROOT = Path(__file__).parents[3]


@attrs.frozen
class AfterThe(Tokenizer):
    """A word is a noun after "the", and depends on the word before it."""

    def analyze(self, text):
        before = None
        for place, word in enumerate(re.finditer(r"\w+|\S", text)):
            word_class = "NOUN" if before == "the" else "VERB"
            head = place - 1 if place else None
            yield Token(*word.span(), word_class=word_class, head=head, relation="dep")
            before = word[0].lower()


@attrs.frozen
class Spaces(Tokenizer):
    """Words between spaces."""

    def spans(self, text, codes):
        assert len(text) == len(codes)
        found = [word.span() for word in re.finditer(r"\S+", text)]
        return [start for start, _ in found], [end for _, end in found]


def yielding(*tokens):
    @attrs.frozen
    class Fixed(Tokenizer):
        """The same tokens for any text."""

        def analyze(self, text):
            return tokens

    return Fixed()


def cut(tokenizer, *texts):
    return tokenizer.tokenize([qp.Document(f"text-{n}", text) for n, text in enumerate(texts)])


def given_text(text):
    """Return the text that `analyze` gets for a document."""
    seen = []

    @attrs.frozen
    class Listening(Tokenizer):
        def analyze(self, text):
            seen.append(text)
            return ()

    cut(Listening(), text)
    return seen[-1]


def test_classes_depend_on_context_in_parts_and_joined_texts():
    first, second = cut(AfterThe(), "Walk the walk", "walk on")
    assert first.words("class").strings() == ["VERB", "VERB", "NOUN"]
    assert first[2:].layer("class").strings() == ["NOUN"]
    assert first.layer("lemma").strings() == ["walk", "the", "walk"]
    joined = join([first[1:], second])
    assert joined.layer("class").strings() == ["VERB", "NOUN", "VERB", "VERB"]
    assert joined.syntax.heads.tolist() == [-1, 0, -1, 2]


def test_it_offers_what_it_yields():
    assert AfterThe().offers == {"class", "syntax"}
    assert yielding(Token(0, 1, lemma="a")).offers == {"lemma"}
    assert yielding(Token(0, 1)).offers == set()


@pytest.mark.parametrize("tokenizer", [AfterThe(), Spaces()])
def test_documents_never_share_a_token(tokenizer):
    texts = cut(tokenizer, "one two", "", "three\0four", "five")
    assert [text.words().strings() for text in texts] == [
        ["one", "two"],
        [],
        ["three", "four"],
        ["five"],
    ]
    check(tokenizer)


def test_spans_gets_a_long_text_whole():
    @attrs.frozen
    class Whole(Tokenizer):
        def spans(self, text, codes):
            return np.array([0]), np.array([len(text)])

    assert len(cut(Whole(), "word " * 200_000)[0]) == 1


@pytest.mark.parametrize(
    "spans", [([0], [9]), ([-1], [2]), ([0, 1], [2, 3]), ([1], [1]), ([0], [1, 2]), ([0.0], [1.0])]
)
def test_wrong_spans_are_refused(spans):
    @attrs.frozen
    class Wrong(Tokenizer):
        def spans(self, text, codes):
            return spans

    with pytest.raises(qp.PluginError, match=r"Wrong\.spans must return"):
        cut(Wrong(), "one", "and another text")


@pytest.mark.parametrize(
    ("tokens", "duty"),
    [
        ([Token(0, 8)], "within the 7 characters"),
        ([Token(4, 7), Token(0, 3)], "in order"),
        ([Token(0, 3), Token(2, 7)], "not overlap"),
        ([Token(0.0, 3)], "integers"),
        ([Token(0, 3, head=1)], "`head` must be"),
        ([Token(0, 3, word_class=92)], "strings"),
        (["one"], "instances of"),
    ],
)
def test_wrong_tokens_are_refused(tokens, duty):
    with pytest.raises(qp.PluginError, match=rf"text-0: Fixed\.analyze yielded .*{duty}"):
        cut(yielding(*tokens), "one two")


def test_white_space_is_dropped_and_heads_follow():
    tokens = Token(0, 1), Token(1, 5, head=2, relation="dep"), Token(5, 8, head=2, relation="root")
    (text,) = cut(yielding(*tokens), " one two")
    assert (text.starts.tolist(), text.ends.tolist()) == ([1, 5], [4, 8])
    assert text.syntax.heads.tolist() == [1, -1]


def test_the_kit_checks_annotations_in_context():
    @attrs.frozen
    class Circular(AfterThe):
        """Its own tags, and a circle of heads."""

        def analyze(self, text):
            tokens = list(super().analyze(text))
            return [
                t._replace(word_class="NN", head=(n - 1) % len(tokens))
                for n, t in enumerate(tokens)
            ]

    with pytest.raises(ContractError, match=r"(?s)Universal Dependencies.*lead to a root"):
        check(Circular)


@pytest.mark.parametrize("code", ["en", "cs", "ja"])
def test_the_library_sees_no_typesetting(code):
    plain = f"{PASSAGES[code] * 4}\n\n{PASSAGES[code] * 4}"
    lines = (textwrap.fill(part, 25 if code == "ja" else 60) for part in plain.split("\n\n"))
    typeset = unicodedata.normalize("NFD", "\n\n".join(lines)).replace("\n", "\r\n")
    assert given_text(plain) == plain
    assert given_text(typeset.replace("ri", "r\xadi")) == plain


def test_offsets_point_into_the_document():
    text = "cafe\u0301 of\xad\r\nfice \u1112\u1161\u11ab\u200b x"
    (tokens,) = cut(AfterThe(), text)
    written = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert written == ["cafe\u0301", "of\xad\r\nfice", "\u1112\u1161\u11ab", "x"]
    assert tokens.words().strings() == ["café", "office", "한", "x"]


def test_the_library_sees_no_gutenberg_licence():
    marks = (f"*** {mark} OF THE PROJECT GUTENBERG EBOOK X ***" for mark in ("START", "END"))
    text = "The Project Gutenberg eBook of X\n\n{}\n\nOwn words.\n\n{}\n\nLicence".format(*marks)
    assert given_text(text).strip() == "Own words."


@given(st.text(st.sampled_from("ab-か. \n\r\0\xad\u200b\u200d\u0301\u3099\u064e\ud800\u2028")))
def test_any_text_gives_ordered_tokens_with_all_its_letters(text):
    (tokens,) = cut(AfterThe(), text)
    assert (tokens.starts[1:] >= tokens.ends[:-1]).all()
    forms = tokens.layer("form").strings()
    assert all(forms)
    assert sum(map(str.isalpha, "".join(forms))) == sum(map(str.isalpha, text))
    assert len(tokens.layer("class")) == tokens.sentences[-1] == len(tokens)


def test_a_stored_corpus_is_not_analyzed_again(monkeypatch):
    corpus = Corpus.of(cut(AfterThe(), "Walk the walk", "the end"))
    monkeypatch.setattr(AfterThe, "analyze", lambda *_: pytest.fail("it was analyzed again"))
    loaded = attrs.evolve(corpus)
    assert [text.layer("class").strings() for text in loaded] == [
        text.layer("class").strings() for text in corpus
    ]
    assert loaded[0].layer("form").strings() == ["Walk", "the", "walk"]


def test_the_guides_tokenizer_is_short_and_gives_the_librarys_classes():
    janome = pytest.importorskip("janome.tokenizer")
    guide = (ROOT / "docs" / "guides" / "languages.md").read_text("utf-8")
    (code,) = (c for c in re.findall(r"```python\n(.*?)```", guide, re.S) if "def analyze" in c)
    assert len(code.splitlines()) < 30
    names = {"__name__": __name__}
    exec(code, names)
    text = PASSAGES["ja"] + "時間がない。彼は行かない。"
    theirs = [word.part_of_speech.split(",")[0] for word in janome.Tokenizer().tokenize(text)]
    (tokens,) = cut(names["Japanese"](), text)
    assert tokens.layer("class").strings() == [names["CLASSES"].get(tag, "X") for tag in theirs]
