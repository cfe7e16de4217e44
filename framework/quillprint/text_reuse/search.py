"""One search: from documents to a detector's comparison, and from its findings to results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.guessed_authors import assignment_names, is_by_nobody
from quillprint.results import Provenance, corpus_hash
from quillprint.text.detection import language_warnings
from quillprint.text_reuse.detector import Comparison, Finding, Match, Notice
from quillprint.text_reuse.identity import are_one, each_once, identity, origin
from quillprint.text_reuse.recipe import ReuseRecipe
from quillprint.text_reuse.result import CommonText, Pair, Reuse, covered
from quillprint.workers import Workers

# Languages are compared among at most about this many texts, or else among samples of them.
_ALL_LANGUAGES, _SAMPLED_LANGUAGES, _SAMPLED_FROM_INDEX = 500, 25, 5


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
    # A few of the index's documents, which show its languages.
    _from_index: Sequence[Document] = attrs.field(default=(), init=False)
    # The folder of the index that holds the sources, and how many it held.
    _index: Path | None = None
    _indexed: int = 0
    _on_wait: Callable[[str], object] | None = None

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
            raise InputError("reuse: there is no text to check.", code="no-text", key="texts")
        if sources is None and len(documents) == 1:
            twice = "is given twice, and " * bool(repeats)
            raise InputError(
                f"{documents[0].id}: {twice}there is nothing to compare it with. Give more texts, "
                "sources (`sources=`) or an index (`index=`).",
                file=documents[0].id,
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
        in_a, in_b = ({identity(d): n for n, d in enumerate(side)} for side in sides)
        numbers = sorted({(in_a[identity(a)], in_b[identity(b)]) for a, b in pairs})
        # A document may well stand in many pairs, so the warnings about repeats are dropped.
        return cls(recipe, attrs.evolve(search.comparison, pairs=numbers), search.provenance)

    def against(self, index: Path, on_wait: Callable[[str], object] | None = None) -> "Search":
        """Return the same search, with an index for its sources."""
        return attrs.evolve(self, index=index, on_wait=on_wait)

    def pairs(self) -> Iterator[Pair]:
        """Yield the pairs as they are found, and those of one author at the end."""
        own, drafts = [], []
        for found in self._findings():
            if isinstance(found, Notice):
                self._warnings.append(found.message)
            elif isinstance(found, CommonText):
                self._common.append(found)
            elif self.comparison.pairs is None and are_one(found.a, found.b):
                own.append(found.a.id)
            elif found.a.author == found.b.author and not is_by_nobody(found.a, self._not_people):
                drafts.append(self._pair(found, same_author=True))
            else:
                yield self._pair(found, same_author=False)
        yield from drafts
        self._warnings += _first_of(own, "is among the sources too, and is no copy of itself.")

    def result(self, pairs: Iterable[Pair]) -> Reuse:
        ranked = sorted(pairs, key=lambda pair: (pair.same_author, -pair.score, pair.a, pair.b))
        comparison = self.comparison
        sources = None if comparison.sources is None else len(comparison.sources)
        notes = [note for document in comparison.documents for note in document.warnings]
        if not self.recipe.detector.finds_translations:
            notes += self._other_languages()
        return Reuse(
            pairs=tuple(ranked),
            common=tuple(self._common),
            checked=len(comparison.documents),
            documents=tuple(comparison.documents),
            sources=self._indexed if self._index else sources,
            warnings=tuple(dict.fromkeys(notes + self._warnings + _summary(self._common))),
            provenance=self.provenance,
        )

    def _other_languages(self) -> list[str]:
        """Warn of a text in another language. Many texts without sources are mixed as a rule."""
        sides = self.comparison.documents, self.comparison.sources or self._from_index
        if sum(map(len, sides)) > _ALL_LANGUAGES:
            sides = (_sample(sides[0]), _sample(sides[1])) if sides[1] else ((), ())
        texts = [text for side in sides for text in side if text.id not in self._disguised]
        odd = list(language_warnings(texts).values())
        more = f" Other texts that differ: {len(odd) - 1}." * (len(odd) > 1)
        advice = "Translated copies are not found. To find them, use `recipe=reuse-semantic`."
        return [f"{first}{more} {advice}" for first in odd[:1]]

    @cached_property
    def _not_people(self) -> set[str]:
        """The names in paths that are an assignment's. The index must have been sampled."""
        sources = self.comparison.sources or self._from_index
        return assignment_names([*self.comparison.documents, *sources])

    def _findings(self) -> Iterator[Finding]:
        with self.comparison.workers.kept() as workers:
            comparison = attrs.evolve(self.comparison, workers=workers)
            if self._index is None:
                yield from self._detect(comparison)
            else:
                yield from self._search_index(self._index, comparison)

    def _detect(self, comparison: Comparison) -> Iterator[Finding]:
        for part in _parts(comparison):
            yield from self.recipe.detector.detect(part)

    def _search_index(self, index: Path, comparison: Comparison) -> list[Finding]:
        """Return all findings at once, so that a slow consumer does not keep the index locked."""
        from quillprint.text_reuse.fingerprinting import Fingerprinter
        from quillprint.text_reuse.store import reading, writing
        from quillprint.text_reuse.transactions import UnwritableError

        fingerprinter = Fingerprinter(self.recipe.detector, comparison.tokenizer)
        with reading(index, self._on_wait) as store:
            scheme = store.scheme
        if fingerprinter.outdates(scheme):
            try:
                with writing(index, scheme, self._on_wait) as store:
                    fingerprinter.renew(store, comparison.workers)
            except UnwritableError:
                self._warnings.append(
                    f"{index}: was built by another release and cannot be renewed here, so each "
                    "search reads all its texts. To speed it up, search it once with write access."
                )
        with reading(index, self._on_wait) as store:
            self._indexed = len(store)
            self._from_index = list(map(store.document, store.some_numbers(_SAMPLED_FROM_INDEX)))
            if store.scheme == fingerprinter.scheme:
                return list(self._detect(attrs.evolve(comparison, sources=None, archive=store)))
            sources, _ = each_once(map(store.document, store.numbers()))
        return list(self._detect(attrs.evolve(comparison, sources=sources)))

    def _pair(self, match: Match, same_author: bool) -> Pair:
        a, b, passages = match.a, match.b, match.passages
        has_sources = self.comparison.has_sources
        # A source such as a web page hides text for honest reasons.
        checked = (a,) if has_sources else (a, b)
        of_files = ("hidden text",) * any(text.hidden for text in checked)
        of_files += tuple(dict.fromkeys(trick for text in checked for trick in text.disguises))
        if of_files:
            passages = tuple(attrs.evolve(p, disguises=p.disguises + of_files) for p in passages)
        a_share, b_share = match.shares or (
            min(1.0, covered(p.a for p in passages) / max(len(a.text.strip()), 1)),
            min(1.0, covered(p.b for p in passages) / max(len(b.text.strip()), 1)),
        )
        tricks = dict.fromkeys([*(trick for p in passages for trick in p.disguises), *of_files])
        if tricks:
            self._disguised |= {a.id, b.id}
        notes = [f"{a.id} and {b.id}: {trick} in one of them may hide a copy." for trick in tricks]
        if a.id == b.id and (first := origin(a)) and (second := origin(b)):
            notes.append(f"{a.id}: this id stands for texts from {first.path} and {second.path}.")
        return Pair(
            a=a.id,
            b=b.id,
            score=float(match.score),
            a_share=a_share,
            b_share=b_share,
            passages=passages,
            same_author=same_author,
            disguises=tuple(tricks),
            b_is_source=has_sources,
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
    checked = set(map(identity, comparison.documents)) if suspects else set()
    own = {id(source) for source in suspects if identity(source) in checked}
    sides = ([s for s in comparison.sources if (id(s) in own) == side] for side in (False, True))
    return [attrs.evolve(comparison, sources=sources) for sources in sides if sources]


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


def _sample(documents: Sequence[Document]) -> Sequence[Document]:
    return documents[:: len(documents) // _SAMPLED_LANGUAGES + 1]


def _summary(common: Sequence[CommonText]) -> list[str]:
    if not common:
        return []
    widest = max(common, key=lambda passage: len(passage.documents))
    opening = " ".join(widest.text[:60].split())
    count = "1 passage is" if len(common) == 1 else f"{len(common):,} passages are"
    return [
        f"{count} common text, which makes no pairs; {len(widest.documents):,} documents hold "
        f'"{opening}…".'
    ]
