"""One plain component of every kind. This module only names them, so that it loads at once."""

from quillprint import hookimpl


@hookimpl
def quillprint_tokenizers():
    return {"latin": "quillprint_plain.texts:Latin"}


@hookimpl
def quillprint_readers():
    return {"note": "quillprint_plain.texts:Note"}


@hookimpl
def quillprint_feature_extractors():
    return {"initials": "quillprint_plain.features:Initials"}


@hookimpl
def quillprint_transforms():
    return {"log": "quillprint_plain.features:Logarithm"}


@hookimpl
def quillprint_similarity_measures():
    return {"chebyshev": "quillprint_plain.features:Chebyshev"}


@hookimpl
def quillprint_guards():
    return {"brackets": "quillprint_plain.guards:Brackets"}


@hookimpl
def quillprint_verifiers():
    return {"overlap": "quillprint_plain.methods:Overlap"}


@hookimpl
def quillprint_calibrators():
    return {"normal": "quillprint_plain.methods:Normal"}


@hookimpl
def quillprint_attributors():
    return {"vocabulary": "quillprint_plain.methods:Vocabulary"}


@hookimpl
def quillprint_reuse_detectors():
    return {"triples": "quillprint_plain.methods:Triples"}


@hookimpl
def quillprint_segmenters():
    return {"sharpest": "quillprint_plain.methods:Sharpest"}
