"""A guard against markup, which makes two strangers who share it score above any one author."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from unicodedata import category

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Bools, Ints
from quillprint.storage import stored
from quillprint.text.tokens import Lexicon, Symbols, Tokens
from quillprint.verification.guard import Corpus, Guard
from quillprint.verification.verifier import Case
from quillprint_plugins.guards.lines import line_starts

NUMBER = "[number]"
# A token is out of the ordinary at this many times the share of the author who uses it most,
_TIMES_THE_MOST = 2
# where it also has this share of a side, and stands there this often.
_LEAST_SHARE, _FEWEST_USES = 0.003, 3
# A word is markup where this share of its uses open a line or touch other markup.
_STUCK = 0.8
# The marks of sentences are style, however freely they are used. So are quotes and dashes.
_PROSE_MARKS = frozenset(".,;:!?…'\"-¡¿،؛؟।。，、；：！？")
_PROSE_CATEGORIES = ("Pi", "Pf", "Pd")
# An author's shares are as if of this many tokens at least, or one short message would set them.
_FEWEST_TOKENS = 200
_SMILEY = re.compile(
    r"""
      [:;=]['^-]?(?: [()]+ | [][DPpOoSsXx3*|/@$]+ (?![\w/>]) )  # :-) =D :/
    | (?<![\w(]) \(-?[:=](?!\w) | (?<!\w) [xX]\)+ | </?3+(?![\d>])  # (: x) <3
    | \^[_.o-]*\^ | (?<!\w) (?: ([-=T@*;oO])(?:_+|\.)\1 | >[_.]*< (?![\w/]) ) (?!\w)  # ^_^ -.- >.<
    | [\u2600-\u27bf\U0001f000-\U0001faff] [\ufe0f\u200d]*  # emoji
    | (?<![\d(]) \){2,}  # ))
    """,
    re.VERBOSE,
)


@attrs.frozen
class Markup(Guard):
    """Cuts tags, note marks and other signs that fill both sides and that the reference lacks.

    Smileys and emoji are style, and stay.
    """

    tasks = ("verify",)
    needs_calibrator = True
    switch = "same_typing"
    heeds_left_out = True

    def check(self, cases: Sequence[Case], corpus: Corpus) -> Sequence[Case]:
        if not corpus:
            return cases
        shares = corpus.memo("token shares", TokenShares.of)
        highest = cache(lambda left_out: shares.highest(~corpus.authors_of(left_out)))
        return [
            _without_markup(case, highest(case.left_out)) if case.lengths.shorter else case
            for case in cases
        ]

    def prepare(self, corpus: Corpus) -> None:
        self.check([], corpus)


@stored("token shares")
@attrs.frozen(eq=False)
class TokenShares:
    """The share that a token has in a reference author's texts, wherever that is not small."""

    rows: dict[str, int]
    shares: sparse.csr_array  # (tokens, authors)

    @classmethod
    def of(cls, reference: Corpus) -> "TokenShares":
        types, tokens, shares = _types(reference[0].lexicon), [], []
        for places in reference.by_author.values():
            ids = np.concatenate([reference[place].ids for place in places])
            own = np.bincount(types.ids.take(ids)) / max(len(ids), _FEWEST_TOKENS)
            tokens.append(np.flatnonzero(own * _TIMES_THE_MOST > _LEAST_SHARE))
            shares.append(own[tokens[-1]])
        used, rows = np.unique(np.concatenate(tokens), return_inverse=True)
        authors = np.repeat(np.arange(len(tokens)), list(map(len, tokens)))
        return cls(
            {types.labels[n]: row for row, n in enumerate(used.tolist())},
            sparse.csr_array((np.concatenate(shares), (rows, authors)), (len(used), len(tokens))),
        )

    def highest(self, authors: Bools) -> Callable[[str], float]:
        """Return a function that gives a token's highest share with any of these authors."""
        shares = self.shares
        most = np.maximum.reduceat(shares.data * authors[shares.indices], shares.indptr[:-1])
        return lambda token: most[self.rows[token]] if token in self.rows else 0.0


def _without_markup(case: Case, highest_share: Callable[[str], float]) -> Case:
    """Cut the signs that both sides are full of, and the words and numbers tied to them."""
    texts, types = [case.questioned, *case.known], _types(case.questioned.lexicon)
    tokens = types.ids.take(np.concatenate([text.ids for text in texts]))

    def unusual(counted: Bools | bool) -> tuple[Ints, dict[int, str]]:
        """Find the tokens that both sides often use, and those of them that the reference lacks."""
        sides = np.split(np.where(counted, tokens + 1, 0), [len(texts[0])])
        counts = [np.bincount(side, minlength=len(types.labels) + 1)[1:] for side in sides]
        shared = np.flatnonzero(np.minimum(*counts) >= _FEWEST_USES)
        shares = np.minimum(*(n[shared] / len(side) for n, side in zip(counts, sides, strict=True)))
        shared, shares = shared[shares > _LEAST_SHARE], shares[shares > _LEAST_SHARE]
        return shared, {
            n: types.labels[n]
            for n, share in zip(shared.tolist(), shares.tolist(), strict=True)
            if share > _TIMES_THE_MOST * highest_share(types.labels[n])
        }

    # Smileys are slow to find, and only signs and the labels that open lines can start a cut.
    shared, odd = unusual(True)
    if not odd:
        return case
    opens = np.concatenate(list(map(line_starts, texts)))
    if any(map(_is_sign, odd.values())):
        counted = ~np.concatenate(list(map(_in_smileys, texts)))
        shared, odd = unusual(counted)
        tokens = np.where(counted, tokens, -1)
    elif all(opens[tokens == n].mean() < _STUCK for n in odd):
        return case
    is_number = np.concatenate([text.lexicon.is_number.take(text.ids) for text in texts])
    cut = np.isin(tokens, [n for n, label in odd.items() if _is_sign(label)])
    loose = [n for n in shared.tolist() if n in odd or types.labels[n] not in _PROSE_MARKS]
    cut = _with_what_sticks(cut, tokens, opens & np.isin(tokens, list(odd)), loose)
    cut[1:-1] |= is_number[1:-1] & cut[:-2] & cut[2:]
    if not cut.any():
        return case
    names = sorted(types.labels[n] for n in np.unique(tokens[cut]).tolist())
    warning = (
        f"Both sides are full of {', '.join(f'‹{name}›' for name in names)}, far beyond any "
        "author of the reference. That looks like markup, so it was cut out "
        "before scoring."
    )
    cuts = np.split(cut, np.cumsum(list(map(len, texts)))[:-1])
    questioned, *rest = (text[~own] for text, own in zip(texts, cuts, strict=True))
    return case.cut(questioned, warning, known=rest)


def _with_what_sticks(cut: Bools, tokens: Ints, opens: Bools, types: Sequence[int]) -> Bools:
    """Extend the cut to tokens that mostly touch it, such as the "p" of a tag."""
    places = [np.flatnonzero(tokens == n) for n in types]
    while True:
        touched = opens.copy()
        touched[1:] |= cut[:-1]
        touched[:-1] |= cut[1:]
        more = [own for own in places if not cut[own].all() and touched[own].mean() >= _STUCK]
        if not more:
            return cut
        cut[np.concatenate(more)] = True


def _in_smileys(text: Tokens) -> Bools:
    """Mark the tokens that are emoji, or parts of smileys. Those are a writer's own."""

    def in_whole(whole: Tokens) -> Bools:
        return whole.within(map(re.Match.span, _SMILEY.finditer(whole.document.text)))

    return text.memo("smileys", in_whole)[text.positions]


def _is_sign(label: str) -> bool:
    if label == NUMBER:
        return True
    return not any(
        c.isalpha() or c in _PROSE_MARKS or category(c) in _PROSE_CATEGORIES for c in label
    )


def _types(lexicon: Lexicon) -> Symbols:
    """Each type in lower case, with all numbers as one."""

    def masked(_: Lexicon) -> Symbols:
        lower = lexicon.layer("lower")
        return Symbols(
            np.where(lexicon.is_number, len(lower.labels), lower.ids), [*lower.labels, NUMBER]
        )

    return lexicon.memo("lower, numbers as one", masked)
