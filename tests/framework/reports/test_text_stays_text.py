"""Markup in a text, a file's name or an author's name is shown as it is, and does nothing."""

import xml.etree.ElementTree as xml

import pytest

import quillprint as qp
from invented import prose

MARKUP = '</script></svg><b id=made onclick="x">&amp;{{7*7}}<!--'
AUTHORS = ["<b id=made>&amp;", "_$\\x^$", "鲁迅\x07", "Чехов\u202e"]
WORKS = [
    qp.Document(f"<u id=made>{a}-{w}", f"{prose(a, w, 400)} {MARKUP}", author, (MARKUP,))
    for a, author in enumerate(AUTHORS)
    for w in range(2)
]
TEXT = qp.Document("<b id=made>", f"{MARKUP}\n\n{prose(0, 7, 400)}", warnings=(MARKUP,))
TASKS = {
    "verify": lambda: qp.verify(TEXT, WORKS[:2], WORKS[2:], recipe="impostors"),
    "attribute": lambda: qp.attribute(TEXT, WORKS, recipe="cosine-delta", window=150),
    "reuse": lambda: qp.reuse([TEXT, qp.Document("<u id=made>", TEXT.text + "\ud83d")]),
    "screen": lambda: qp.screen([TEXT, *WORKS[::2]], WORKS[1::2], sources=WORKS[1].text),
    "segment": lambda: qp.segment([TEXT, *WORKS[2:5]], "file"),
    "explore": lambda: qp.explore(WORKS, zeta=AUTHORS[:2]),
    "evaluate": lambda: qp.evaluate(WORKS, "cosine-delta", words=200),
}


@pytest.mark.parametrize("task", TASKS)
def test_markup_makes_no_element(task, visit):
    page = visit(TASKS[task]())
    assert page.locator("#made").count() == 0
    shown = page.text_content("main")
    assert "could not be shown" not in shown and "\u202e" not in shown
    assert "<b id=made>" in shown
    if task not in ("explore", "evaluate"):
        assert MARKUP in page.locator(".sheet, .bands .text").first.text_content()


def test_labels_of_any_script_are_text_in_a_saved_figure(tmp_path):
    first, rolling = TASKS["attribute"]().save_figures(tmp_path)
    for path in (first, rolling):
        labels = {"".join(node.itertext()) for node in xml.parse(path).findall(".//{*}text")}
        assert labels >= {"<b id=made>&amp;", "_$\\x^$", "鲁迅\\x07", "Чехов\\u202e"}
