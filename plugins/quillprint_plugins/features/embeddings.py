"""Sentence embeddings as features."""

import re
from collections.abc import Sequence
from typing import ClassVar

import attrs
import numpy as np

from quillprint import RecipeError, option
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokens import Tokens
from quillprint.workers import Workers
from quillprint_plugins.features.sentence_model import SentenceModel, sentence_model
from quillprint_plugins.features.sentence_units import spelt_out, unit_rows, units_of

_VERSION = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)*")


@attrs.frozen
class Embeddings(FeatureExtractor):
    """The mean embedding of a text's sentences, by a pretrained model: its meaning, not its style.

    It needs the extra: pip install ".[semantic]". A model on the hub is downloaded on first use.
    """

    measures_negative: ClassVar[bool] = True

    model: str = option(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "A sentence-transformers model: its name on the Hugging Face hub, or a folder.",
        path=True,
    )
    version: str | None = option(
        None,
        "A commit, tag or branch of a model on the hub. Unless it is set, it is the one that was "
        "downloaded before, or else the latest.",
    )
    exact: bool = option(
        False,
        "Compute in float32 even on a processor that is about three times as fast in bfloat16, "
        "which moves a cosine by less than 0.01.",
    )

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        # The hub's client makes a path in its cache from it.
        if self.version and not _VERSION.fullmatch(self.version):
            raise RecipeError(f'version: "{self.version:.80}" is no commit, tag or branch.')

    def load(self) -> SentenceModel:
        """Return the model, which is downloaded if it is not on this computer."""
        return sentence_model(self.model, self.version, self.exact)

    def measure(self, texts: Sequence[Tokens]) -> Features:
        model = self.load()
        units = [units_of(text) for text in texts]
        wordings = [spelt_out(text, bounds) for text, (bounds, _) in zip(texts, units, strict=True)]
        rows = np.zeros((len(texts), model.dimensions))
        for number, vectors in enumerate(model.embed_each(wordings, Workers())):
            rows[number] = units[number][1] @ vectors
        return Features(unit_rows(rows), [f"embedding {n}" for n in range(model.dimensions)])
