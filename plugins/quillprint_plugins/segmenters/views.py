"""Views: the feature extractors through which a segmenter looks at units."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from scipy import sparse

from quillprint.errors import RecipeError
from quillprint.features.extractor import FeatureExtractor, NgramExtractor
from quillprint.text.tokens import Tokens


def require_unscaled(views: Mapping[str, FeatureExtractor]) -> None:
    for key, view in views.items():
        if view.steps:
            raise RecipeError(
                f"{key}: this segmenter weighs features itself; leave out `scale` and `transforms`."
            )


def counts_in(view: FeatureExtractor, texts: Sequence[Tokens]) -> sparse.csr_array:
    """A row for each text, over the columns that the view selects among these texts."""
    adapted = view.adapt(texts)
    measured = adapted.measure(texts)
    columns = adapted.select(measured)
    return (measured.columns(columns) if len(columns) < len(measured.names) else measured).sparse()


def counts_in_each(
    view: FeatureExtractor, documents: Sequence[Sequence[Tokens]]
) -> list[sparse.csr_array]:
    """As `counts_in` for each document, but for columns of zeros; in one call where that is so."""
    keeps_all = isinstance(view, NgramExtractor) and view.top is None and not view.cull
    if len(documents) < 2 or not keeps_all or any(view.adapt(d) is not view for d in documents):
        return [counts_in(view, texts) for texts in documents]
    counts = view.measure([text for texts in documents for text in texts]).sparse()
    return [counts[a:b] for a, b in pairwise([0, *accumulate(map(len, documents))])]
