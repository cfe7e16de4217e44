"""Tokens, lemmas, word classes and syntax from an installed spaCy pipeline."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import attrs
import numpy as np

from quillprint import Document, PluginError, RecipeError, option
from quillprint.arrays import Ints
from quillprint.components import suggest
from quillprint.text.detection import installed_languages, main_language
from quillprint.text.tokenizer import Token, Tokenizer
from quillprint.text.tokens import Tokens

_HOW_TO_INSTALL = (
    'Install spaCy from quillprint\'s folder with pip install ".[spacy]", and a pipeline with, '
    "for example, python -m spacy download en_core_web_sm."
)
# The parser's memory grows with the text, so a long one is given to it in pieces of this many
# characters. The Japanese tokenizer takes at most 49,149 bytes.
_LONGEST_PIECE, _LONGEST_JAPANESE_PIECE = 60_000, 12_000
# The English and Chinese pipelines use Stanford's relations and the German ones TIGER's. These
# have a plain counterpart in Universal Dependencies; the others keep their names.
_RELATIONS = {
    "ROOT": "root",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "dobj": "obj",
    "poss": "nmod:poss",
    "predet": "det:predet",
    "relcl": "acl:relcl",
    "sb": "nsubj",
    "oa": "obj",
    "ep": "expl",
}
# TIGER has one relation, "nk", for all the words of a noun phrase.
_IN_NOUN_PHRASE = {"DET": "det", "ADJ": "amod", "NUM": "nummod"}
# Some pipelines' tokenizers cannot be used by two threads at once.
_LOCK = threading.Lock()


@attrs.frozen
class Spacy(Tokenizer):
    """Words, lemmas, word classes and syntax in context, from a spaCy pipeline that is installed.

    It needs the extra: pip install ".[spacy]". Word lists and case folding are those of the
    installed tokenizer for the pipeline's language, if there is one.
    """

    pipeline: str | None = option(
        None,
        'The name of an installed pipeline, such as "de_core_news_sm"; never a path. '
        "Unless it is set, it is the one that is installed for the texts' language.",
    )

    @property
    def language(self) -> str | None:  # type: ignore[override]
        """The code that spaCy's names begin with. Its "xx" stands for many languages."""
        code = (self.pipeline or "").partition("_")[0]
        return code if len(code) == 2 and code != "xx" else None

    @property
    def word_lists(self) -> Any:  # type: ignore[override]
        return self._plain.word_lists

    @property
    def writes_spaces(self) -> bool:  # type: ignore[override]
        return self._plain.writes_spaces

    @property
    def offers(self) -> frozenset[str]:
        return super().offers if self.pipeline else frozenset()

    def advice(self, missing: str) -> str:
        if missing in ("lemma", "class", "syntax"):
            return f'The pipeline "{self.pipeline}" does not give it. Choose another.'
        return super().advice(missing)

    def for_texts(self, language: str | None, documents: Sequence[Document]) -> Tokenizer:
        if self.pipeline:
            return self
        code, names = language or main_language(documents), sorted(_installed())
        fitting = [name for name in names if name.startswith(f"{code}_")]
        if len(fitting) == 1:
            return attrs.evolve(self, pipeline=fitting[0])
        if code and not fitting:
            cause = f'no spaCy pipeline is installed for the language "{code}". {_HOW_TO_INSTALL}'
        else:
            choices = f"Installed are: {', '.join(fitting or names)}." if names else _HOW_TO_INSTALL
            cause = f"name the spaCy pipeline for these texts. {choices}"
        raise RecipeError(f"tokenizer.pipeline: {cause}")

    def analyze(self, text: str) -> Iterable[Token]:
        pipeline = _load(self.pipeline or "")
        longest = _LONGEST_JAPANESE_PIECE if self.language == "ja" else _LONGEST_PIECE
        done = 0
        for start, end in _pieces(text, longest):
            with _LOCK:
                words = pipeline(text[start:end])
            for word in words:
                relation = _RELATIONS.get(word.dep_, word.dep_)
                yield Token(
                    start + word.idx,
                    start + word.idx + len(word),
                    lemma=word.lemma_,
                    word_class=word.pos_,
                    head=done + word.head.i,
                    relation=_IN_NOUN_PHRASE.get(word.pos_, "nk") if relation == "nk" else relation,
                )
            done += len(words)

    def sentences(self, tokens: Tokens) -> Ints:
        """Return the parser's sentences: one ends wherever no dependency crosses."""
        if "syntax" not in self.offers or not len(tokens):
            return super().sentences(tokens)
        places, heads = np.arange(len(tokens)), tokens.syntax.heads
        heads = np.where(heads < 0, places, heads)
        reach = places.copy()
        np.maximum.at(reach, np.minimum(places, heads), np.maximum(places, heads))
        ends = np.flatnonzero(np.maximum.accumulate(reach) == places) + 1
        return np.union1d(ends, tokens.paragraphs)

    def normalize(self, text: str) -> str:
        return self._plain.normalize(text)

    def fold(self, text: str) -> str:
        return self._plain.fold(text)

    @cached_property
    def _plain(self) -> Tokenizer:
        """The tokenizer that the pipeline's language has without spaCy."""
        own = installed_languages().get(self.language) if self.language else None
        return attrs.evolve(own or Tokenizer(), edition=self.edition)


def _installed() -> dict[str, EntryPoint]:
    """Return the packages that have registered themselves with spaCy as pipelines."""
    return {entry.name: entry for entry in entry_points(group="spacy_models")}


@cache
def _load(name: str) -> Any:
    """Load a pipeline. `spacy.load` is avoided, since it takes any path or importable package."""
    installed = _installed()
    if name not in installed:
        hint = suggest(name, installed) or f" {_HOW_TO_INSTALL}"
        raise RecipeError(
            f'tokenizer.pipeline: no installed spaCy pipeline is named "{name}".{hint}'
        )
    try:
        return installed[name].load().load(exclude=["ner"])
    except (ImportError, OSError, ValueError) as error:
        raise PluginError(
            f'the spaCy pipeline "{name}" cannot be loaded: {error}. {_HOW_TO_INSTALL}'
        ) from error


def _pieces(text: str, longest: int) -> Iterator[tuple[int, int]]:
    """Yield ranges that cover a text, each ending with a paragraph, a sentence or a word."""
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        found = (text.rfind(mark, start + 1, limit) + 1 for mark in ("\n", ". ", "。", " "))
        end = next(filter(None, found), limit)
        yield start, end
        start = end
    yield start, len(text)
