"""Views: the feature extractors through which a segmenter looks at units."""

from collections.abc import Mapping, Sequence

from scipy import sparse

from quillprint.errors import RecipeError
from quillprint.features.extractor import FeatureExtractor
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
