"""The semantic detector: the default one, and sentence embeddings for what its words miss."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import ClassVar

import attrs
import numpy as np

from quillprint import Document, option
from quillprint.arrays import Bools, Floats
from quillprint.features.extractor import FeatureExtractor
from quillprint.text.tokenizer import Tokenizer
from quillprint.text_reuse.detector import (
    CommonText,
    Comparison,
    EmbeddedArchive,
    Finding,
    Match,
    Notice,
    ReuseDetector,
)
from quillprint.workers import Workers
from quillprint_plugins.features.embeddings import Embeddings
from quillprint_plugins.features.sentence_units import spelt_out, units_of
from quillprint_plugins.reuse.passages import Passages
from quillprint_plugins.reuse.semantic.growing import (
    Grower,
    Lead,
    Seed,
    best_seeds,
    discount_commonplaces,
)
from quillprint_plugins.reuse.semantic.merging import merge, new_evidence, turned
from quillprint_plugins.reuse.semantic.seeds import RoughSources, seeds_in_index
from quillprint_plugins.reuse.semantic.sentences import Sentences, Vectors, model_of, tokenized

# Once a pair is known to share something, a further passage needs this share of the evidence.
_FURTHER = 0.7
# Sources were named as suspects. Peers were not, and all their pairs are tried, so they need more.
_AMONG_PEERS = 1.25
# Raise it whenever a text is cut into other sentences, which outdates the vectors in an index.
_SENTENCES = "sentences 1"

_Key = tuple[Document, Document]


@attrs.frozen
class Semantic(Passages):
    """Finds what `passages` finds, and translated and paraphrased passages too.

    It aligns sentences by their embeddings. In scores and shares, the words of a sentence count as
    matched as far as it is similar to its twin. The default embedder needs the extra:
    pip install ".[semantic]".
    """

    finds_translations: ClassVar[bool] = True

    embedder: FeatureExtractor = option(
        Embeddings(),
        "Gives each sentence its vector. Any extractor but `embeddings` without transforms is "
        "fitted on the sentences of each search, so an index cannot keep its vectors.",
    )
    evidence: float = option(
        1.0,
        "The evidence that aligned sentences need, as a multiple of the usual. Raise it for fewer "
        "and surer pairs.",
        at_least=0.5,
    )

    @property
    def embedding(self) -> str | None:
        model = model_of(self.embedder)
        return f"{model.name}, {_SENTENCES}" if model else None

    def embed(
        self, documents: Sequence[Document], tokenizer: Tokenizer, workers: Workers
    ) -> list[Floats]:
        model = model_of(self.embedder)
        assert model is not None
        texts = tokenized(documents, tokenizer)
        return model.embed_each([spelt_out(t, units_of(t)[0]) for t in texts], workers)

    # A weak chain can cover much of a text, so pairs below the bar cannot be ranked by score.
    rank = ReuseDetector.rank

    def detect(self, comparison: Comparison) -> Iterator[Finding]:
        model_of(self.embedder)  # A missing extra or model is reported before any work is done.
        matches: dict[_Key, Match] = {}
        templates = list(comparison.ignore)
        for found in Passages.detect(attrs.evolve(self, threshold=0.0), comparison):
            if isinstance(found, Match):
                matches[found.a, found.b] = found
                continue
            if isinstance(found, CommonText):
                templates.append(Document(found.id, found.text))
            yield found
        search = _Search(self, attrs.evolve(comparison, ignore=templates))
        yield from search.notices()
        for lead in search.leads():
            key = lead.a.text.document, lead.b.text.document
            if match := self._match(lead, key, matches, comparison.has_sources):
                matches[match.a, match.b] = match
        kept = (match for match in matches.values() if match.score >= self.threshold)
        yield from sorted(kept, key=lambda match: (match.a.id, match.b.id))

    def _match(
        self, lead: Lead, key: _Key, matches: dict[_Key, Match], has_sources: bool
    ) -> Match | None:
        """Return a lead's match with all its passages, if its chains are strong enough."""
        # Among peers the lead's `a` is the shorter text, and a match's `a` the one that is first.
        is_turned = not has_sources and key not in matches
        is_turned = is_turned and (key[::-1] in matches or key[0].id > key[1].id)
        by_words = matches.get(key[::-1] if is_turned else key)
        if by_words and is_turned:
            by_words = turned(by_words)
        needed = self.evidence * (1 if has_sources else _AMONG_PEERS)
        chains = [
            chain
            for chain in lead.chains
            if new_evidence(lead, chain, by_words) >= _FURTHER * needed
        ]
        if not chains or (by_words is None and max(chain.evidence for chain in chains) < needed):
            return None
        match = merge(lead, chains, by_words)
        return turned(match) if is_turned else match


class _Search:
    """Reads the texts of one comparison as sentences, and finds the leads among them."""

    def __init__(self, detector: Semantic, comparison: Comparison) -> None:
        self._detector, self._comparison = detector, comparison
        self._usable: dict[Sentences, Bools] = {}
        archive, sources = comparison.archive, comparison.sources or ()
        self._index: EmbeddedArchive | None = None
        if archive is not None:
            self._index = archive.embedded(detector.embedding)
            rest = self._index.without_vectors() if self._index else archive.numbers()
            sources = sorted(map(archive.document, rest), key=lambda document: document.id)
        self._texts = self._read(comparison.documents, is_checked=True)
        self._sources = self._read(sources) if comparison.has_sources else self._texts
        self._templates = [text for text in self._read(comparison.ignore) if len(text)]
        self._vectors = Vectors(detector.embedder, list(self._usable), comparison.workers)

    def notices(self) -> Iterator[Notice]:
        if self._comparison.archive is not None and self._sources and self._detector.embedding:
            yield Notice(
                f"The index has no embeddings by this model for {len(self._sources):,} of its "
                "documents, so each search reads those in full. To add the embeddings, run "
                "`quillprint index` on it with this recipe."
            )

    def leads(self) -> list[Lead]:
        seeds = list(chain(self._rough_seeds(), self._indexed_seeds()))
        leads: dict[tuple[Sentences, Sentences], Lead] = {}
        for a, i, b, j in best_seeds(seeds, self._vectors):
            if not self._comparison.has_sources and _size(a) > _size(b):
                a, i, b, j = b, j, a, i
            leads.setdefault((a, b), Lead(a, b)).anchors.add((i, j))
        Grower(self._vectors, self._usable, self._templates).grow(list(leads.values()))
        discount_commonplaces(list(leads.values()))
        return list(leads.values())

    def _read(self, documents: Sequence[Document], is_checked: bool = False) -> list[Sentences]:
        detector, comparison = self._detector, self._comparison
        texts = detector.read(documents, comparison)
        if is_checked:
            texts = detector.without_templates(texts, comparison)
        read = list(map(Sentences.of, texts, tokenized(documents, comparison.tokenizer)))
        for text in read:
            self._usable[text] = text.mostly(text.text.counted if is_checked else text.text.body)
        return read

    def _rough_seeds(self) -> Iterator[Seed]:
        sources = {n: source for n, source in enumerate(self._sources) if len(source)}
        texts = {n: text for n, text in enumerate(self._texts) if len(text)}
        if not sources or not texts:
            return
        every = sorted(dict.fromkeys([*texts.values(), *sources.values()]), key=_size)
        rough = dict(zip(every, self._vectors.rough(every), strict=True))
        numbers, partners = np.array(list(sources)), list(sources.values())
        against = RoughSources([rough[source] for source in partners])
        hashes = np.array([source.text.document.sha256 for source in partners])
        languages = np.array([source.language for source in partners])
        listed = np.array(self._comparison.pairs or (), int).reshape(-1, 2)
        for number, text in texts.items():
            # The words find a text that is given twice, and it would take all the seeds.
            allowed = hashes != text.text.document.sha256
            if self._comparison.pairs is not None:
                allowed &= np.isin(numbers, listed[listed[:, 0] == number, 1])
            # Rough vectors are closer within a language, whose sources would take all the seeds.
            is_foreign = languages != text.language
            for group in allowed & is_foreign, allowed & ~is_foreign:
                for i, source, j in against.seeds(rough[text], self._usable[text], group):
                    yield text, i, partners[source], j

    def _indexed_seeds(self) -> Iterator[Seed]:
        index, archive, vectors = self._index, self._comparison.archive, self._vectors
        if index is None or archive is None:
            return
        texts = [text for text in self._texts if self._usable[text].any()]
        vectors.prepare((text, range(len(text))) for text in texts)
        seeds = [
            (text, i, number, j)
            for text in texts
            for i, number, j in seeds_in_index(
                vectors.of(text, range(len(text))), self._usable[text], index
            )
        ]
        numbers = sorted({number for _, _, number, _ in seeds})
        sources = dict(zip(numbers, self._read(list(map(archive.document, numbers))), strict=True))
        for number, source in sources.items():
            vectors.keep(source, index.vectors(number))
        for text, i, number, j in seeds:
            source = sources[number]
            if j < len(source) and source.text.document.sha256 != text.text.document.sha256:
                yield text, i, source, j


def _size(text: Sentences) -> tuple[int, str]:
    return int(text.sizes.sum()), text.text.document.sha256
