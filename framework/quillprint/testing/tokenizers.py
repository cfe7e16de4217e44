"""The conformance checks for tokenizers."""

import re
import unicodedata

import numpy as np

from quillprint.documents import Document
from quillprint.testing.contract import require
from quillprint.testing.samples import AWKWARD, prose, word_lists
from quillprint.text.tokenizer import CONTENT_CLASSES, Tokenizer
from quillprint.text.tokens import Tokens

_UNIVERSAL_CLASSES = frozenset({
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
})  # fmt: skip


def check_language_code(tokenizer: Tokenizer) -> None:
    code = tokenizer.language
    require(code is None or re.fullmatch("[a-z]{2}", code), "`language` must be an ISO 639-1 code")


def check_offsets_point_at_tokens(tokenizer: Tokenizer) -> None:
    for tokens in _cut(tokenizer, "", " \n", *AWKWARD, _own_text(tokenizer)):
        text, starts, ends = tokens.document.text, tokens.starts, tokens.ends
        require(len(starts) == len(ends) == len(tokens), "each token must have a start and an end")
        edges = np.concatenate([[0], np.column_stack([starts, ends]).ravel(), [len(text)]])
        in_order = (np.diff(edges) >= 0).all() and (starts < ends).all()
        require(in_order, f"tokens must be in order, within the text and not overlap: {text!r:.40}")
        gaps = "".join(text[start:end] for start, end in edges.reshape(-1, 2).tolist())
        require(not any(map(str.isalpha, gaps)), f"each letter must be in a token: {text!r:.40}")


def check_sentences_and_paragraphs(tokenizer: Tokenizer) -> None:
    for tokens in _cut(tokenizer, "", *AWKWARD, _own_text(tokenizer)):
        for name, bounds in (("sentences", tokens.sentences), ("paragraphs", tokens.paragraphs)):
            whole = bounds[0] == 0 and bounds[-1] == len(tokens) and (np.diff(bounds) > 0).all()
            require(whole, f"`{name}` must give rising bounds from 0 to the number of tokens")
        within = np.isin(tokens.paragraphs, tokens.sentences).all()
        require(within, "a sentence must end where its paragraph ends")


def check_texts_do_not_affect_each_other(tokenizer: Tokenizer) -> None:
    texts = (_own_text(tokenizer), *AWKWARD)
    for text, among_others in zip(texts, _cut(tokenizer, *texts), strict=True):
        (alone,) = _cut(tokenizer, text)
        same = _lower(alone) == _lower(among_others)
        require(same, f"a text must be cut alike alone and in a batch: {text!r:.40}")


def check_typesetting_is_not_style(tokenizer: Tokenizer) -> None:
    text = unicodedata.normalize("NFC", _own_text(tokenizer) + " Café žluťoučký йод")
    variants = {
        "decomposed accents": unicodedata.normalize("NFD", text),
        "CR LF line ends": text.replace("\n", "\r\n"),
    }
    plain, *others = _cut(tokenizer, text, *variants.values())
    for name, other in zip(variants, others, strict=True):
        same = _lower(plain) == _lower(other) and np.array_equal(plain.sentences, other.sentences)
        require(same, f"{name} must not change the words or the sentences")


def check_folding_keeps_lines(tokenizer: Tokenizer) -> None:
    for name, method in (("fold", tokenizer.fold), ("normalize", tokenizer.normalize)):
        lines = method("One\nTWO\n.\nİ").split("\n")
        require(len(lines) == 4 and all(lines), f"`{name}` must give a line for each line")


def check_word_lists(tokenizer: Tokenizer) -> None:
    for name in sorted(word_lists(tokenizer)):
        entries = list(tokenizer.word_list(name))
        require(entries, f'the list "{name}" is offered, so it must not be empty')


def check_knows_its_own_words(tokenizer: Tokenizer) -> None:
    if tokenizer.alphabet and "function_words" in tokenizer.offers:
        letters = set(filter(str.isalpha, "".join(tokenizer.word_list("function_words"))))
        missing = "".join(sorted(letters - set(tokenizer.alphabet)))
        require(not missing, f"`alphabet` must hold the letters of its function words: {missing}")


def check_annotations(tokenizer: Tokenizer) -> None:
    texts = _cut(tokenizer, _own_text(tokenizer), *AWKWARD)
    forms = texts[0].lexicon.forms
    if "lemma" in tokenizer.offers:
        require(len(tokenizer.lemmas(forms)) == len(forms), "each form must get one lemma")
        require(all(all(t.layer("lemma").strings()) for t in texts), "no lemma may be empty")
    if "class" in tokenizer.offers:
        classes = tokenizer.word_classes(forms)
        require(len(classes) == len(forms), "each form must get one word class")
        in_context = {name for tokens in texts for name in tokens.layer("class").strings()}
        strange = in_context - _UNIVERSAL_CLASSES - CONTENT_CLASSES
        require(not strange, f"word classes must be those of Universal Dependencies: {strange}")


def check_heads_form_trees(tokenizer: Tokenizer) -> None:
    if tokenizer.analyzes and "syntax" in tokenizer.offers:
        heads = _cut(tokenizer, _own_text(tokenizer))[0].syntax.heads
        # Each step doubles the distance climbed. The added -1 keeps a root's ancestors at -1.
        ancestors = np.append(heads, -1)
        for _ in range(len(heads).bit_length()):
            ancestors = ancestors[ancestors]
        require((ancestors == -1).all(), "following `head` from any token must lead to a root")


def _own_text(tokenizer: Tokenizer) -> str:
    has_words = "function_words" in tokenizer.offers
    return prose(0, 0, 200, tokenizer.word_list("function_words")[:100] if has_words else ())


def _cut(tokenizer: Tokenizer, *texts: str) -> list[Tokens]:
    cut = tokenizer.tokenize([Document(f"text-{n}", text) for n, text in enumerate(texts)])
    require(len(cut) == len(texts), "`tokenize` must give one Tokens for each document")
    return cut


def _lower(tokens: Tokens) -> list[str]:
    return tokens.layer("lower").strings()
