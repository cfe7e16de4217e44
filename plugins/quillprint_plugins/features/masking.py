"""Masking content words, which removes a text's topic and leaves its grammar and punctuation."""

from collections.abc import Sequence

import numpy as np

from quillprint.features.extractor import count_ngrams
from quillprint.text.tokens import Lexicon, Symbols, Tokens

# The masks cannot clash with a token, since a bracket is always a token of its own.
WORD, NUMBER = "<w>", "<n>"


def mask(text: Tokens, keep: frozenset[str] | None = None, classes: bool = False) -> Symbols:
    """Return the folded tokens, with NUMBER for numbers and WORD for words that are not kept.

    `keep` holds folded words, by default the language's function words. With `classes`, a masked
    word shows its class, as in "<NOUN>".
    """
    types = text.lexicon.memo(("masked", keep), lambda lexicon: _mask_types(lexicon, keep))
    ids = types.ids.take(text.ids)
    if not classes:
        return Symbols(ids, types.labels)
    tags = text.layer("class")
    # The cache holds on to `tags.labels`, so that Python cannot give its id to another list.
    labels, _ = text.lexicon.memo(
        ("masked classes", keep, id(tags.labels)),
        lambda _: ([*types.labels, *(f"<{tag}>" for tag in tags.labels)], tags.labels),
    )
    return Symbols(np.where(ids == 0, len(types.labels) + tags.ids, ids), labels)


def widespread(sequences: Sequence[Symbols], top: int) -> tuple[str, ...]:
    """Return the symbols found in most sequences, to stand in for a list of function words."""
    counts = count_ngrams(sequences)
    return tuple(counts.names[column] for column in counts.most_widespread(top).tolist())


def _mask_types(lexicon: Lexicon, keep: frozenset[str] | None) -> Symbols:
    """Return each type's masked form. WORD has the id 0."""
    lower = lexicon.layer("lower")
    if keep is None:
        kept = lexicon.listed("function_words")
    else:
        kept = np.fromiter(map(keep.__contains__, lower.labels), bool)[lower.ids]
    shown = kept | lexicon.is_punctuation
    used, numbers = np.unique(lower.ids[shown], return_inverse=True)
    ids = lexicon.is_number.astype(np.int32)
    ids[shown] = numbers + 2
    return Symbols(ids, [WORD, NUMBER, *map(lower.labels.__getitem__, used.tolist())])
