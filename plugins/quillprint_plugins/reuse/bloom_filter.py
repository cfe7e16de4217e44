"""A Bloom filter with one hash function, to rule out most hashes before a set is searched."""

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints

# The table has 8 to 16 places for each hash, up to 64 MB.
_SPARE_BITS, _MOST_BITS = 3, 26
_BLOCK = 2**20


@attrs.frozen(eq=False)
class BloomFilter:
    """A table that marks the leading bits of every hash in a set."""

    present: Bools
    # The number of low bits of a hash that the table ignores.
    rest: int

    @classmethod
    def of(cls, hashes: Ints, width: int) -> "BloomFilter":
        """Build the table for a set of 64-bit hashes that are all below `2 ** width`."""
        bits = min(len(hashes).bit_length() + _SPARE_BITS, _MOST_BITS)
        present = np.zeros(2**bits, bool)
        for first in range(0, len(hashes), _BLOCK):
            present[hashes[first : first + _BLOCK] >> width - bits] = True
        return cls(present, width - bits)

    def may_contain(self, hashes: Ints) -> Ints:
        """Return the indices of the hashes that may be in the set. None in it is missed."""
        return self.present.take((hashes >> self.rest).view(np.int64)).nonzero()[0]
