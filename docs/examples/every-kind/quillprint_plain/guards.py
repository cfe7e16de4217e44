"""A guard for edited texts."""

import attrs
import numpy as np

from quillprint import option
from quillprint.verification.guard import Guard


@attrs.frozen
class Brackets(Guard):
    """Cuts an editor's additions in square brackets from the questioned text."""

    most: float = option(0.5, "No answer is given if a larger share is cut.", at_least=0)

    def check(self, cases, corpus):
        return [self._check(case) for case in cases]

    def _check(self, case):
        text = case.questioned
        forms = np.array(text.layer("form").strings(), str)
        inside = (np.cumsum(forms == "[") > np.cumsum(forms == "]")) | (forms == "]")
        if not inside.any():
            return case
        case = case.cut(text[~inside], f"{text.document.id}: the editor's additions were cut.")
        if inside.mean() > self.most:
            return case.withhold("Most of the text is the editor's. Supply the original.")
        return case
