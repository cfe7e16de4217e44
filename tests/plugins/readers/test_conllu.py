import re

import pytest

import quillprint as qp
from quillprint.reading.source import Source
from quillprint.recipes.language import choose_language
from quillprint.recipes.recipe import Recipe
from quillprint_plugins.readers.conllu import Conllu
from treebanks import treebank


@pytest.fixture
def sample(examples):
    return (examples / "languages" / "bridge.conllu").read_text("utf-8")


def read(text, **options):
    return list(Conllu(**options).read(Source("a.conllu", text.encode(), "utf-8")))


def cut(*documents):
    return choose_language(Recipe(), documents).tokenizer.tokenize(documents)


@pytest.mark.parametrize(
    "save",
    [
        str,
        str.rstrip,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: re.sub("# text.*\n", "", text),
        lambda text: text.replace("SpaceAfter=No", "_"),
        lambda text: text.replace("\n8\t", "\n7.1\tfiel" + "\t_" * 8 + "\n8\t"),
    ],
)
def test_the_files_annotation_is_used(sample, save):
    (tokens,) = cut(*read(save(sample)))
    assert tokens.document.text == "Die alte Brücke fiel ins Wasser.\n\nWir warteten."
    assert " ".join(tokens.words("lemma").strings()) == "der alt brücke fallen in wasser wir warten"
    assert tokens.sentences.tolist() == tokens.paragraphs.tolist() == [0, 7, 10]
    assert tokens.syntax.heads.tolist() == [2, 2, 3, -1, 5, 3, 3, 8, -1, 8]
    assert tokens[7:].layer("class").strings() == ["PRON", "VERB", "PUNCT"]
    assert tokens[7:].syntax.relations.strings() == ["nsubj", "root", "punct"]


def test_documents_in_one_file(sample):
    text = sample.replace("# newpar", "# newdoc id = x", 1).replace("# newpar", "# newdoc")
    assert len(read(text)) == 1
    assert [document.id for document in read(text, split=True)] == ["a.conllu#x", "a.conllu#2"]


def test_a_parsers_tokens_are_never_compared_with_ours(sample):
    (parsed,), plain = read(sample), qp.Document("b.txt", "Wir warteten.")
    assert not cut(parsed, plain)[0].lexicon.tokenizer.annotated
    with pytest.raises(qp.InputError, match=r"b\.txt: this is plain text"):
        cut(parsed)[0].lexicon.tokenizer.tokenize([plain])


def test_an_empty_column_is_named_when_it_is_needed():
    (tokens,) = cut(*read("1\tWir" + "\t_" * 8))
    assert tokens.words().strings() == ["wir"]
    with pytest.raises(qp.InputError, match="LEMMA"):
        tokens.layer("lemma")
    with pytest.raises(qp.InputError, match="DEPREL"):
        _ = tokens.syntax


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "no sentences"),
        (lambda text: text.replace("\t", " "), "line 4 is not CoNLL-U"),
        (lambda text: text.replace("\n\n", "\n"), "word 9 should come here"),
        (lambda text: text.replace("\t3\tdet", "\t30\tdet"), "line 4: its sentence has no word 30"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(sample, spoil, cause):
    with pytest.raises(qp.InputError, match=cause):
        read(spoil(sample))


@pytest.mark.parametrize("name", ["cs_pud", "en_ewt"])
def test_sentences_are_those_that_the_treebank_states(data, name):
    lines = (data / "treebanks" / f"{name}-ud-test.conllu").read_text("utf-8").split("\n")
    (tokens,) = cut(treebank(data, name))
    stated = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    assert [sentence.text for sentence in tokens.split(tokens.sentences)] == stated
