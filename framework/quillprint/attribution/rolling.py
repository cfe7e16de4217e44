"""Rolling attribution (Eder 2016): overlapping windows along a text, each attributed alone."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, groupby, pairwise
from numbers import Integral

import attrs

from quillprint.attribution.result import Stretch, Window
from quillprint.errors import InputError
from quillprint.text.slicing import stretches
from quillprint.text.tokens import Tokens

# A novel of a million words in steps of 50; more would only repeat its neighbours.
MOST_WINDOWS = 20_000
# Windows overlap by three quarters unless a step is given.
_STEPS_IN_A_WINDOW = 4


@attrs.frozen
class Rolling:
    """The size of a window and the step between windows, both in words."""

    window: int
    step: int

    @classmethod
    def of(cls, window: int | None, step: int | None) -> "Rolling | None":
        for key, value in (("window", window), ("step", step)):
            if not isinstance(value, Integral | None):
                raise InputError(f"{key}: must be a whole number of words, not {value!r}.")
        if window is None:
            if step is not None:
                raise InputError("step: it moves a window, so give the window's size as well.")
            return None
        step = max(window // _STEPS_IN_A_WINDOW, 1) if step is None else step
        if window < 1:
            raise InputError(f"window: must be at least 1, not {window}.")
        if not 1 <= step <= window:
            raise InputError(f"step: must be from 1 to the window's {window} words, not {step}.")
        return cls(window, step)

    def cut(self, text: Tokens) -> list[Tokens]:
        """Cut a text into windows, of which the last ends with it. A shorter text is one window."""
        size = min(self.window, text.word_count)
        last = text.word_count - size
        if last // self.step >= MOST_WINDOWS:
            raise InputError(
                f"a step of {self.step} gives more than {MOST_WINDOWS:,} windows. "
                "Take a longer step."
            )
        return stretches(text, [*range(0, last, self.step), last], size)


def stretches_of(
    windows: Sequence[Window], text: Tokens, omitted: Sequence[tuple[int, int]]
) -> tuple[Stretch, ...]:
    """Join neighbouring windows with one author. A border is midway between two windows.

    A window that spans a change of hands is like neither author. So windows that name nobody make
    a stretch only if they hold text that no other window names an author for.
    """
    runs = _runs(windows)
    triples = enumerate(zip(runs, runs[1:], runs[2:], strict=False), 1)
    spanning = {
        n for n, (a, run, b) in triples if run[0].author is None and a[-1].end >= b[0].start
    }
    runs = _runs([window for n, run in enumerate(runs) if n not in spanning for window in run])
    middles = [(run[-1].end + after[0].start) // 2 for run, after in pairwise(runs)]
    inner = text.starts[text.starts.searchsorted(middles).clip(max=len(text) - 1)].tolist()
    outer = windows[0].start, windows[-1].end
    found, left_out = [], dict(omitted)
    for start, end in pairwise(sorted({*outer, *inner, *chain(*omitted)})):
        if start in left_out:
            found.append(Stretch(start, end, None, 0))
        elif text.document.text[start:end].strip():
            run = runs[bisect_right(inner, start)]
            count = sum(window.start < end and start < window.end for window in run)
            found.append(Stretch(start, end, run[0].author, count))
    return tuple(found)


def _runs(windows: Sequence[Window]) -> list[list[Window]]:
    return [list(run) for _, run in groupby(windows, lambda window: window.author)]
