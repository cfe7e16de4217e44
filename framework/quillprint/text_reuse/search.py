"""One search: from documents to a detector's comparison, and from its findings to results."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.results import Provenance, corpus_hash
from quillprint.text.detection import language_warnings
from quillprint.text_reuse.detector import Comparison, Finding, Match, Notice
from quillprint.text_reuse.identity import are_one, each_once, origin
from quillprint.text_reuse.recipe import ReuseRecipe
from quillprint.text_reuse.result import CommonText, Pair, Reuse, covered
from quillprint.workers import Workers

# Up to so many texts, one in another language is worth a word; an archive is mixed as a rule.
_ONE_LANGUAGE = 500


@attrs.define
class Search:
    """`pairs` streams the pairs; once it has ended, `result` has all else that was found."""

    recipe: ReuseRecipe
    comparison: Comparison
    provenance: Provenance
    _warnings: list[str] = attrs.Factory(list)
    _common: list[CommonText] = attrs.Factory(list)
    # The ids of disguised copies, which look like another language and are not.
    _disguised: set[str] = attrs.Factory(set)

    @classmethod
    def of(
        cls,
        recipe: ReuseRecipe,
        documents: Sequence[Document],
        sources: Sequence[Document] | None = None,
        ignore: Sequence[Document] = (),
        workers: Workers | None = None,
    ) -> "Search":
        documents, repeats = each_once(documents)
        if not documents:
            raise InputError("reuse: there is no text to check.")
        if sources is None and len(documents) == 1:
            twice = "is given twice, and " * bool(repeats)
            raise InputError(
                f"{documents[0].id}: {twice}there is nothing to compare it with. Give more texts, "
                "sources (--sources) or an index (--index)."
            )
        warnings = _doubles(documents, repeats)
        if sources is not None:
            sources, repeats = each_once(sources)
            warnings += _doubles(sources, repeats)
        language = recipe.language_of(documents)
        comparison = Comparison(
            documents, language.tokenizer, sources, ignore=ignore, workers=workers or Workers()
        )
        given = {"checked": documents, "sources": sources, "ignored": ignore}
        hashes = {role: corpus_hash(texts) for role, texts in given.items() if texts}
        return cls(recipe, comparison, Provenance.of(recipe, language, **hashes), warnings)

    @classmethod
    def of_pairs(
        cls,
        recipe: ReuseRecipe,
        pairs: Sequence[tuple[Document, Document]],
        ignore: Sequence[Document] = (),
        workers: Workers | None = None,
    ) -> "Search":
        """Compare only these pairs, each a document and its possible source."""
        search = cls.of(recipe, [a for a, _ in pairs], [b for _, b in pairs], ignore, workers)
        sides = search.comparison.documents, search.comparison.sources or ()
        in_a, in_b = ({_identity(d): n for n, d in enumerate(side)} for side in sides)
        numbers = sorted({(in_a[_identity(a)], in_b[_identity(b)]) for a, b in pairs})
        # A document may well stand in many pairs, so the warnings about repeats are dropped.
        return cls(recipe, attrs.evolve(search.comparison, pairs=numbers), search.provenance)

    @contextmanager
    def against(self, index: Path) -> Iterator["Search"]:
        """The same search, with an index for its sources."""
        from quillprint.text_reuse.index import scheme_of
        from quillprint.text_reuse.store import reading

        with reading(index) as store:
            if store.scheme == scheme_of(self.recipe.detector, self.comparison.tokenizer):
                comparison = attrs.evolve(self.comparison, sources=None, archive=store)
            else:
                sources, _ = each_once(map(store.document, store.numbers()))
                comparison = attrs.evolve(self.comparison, sources=sources)
            yield Search(self.recipe, comparison, self.provenance, list(self._warnings))

    def pairs(self) -> Iterator[Pair]:
        own = []
        for found in self._findings():
            if isinstance(found, Notice):
                self._warnings.append(found.message)
            elif isinstance(found, CommonText):
                self._common.append(found)
            elif self.comparison.pairs is None and are_one(found.a, found.b):
                own.append(found.a.id)
            else:
                yield self._pair(found)
        self._warnings += _first_of(own, "is among the sources too, and is no copy of itself.")

    def result(self, pairs: Iterable[Pair]) -> Reuse:
        ranked = sorted(pairs, key=lambda pair: (-pair.score, pair.a, pair.b))
        comparison = self.comparison
        sources = comparison.sources if comparison.archive is None else comparison.archive
        notes = [note for document in comparison.documents for note in document.warnings]
        texts = [*comparison.documents, *(comparison.sources or ())]
        notes += _other_languages([text for text in texts if text.id not in self._disguised])
        return Reuse(
            pairs=tuple(ranked),
            common=tuple(self._common),
            checked=len(comparison.documents),
            sources=None if sources is None else len(sources),
            warnings=tuple(dict.fromkeys(notes + self._warnings + _summary(self._common))),
            provenance=self.provenance,
        )

    def _findings(self) -> Iterator[Finding]:
        with self.comparison.workers.kept() as workers:
            for part in _parts(attrs.evolve(self.comparison, workers=workers)):
                yield from self.recipe.detector.detect(part)

    def _pair(self, match: Match) -> Pair:
        a, b, passages = match.a, match.b, match.passages
        a_share, b_share = match.shares or (
            min(1.0, covered(p.a for p in passages) / max(len(a.text.strip()), 1)),
            min(1.0, covered(p.b for p in passages) / max(len(b.text.strip()), 1)),
        )
        tricks = dict.fromkeys(trick for passage in passages for trick in passage.disguises)
        if tricks:
            self._disguised |= {a.id, b.id}
        notes = [f"{a.id} and {b.id}: {trick} in one of them may hide a copy." for trick in tricks]
        return Pair(
            a=a.id,
            b=b.id,
            score=float(match.score),
            a_share=a_share,
            b_share=b_share,
            passages=passages,
            documents=(a, b),
            warnings=(*a.warnings, *b.warnings, *notes),
            provenance=self.provenance.with_inputs((a, b)),
        )


def _parts(comparison: Comparison) -> list[Comparison]:
    """Sources that are also being checked go apart, or their copies would hide the true source."""
    if not comparison.sources or comparison.pairs is not None:
        return [comparison]
    hashes = {document.sha256 for document in comparison.documents}
    suspects = [source for source in comparison.sources if source.sha256 in hashes]
    checked = set(map(_identity, comparison.documents)) if suspects else set()
    own = {id(source) for source in suspects if _identity(source) in checked}
    sides = ([s for s in comparison.sources if (id(s) in own) == side] for side in (False, True))
    return [attrs.evolve(comparison, sources=sources) for sources in sides if sources]


def _identity(document: Document) -> tuple[str, Hashable]:
    return document.sha256, origin(document.id)


def _doubles(documents: Sequence[Document], repeats: Sequence[Document]) -> list[str]:
    """Name what is given twice, and the ids that do not tell which text a pair is about."""
    shared = [a.id for a, b in pairwise(documents) if a.id == b.id]
    return [
        *_first_of([document.id for document in repeats], "is given twice, and counts once."),
        *_first_of(shared, "different texts have this id, so a pair may mean either."),
    ]


def _first_of(ids: Sequence[str], problem: str) -> list[str]:
    others = f" The same goes for {len(ids) - 1:,} more." * (len(ids) > 1)
    return [f"{id}: {problem}{others}" for id in ids[:1]]


def _other_languages(documents: Sequence[Document]) -> list[str]:
    odd = list(language_warnings(documents).values()) if len(documents) <= _ONE_LANGUAGE else []
    more = f" Other texts that differ: {len(odd) - 1}." * (len(odd) > 1)
    return [f"{first}{more} Translated copies are not found." for first in odd[:1]]


def _summary(common: Sequence[CommonText]) -> list[str]:
    if not common:
        return []
    widest = max(common, key=lambda passage: len(passage.documents))
    opening = " ".join(widest.text[:60].split())
    count = "1 passage is" if len(common) == 1 else f"{len(common):,} passages are"
    return [
        f"{count} common text, which makes no pairs; {len(widest.documents):,} documents hold "
        f'"{opening}…". To list it all with its holders, use --common FILE.'
    ]
