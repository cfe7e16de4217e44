"""Polish."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from quillprint.text.tokenizer import Tokenizer


@attrs.frozen
class Polish(Tokenizer):
    """Polish, with lemmas from simplemma."""

    language = "pl"
    alphabet = "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż"
    own_letters = "ąęłśż"
    word_lists = Path(__file__).with_name("words")

    @property
    def offers(self) -> frozenset[str]:
        return super().offers | {"lemma"}

    def lemmas(self, forms: Sequence[str]) -> Sequence[str]:
        import simplemma  # here, so that only recipes that use lemmas pay for it

        return [simplemma.lemmatize(form.lower(), "pl").lower() for form in forms]
