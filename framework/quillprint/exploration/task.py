"""Exploring a corpus in one call."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError, counted
from quillprint.exploration.recipe import ExploreRecipe
from quillprint.exploration.result import CorpusText, Exploration
from quillprint.exploration.space import Space
from quillprint.exploration.zeta import contrast
from quillprint.output.labels import short_ids
from quillprint.reading.files import OnError, report
from quillprint.reading.names import natural_order
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.language import choose_language
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.results import Provenance, corpus_hash, enter
from quillprint.text.detection import language_warnings
from quillprint.text.tokens import Tokens
from quillprint.workers import Workers

# With only two texts there is no nearest to choose, and their z-scores are exact opposites.
FEWEST_TEXTS = 3
# The table of distances then takes 1.8 GB, and clustering as much again.
MOST_TEXTS = 15_000
# A text this much shorter than the median lacks most of the vocabulary, which sets it apart.
_MUCH_SHORTER = 5


def explore(
    texts: Texts,
    *,
    zeta: str | Sequence[str] = (),
    recipe: RecipeLike = "explore",
    overrides: Mapping[str, Any] | None = None,
    on_error: OnError = None,
    workers: Workers | None = None,
) -> Exploration:
    """Compare every text with every other, for distances, trees and maps.

    `zeta` names two authors to contrast, or one to set against all others. A text that cannot be
    used raises `InputError`, unless `on_error` is given to take the error.
    """
    loaded: ExploreRecipe = resolve(recipe, "explore", overrides)
    with (workers or Workers(1)).running(steps=4) as step:
        authors = zeta if isinstance(zeta, Iterable) and not isinstance(zeta, str) else [zeta]
        return _explore(loaded, texts, list(map(str, authors)), on_error, step)


def _explore(
    loaded: ExploreRecipe,
    texts: Texts,
    groups: Sequence[str],
    on_error: OnError,
    step: Callable[[], None],
) -> Exploration:
    documents = _each_once(as_documents(texts, "text"))
    _check_count(len(documents), least=1)
    step()
    language = choose_language(loaded, documents)
    tokenized = language.tokenizer.tokenize(documents)
    if size := loaded.chunk_words:  # Millions of samples would fill the memory before a refusal.
        _check_count(sum(text.word_count // size for text in tokenized), least=0)
    cut = list(_cut(tokenized, size, on_error))
    _check_count(len(cut), least=FEWEST_TEXTS)
    samples, parts = _with_cautions([sample for sample, _ in cut]), [part for _, part in cut]
    step()

    extractor = loaded.features.adapt(parts)
    space = Space(loaded, extractor, extractor.measure(parts))
    features = space.features()
    step()
    markers = contrast(parts, groups, extractor, loaded.zeta) if groups else None
    distances = space.distances(features)
    step()
    warnings = [warning for sample in samples for warning in sample.warnings]
    return Exploration(
        samples=samples,
        labels=tuple(short_ids([sample.id for sample in samples])),
        distances=distances,
        zeta=markers,
        features=features,
        space=space,
        warnings=(*dict.fromkeys(warnings), *(markers.warnings if markers else ())),
        provenance=Provenance.of(loaded, language, corpus=corpus_hash(documents)),
    )


def _each_once(documents: Sequence[Document]) -> list[Document]:
    """Return each text once, in order and under an id of its own, since results refer to ids."""
    # A file that was named twice is one text, with its author if either way gives one.
    distinct = {(d.id, d.sha256): d for d in sorted(documents, key=lambda d: d.author or "")}
    uses = Counter(name for name, _ in distinct)
    taken = {name: digest for name, digest in distinct if uses[name] == 1}
    for name, digest in sorted(key for key in distinct if uses[key[0]] > 1):
        document = distinct[name, digest]
        longer = f"{document.file.name}#{name}" if document.file else name
        distinct[name, digest] = attrs.evolve(document, id=enter(taken, longer, digest))
    return sorted(distinct.values(), key=lambda d: (natural_order(d.id), d.sha256))


def _cut(
    texts: Sequence[Tokens], size: int | None, on_error: OnError
) -> Iterator[tuple[CorpusText, Tokens]]:
    first_with: dict[str, Document] = {}
    foreign = language_warnings([text.document for text in texts])
    for text in texts:
        document, parts = text.document, text.chunks(size) if size else [text]
        if not text.word_count or not parts:
            cause = f"fewer words than chunk_words, {size}" if text.word_count else "no words"
            error = InputError(
                f"this text has {cause}.", code=None if text.word_count else "no-text"
            )
            report(error.within(document.id), on_error)
            continue
        warnings = document.warnings
        if document in foreign:
            warnings += (foreign[document],)
        if (twin := first_with.setdefault(document.sha256, document)) is not document:
            warnings += (f"{document.id} is the same text as {twin.id}.",)
        for number, part in enumerate(parts, 1):
            name = f"{document.id}#{number}" if size else document.id
            origin = document.id, document.sha256, warnings, document.file
            yield CorpusText(name, document.author, part.word_count, *origin), part


def _with_cautions(samples: list[CorpusText]) -> tuple[CorpusText, ...]:
    median = sorted(sample.words for sample in samples)[len(samples) // 2]
    for row, sample in enumerate(samples):
        if sample.words * _MUCH_SHORTER < median:
            caution = (
                f"{sample.id} has {counted(sample.words, 'word')} where most have "
                f"{median:,} or more, so its place may show its length more than its style. "
                "`chunk_words` evens them out."
            )
            samples[row] = attrs.evolve(sample, warnings=(*sample.warnings, caution))
    return tuple(samples)


def _check_count(count: int, least: int) -> None:
    if count < least:
        raise InputError(
            f"explore needs at least {FEWEST_TEXTS} texts, and has {count}. Add more, or cut "
            "long ones into samples with `chunk_words=1000`.",
            key="texts",
        )
    if count > MOST_TEXTS:
        raise InputError(
            f"explore compares every text with every other, and takes at most {MOST_TEXTS:,}, "
            f"not {count:,}. Give a part of the corpus, or use larger chunks.",
            code="too-large",
            key="texts",
        )
