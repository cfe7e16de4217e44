"""A feature matrix with named columns."""

from collections.abc import Sequence
from typing import TypeAlias

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.errors import InputError
from quillprint.storage import stored
from quillprint.text.ngrams import Ngrams as Ngrams

# A dense or a sparse matrix.
Matrix: TypeAlias = Floats | sparse.csr_array

# 4 GB of numbers; beyond it a dense matrix and its copies would exhaust most machines.
MOST_DENSE_CELLS = 500_000_000


@stored("features")
@attrs.frozen(eq=False)
class Features:
    """A matrix with a row for each text and a named column for each feature."""

    values: Matrix
    names: Sequence[str] = attrs.field(repr=False)
    # If the values are counts: the total by which each row is divided to give relative frequencies.
    # It is None for any other values.
    totals: Floats | None = None

    def __len__(self) -> int:
        return int(self.values.shape[0])

    def dense(self) -> Floats:
        """Return the values as a NumPy array."""
        if isinstance(self.values, np.ndarray):
            return self.values
        if len(self) * len(self.names) > MOST_DENSE_CELLS:
            raise InputError(
                f"{len(self):,} texts by {len(self.names):,} features are too many for this "
                "method. Keep fewer features with the option `top`."
            )
        return self.values.toarray()

    def sparse(self) -> sparse.csr_array:
        """Return the values as a sparse array in CSR format."""
        return sparse.csr_array(self.values)

    def rows(self, which: Ints) -> "Features":
        """Return the chosen rows."""
        totals = None if self.totals is None else self.totals[which]
        return Features(self.values[which], self.names, totals)

    def columns(self, which: Ints) -> "Features":
        """Return the chosen columns."""
        return Features(self.values[:, which], picked_names(self.names, which), self.totals)

    def aligned(self, names: Sequence[str]) -> "Features":
        """Return the same rows with the given columns. A column that is missing holds zeros."""
        if isinstance(names, Ngrams) and isinstance(self.names, Ngrams):
            places = names.find(self.names)
        elif names == self.names:
            return self
        else:
            numbers = {name: number for number, name in enumerate(names)}
            places = np.array([numbers.get(name, -1) for name in self.names], np.intp)
        old = self.sparse()
        columns = places.take(old.indices)
        kept = np.flatnonzero(columns >= 0)
        arrays = old.data[kept], columns[kept], np.searchsorted(kept, old.indptr)
        return Features(sparse.csr_array(arrays, shape=(len(self), len(names))), names, self.totals)

    def scaled(self, by_row: Floats | None = None, by_column: Floats | None = None) -> "Features":
        """Multiply rows, columns or both; a sparse matrix stays sparse."""
        values = self.values.astype(np.float64)
        if isinstance(values, np.ndarray):
            values *= 1 if by_row is None else by_row[:, None]
            values *= 1 if by_column is None else by_column
        else:
            values.data *= 1 if by_row is None else np.repeat(by_row, np.diff(values.indptr))
            values.data *= 1 if by_column is None else by_column[values.indices]
        return Features(values, self.names)

    def relative(self) -> "Features":
        """Divide counts by their row's total. Values that are not counts stay unchanged."""
        return self if self.totals is None else self.scaled(1 / np.maximum(self.totals, 1))

    def column_sums(self) -> Floats:
        """Return the sum of each column."""
        return np.asarray(self.values.sum(axis=0), np.float64)

    def document_frequencies(self) -> Ints:
        """Count the rows in which each feature is not zero."""
        values = self.sparse()
        return np.bincount(values.indices[values.data != 0], minlength=len(self.names))

    def most_widespread(self, top: int) -> Ints:
        """Return the `top` columns that are in most rows. Ties go by the sum, then by the order."""
        return np.lexsort((-self.column_sums(), -self.document_frequencies()))[:top]


def picked_names(names: Sequence[str], which: Ints) -> Sequence[str]:
    """Return the chosen names of columns, without spelling out those of n-grams."""
    return names[which] if isinstance(names, Ngrams) else [names[i] for i in which.tolist()]


def for_solvers(values: Matrix) -> Matrix:
    """Return a matrix that scikit-learn's solvers take: their sparse indices must have 32 bits."""
    if isinstance(values, np.ndarray):
        return values
    arrays = values.data, values.indices.astype(np.int32), values.indptr.astype(np.int32)
    return sparse.csr_array(arrays, shape=values.shape)
