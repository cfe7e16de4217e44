"""Made-up texts for the conformance checks: random words, with a distribution for each author."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from quillprint.components import Component, components_in
from quillprint.discovery import catalogue
from quillprint.documents import Document
from quillprint.errors import PluginError
from quillprint.recipes.fitted.state import Freezer, thaw
from quillprint.recipes.recipe import Recipe
from quillprint.testing.contract import ContractError
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens

T = TypeVar("T")
C = TypeVar("C", bound=Component)

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmprvz" for vowel in "aeiou"]
_WORDS = [first + second for second in ("", *_SYLLABLES[:30]) for first in _SYLLABLES]
_MARKS = {" ": 0.85, ", ": 0.06, "; ": 0.01, ". ": 0.05, "? ": 0.01, ".\n\n": 0.02}
# The standard deviation of an author's log word frequencies around those of the language.
_HABIT = 0.8

# Unusual texts that a component may meet in real files.
AWKWARD = (
    "a",
    "1984 ... ?! --",
    "Don’t re\xadform the ﬁrst\u200b e\u0301lan: “x” — 3.14, a@b.cz\r\n\r\nİÇİN IŞIK Straße ΟΔΟΣ",
    "Ещё за\u0301мок. 他说：“好。”にほんご ไทย हिन्दी עִבְרִית 👩‍👩‍👧 𠀀𐐀",
    "null\x00byte half\ud83d \ufeff\u202e\u2028\x85 \u0301",
    "long" * 300,
)


def prose(author: int, work: int = 0, words: int = 1000, vocabulary: Sequence[str] = ()) -> str:
    """Generate text from a Zipf distribution that is perturbed for each author.

    The words in `vocabulary` become the most frequent ones.
    """
    known = [*vocabulary, *_WORDS]
    habits = np.random.default_rng([1, author])
    weights = np.exp(_HABIT * habits.normal(size=len(known))) / np.arange(2, len(known) + 2)
    mark_weights = np.exp(_HABIT / 2 * habits.normal(size=len(_MARKS))) * list(_MARKS.values())
    random = np.random.default_rng([2, author, work])
    drawn = random.choice(known, words, p=weights / weights.sum()).tolist()
    marks = random.choice(list(_MARKS), words, p=mark_weights / mark_weights.sum()).tolist()
    text = "".join(
        (word.capitalize() if before[0] in ".?" else word) + mark
        for word, before, mark in zip(drawn, [".", *marks], marks, strict=False)
    )
    return text.rstrip(" ,;.?\n") + ".\n"


def corpus(
    authors: int | Iterable[int], works: int = 3, words: int = 1000, vocabulary: Sequence[str] = ()
) -> list[Document]:
    """Generate works by several authors. `authors` gives their numbers, or how many there are."""
    return [
        Document(f"a{author}/{work}.txt", prose(author, work, words, vocabulary), f"a{author}")
        for author in (range(authors) if isinstance(authors, int) else authors)
        for work in range(works)
    ]


def tokenizer_for(component: Component) -> Tokenizer:
    """Return a tokenizer that offers what the component needs, preferring the generic one."""
    needs = _needs(component)
    for entry in sorted(catalogue().of_kind(Tokenizer.kind), key=lambda e: e.name != "generic"):
        try:
            tokenizer = entry.load()()
        except PluginError:
            continue
        if isinstance(tokenizer, Tokenizer) and needs <= tokenizer.offers:
            return tokenizer
    raise ContractError(f"no installed tokenizer offers all of {sorted(needs)}")


def vocabulary_for(component: Component) -> list[str]:
    """Return words from the lists that the component needs, so that it finds some in the texts."""
    tokenizer = tokenizer_for(component)
    needs = _needs(component)
    lists = (needs | {"function_words"} if needs else needs) & word_lists(tokenizer)
    words = (word for name in sorted(lists) for word in tokenizer.word_list(name)[:60])
    return [word for word in words if word.isalpha()]


def _needs(component: Component) -> frozenset[str]:
    return frozenset().union(*(part.needs for part in components_in(component)))


def word_lists(tokenizer: Tokenizer) -> frozenset[str]:
    return tokenizer.offers - {"lemma", "class", "syntax"}


def tokenized(component: Component, documents: Sequence[Document]) -> list[Tokens]:
    return tokenizer_for(component).tokenize(documents)


def once(make: Callable[[C], T]) -> Callable[[C], T]:
    """Cache a function's result for the latest component, which need not be hashable."""
    last: list[tuple[C, T]] = []

    def kept(component: C) -> T:
        found = [made for owner, made in last if owner is component] or [make(component)]
        last[:] = [(component, found[0])]
        return found[0]

    return kept


def reloaded(state: T) -> T:
    """Return a fitted state after saving it and loading it again.

    Components are stored by their registered names. A state that holds an unregistered one cannot
    be loaded, so it is only checked to be storable.
    """
    freezer = Freezer()
    freezer.freeze(state)
    if not all(map(catalogue().entry_of, components_in(tuple(freezer.components)))):
        return state
    thawed: T = thaw(freezer.nodes, freezer.arrays, Recipe())
    return thawed
