"""The base class of tokenizers. Its defaults suit any script, and a language overrides some."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import attrs

from quillprint.annotation import Annotation, Syntax
from quillprint.arrays import Ints
from quillprint.components import Component, option
from quillprint.documents import Document
from quillprint.documents.normal_forms import unicode_normalize as unicode_normalize
from quillprint.errors import RecipeError
from quillprint.symbols import Symbols
from quillprint.text import scanning, typography
from quillprint.text.analysis import Token as Token
from quillprint.text.analysis import analyze_document
from quillprint.text.batches import annotated_tokens, file_annotation, scanned_tokens
from quillprint.text.batches import takes_batches as takes_batches
from quillprint.text.language_profiles import LanguageProfile
from quillprint.text.language_profiles import TextSample as TextSample
from quillprint.text.lexicon import Lexicon
from quillprint.text.numbering import NumberedTokens
from quillprint.text.paragraphs import paragraph_bounds
from quillprint.text.scanning import is_unspaced_letter as is_unspaced_letter
from quillprint.text.scanning import line_wraps as line_wraps
from quillprint.text.sentences import sentence_bounds
from quillprint.text.tokens import Tokens
from quillprint.text.typography import normalize as normalize
from quillprint.text.typography import without_radicals as without_radicals
from quillprint.text.word_lists import WordList, read_word_list

# The classes of Universal Dependencies that carry a text's topic, and the one that stands for
# all of them in a language that cannot tell them apart.
CONTENT_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "X", "CONTENT"})
# A sample in several scripts, which is analyzed once to see which annotations `analyze` gives.
_TRIAL_TEXT = "She reads two books. Она читает книгу. 彼女は本を読んだ。她看书。เธออ่านหนังสือ"
_INNER_SPACE = re.compile(r"[^\S\n]+")


@attrs.frozen
class Tokenizer(Component):
    """A language: how its text is cut, and what is known about its words."""

    kind: ClassVar[str] = "tokenizer"
    former_options: ClassVar[Mapping[str, Any]] = {"edition": 1}
    # The ISO 639-1 code, or None for a tokenizer that serves any language.
    language: ClassVar[str | None] = None
    # A folder of word lists, each NAME.txt. With "function_words" the language is found from text.
    word_lists: ClassVar[Path | None] = None
    # Its lower-case letters. Words with other letters of the script suggest a related language.
    alphabet: ClassVar[str] = ""
    # Frequent letters that related languages lack. They count as evidence, like function words.
    own_letters: ClassVar[str] = ""
    # Text with a smaller share of its function words is not taken for this language.
    least_function_share: ClassVar[float] = 0.15
    # The characters that belong to a word when they stand between two of its letters.
    joiners: ClassVar[str] = "'’‘`´·׳״՞՜՛"
    # Whether a full stop makes a number an ordinal, as in "5. května".
    ordinal_stop: ClassVar[bool] = True
    # A word up to this long, between a full stop and lower case, is taken for an abbreviation.
    longest_abbreviation: ClassVar[int] = 6
    # Whether the language puts spaces between words.
    writes_spaces: ClassVar[bool] = True

    annotated: bool | None = option(
        None,
        "Take tokens, sentences, lemmas, classes and syntax from CoNLL-U files. "
        "By default that is done if every text is such a file.",
    )
    keep_gutenberg: bool = option(False, "Count Project Gutenberg's header and licence as text.")
    edition: int = option(
        2,
        "The edition of the rules for cutting and spelling words. Older fitted folders keep the "
        "first, which has no words from ICU and does not fold full-width letters, Arabic or Greek.",
        at_least=1,
        at_most=2,
    )

    @property
    def analyzes(self) -> bool:
        """Whether its tokens come from its own `analyze` method."""
        return type(self).analyze is not Tokenizer.analyze and not self.annotated

    @property
    def offers(self) -> frozenset[str]:
        """Which of "lemma", "class" and "syntax" it has, and the names of its word lists."""
        if self.annotated:
            return frozenset({*self._files, "lemma", "class", "syntax"})
        has_classes = "function_words" in self._files and self._list("function_words").classes
        offered = frozenset({*self._files, "class"} if has_classes else self._files)
        return offered | self._analyzed_layers if self.analyzes else offered

    def for_texts(self, language: str | None, documents: Sequence[Document]) -> "Tokenizer":
        """Return the tokenizer for a job, given the recipe's language if it names one.

        A tokenizer that serves many languages can choose its model here.
        """
        return self

    def advice(self, missing: str) -> str:
        """Return a sentence that tells the user how to get an annotation that `offers` lacks."""
        if missing in ("lemma", "class", "syntax"):
            return (
                "Parse the texts with spaCy (`tokenizer=spacy`), give every text as CoNLL-U from "
                "a parser such as UDPipe, or use other features."
            )
        return "Choose other features or another language."

    def tokenize(self, documents: Sequence[Document]) -> list[Tokens]:
        """Tokenize documents together, so that they share one lexicon. Prefer one call to many."""
        if self.keep_gutenberg:
            documents = [document.with_gutenberg() for document in documents]
        if self.annotated:
            return self.from_annotations(documents, list(map(file_annotation, documents)))
        listed = self.word_list("function_words") if "function_words" in self.offers else ()
        compounds = [word for word in listed if "-" in word]
        texts = self._tokens(
            documents, *scanned_tokens(documents, self.spans, compounds, self.edition)
        )
        if not self.analyzes:
            return texts
        annotations = [analyze_document(self.analyze, text) for text in texts]
        return self.from_annotations(documents, annotations)

    def from_annotations(
        self, documents: Sequence[Document], annotations: Sequence[Annotation]
    ) -> list[Tokens]:
        """Return the tokens of documents whose annotations are known already."""
        return self._tokens(documents, *annotated_tokens(documents, annotations))

    def analyze(self, text: str) -> Iterable[Token]:
        """Yield the tokens of one document, in order. Override it to wrap another library.

        `text` is the author's own, in NFC, with its lines unwrapped and without control
        characters. The framework checks the tokens and maps their offsets back to the document.
        """
        raise NotImplementedError

    @takes_batches
    def spans(self, text: str, codes: Ints) -> tuple[Ints, Ints]:
        """Return the start and end of each token, given one text and its code points."""
        return scanning.scan(codes, self.joiners)

    def normalize(self, text: str) -> str:
        """Undo typesetting, such as curly quotes. `text` holds many types, one on each line."""
        return typography.normalize(text, self.edition)

    def fold(self, text: str) -> str:
        """Fold case. `text` holds many types, one on each line."""
        # Python lowers İ to an i and a combining dot, which no text has.
        return text.replace("İ", "i").lower()

    def paragraphs(self, tokens: Tokens) -> Ints:
        """Return the bounds of a document's paragraphs, as token positions."""
        return paragraph_bounds(tokens)

    def sentences(self, tokens: Tokens) -> Ints:
        """Return the bounds of a document's sentences, as token positions."""
        return sentence_bounds(tokens)

    def word_list(self, name: str) -> Sequence[str]:
        """Return the case-folded words of a list that `offers` names."""
        return self._list(name).words

    def word_lines(self, name: str) -> Sequence[str]:
        """Return the case-folded lines of a list whose lines are groups or have values."""
        return self._list(name).lines

    def recognize(self, sample: TextSample) -> float:
        """Return the sample's share of this language's function words, or 0 to reject it."""
        return self._profile.share(sample) if self._profile else 0.0

    def lemmas(self, forms: Sequence[str]) -> Sequence[str]:
        """Return each form's lemma, case folded."""
        if not self.analyzes:
            raise RecipeError("this language has no lemmas.")
        return self.fold("\n".join(forms)).split("\n")[: len(forms)]

    def word_classes(self, forms: Sequence[str]) -> Sequence[str]:
        """Return each form's Universal Dependencies class, from the lists or `open_class`."""
        closed = self._list("function_words").classes if "function_words" in self._files else {}
        words = self.fold("\n".join(forms)).split("\n")[: len(forms)]
        found = {word: closed.get(word) or self._unlisted_class(word) for word in set(words)}
        return [found[word] for word in words]

    def open_class(self, word: str) -> str:
        """Return the class of a case-folded word that is no function word."""
        return "CONTENT"

    def parse(self, tokens: Tokens) -> Syntax:
        """Return the dependency parse of a whole document."""
        raise RecipeError(f"this language has no syntax. {self.advice('syntax')}")

    def _tokens(
        self, documents: Sequence[Document], spellings: str, numbered: Sequence[NumberedTokens]
    ) -> list[Tokens]:
        if " " in spellings:  # in a word that was broken over two lines
            spellings = _INNER_SPACE.sub("", spellings)
        types = Symbols.of(self.normalize(spellings).split("\n")[:-1])
        lexicon = Lexicon(self, types.labels)
        return [
            Tokens(document, lexicon, types.ids.take(s.numbers), s.starts, s.ends, s.annotation)
            for document, s in zip(documents, numbered, strict=True)
        ]

    @cached_property
    def _analyzed_layers(self) -> frozenset[str]:
        words = self.word_list("function_words")[:20] if "function_words" in self._files else ()
        tokens = list(self.analyze(" ".join([*words, _TRIAL_TEXT])))
        fields = {"lemma": "lemma", "class": "word_class", "syntax": "relation"}
        return frozenset(
            layer
            for layer, field in fields.items()
            if any(getattr(token, field, None) for token in tokens)
        )

    def _unlisted_class(self, word: str) -> str:
        if any(map(str.isalpha, word)):
            return self.open_class(word)
        return "NUM" if any(map(str.isnumeric, word)) else "PUNCT"

    def _list(self, name: str) -> WordList:
        if name not in self._files:
            raise RecipeError(f'this language has no word list "{name}".')
        if name not in self._loaded:
            self._loaded[name] = read_word_list(
                self._files[name], lambda text: self.fold(self.normalize(text))
            )
        return self._loaded[name]

    @cached_property
    def _files(self) -> dict[str, Path]:
        return (
            {path.stem: path for path in self.word_lists.glob("*.txt")} if self.word_lists else {}
        )

    @cached_property
    def _loaded(self) -> dict[str, WordList]:
        return {}

    @cached_property
    def _profile(self) -> LanguageProfile | None:
        # Asking what `analyze` offers would load its library whenever a language is detected.
        lists = self._files if self.analyzes else self.offers
        if "function_words" not in lists:
            return None
        foreign, informal = (
            self.word_list(name) if name in lists else ()
            for name in ("foreign_words", "informal_words")
        )
        # A sample comes with the common typesetting undone.
        respells = type(self).normalize is not Tokenizer.normalize
        return LanguageProfile(
            (lambda text: self.fold(self.normalize(text))) if respells else self.fold,
            frozenset([*self.word_list("function_words"), *informal]),
            frozenset(foreign),
            frozenset(self.alphabet),
            self.own_letters,
        )
