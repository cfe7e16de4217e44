"""What a parser says about a text, in the terms of Universal Dependencies."""

import attrs

from quillprint.arrays import Bools, Ints
from quillprint.symbols import Symbols

# The label of a token for which a column has no value, as in CoNLL-U.
NOT_GIVEN = "_"


@attrs.frozen(eq=False)
class Syntax:
    """A dependency parse. Each field has one entry for each token."""

    heads: Ints  # the head's position in the whole document, or -1 for a root
    relations: Symbols  # "nsubj", "nsubj:pass", "amod"
    classes: Symbols  # "NOUN", as the context decides
    morphology: Symbols  # "Case=Nom|Number=Sing", or "_"

    def __getitem__(self, where: slice | Ints | Bools) -> "Syntax":
        return Syntax(
            self.heads[where], self.relations[where], self.classes[where], self.morphology[where]
        )


@attrs.frozen(eq=False)
class Annotation:
    """The tokens that a file came with or a library found. The label "_" means no value."""

    starts: Ints  # in code points of the document's text
    ends: Ints
    sentences: Ints  # bounds, in tokens; empty where the tokenizer is to find them
    lemmas: Symbols
    syntax: Syntax
