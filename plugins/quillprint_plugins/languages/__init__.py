"""The bundled tokenizers: five languages, a generic one, and one that wraps spaCy."""

from quillprint import hookimpl


@hookimpl
def quillprint_tokenizers() -> dict[str, str]:
    return {
        "generic": f"{__name__}.generic:Generic",
        "chinese": f"{__name__}.chinese:Chinese",
        "czech": f"{__name__}.czech:Czech",
        "english": f"{__name__}.english:English",
        "russian": f"{__name__}.russian:Russian",
        "spacy": f"{__name__}.spacy:Spacy",
        "turkish": f"{__name__}.turkish:Turkish",
    }
