"""Guards."""

from quillprint import hookimpl


@hookimpl
def quillprint_guards() -> dict[str, str]:
    return {
        "bibliography": f"{__name__}.bibliography:Bibliography",
        "boilerplate": f"{__name__}.boilerplate:Boilerplate",
        "candidate-duplicates": f"{__name__}.duplicates:CandidateDuplicates",
        "candidate-passages": f"{__name__}.shared_passages:CandidatePassages",
        "heading": f"{__name__}.heading:Heading",
        "language": f"{__name__}.language:SameLanguage",
        "length": f"{__name__}.length:Length",
        "markup": f"{__name__}.markup:Markup",
        "reference-duplicates": f"{__name__}.duplicates:ReferenceDuplicates",
        "reference-size": f"{__name__}.reference_size:ReferenceSize",
        "repeats": f"{__name__}.repeats:Repeats",
        "shared-passages": f"{__name__}.shared_passages:SharedPassages",
        "suitability": f"{__name__}.suitability:Suitability",
        "tags": f"{__name__}.tags:Tags",
        "typing": f"{__name__}.typing_habits:TypingHabits",
    }
