"""The searches for shared text in a class: with the sources, with classmates, and the prompt."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from quillprint.documents import Document
from quillprint.reading.guessed_authors import is_guessed
from quillprint.screening.roster import Roster
from quillprint.text_reuse.borrowing import Borrowing, borrowings
from quillprint.text_reuse.identity import are_one
from quillprint.text_reuse.recipe import ReuseRecipe
from quillprint.text_reuse.result import CommonText, Pair, Reuse, Span
from quillprint.text_reuse.search import Search
from quillprint.workers import Workers

# The characters of a name, a date and a title, which may stand above a restated prompt.
_HEADING = 200


@attrs.frozen
class Sources:
    """What the new essays may have drawn on, beside the class's own work."""

    documents: Sequence[Document] = ()
    index: Path | None = None
    # Prompts and templates, which are neither borrowing nor style.
    ignore: Sequence[Document] = ()
    # Called with a sentence while the index is locked.
    on_wait: Callable[[str], object] | None = None


@attrs.frozen
class SharedText:
    borrowings: Sequence[Borrowing]
    common: Sequence[CommonText]
    # For new and earlier texts: the ranges that are not their student's own wording.
    foreign: dict[Document, list[Span]]
    sources: int
    warnings: Sequence[str]


def find_shared_text(
    recipe: ReuseRecipe, roster: Roster, sources: Sources, workers: Workers
) -> SharedText:
    """Search the sources and the earlier work first, and then among the new essays.

    Two students who copy one reading have not copied from each other, so the second search
    ignores whatever the first one found to be a source.
    """
    new, ignore = roster.new, sources.ignore
    own = [*new, *roster.earlier]
    is_own = _is_among(own)
    readings = [text for text in sources.documents if not is_own(text)]

    searches = []
    if readings or roster.earlier:
        searches.append(_run(Search.of(recipe, new, [*readings, *roster.earlier], ignore, workers)))
    # The roster knows the students of the class better than a search does, which goes by paths.
    pairs = [
        attrs.evolve(pair, same_author=_is_one_student(pair)) if is_own(pair.documents[1]) else pair
        for search in searches
        for pair in search
    ]
    attempts: list[Pair] = []
    count = len(readings)
    if sources.index:
        search = Search.of(recipe, new, (), ignore, workers).against(sources.index, sources.on_wait)
        searches.append(_run(search))
        pairs += [pair for pair in searches[-1] if not is_own(pair.documents[1])]
        count += searches[-1].sources or 0
    if len(new) > 1:
        drawn_on = dict.fromkeys(pair.documents[1] for pair in pairs if not pair.same_author)
        searches.append(_run(Search.of(recipe, new, None, [*ignore, *drawn_on], workers)))
        # A student's second attempt repeats the first.
        attempts = [pair for pair in searches[-1] if _is_one_student(pair)]
        pairs += [pair for pair in searches[-1] if not _is_one_student(pair)]

    listed = borrowings(new, pairs)
    common = list({text.text: text for search in searches for text in search.common}.values())
    foreign: defaultdict[Document, list[Span]] = defaultdict(list)
    for text in listed:
        for source in text.sources:
            foreign[text.document] += [passage.a for passage in source.passages]
    if given := [*ignore, *(Document(f"common-{n}", t.text) for n, t in enumerate(common))]:
        for pair in Search.of(recipe, own, given, (), workers).pairs():
            foreign[pair.documents[0]] += [passage.a for passage in pair.passages]
    warnings = [
        warning.replace("recipe=reuse-", "recipe=screen-")
        for search in searches
        for warning in search.warnings
    ]
    warnings += [
        f"{pair.a} and {pair.b} share passages, but are taken for one student's, since both paths "
        f'have "{pair.documents[0].author}". If they are two students, give each a folder.'
        for pair in attempts
        if all(map(is_guessed, pair.documents))
    ]
    if not ignore:
        warnings += _shared_opening(listed)
    return SharedText(listed, common, dict(foreign), count, warnings)


def _shared_opening(listed: Sequence[Borrowing]) -> list[str]:
    """Too few essays to make it common text may restate the prompt. Only the teacher can tell."""
    students = {
        text.document.author
        for text in listed
        for source in text.sources
        for passage in source.passages
        if source.peer
        and max(passage.a[0], passage.b[0]) < _HEADING
        and passage.a[1] < len(text.document.text) / 2
    }
    advice = "If that is the prompt, give it to `ignore=`."
    return [f"{len(students)} students open with a passage that another has. {advice}"] * (
        len(students) > 1
    )


def _run(search: Search) -> Reuse:
    return search.result(search.pairs())


def _is_one_student(pair: Pair) -> bool:
    return pair.documents[0].author == pair.documents[1].author


def _is_among(documents: Sequence[Document]) -> Callable[[Document], bool]:
    """Return a test for whether a source is one of these documents, as in an index of them."""
    by_hash = defaultdict(list)
    for document in documents:
        by_hash[document.sha256].append(document)
    return lambda source: any(are_one(source, own) for own in by_hash.get(source.sha256, ()))
