"""A recipe for exploring a corpus."""

from typing import ClassVar, Literal

import attrs

from quillprint.components import option
from quillprint.exploration.trees import Linkage
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.similarity import Similarity
from quillprint.recipes.recipe import Recipe


@attrs.frozen
class ConsensusOptions:
    sizes: tuple[int, ...] = option(
        tuple(range(100, 1001, 100)), "A tree is grown for each of these `top` values.", at_least=1
    )
    strength: float = option(
        0.5, "The share of the trees that a group needs; a tie fails.", at_least=0.5, at_most=1
    )


@attrs.frozen
class ZetaOptions:
    segment_words: int | None = option(
        None, "Words in a segment. The default is 1,000, or fewer for short texts.", at_least=1
    )
    markers: int = option(50, "The most marker words kept for each group.", at_least=1)


@attrs.frozen(kw_only=True)
class ExploreRecipe(Recipe):
    task: ClassVar[str] = "explore"

    features: FeatureExtractor
    similarity: Similarity
    chunk_words: int | None = option(None, "Cut each text into samples this long.", at_least=1)
    neighbours: int = option(3, "How many of the nearest texts are listed.", at_least=1)
    linkage: Linkage = option("ward", "How the distance between two clusters is measured.")
    map: Literal["pca", "mds"] = option("pca", "Which map gives each text's `coordinates`.")
    axes: int = option(2, "The axes of a map.", at_least=1, at_most=100)
    consensus: ConsensusOptions = option(ConsensusOptions(), "For the consensus tree.")
    zeta: ZetaOptions = option(ZetaOptions(), "For Zeta.")

    def __attrs_post_init__(self) -> None:
        self.similarity.check(self.features)
