"""Transforms of a feature matrix."""

from quillprint import hookimpl


@hookimpl
def quillprint_transforms() -> dict[str, str]:
    return {
        "relative": f"{__name__}.scaling:Relative",
        "root": f"{__name__}.scaling:Root",
        "binary": f"{__name__}.scaling:Binary",
        "zscore": f"{__name__}.zscore:ZScore",
        "tfidf": f"{__name__}.tfidf:TfIdf",
        "cull": f"{__name__}.culling:Cull",
        "tfidf-pruning": f"{__name__}.tfidf_pruning:TfIdfPruning",
        "random-indexing": f"{__name__}.random_indexing:RandomIndexing",
        "lsa": f"{__name__}.lsa:Lsa",
    }
