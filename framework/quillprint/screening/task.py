"""Screening a class in one call."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import read
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.language import choose_language
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.results import Provenance, corpus_hash
from quillprint.screening.passages import Sources, find_shared_text
from quillprint.screening.recipe import ScreenRecipe
from quillprint.screening.result import Flag, ScreenedEssay, Screening
from quillprint.screening.roster import Paths, Roster, file_of, read_class
from quillprint.screening.style import Style, compare_styles
from quillprint.text_reuse.borrowing import Borrowing
from quillprint.text_reuse.index import Index
from quillprint.workers import Workers


def screen(
    new: Texts,
    earlier: Texts = (),
    *,
    sources: Texts = (),
    index: Index | str | os.PathLike[str] | None = None,
    ignore: Texts = (),
    unreadable: Sequence[InputError] = (),
    recipe: RecipeLike = "screen",
    overrides: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
) -> Screening:
    """Which of a class's new essays deserve a look, and why?

    Each essay is compared with its student's `earlier` work, and searched for passages from
    classmates, the `sources` and the `index`. `ignore` holds prompts and templates. A new file
    that cannot be read keeps its row. If you read the files yourself, pass their errors as
    `unreadable`.
    """
    workers = workers or Workers()
    loaded = resolve(recipe, "screen", overrides)

    def read_all(paths: Paths, errors: list[InputError]) -> list[Document]:
        return read(*paths, on_error=errors.append, workers=workers)

    with workers.running(), workers.kept() as workers:
        new_paths, earlier_paths = _paths(new), _paths(earlier)
        essays, works, faults, lost = read_class(new_paths, earlier_paths, read_all)
        roster = Roster.of(
            essays if new_paths else as_documents(new, "new"),
            works if earlier_paths else as_documents(earlier, "earlier"),
            [*faults, *unreadable],
        )
        given = as_documents(sources, "source"), as_documents(ignore, "ignored")
        if isinstance(index, Index):
            drawn_on = Sources(given[0], index.path, given[1], index.on_wait)
        else:
            drawn_on = Sources(given[0], None if index is None else Path(index), given[1])
        return screen_class(loaded, roster, drawn_on, workers, list(map(str, lost)))


def screen_class(
    recipe: ScreenRecipe,
    roster: Roster,
    sources: Sources,
    workers: Workers,
    warnings: Sequence[str] = (),
) -> Screening:
    """Find the shared text, compare the styles of what is left, and rank the essays."""
    language = choose_language(recipe, [*roster.new, *roster.earlier])
    shared = find_shared_text(recipe.for_reuse, roster, sources, workers)
    styles, chance = compare_styles(recipe, language.tokenizer, roster, shared.foreign, workers)

    corpora = {"new": roster.new, "earlier": roster.earlier}
    corpora |= {"sources": sources.documents, "ignored": sources.ignore}
    hashes = {role: corpus_hash(texts) for role, texts in corpora.items() if texts}
    provenance = Provenance.of(recipe, language, **hashes)
    essays = [_essay(recipe, text, styles[text.document], provenance) for text in shared.borrowings]
    essays += [
        ScreenedEssay(
            id=file_of(error),
            author=student,
            flags=("unreadable",),
            reason=f"The file cannot be used: {str(error).removeprefix(f'{file_of(error)}: ')}",
            provenance=provenance,
        )
        for student, error in roster.unreadable
    ]
    absent = {str(text.author) for text in roster.earlier} - {essay.author for essay in essays}
    notes = (note for text in roster.earlier for note in text.warnings)
    return Screening(
        essays=tuple(sorted(essays, key=_urgency)),
        chance=chance,
        common=tuple(shared.common),
        absent=tuple(sorted(absent)),
        earlier=len(roster.earlier),
        sources=shared.sources,
        warnings=tuple(dict.fromkeys([*warnings, *roster.warnings, *shared.warnings, *notes])),
        provenance=provenance,
    )


def _essay(
    recipe: ScreenRecipe, text: Borrowing, style: Style, provenance: Provenance
) -> ScreenedEssay:
    document = text.document
    return ScreenedEssay(
        id=document.id,
        author=str(document.author),
        flags=tuple(_flags(recipe, text, style)),
        authorship=style.authorship,
        reason=style.reason,
        borrowed=text.share,
        sources=text.sources,
        group=text.group,
        hidden=document.hidden,
        file=document.file,
        document=document,
        warnings=document.warnings,
        provenance=provenance.with_inputs([document]),
    )


def _flags(recipe: ScreenRecipe, text: Borrowing, style: Style) -> Iterator[Flag]:
    unquoted = [source for source in text.sources if not source.is_quoted]
    tricks = {trick for s in text.sources for passage in s.passages for trick in passage.disguises}
    if style.is_unusual:
        yield "unlike-earlier-work"
    if any(not source.same_author for source in unquoted):
        yield "borrowed"
    if tricks - {"hidden text"}:
        yield "disguised"
    if text.document.hidden:
        yield "hidden-text"
    if any(source.same_author and source.share >= recipe.min_repeated for source in unquoted):
        yield "repeats-own-work"


def _urgency(essay: ScreenedEssay) -> tuple[Any, ...]:
    """Put flagged essays first, by how much of each is in question, and then the rest by style.

    An unusual style puts the whole essay in question, as far as the odds favour an outsider.
    """
    ratio = essay.authorship.log10_lr if essay.authorship else None
    doubt = 0.0 if ratio is None else 1 / (1 + 10**ratio)
    in_question = max(
        doubt * ("unlike-earlier-work" in essay.flags), essay.borrowed * ("borrowed" in essay.flags)
    )
    share = essay.authorship and essay.authorship.honest_share
    return not essay.flags, -in_question, share is None, share, -doubt, essay.author, essay.id


def _paths(texts: Texts) -> Paths:
    """Return the paths, if the texts are given as nothing else."""
    given = list(texts) if isinstance(texts, list | tuple) else [texts]
    paths = [text for text in given if isinstance(text, os.PathLike)]
    return paths if len(paths) == len(given) else []
