"""Finding reuse in one call."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from quillprint.errors import InputError
from quillprint.reading.texts import Text, Texts, as_document, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.text_reuse.index import Index
from quillprint.text_reuse.result import Reuse
from quillprint.text_reuse.search import Search
from quillprint.workers import Workers


def reuse(
    texts: Texts,
    sources: Texts | None = None,
    *,
    index: Index | str | os.PathLike[str] | None = None,
    ignore: Texts = (),
    recipe: RecipeLike = "reuse",
    overrides: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
) -> Reuse:
    """Find what the texts share with each other, or else with the sources or the index.

    `ignore` holds templates or prompts, whose text makes no pair.
    """
    if sources is not None and index is not None:
        raise InputError("reuse: give sources or an index, not both.", key="index")
    with (workers or Workers(1)).running():
        given = None if sources is None else as_documents(sources, "source")
        if given == []:
            raise InputError("sources: there is no text among them.", code="no-text")
        search = Search.of(
            resolve(recipe, "reuse", overrides),
            as_documents(texts, "text"),
            given if index is None else (),
            as_documents(ignore, "ignored"),
            workers,
        )
        if isinstance(index, Index):
            search = search.against(index.path, index.on_wait)
        elif index is not None:
            search = search.against(Path(index))
        return search.result(search.pairs())


def align(
    pairs: Iterable[tuple[Text, Text]],
    *,
    ignore: Texts = (),
    recipe: RecipeLike = "reuse",
    overrides: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
) -> Reuse:
    """Find the passages of these pairs alone, each a text and its possible source."""
    with (workers or Workers(1)).running():
        documents = [
            (as_document(a, f"text-{number}"), as_document(b, f"source-{number}"))
            for number, (a, b) in enumerate(pairs, 1)
        ]
        loaded = resolve(recipe, "reuse", overrides)
        search = Search.of_pairs(loaded, documents, as_documents(ignore, "ignored"), workers)
        return search.result(search.pairs())
