"""What the guards share that cut each text by itself."""

from collections.abc import Callable, Sequence

import attrs

from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus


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


def rewritten(corpus: Corpus, texts: Sequence[str]) -> Sequence[Tokens]:
    """Tokenize the corpus again with these texts. One that would have no words stays as it was."""
    if not corpus.tokenizer or corpus.tokenizer.annotated or tuple(texts) == corpus.texts:
        return corpus
    return corpus.tokenizer.tokenize(
        [
            attrs.evolve(old.document, text=new)
            if new != old.document.text and any(map(str.isalpha, new))
            else old.document
            for old, new in zip(corpus, texts, strict=True)
        ]
    )
