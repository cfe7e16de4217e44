"""The tokenizer for any language that has none of its own."""

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Bools, Ints, code_points
from quillprint.text.tokenizer import Tokenizer, is_unspaced_letter, normalize, takes_batches
from quillprint_plugins.languages.unspaced import join_letters, letter_runs


@attrs.frozen
class Generic(Tokenizer):
    """Words by Unicode's classes of characters, or by ICU in scripts without spaces.

    ICU knows the words of Japanese, Chinese, Thai, Khmer, Lao and Burmese.
    """

    segment: bool = option(True, "Find words in scripts without spaces, and not single letters.")

    def is_segmented(self, codes: Ints) -> Bools:
        """Mark the code points that ICU is to join into words."""
        return is_unspaced_letter(codes)

    @takes_batches
    def spans(self, text: str, codes: Ints) -> tuple[Ints, Ints]:
        starts, ends = super().spans(text, codes)
        if not self.segment or self.edition == 1 or text.isascii():
            return starts, ends
        letters = self.is_segmented(codes.take(starts))
        if not letters.any():
            return starts, ends
        from icu4py.breakers import WordBreaker

        # The first edition's normalization never changes the number of letters.
        runs = normalize(letter_runs(codes, starts, ends, letters, (ends - starts)[letters]), 1)
        lengths = np.fromiter(map(len, WordBreaker(runs, "")), np.intp)
        characters = code_points(runs)
        begins = np.append(True, characters == ord(" "))
        begins[np.cumsum(lengths)] = True
        return join_letters(starts, ends, letters, begins[:-1][is_unspaced_letter(characters)])
