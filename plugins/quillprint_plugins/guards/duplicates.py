"""Guards against one work that stands twice: as a copy, an excerpt, a draft or another edition.

Left in, it would count double, and a text that is tested would be found by its twin.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import attrs
import numpy as np

from quillprint import option
from quillprint.components import listed
from quillprint.text.duplicates import (
    FEWEST_SHINGLES,
    SAME_WORK,
    DuplicateIndex,
    containment,
    fingerprint,
    shingles,
    sketch,
)
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint.verification.verifier import left_out_warning

# With this share of its words new in one stretch, a text is a message above a long footer.
_OWN_STRETCH = 0.25
# Many people write the very same message of fewer words than this, such as "On my way".
_STOCK_WORDS = 15


@attrs.frozen
class ReferenceDuplicates(Guard):
    """Leaves out of the reference the texts that repeat another, and the case's own texts.

    With a known text goes all else by its author.
    """

    tasks = ("verify",)
    heeds_left_out = True

    share: float = option(SAME_WORK, "The containment that makes one work.", above=0, at_most=1)
    # As with one word in three changed. A few such pairs spoil all the trials.
    draft_share: float = option(0.12, "The same, among one author's texts.", above=0, at_most=1)

    def clean(self, corpus: Corpus) -> tuple[Corpus, list[str]]:
        long = [place for place, words in enumerate(corpus.word_counts) if words >= _STOCK_WORDS]
        repeats = originals([corpus[place] for place in long], self.share, self.draft_share)
        found = {long[a]: long[b] for a, b in repeats.items()}
        named = sorted(f"{corpus.ids[a]}, which repeats {corpus.ids[b]}" for a, b in found.items())
        return corpus.without(found), left_out_warning("that repeat another", named)

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        index, checked = corpus.memo(DuplicateIndex.KEY, DuplicateIndex.of), []
        of_candidate = cache(lambda known: self._candidates_texts(known, index, corpus))
        for case in cases:
            own, warnings = of_candidate(case.known)
            copies = index.find(case.questioned, self.share)
            notes = (
                f"{corpus.ids[place]} has the questioned text, so it was left out of the reference."
                for place in copies
            )
            checked.append(case.leave_out(own, *warnings).leave_out(copies, *notes))
        return checked

    def prepare(self, corpus: Corpus) -> None:
        self.check([], corpus)

    def _candidates_texts(
        self, known: Sequence[Tokens], index: DuplicateIndex, corpus: Corpus
    ) -> tuple[set[int], list[str]]:
        """Find the known texts in the corpus, and all else by their author; add a warning."""
        copies = [(text, index.find(text, self.share)) for text in known]
        # A few stock messages show nothing, but a known side that mostly stands there does.
        copied = sum(text.word_count for text, places in copies if places)
        least = 0 if 2 * copied > sum(text.word_count for text in known) else _STOCK_WORDS
        own = {place for text, places in copies if text.word_count >= least for place in places}
        named = {text.document.author for text in known if text.document.author in corpus.by_author}
        authors = sorted(filter(None, named.union(corpus.authors[place] for place in own)))
        cause = "Known texts are" if own else "The name that known texts are filed under is"
        own.update(place for author in authors for place in corpus.by_author[author])
        if not own:
            return own, []
        whose = f"all by {', '.join(authors)}" if authors else f"such as {corpus.ids[min(own)]}"
        return own, [
            f"{cause} also in the reference, so {len(own)} of its texts ({whose}) were left out "
            "of it."
        ]


@attrs.frozen
class CandidateDuplicates(Guard):
    """Counts each of the candidates' works once, and one that stands under two authors never."""

    tasks = ("attribute",)

    # As with one word in eight changed. A candidate's text is scarcer than a reference's.
    share: float = option(0.5, "The containment that makes one work.", above=0, at_most=1)

    def clean(self, corpus: Corpus) -> tuple[Corpus, list[str]]:
        twins: dict[str, list[int]] = {}
        for place, work in enumerate(corpus):
            twins.setdefault(fingerprint(work), []).append(place)
        dropped, warnings = [], []
        for same in (same for same in twins.values() if len(same) > 1):
            is_disputed = len({corpus.authors[place] for place in same}) > 1
            dropped += same if is_disputed else same[1:]
            fate = "under different authors, so none was used" if is_disputed else "and count once"
            warnings.append(f"{listed(corpus.ids[n] for n in same)} are the same text, {fate}.")
        corpus, notes = self._without_editions(corpus.without(dropped))
        return corpus, warnings + notes

    def _without_editions(self, corpus: Corpus) -> tuple[Corpus, list[str]]:
        found, disputed, named, warnings = originals(corpus, self.share, self.share), [], [], []
        for place, other in found.items():
            copy, original = corpus[place], corpus[other]
            covered = containment(copy, original) * copy.word_count / original.word_count
            if covered >= self.share and corpus.authors[place] != corpus.authors[other]:
                disputed.append(other)
                warnings.append(
                    f"{corpus.ids[place]} and {corpus.ids[other]} are nearly the same text, under "
                    "different authors, so neither was used."
                )
            else:
                named.append(f"{corpus.ids[place]} (in {corpus.ids[other]})")
        if named:
            warnings.append(f"Not used, as most of it stands in a longer text: {listed(named)}.")
        return corpus.without([*found, *disputed]), warnings


def originals(texts: Sequence[Tokens], share: float, draft_share: float) -> dict[int, int]:
    """Map the position of each text that repeats a longer one to the position of that one.

    Of two texts of one length the earlier counts as the longer.
    """
    order = sorted(range(len(texts)), key=lambda place: -texts[place].word_count)
    found = _drafts(texts, order, draft_share)
    order = [place for place in order if place not in found]
    index = DuplicateIndex.of([texts[place] for place in order])
    for number, place in enumerate(order):
        longer = (order[n] for n in index.find(texts[place], share) if n < number)
        if (original := next((other for other in longer if other not in found), None)) is not None:
            found[place] = original
    return found


def _drafts(texts: Sequence[Tokens], order: Sequence[int], share: float) -> dict[int, int]:
    """Find one author's text saved many times, which the index would take for boilerplate."""
    found: dict[int, int] = {}
    holders: dict[str | None, dict[int, int]] = {}
    for place in order:
        text = texts[place]
        keys, held = sketch(text).tolist(), holders.setdefault(text.document.author, {})
        shared = [key for key in keys if key in held]
        if len(shared) >= max(share * len(keys), FEWEST_SHINGLES) and _all_over(text, shared):
            ((found[place], _),) = Counter(map(held.__getitem__, shared)).most_common(1)
        else:
            held.update(dict.fromkeys(keys, place))
    return found


def _all_over(text: Tokens, shared: list[int]) -> bool:
    """Whether the shared shingles run through the whole text, unlike those of a footer."""
    keys = shingles(text)
    places = np.flatnonzero(np.isin(keys, np.array(shared, np.uint64)))
    return bool(np.diff(places, prepend=0, append=len(keys)).max() < _OWN_STRETCH * len(keys))
