"""A case is a text with | where a sentence or a paragraph ends."""

import textwrap

import pytest

from passages import PASSAGES, cut


def parts(marked, unit, language=None):
    tokens = cut(marked.replace("|", ""), language)
    return [part.text for part in tokens.split(getattr(tokens, unit))]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Mr. Smith met J. R. Jones at 3.30 today.| They left."),
        ("en", "The U.S. Army left the U.S.| It never came back."),
        ("en", '"Stop!" she cried.| "Why?"| Nobody knew (or cared).| (So it goes.)| Yes.'),
        ("en", "See No. 5, pens, etc. and more.| He said no.| Then he left... and wept."),
        ("en", "Oh! how nice it was.| See example.com today."),
        ("en", "i was late.| where were you?| never mind :)| See you"),
        ("en", "1. First of all\nwe wait.| A heading\n\n|Then the text"),
        ("cs", "Dne 5. května přijel prof. Novák.| Karel IV. založil např. Karlštejn."),
        ("cs", "„Kdo je to?“ zeptal se.| „Já.“| Bylo to r. 1848.| Pak odešel."),
        (
            "ru",
            "— Кто там? — спросил он.| — Мы.| А. С. Пушкин жил на ул. Мойке в 1836 г.| Он писал.",
        ),
        ("tr", "Dr. Ayşe 19. yüzyılı anlattı.| II. Mahmut kimdir?| Bilmiyorum."),
        ("zh", "他说：“走吧！”|她问：“去哪？”|没人回答。|“好。”|他想……算了。|价格是3.5元。"),
        ("zh", '他说："走吧！"|没人回答。|"好。"'),
        ("de", "Am 3. Mai kam Dr. Weber, z. B. mit dem Zug.| Er blieb."),
        ("fr", "Il dit : « Viens. »| Elle resta."),
        ("hi", "वह घर गया।| हम रुके।"),
        ("ka", "ის წავიდა.| ჩვენ დავრჩით."),
    ],
)
def test_sentences(language, marked):
    assert parts(marked, "sentences", language) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "One.\n\n|Two\nlines.\n \t\n\n|Three.",
        "One is here.\n|Two is here.\n|Three is here.\n",
        "One.\r|Two.\r|Three.",
        "A Title\n|" + PASSAGES["en"] + "\n|" + PASSAGES["en"] + "\n|The end.",
        "\n|".join([textwrap.fill(PASSAGES["en"], 80)] * 3),
        "\n|".join([textwrap.fill(PASSAGES["en"], 65, initial_indent="    ")] * 3),
        "\n\n|".join([textwrap.fill(PASSAGES["en"], 80).replace("\n", "\n\n")] * 6),
        "\n\n|".join(["see you", "on my way to the station now", "fine by me then"] * 6),
        "It ends here.\nIt goes on.\n\n|Another one.\n\n|And a third.",
    ],
)
def test_paragraphs(marked):
    assert parts(marked, "paragraphs") == [part.strip() for part in marked.split("|")]
