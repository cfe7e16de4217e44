"""Texts in an invented language, by invented authors whose habits are known exactly."""

import itertools

import numpy as np

import quillprint as qp
from quillprint_plugins.languages.generic import Generic

_SYLLABLES = [c + v for c in "bdfgklmprvz" for v in "aeiou"]
WORDS = [f"{a}{b}{end}" for end in ("", "x") for a, b in itertools.product(_SYLLABLES, repeat=2)]
np.random.default_rng(0).shuffle(WORDS)


def prose(author, work=0, words=1000, habit=0.5):
    """Zipf's law, bent by the author's habits and a little by the work's subject."""
    weights = 1 / np.arange(2, len(WORDS) + 2)
    weights *= np.exp(habit * np.random.default_rng([1, author]).normal(size=len(WORDS)))
    random = np.random.default_rng([2, author, work])
    weights *= np.exp(0.1 * random.normal(size=len(WORDS)))
    drawn = [WORDS[i] for i in random.choice(len(WORDS), words, p=weights / weights.sum())]
    marks = random.choice([" ", ", ", ". ", ".\n\n"], words, p=[0.86, 0.07, 0.055, 0.015])
    starts = [True, *(mark.startswith(".") for mark in marks)]
    parts = zip(drawn, marks, starts, strict=False)
    text = "".join((word.title() if start else word) + mark for word, mark, start in parts)
    return text.rstrip(" ,.\n") + ".\n"


def corpus(authors, works=3, words=1000, habit=0.5):
    return [
        qp.Document(f"a{author}/{work}.txt", prose(author, work, words, habit), f"a{author}")
        for author in authors
        for work in range(works)
    ]


def write(documents, folder):
    for document in documents:
        (folder / document.id).parent.mkdir(parents=True, exist_ok=True)
        (folder / document.id).write_text(document.text, "utf-8", newline="")
    return folder


def tokenize(*texts, tokenizer=None):
    documents = [qp.Document(f"text-{n}", text) for n, text in enumerate(texts)]
    return (tokenizer or Generic()).tokenize(documents)
