"""LambdaG (Nini and others 2026).

With content words masked, what is left of a text is its grammar. The score is the log ratio of
the questioned text's probability under a model of the candidate's sentences and under models of
as many sentences drawn from the reference. It is a sum over tokens, so each has its own value.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar, Self

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.arrays import Floats, Ints
from quillprint.components import DEFAULT_SEED
from quillprint.features.extractor import NgramExtractor
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.storage import stored
from quillprint.text.tokens import Symbols, Tokens, shared_labels
from quillprint.verification.guard import by_left_out
from quillprint.verification.verifier import Case, Reference, Score, Verifier
from quillprint.workers import batched
from quillprint_plugins.features.masked import Masked
from quillprint_plugins.verifiers.exhibits import token_exhibits
from quillprint_plugins.verifiers.kneser_ney import END, SentenceStream, log10_probabilities

# The most questioned tokens scored in one pass over the models. Larger batches gain little.
_TOKENS_TOGETHER = 20_000


@attrs.frozen(eq=False)
class TokenValues:
    """One entry for each token of the questioned text. A positive value favours the candidate."""

    starts: Ints
    ends: Ints
    masked: Sequence[str]
    values: Floats  # log10; a sentence's last token also carries the value of its ending there


@attrs.frozen(eq=False)
class LambdaGDetails:
    tokens: TokenValues = attrs.field(repr=False)
    # The number of training sentences, which is the same for the candidate and each reference
    # model.
    sentences_per_model: int
    known_sentences: int
    reference_sentences: int

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        tokens = self.tokens
        return token_exhibits(subject, tokens.starts, tokens.ends, tokens.masked, tokens.values)


@attrs.frozen
class LambdaG(Verifier):
    """LambdaG: how much better the candidate's grammar predicts the text than others' grammar.

    `details.tokens` gives each token's share of the score.
    """

    # More text moves the score away from 0 on both sides, not towards "same".
    drifts_with_length: ClassVar[bool] = False

    order: int = option(10, "The longest n-gram of the models.", at_least=1, at_most=32)
    discount: float = option(0.75, "Kneser-Ney's discount.", at_least=0.01, at_most=1)
    references: int = option(30, "The number of reference models.", at_least=1, at_most=1000)
    masking: NgramExtractor = option(
        Masked(), "An extractor with a symbol for each token; only its symbols are used."
    )
    seed: int = option(DEFAULT_SEED, "The random seed; by default the recipe's.", at_least=0)

    def fit(self, reference: Sequence[Tokens]) -> "Population":
        return Population(self, Reference.of(reference))


@attrs.frozen(eq=False)
class _Grammar:
    """The reference's sentences, and the masking that was learnt from them."""

    masking: NgramExtractor
    numbers: dict[str, int]
    sentences: SentenceStream

    @classmethod
    def of(cls, masking: NgramExtractor, texts: Sequence[Tokens]) -> Self:
        masking = masking.adapt(texts)
        sequences = [_symbols(masking, text) for text in texts]
        labels, tables = shared_labels(sequences)
        ids = [table.take(sequence.ids) for table, sequence in zip(tables, sequences, strict=True)]
        return cls(masking, {label: n for n, label in enumerate(labels)}, _sentences(texts, ids))


@stored("lambdag population")
@attrs.frozen(eq=False)
class Population:
    """The reference's texts. The masking is learnt from them again when a case leaves some out."""

    method: LambdaG
    reference: Reference

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        scores: dict[Case, Score | InputError] = {}
        for left_out, places in by_left_out(cases).items():
            group = [cases[place] for place in places]
            if kept := [text for at, text in enumerate(self.reference) if at not in left_out]:
                masked = _Grammar.of(self.method.masking, kept) if left_out else self._everyone
                for alike in _sharing_known(group):
                    scores |= zip(alike, self._score(alike, masked), strict=True)
            else:
                error = InputError("the reference holds no texts by other authors. Add some to it.")
                scores |= dict.fromkeys(group, error)
        return [scores[case] for case in cases]

    @cached_property
    def _everyone(self) -> _Grammar:
        return _Grammar.of(self.method.masking, self.reference)

    def _score(self, cases: Sequence[Case], reference: _Grammar) -> Iterator[Score]:
        """Score cases that have the same known texts, and so the same models."""
        method, count = self.method, len(cases)
        texts = (*(case.questioned for case in cases), *cases[0].known)
        sequences = [_symbols(reference.masking, text) for text in texts]
        labels, tables = shared_labels(sequences)
        numbers = dict(reference.numbers)
        renumbered = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
        ids = [renumbered[table[s.ids]] for table, s in zip(tables, sequences, strict=True)]
        questioned = _sentences(texts[:count], ids[:count])
        known = _sentences(texts[count:], ids[count:])

        # A model trained on more text predicts any text better, so all get equally many sentences.
        size, random = min(len(known), len(reference.sentences)), np.random.default_rng(method.seed)
        own = np.arange(size) * len(known) // size
        draws = [
            random.choice(len(reference.sentences), size, replace=False)
            for _ in range(method.references)
        ]
        models = [len(reference.sentences) + own, *draws]
        chances = log10_probabilities(
            questioned, reference.sentences + known, models, method.order, method.discount
        )
        ratios = next(chances) - sum(chances) / len(draws)

        is_token = questioned.stream[questioned.predicted] != END
        values = np.add.reduceat(ratios, np.flatnonzero(is_token))
        scarce = (
            f"The reference has only {size} sentences, so as many of the {len(known)} known ones "
            "were used, and all reference models are alike. Add texts to the reference."
        )
        parts = np.split(values, np.cumsum([len(text) for text in texts[: count - 1]], dtype=int))
        for text, symbols, part in zip(texts, sequences, parts, strict=False):
            tokens = TokenValues(text.starts, text.ends, symbols.strings(), part)
            details = LambdaGDetails(tokens, size, len(known), len(reference.sentences))
            yield Score(float(part.sum()), details, (scarce,) if size < len(known) else ())


def _sharing_known(cases: Sequence[Case]) -> Iterator[list[Case]]:
    groups: dict[tuple[Tokens, ...], list[Case]] = {}
    for case in cases:
        groups.setdefault(case.known, []).append(case)
    for group in groups.values():
        yield from batched(group, lambda case: len(case.questioned), _TOKENS_TOGETHER)


def _symbols(masking: NgramExtractor, text: Tokens) -> Symbols:
    symbols = masking.symbols(text)
    if len(symbols) != len(text):
        raise RecipeError(
            'masking: LambdaG needs a symbol for each token, marks included, as "masked" gives.'
        )
    return symbols


def _sentences(texts: Sequence[Tokens], ids: Sequence[Ints]) -> SentenceStream:
    return SentenceStream.of(
        np.concatenate(ids), np.concatenate([np.diff(t.sentences) for t in texts])
    )
