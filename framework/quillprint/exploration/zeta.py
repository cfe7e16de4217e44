"""Craig's Zeta (Burrows 2007; Craig and Kinney 2009).

Both groups' texts are cut into equal segments. A word's Zeta is the share of the first group's
segments that have it, less that share in the second group: from 1 down to -1.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.errors import InputError, suggest
from quillprint.exploration.recipe import ZetaOptions
from quillprint.features.extractor import FeatureExtractor
from quillprint.results import NOT_IN_JSON
from quillprint.text.tokens import Tokens

OTHERS = "all others"
# Long enough for words of middling frequency, which Zeta is after, to recur.
_SEGMENT_WORDS = 1000
# The default segment is short enough for this share of the texts to fill one, so that a few very
# short texts do not set the size.
_TEXTS_KEPT = 0.9


@attrs.frozen
class Marker:
    """A word that one group uses in more segments than the other."""

    word: str
    zeta: float
    # The share of each group's segments that have the word.
    shares: tuple[float, float]


@attrs.frozen(eq=False)
class Zeta:
    groups: tuple[str, str]
    segment_words: int
    # How many segments each group has.
    segments: tuple[int, int]
    # The words that the first group prefers and those that it avoids, the strongest first.
    preferred: tuple[Marker, ...]
    avoided: tuple[Marker, ...]
    # For Craig's scatter plot, which shows the segments of all texts: the text that each segment is
    # from, and the shares of its distinct words that are preferred and avoided markers.
    owners: Ints = attrs.field(repr=False, metadata=NOT_IN_JSON)  # (segments,)
    points: Floats = attrs.field(repr=False, metadata=NOT_IN_JSON)  # (segments, 2)
    warnings: tuple[str, ...] = ()


def contrast(
    texts: Sequence[Tokens], names: Sequence[str], extractor: FeatureExtractor, options: ZetaOptions
) -> Zeta:
    """Compute Zeta between two authors, or between one author and all the others."""
    sides = _sides(texts, names)
    groups = names[0], names[1] if len(names) > 1 else OTHERS
    lengths = np.array([text.word_count for text in texts])
    usual = min(np.quantile(lengths[side], 1 - _TEXTS_KEPT, method="lower") for side in sides)
    size = options.segment_words or min(_SEGMENT_WORDS, int(usual))
    cut = [text.chunks(size) for text in texts]
    owners = np.repeat(np.arange(len(texts)), list(map(len, cut)))
    rows = [np.flatnonzero(np.isin(owners, side)) for side in sides]
    for group, own in zip(groups, rows, strict=True):
        if len(own) < 2:
            raise InputError(
                f"Zeta needs at least 2 segments of {size} words by {group}, and has {len(own)}. "
                "Add texts, or lower zeta.segment_words."
            )

    measured = extractor.measure([segment for segments in cut for segment in segments])
    if measured.totals is None:
        raise InputError("Zeta needs features that are counted, such as words.")
    first, second = (measured.rows(own).document_frequencies() / len(own) for own in rows)
    zeta = (first - second).round(12)  # Equal differences of shares must tie, to go by name.
    strongest = [np.argsort(-sign * zeta, kind="stable")[: options.markers] for sign in (1, -1)]
    columns = strongest[0][zeta[strongest[0]] > 0], strongest[1][zeta[strongest[1]] < 0]
    preferred, avoided = (
        tuple(
            Marker(measured.names[i], float(zeta[i]), (float(first[i]), float(second[i])))
            for i in side.tolist()
        )
        for side in columns
    )
    present = measured.sparse().sign()
    found = np.column_stack([present[:, side].sum(axis=1) for side in columns])
    points = found / np.maximum(present.sum(axis=1), 1)[:, None]
    short = [text.document.id for text, segments in zip(texts, cut, strict=True) if not segments]
    warning = f"Zeta leaves out {len(short)} texts shorter than its segments of {size} words"
    warnings = (f"{warning}, such as {short[0]}.",) if short else ()
    counts = len(rows[0]), len(rows[1])
    return Zeta(groups, size, counts, preferred, avoided, owners, points, warnings)


def _sides(texts: Sequence[Tokens], names: Sequence[str]) -> tuple[Ints, Ints]:
    authors = [text.document.author for text in texts]
    if len(names) not in (1, 2) or len(set(names)) < len(names):
        raise InputError("zeta: name two different authors, or one to set against all others.")
    for name in names:
        if name not in authors:
            hint = suggest(name, filter(None, authors)) or " A group is a subfolder or an author."
            raise InputError(f'zeta: no text here is by "{name}".{hint}')
    # A text of unknown authorship is what Zeta is used to place, so it is in neither group.
    rivals = set(names[1:]) or set(authors) - {names[0], None}
    if not rivals:
        raise InputError(f'zeta: there is no other author to set "{names[0]}" against.')
    first = np.flatnonzero([author == names[0] for author in authors])
    return first, np.flatnonzero([author in rivals for author in authors])
