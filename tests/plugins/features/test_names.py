from invented import tokenize
from quillprint_plugins.features.names import Names
from quillprint_plugins.languages.chinese import Chinese


def names(text, **options):
    return Names().symbols(tokenize(text, **options)[0]).strings()


def test_a_name_is_always_capitalised_and_once_inside_a_sentence():
    text = (
        "Anna came in. Then Anna saw Anna's hat, and Rose with a rose. Well, I'll ask Wilhelmina."
    )
    assert names(text + " And so it went on" * 5) == ["anna", "anna", "anna", "wilhe"]


def test_german_nouns_are_left_out():
    text = "Da sah Greta den Hund und den Wagen, und den Hund rief Greta an den Zaun."
    assert names(text) == ["greta", "greta"]


def test_chinese_names_are_the_tokenizers_proper_nouns():
    assert names("他昨天从上海来，明天去天津。", tokenizer=Chinese()) == ["上海", "天津"]


def test_other_texts_in_the_batch_change_nothing():
    text, _ = tokenize("we met Rose at the gate of the old farm", "a rose")
    assert Names().symbols(text[2:]).strings() == ["rose"]
