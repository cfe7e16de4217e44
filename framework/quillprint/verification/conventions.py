"""How the reference is typed, and what a case has that none of its authors comes near.

Capitals throughout, tags, note marks or shuffled words change few words, so such a case passes
for one of the reference's kind. Yet two strangers who share them score far above any one author.
"""

import re
from collections.abc import Mapping, Sequence
from statistics import median_low
from unicodedata import category

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.storage import stored
from quillprint.symbols import Symbols
from quillprint.text.lexicon import Lexicon
from quillprint.text.tokens import Tokens
from quillprint.verification.formulas import line_starts
from quillprint.verification.overlap import Separated
from quillprint.verification.reference import Reference
from quillprint.verification.word_order import WordOrder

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
# Shares of words in capitals throughout: too many on one side, and too many on both.
_SHOUTED, _BOTH_SHOUTED = 0.25, 0.04
# A side lacks capitals with under this part of the least that any author has, if so many are due.
_FEW_CAPITALS, _CAPITALS_DUE = 0.25, 3
# What UTF-8 becomes when it is read as a Western code page, and the sign for a lost character.
_GARBLED = re.compile("\xe2\u20ac|[\xc2-\xc5\xce-\xd1][\x80-\xaa\xb0-\xb6]|\ufffd")


@stored("conventions")
@attrs.frozen(eq=False)
class Conventions:
    # For the tokens that some author uses much, the highest share of any.
    highest_shares: Mapping[str, float] = attrs.field(repr=False)
    # Shares of the words: the lowest with a capital, and the highest in capitals throughout.
    least_capitalised: float
    most_shouted: float
    order: WordOrder | None
    # Whether most authors' first texts are.
    garbled: bool

    @classmethod
    def of(cls, reference: Reference) -> "Conventions":
        oeuvres = [[reference[place] for place in places] for places in reference.oeuvres]
        types = _types(reference[0].lexicon)
        highest = np.zeros(len(types.labels))
        for texts in oeuvres:
            ids = np.concatenate([text.ids for text in texts])
            counts = np.bincount(types.ids.take(ids), minlength=len(highest))
            np.maximum(highest, counts / max(len(ids), _FEWEST_TOKENS), out=highest)
        much = np.flatnonzero(highest * _TIMES_THE_MOST > _LEAST_SHARE).tolist()
        capitalised, shouted, words = np.transpose(list(map(_casing, oeuvres)))
        # A short text may lack capitals by chance.
        telling = words >= min(np.median(words), _FEWEST_TOKENS)
        return cls(
            {types.labels[n]: float(highest[n]) for n in much},
            float(capitalised[telling].min()),
            float(shouted[telling].max()),
            WordOrder.of(oeuvres),
            median_low(_is_garbled(texts[:1]) for texts in oeuvres),
        )

    def breach(self, questioned: Tokens, known: Sequence[Tokens]) -> str | None:
        """Why texts that are typed like these can have no ratio."""
        sides = [questioned], known
        capitalised, shouted, words = np.transpose(list(map(_casing, sides)))
        usual = _TIMES_THE_MOST * self.most_shouted
        loud = shouted > max(_BOTH_SHOUTED, usual)
        quiet = capitalised < _FEW_CAPITALS * self.least_capitalised
        retype = (
            "Supply the texts as they were written, or all texts, reference too, in lower case."
        )
        faults = (
            (loud if loud.all() else shouted > max(_SHOUTED, usual), "typed in capitals", retype),
            (
                quiet & (words * self.least_capitalised >= _CAPITALS_DUE),
                "typed without capitals",
                retype,
            ),
            (
                [bool(self.order and all(map(self.order.is_lacking, sides)))] * 2,
                "not in the word order of running text",
                "Supply prose, not lists or shuffled words.",
            ),
            (
                [not self.garbled and all(map(_is_garbled, sides))] * 2,
                "garbled by a wrong encoding",
                "Save them again from their originals, as UTF-8.",
            ),
        )
        for found, fault, remedy in faults:
            if any(found):
                return (
                    f"{subject_of(found)} {fault}, unlike the reference, and that would outweigh "
                    f"any style. {remedy}"
                )
        return None

    def without_markup(self, questioned: Tokens, known: tuple[Tokens, ...]) -> Separated:
        """Cut the signs that both sides are full of, and the words and numbers tied to them."""
        sides, types = ([questioned], known), _types(questioned.lexicon)
        ids = [types.ids.take(np.concatenate([text.ids for text in side])) for side in sides]
        counts = [np.bincount(own, minlength=len(types.labels)) for own in ids]
        shares = np.minimum(*(n / len(own) for n, own in zip(counts, ids, strict=True)))
        shared = np.flatnonzero((np.minimum(*counts) >= _FEWEST_USES) & (shares > _LEAST_SHARE))
        odd = {
            n: types.labels[n]
            for n in shared.tolist()
            if shares[n] > _TIMES_THE_MOST * self.highest_shares.get(types.labels[n], 0)
        }
        if not odd:
            return Separated(questioned, known)
        texts = [questioned, *known]
        tokens, opens = np.concatenate(ids), np.concatenate(list(map(line_starts, texts)))
        is_number = np.concatenate([text.lexicon.is_number.take(text.ids) for text in texts])
        cut = np.isin(tokens, [n for n, label in odd.items() if _is_sign(label)])
        loose = [n for n in shared.tolist() if n in odd or types.labels[n] not in _PROSE_MARKS]
        cut = _with_what_sticks(cut, tokens, opens & np.isin(tokens, list(odd)), loose)
        cut[1:-1] |= is_number[1:-1] & cut[:-2] & cut[2:]
        if not cut.any():
            return Separated(questioned, known)
        names = sorted(types.labels[n] for n in np.unique(tokens[cut]).tolist())
        warning = (
            f"Both sides are full of {', '.join(f'‹{name}›' for name in names)}, far beyond any "
            "author of the reference. That looks like markup, so it was cut out "
            "before scoring."
        )
        cuts = np.split(cut, np.cumsum(list(map(len, texts)))[:-1])
        questioned, *rest = (text[~own] for text, own in zip(texts, cuts, strict=True))
        return Separated(questioned, tuple(t for t in rest if t.word_count), (), (warning,))


def subject_of(at_fault: Sequence[bool] | Bools) -> str:
    """The start of a sentence about the questioned side, the known one, or both."""
    if all(at_fault):
        return "The case's texts are"
    return "The questioned text is" if at_fault[0] else "The known texts are"


def _with_what_sticks(cut: Bools, tokens: Ints, opens: Bools, types: Sequence[int]) -> Bools:
    """Such as the "p" of a tag, or a speaker's name and its colon."""
    places = [np.flatnonzero(tokens == n) for n in types]
    while True:
        touched = opens.copy()
        touched[1:] |= cut[:-1]
        touched[:-1] |= cut[1:]
        more = [own for own in places if not cut[own].all() and touched[own].mean() >= _STUCK]
        if not more:
            return cut
        cut[np.concatenate(more)] = True


def _is_garbled(texts: Sequence[Tokens]) -> bool:
    """As often as markup would have to stand."""

    def faults(whole: Tokens) -> int:
        text = whole.document.text
        return 0 if text.isascii() else len(_GARBLED.findall(text))

    found = sum(text.memo("garbled", faults) for text in texts)
    return found >= max(_FEWEST_USES, _LEAST_SHARE * sum(len(text.whole) for text in texts))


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


def _casing(texts: Sequence[Tokens]) -> Floats:
    """The shares of the words with a capital and in capitals throughout, and their number."""

    def cases(lexicon: Lexicon) -> Ints:
        kinds = (0 if f == f.lower() else 1 + (len(f) > 1 and f.isupper()) for f in lexicon.forms)
        return np.fromiter(kinds, np.uint8, len(lexicon.forms))

    found = [text.lexicon.memo("cases", cases).take(text.ids) for text in texts]
    _, capitalised, shouted = np.bincount(np.concatenate(found), minlength=3)
    words = max(sum(text.word_count for text in texts), 1)
    return np.array([(capitalised + shouted) / words, shouted / words, words])
