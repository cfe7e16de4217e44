"""One search: from documents to a detector's comparison, and from its findings to results."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.results import Provenance, corpus_hash
from quillprint.text.detection import language_warnings
from quillprint.text_reuse.detector import Comparison, Match, Notice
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
    _common: list[CommonText] = attrs.Factory(list)
    _warnings: list[str] = attrs.Factory(list)

    @classmethod
    def of(
        cls,
        recipe: ReuseRecipe,
        documents: Sequence[Document],
        sources: Sequence[Document] | None = None,
        ignore: Sequence[Document] = (),
        workers: Workers | None = None,
    ) -> "Search":
        documents = _in_order(documents)
        if not documents:
            raise InputError("reuse: there is no text to check.")
        if sources is None and len(documents) == 1:
            raise InputError(
                f"{documents[0].id}: there is nothing to compare it with. Give more texts, "
                "sources (--sources) or an index (--index)."
            )
        sources = None if sources is None else _in_order(sources)
        language = recipe.language_of(documents)
        comparison = Comparison(
            documents, language.tokenizer, sources, ignore=ignore, workers=workers or Workers()
        )
        given = {"checked": documents, "sources": sources, "ignored": ignore}
        hashes = {role: corpus_hash(texts) for role, texts in given.items() if texts}
        return cls(recipe, comparison, Provenance.of(recipe, language, **hashes))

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
        search.comparison = attrs.evolve(search.comparison, pairs=numbers)
        return search

    @contextmanager
    def against(self, index: Path) -> Iterator["Search"]:
        """The same search, with an index for its sources."""
        from quillprint.text_reuse.index import scheme_of
        from quillprint.text_reuse.store import reading

        with reading(index) as store:
            if store.scheme == scheme_of(self.recipe.detector, self.comparison.tokenizer):
                comparison = attrs.evolve(self.comparison, sources=None, archive=store)
            else:
                sources = _in_order(map(store.document, store.numbers()))
                comparison = attrs.evolve(self.comparison, sources=sources)
            yield Search(self.recipe, comparison, self.provenance)

    def pairs(self) -> Iterator[Pair]:
        for found in self.recipe.detector.detect(self.comparison):
            if isinstance(found, Notice):
                self._warnings.append(found.message)
            elif isinstance(found, CommonText):
                self._common.append(found)
            elif self.comparison.pairs is None and _are_one(found.a, found.b):
                self._warnings.append(f"{found.a.id}: is given twice, and is no copy of itself.")
            else:
                yield self._pair(found)

    def result(self, pairs: Iterable[Pair]) -> Reuse:
        ranked = sorted(pairs, key=lambda pair: (-pair.score, pair.a, pair.b))
        comparison = self.comparison
        sources = comparison.sources if comparison.archive is None else comparison.archive
        notes = [note for document in comparison.documents for note in document.warnings]
        notes += _other_languages([*comparison.documents, *(comparison.sources or ())])
        return Reuse(
            pairs=tuple(ranked),
            common=tuple(self._common),
            checked=len(comparison.documents),
            sources=None if sources is None else len(sources),
            warnings=tuple(dict.fromkeys(notes + self._warnings + _summary(self._common))),
            provenance=self.provenance,
        )

    def _pair(self, match: Match) -> Pair:
        a, b, passages = match.a, match.b, match.passages
        a_share, b_share = match.shares or (
            min(1.0, covered(p.a for p in passages) / max(len(a.text.strip()), 1)),
            min(1.0, covered(p.b for p in passages) / max(len(b.text.strip()), 1)),
        )
        tricks = dict.fromkeys(trick for passage in passages for trick in passage.disguises)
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


def _identity(document: Document) -> tuple[str, str]:
    return document.id, document.sha256


def _in_order(documents: Iterable[Document]) -> list[Document]:
    """Each document once, in an order that does not depend on the one they came in."""
    return sorted({_identity(d): d for d in documents}.values(), key=_identity)


def _are_one(a: Document, b: Document) -> bool:
    if a.text != b.text:
        return False
    try:
        return a.id == b.id or os.path.samefile(a.id, b.id)  # noqa: PTH121 - ids need not be paths
    except (OSError, ValueError):
        return False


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
