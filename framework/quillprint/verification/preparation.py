"""Making texts ready to be scored: a problem's as a case, and the reference's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.text.detection import language_warnings
from quillprint.text.tokens import Tokens
from quillprint.verification.conventions import Conventions
from quillprint.verification.drafts import drafts_in
from quillprint.verification.formulas import formulas_in, without_formulas
from quillprint.verification.guards import Guards
from quillprint.verification.overlap import KnownTexts, Separated, SharedPassage, without_repeats
from quillprint.verification.problems import Problem
from quillprint.verification.roster import Roster, fingerprint
from quillprint.verification.verifier import Case

# Of a draft's shingles, as with one word in three changed. A few such pairs spoil all the trials.
_DRAFT = 0.12


@attrs.frozen(eq=False)
class Prepared:
    problem: Problem
    case: Case
    passages: tuple[SharedPassage, ...]
    warnings: tuple[str, ...]
    # Why it can have no ratio.
    reason: str | None


def prepare(
    problems: Sequence[Problem],
    texts: Mapping[Document, Tokens],
    roster: Roster,
    guards: Guards,
    *,
    rated: bool,
) -> list[Prepared | InputError]:
    """`rated` says that the scores will become ratios, which depend on the lengths."""
    candidates: dict[tuple[Document, ...], _Candidate] = {}
    formulas_in_known = cache(formulas_in)
    prepared: list[Prepared | InputError] = []
    for problem in problems:
        try:
            if not problem.known:
                raise InputError(f"{problem.id}: there is no known text to compare it with.")
            require_words([questioned := texts[problem.questioned]])
            if not (candidate := candidates.get(problem.known)):
                candidate = _Candidate.of([texts[d] for d in problem.known], roster)
                candidates[problem.known] = candidate
        except InputError as error:
            prepared.append(error)
            continue
        known = candidate.known
        apart = (
            known.apart_from(questioned)
            if guards.cut_overlap
            else Separated(questioned, known.texts)
        )
        if rated and guards.cut_overlap:
            apart = without_repeats(apart)
            apart = without_formulas(apart, formulas_in_known(apart.known))
        copies, of_copies = roster.copies_of(questioned)
        case = Case(apart.questioned, apart.known, candidate.left_out | copies)
        reason = guards.too_short(case.lengths, was_cut=bool(apart.warnings))
        reason = reason or guards.mixed_languages(questioned, known.texts)
        warnings = *questioned.document.warnings, *candidate.warnings, *apart.warnings, *of_copies
        prepared.append(Prepared(problem, case, apart.passages, warnings, reason))
    return prepared


def without_markup(one: Prepared, conventions: Conventions | None, guards: Guards) -> Prepared:
    if one.reason or conventions is None:
        return one
    plain = conventions.without_markup(one.case.questioned, one.case.known)
    case = attrs.evolve(one.case, questioned=plain.questioned, known=plain.known)
    reason = guards.too_short(case.lengths, was_cut=True)
    return Prepared(one.problem, case, one.passages, (*one.warnings, *plain.warnings), reason)


@attrs.frozen(eq=False)
class _Candidate:
    """What is the same for every text that is questioned against these known texts."""

    known: KnownTexts
    left_out: frozenset[int]
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, texts: Sequence[Tokens], roster: Roster) -> "_Candidate":
        require_words(texts)
        # Each text once, in an order that depends neither on its name nor on how it was saved.
        distinct = {fingerprint(t): t for t in sorted(texts, key=lambda text: text.document.id)}
        known = tuple(distinct[key] for key in sorted(distinct))
        left_out, warnings = roster.works_of(known)
        notes = sorted(warning for text in texts for warning in text.document.warnings)
        names = Counter(text.document.author for text in texts if text.document.author)
        if len(names) > 1 and max(names.values()) > 1:
            notes.append(
                f"The known texts are filed under {len(names)} names, such as "
                f"{' and '.join(sorted(names)[:2])}, but were all taken for one person's."
            )
        return cls(KnownTexts.of(known), left_out, (*notes, *warnings))


def require_words(texts: Iterable[Tokens]) -> None:
    for text in texts:
        if not text.word_count:
            raise InputError(f"{text.document.id}: there are no words in this text.")


def with_words(reference: list[Tokens]) -> tuple[list[Tokens], list[str]]:
    """Drop such texts as a tweet of emoji alone, unless no other is left."""
    kept = [text for text in reference if text.word_count]
    if not kept:
        require_words(reference)
    wordless = [text.document.id for text in reference if not text.word_count]
    return kept, _left_out("without words", sorted(wordless))


def weed(reference: list[Tokens], guards: Guards) -> tuple[list[Tokens], Roster, list[str]]:
    """Drop the texts whose trials would be too easy: copies, and those in another language."""
    warnings = []
    if guards.same_language and (foreign := language_warnings([t.document for t in reference])):
        reference = [text for text in reference if text.document.id not in foreign]
        warnings += _left_out("in another language", sorted(foreign))
    reference, drafts = _without(reference, drafts_in(reference, _DRAFT))
    roster = Roster.of(reference)
    reference, copies = _without(reference, roster.repeats(reference))
    repeats = [f"{copy}, which repeats {original}" for copy, original in sorted(drafts + copies)]
    warnings += _left_out("that repeat another", repeats)
    return reference, Roster.of(reference) if copies else roster, warnings


def _left_out(which: str, named: Sequence[str]) -> list[str]:
    return [
        f"Texts {which} were left out of the reference: {len(named)}, such as {first}."
        for first in named[:1]
    ]


def _without(
    texts: list[Tokens], repeats: Mapping[int, int]
) -> tuple[list[Tokens], list[tuple[str, str]]]:
    """The other texts, and the ids of each repeat and of what it repeats."""
    named = [(texts[a].document.id, texts[b].document.id) for a, b in repeats.items()]
    return [text for place, text in enumerate(texts) if place not in repeats], named


def notes_on(reference: Sequence[Tokens]) -> list[str]:
    """What the readers said. Every result repeats it, so of many notes only one is spelt out."""
    notes = sorted(warning for text in reference for warning in text.document.warnings)
    if len(notes) < 2:
        return notes
    return [f"{notes[0]} (The reference has {len(notes) - 1} more notes.)"]
