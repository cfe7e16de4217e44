import textwrap

from quillprint import Document
from quillprint_plugins.features.nameless_characters import NamelessCharacters
from quillprint_plugins.features.typed_marks import TypedMarks
from quillprint_plugins.languages.generic import Generic


def symbols(extractor, text, part=slice(None)):
    (tokens,) = Generic().tokenize([Document("made up", text)])
    return "".join(extractor.symbols(tokens[part]).strings())


def test_a_name_is_one_symbol_and_a_sentences_first_word_is_none():
    text = "Then she met Margaret. Margaret, then, left."
    assert symbols(NamelessCharacters(), text) == "Then she met [Name]. [Name], then, left."
    assert (
        symbols(NamelessCharacters(lowercase=True), text, slice(2, 8)) == "met [Name]. [Name], then"
    )


def test_marks_stay_as_typed_with_their_spacing():
    typed = symbols(TypedMarks(), "Well... no -- «12» , so… yes—")
    assert typed == "[Word]... [word]␣--␣«[number]»␣, [word]… [word]—"


def test_wrapping_and_curly_quotes_are_no_typing_habits():
    text = "\"It's a well-known fact,\" she said--and 'so' it was. " * 9
    curled = text.replace('"I', "“I").replace('"', "”").replace("'", "’")
    wrapped = "\r\n".join(textwrap.wrap(curled, 19))
    assert symbols(TypedMarks(), wrapped) == symbols(TypedMarks(), text)
