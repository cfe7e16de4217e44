"""Feature extractors."""

from quillprint import hookimpl


@hookimpl
def quillprint_feature_extractors() -> dict[str, str]:
    return {
        "words": f"{__name__}.words:Words",
        "characters": f"{__name__}.characters:Characters",
        "nameless-characters": f"{__name__}.nameless_characters:NamelessCharacters",
        "typed-marks": f"{__name__}.typed_marks:TypedMarks",
        "frames": f"{__name__}.frames:Frames",
        "prefixes": f"{__name__}.prefixes:Prefixes",
        "clause-shapes": f"{__name__}.clause_shapes:ClauseShapes",
        "word-length": f"{__name__}.lengths:WordLength",
        "sentence-length": f"{__name__}.lengths:SentenceLength",
        "sentiment": f"{__name__}.sentiment:Sentiment",
        "lexical": f"{__name__}.lexical:Lexical",
        "special-punctuation": f"{__name__}.special_punctuation:SpecialPunctuation",
        "synonyms": f"{__name__}.synonyms:Synonyms",
        "function-words": f"{__name__}.function_words:FunctionWords",
        "lemmas": f"{__name__}.lemmas:Lemmas",
        "word-classes": f"{__name__}.word_classes:WordClasses",
        "punctuation": f"{__name__}.punctuation:Punctuation",
        "masked": f"{__name__}.masked:Masked",
        "sentence-parameters": f"{__name__}.sentence_parameters:SentenceParameters",
        "embeddings": f"{__name__}.embeddings:Embeddings",
        "names": f"{__name__}.names:Names",
    }
