"""Scoring a tokenizer against a treebank of Universal Dependencies."""

import quillprint as qp
from quillprint.reading.source import Source
from quillprint_plugins.readers.conllu import Conllu

# The least F1 for words and for sentences.
TARGETS = {
    "cs_pud": (0.99, 0.98),
    "ru_gsd": (0.97, 0.96),
    "tr_boun": (0.99, 0.92),
    "en_ewt": (0.96, 0.82),
    "zh_gsdsimp": (0.76, 0.99),
    "zh_gsd": (0.76, 0.99),
}
# The least F1 for the words that the generic tokenizer finds in scripts without spaces.
GENERIC_TARGETS = {"ja_gsd": 0.77, "th_pud": 0.74}


def treebank(data, name):
    """Its text, with a blank line where it marks a paragraph or a document, and its answers."""
    (document,) = Conllu().read(Source.of(data / "treebanks" / f"{name}-ud-test.conllu"))
    return document


def f1(found, right):
    found, right = set(found), set(right)
    return 2 * len(found & right) / (len(found) + len(right))


def sentence_ends(gold):
    return gold.annotation.ends[gold.annotation.sentences[1:] - 1].tolist()


def scores(tokenizer, gold, text=None):
    """F1 of the spans of tokens with a letter in them, and of the places where sentences end."""
    (tokens,) = tokenizer.tokenize([qp.Document("text", text or gold.text)])
    spans = zip(gold.annotation.starts.tolist(), gold.annotation.ends.tolist(), strict=True)
    right = [(a, b) for a, b in spans if any(map(str.isalpha, gold.text[a:b]))]
    words = tokens[tokens.is_word]
    found = zip(words.starts.tolist(), words.ends.tolist(), strict=True)
    ends = tokens.ends[tokens.sentences[1:] - 1].tolist()
    return f1(found, right), f1(ends, sentence_ends(gold))
