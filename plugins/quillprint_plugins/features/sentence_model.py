"""A pretrained model that embeds sentences, through sentence-transformers."""

import tempfile
import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from quillprint import RecipeError, UnavailableError
from quillprint.arrays import Floats
from quillprint.workers import Workers, stop_if_cancelled
from quillprint_plugins.features.model_files import copy_safe_parts, locate
from quillprint_plugins.features.sentence_units import unit_rows

HOW_TO_INSTALL = (
    "Sentence embeddings need an extra. Install it from quillprint's folder with pip install "
    '".[semantic]".'
)
# Tokens in a batch: enough to use a core well, and few enough to stay in its cache.
_BATCH = 1024
# Made-up sentences with nothing in common. Some models put all sentences close together, which
# would make every text a copy. If these are more alike than `_NARROW`, their mean is subtracted.
_UNRELATED = (
    "The bridge was closed for repairs until the end of March.",
    "Add the eggs one at a time and stir well.",
    "She had never liked the sound of her own name.",
    "Prices rose faster than wages for a third year.",
    "A virus cannot multiply outside a living cell.",
    "Please send the signed form back to our office.",
    "The goalkeeper left the field with a sore knee.",
    "Medieval kings relied on monks to write their laws.",
    "Why would anyone paint a ceiling black?",
    "The program stops if the file is empty.",
    "Thick fog lay over the marsh all morning.",
    "I think that children should be allowed to vote.",
)
_NARROW = 0.25
# Loading is not safe from threads, and nor are Hugging Face's tokenizers.
_LOCK = threading.RLock()


class SentenceModel:
    """A loaded model. Its `name` includes its revision."""

    def __init__(self, model: str, revision: str | None, exact: bool) -> None:
        folder, self.name = locate(model, revision)
        self._model = _load(folder)
        import torch

        encoder = self._model[0].auto_model
        if not exact and encoder.device.type == "cpu" and _has_bfloat16(torch):
            self._model.to(torch.bfloat16)
        self._table = encoder.get_input_embeddings().weight.detach()
        probes = unit_rows(np.concatenate([self._forward([probe]) for probe in _UNRELATED]))
        self.dimensions = probes.shape[1]
        is_narrow = (probes @ probes.T)[np.triu_indices(len(probes), 1)].mean() > _NARROW
        self._centre = probes.mean(axis=0) * is_narrow

    def embed(self, sentences: Sequence[str], workers: Workers) -> Floats:
        """Return a vector of length 1 for each sentence.

        A batch holds sentences with the same number of tokens, so no time goes into padding.
        """
        import torch

        lengths = list(map(len, self._token_ids(sentences)))
        order = sorted(range(len(sentences)), key=lambda n: (lengths[n], sentences[n]))
        batches = []
        for length, group in groupby(order, lengths.__getitem__):
            alike, size = [sentences[n] for n in group], _BATCH // (length + 2) + 1
            batches += [alike[first : first + size] for first in range(0, len(alike), size)]
        # Where PyTorch has threads of its own, it already uses every core.
        run = workers.on_threads if torch.get_num_threads() == 1 else map
        vectors, done = np.zeros((len(sentences), self.dimensions), np.float32), 0
        for part in run(self._forward, batches):
            vectors[order[done : done + len(part)]] = part
            done += len(part)
            stop_if_cancelled()
            if workers.progress:
                workers.progress(done, len(sentences))
        return unit_rows(unit_rows(vectors) - self._centre)

    def embed_each(self, texts: Sequence[Sequence[str]], workers: Workers) -> list[Floats]:
        """Return the vectors of each text's sentences. Each distinct one is embedded once."""
        places = {sentence: n for n, sentence in enumerate(dict.fromkeys(chain(*texts)))}
        vectors = self.embed(list(places), workers)
        return [vectors[[places[sentence] for sentence in text]] for text in texts]

    def sketch(self, sentences: Sequence[str]) -> Floats:
        """Return rough vectors, about fifty times as fast, for sentences in one language.

        Each is the sum of the model's input vectors for its tokens, weighted by their rarity.
        Subtracting the mean removes most of what the language itself contributes.
        """
        import torch

        ids = [sorted(set(some)) for some in self._token_ids(sentences)]
        flat = np.fromiter(chain.from_iterable(ids), np.int64)
        used, columns, counts = np.unique(flat, return_inverse=True, return_counts=True)
        weights = np.log1p(len(ids) / counts).astype(np.float32)[columns]
        bounds = np.cumsum([0, *map(len, ids)])
        bags = sparse.csr_array((weights, columns, bounds), shape=(len(ids), len(used)))
        vectors = unit_rows(bags @ self._table[torch.from_numpy(used)].float().cpu().numpy())
        # As if there were one more vector, of zeros, so that a lone sentence is not cancelled.
        return unit_rows(vectors - vectors.sum(axis=0) / (len(vectors) + 1))

    def _token_ids(self, sentences: Sequence[str]) -> list[list[int]]:
        ids: list[list[int]] = []
        for first in range(0, len(sentences), _BATCH):
            with _LOCK:
                ids += self._model.tokenizer(
                    list(sentences[first : first + _BATCH]),
                    add_special_tokens=False,
                    return_attention_mask=False,
                    return_token_type_ids=False,
                    verbose=False,
                )["input_ids"]
        return ids

    def _forward(self, sentences: list[str]) -> Floats:
        import torch
        from sentence_transformers.util import batch_to_device

        with _LOCK:
            inputs = batch_to_device(self._model.preprocess(sentences), self._table.device)
        with torch.inference_mode():
            vectors: Floats = self._model(inputs)["sentence_embedding"].float().cpu().numpy()
        return vectors


def sentence_model(model: str, revision: str | None, exact: bool) -> SentenceModel:
    """Return a model, which is loaded once in a process."""
    if find_spec("sentence_transformers") is None:
        raise UnavailableError(HOW_TO_INSTALL)
    with _LOCK:
        return _loaded(model, revision, exact)


_loaded = cache(SentenceModel)


def _load(folder: Path) -> Any:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as copy:
        copy_safe_parts(folder, Path(copy))
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        shows_bars = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            return SentenceTransformer(
                copy,
                local_files_only=True,
                trust_remote_code=False,
                model_kwargs={"use_safetensors": True, "dtype": "float32"},
            ).eval()
        except Exception as error:  # Damaged files raise errors of any kind.
            cause = str(error).partition("\n")[0].replace(copy, str(folder))
            raise RecipeError(f"{folder}: this model cannot be loaded: {cause}") from error
        finally:
            if shows_bars:
                logging.enable_progress_bar()


def _has_bfloat16(torch: Any) -> bool:
    """Whether the processor computes in bfloat16 itself. Emulating it is slower than float32."""
    features = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))
