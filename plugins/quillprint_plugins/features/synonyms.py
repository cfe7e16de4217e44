"""Synonym preference: which word of a thesaurus group a writer picks (Liu and others)."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import ClassVar, Self

import attrs
import numpy as np
from scipy import sparse

from quillprint import RecipeError, option
from quillprint.arrays import Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.reading.source import Source
from quillprint.text.tokens import Lexicon, Tokens
from quillprint_plugins.features.phrases import Phrases, folded
from quillprint_plugins.features.thesaurus import (
    MOST_THESAURUS_BYTES,
    Group,
    parse_thesaurus,
    plain_groups,
    user_file,
)
from quillprint_plugins.features.token_stream import TokenStream

WORD_LIST = "synonyms"


@attrs.frozen
class Synonyms(FeatureExtractor):
    """Each word's share of its group of synonyms, less its share in the corpus.

    A group that a text never uses gives zeros, as the usual choice does, so the values show the
    choice of word and not how often its subject comes up.
    """

    measures_negative: ClassVar[bool] = True

    thesaurus: str | None = option(
        None,
        "A Cilin, MyThes (.dat) or plain file, in place of the language's own list.",
        path=True,
    )
    top: int | None = option(2200, "Keep this many groups, the most used first.", at_least=1)
    lemmas: bool = option(True, "Find inflected words too, where the language has lemmas.")
    required: bool = option(
        True, "Refuse a language without a thesaurus. If false, it gets no columns."
    )
    groups: tuple[tuple[str, ...], ...] | None = option(
        None, "The groups themselves, in place of a thesaurus. Fitting sets them."
    )
    counts: tuple[int, ...] | None = option(
        None, "How often the corpus has each word of `groups`. Fitting sets them.", at_least=1
    )

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if self.counts is not None and len(self.counts) != sum(map(len, self.groups or ())):
            raise RecipeError("counts: give one for each word of `groups`, or leave them out.")

    @property
    def needs(self) -> frozenset[str]:
        own = self.thesaurus is not None or self.groups is not None
        return frozenset([WORD_LIST] if self.required and not own else [])

    def read_files(self) -> list[Source]:
        if self.thesaurus is None or self.groups is not None:
            return []
        return [user_file(self.thesaurus, MOST_THESAURUS_BYTES)]

    def adapt(self, texts: Sequence[Tokens]) -> Self:
        """Keep the words that occur in the texts, and the groups that still have two of them."""
        if not texts:
            return self
        thesaurus = self._thesaurus(texts[0].lexicon)
        uses = self._count(texts, thesaurus).sum(axis=0).astype(np.int64)[thesaurus.entries]
        choices = np.bincount(thesaurus.owners, uses > 0, len(thesaurus.bounds) - 1)
        pruned: dict[Group, list[int]] = {}
        for group in np.flatnonzero(choices > 1).tolist():
            span = slice(*thesaurus.bounds[group : group + 2])
            used = np.flatnonzero(uses[span])
            words = tuple(thesaurus.phrases.entries[e] for e in thesaurus.entries[span][used])
            pruned[words] = uses[span][used].tolist()
        groups = tuple(sorted(pruned, key=lambda words: (-sum(pruned[words]), words))[: self.top])
        counts = tuple(count for words in groups for count in pruned[words])
        return attrs.evolve(self, groups=groups, counts=counts)

    def measure(self, texts: Sequence[Tokens]) -> Features:
        if not texts:
            return Features(np.zeros((0, 0)), [])
        thesaurus = self._thesaurus(texts[0].lexicon)
        owners, columns = thesaurus.owners, len(thesaurus.entries)
        corpus = np.array(self.counts or np.ones(columns), np.float64)
        usual = corpus / np.bincount(owners, corpus)[owners]
        shape = len(thesaurus.bounds) - 1, columns
        members = sparse.csr_array((np.ones(columns), np.arange(columns), thesaurus.bounds), shape)

        counts = self._count(texts, thesaurus)[:, thesaurus.entries]  # (texts, columns)
        totals = (counts @ members.T) @ members  # each word's whole group, where the text uses it
        shares = counts.multiply(totals.power(-1.0))
        expected = totals.sign() @ sparse.diags_array(usual, shape=(columns, columns))
        return Features(sparse.csr_array(shares - expected), thesaurus.names())

    def _count(self, texts: Sequence[Tokens], thesaurus: "_Thesaurus") -> sparse.csr_array:
        stream = TokenStream.of(texts)
        lemmas = self.lemmas and "lemma" in texts[0].lexicon.tokenizer.offers
        phrases = thesaurus.phrases
        found = phrases.find(stream, phrases.by_lemma(stream) if lemmas else None)
        cells = stream.owners[found.starts], found.entries
        shape = len(texts), len(phrases.entries)
        return sparse.csr_array((np.ones(len(found.starts)), cells), shape)

    def _thesaurus(self, lexicon: Lexicon) -> "_Thesaurus":
        if self.groups is not None and self.counts is not None:
            return _Thesaurus.of(self.groups)
        return lexicon.memo((WORD_LIST, self.thesaurus, self.groups), self._load)

    def _load(self, lexicon: Lexicon) -> "_Thesaurus":
        tokenizer = lexicon.tokenizer
        groups: Sequence[Group] = []
        if self.groups is not None:
            groups = self.groups
        elif self.thesaurus is not None:
            groups = parse_thesaurus(*self.read_files())
        elif self.required or WORD_LIST in tokenizer.offers:
            groups = plain_groups(tokenizer.word_lines(WORD_LIST), WORD_LIST)
        words = list(set(chain(*groups)))
        fold = dict(zip(words, folded(words, tokenizer), strict=True)).__getitem__
        distinct = {tuple(sorted(set(map(fold, group)))) for group in groups}
        return _Thesaurus.of(sorted(group for group in distinct if len(group) > 1))


@attrs.frozen(eq=False)
class _Thesaurus:
    """Groups of folded words, with a column for each word of each group."""

    phrases: Phrases
    entries: Ints  # (columns,)
    owners: Ints  # (columns,): the group
    bounds: Ints  # (groups + 1,)

    @classmethod
    def of(cls, groups: Sequence[Group]) -> "_Thesaurus":
        phrases, sizes = Phrases.of(chain(*groups)), np.array(list(map(len, groups)), np.intp)
        entries = np.array([phrases.numbers[word] for word in chain(*groups)], np.intp)
        owners = np.repeat(np.arange(len(groups)), sizes)
        return cls(phrases, entries, owners, np.append(0, np.cumsum(sizes)))

    def names(self) -> list[str]:
        """Name each column with its group, as in "whilst (while/whilst)"."""
        words = [self.phrases.entries[entry] for entry in self.entries.tolist()]
        groups = [words[start:end] for start, end in pairwise(self.bounds.tolist())]
        return [f"{word} ({'/'.join(group)})" for group in groups for word in group]
