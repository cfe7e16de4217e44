"""What the guards share that cut each text by itself."""

from collections.abc import Callable

from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case


def cut_each_text(case: Case, rest_of: Callable[[Tokens], Tokens], warning: str) -> Case:
    """Keep `rest_of` each of a case's texts. The warning may name the `{id}` and `{words}` cut."""
    texts = case.questioned, *case.known
    kept = list(map(rest_of, texts))
    warnings = dict.fromkeys(
        warning.format(id=text.document.id, words=text.word_count - rest.word_count)
        for text, rest in zip(texts, kept, strict=True)
        if len(rest) < len(text)
    )
    return case.cut(kept[0], *warnings, known=kept[1:]) if warnings else case
