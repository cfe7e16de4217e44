"""Reads PDFs with random and with awkward pages in a process whose memory and time are capped.

Run as `python capped_pdf.py fuzz|awkward [SEED [ROUNDS]]`. Damage to a PDF's bytes seldom gets past
PDFium, so these files are sound and it is their layout that makes no sense.
"""

import random

import made_files as made
from caps import run_part
from quillprint import InputError

TEXTS = [
    "a",
    "W",
    "1",
    "12,3",
    "*",
    "´",
    "`e",
    "ab-",
    "-",
    " ",
    "²",
    "“A",
    "of f",
    "3 Then we left.",
]
TEXTS += ["wordswithoutanyspacesbetweenthem", "A line of some length that ends here."]
WIDE_TEXTS = ["我们", "天", "שלום 12 עולם", "Мы", "ˇ", "\u200b", "\ufffe", "\x02", "\u2029", "\r"]
COMMANDS = ["q", "Q", "1 g", "0 g", ".8 g", "3 Tr", "0 Tr", "7 Tr", "0 Tz", "-100 Tz", "100 Tz"]
COMMANDS += ["4 Ts", "0 Ts", "9 Tc", "0 Tc", "0 1 -1 0 842 0 cm", "1 0 0 -1 0 842 cm"]
COMMANDS += [".8 .6 -.6 .8 0 0 cm", "0 0 0 0 0 0 cm", "999999999 0 0 999999999 0 0 cm"]
COMMANDS += ["0 0 842 842 re f", "72 690 m 300 690 l S", "70 600 99 99 re W n"]
COMMANDS += ["q 842 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 30> EI Q"]
BOXES = [b"[0 0 842 842]", b"[0 0 842 0.1]", b"[0 0 1 99999]", b"[99 99 0 0.0]"]


def read(data):
    (found,) = made.outcomes("a.pdf", data)
    if isinstance(found, InputError):
        assert str(found).startswith("a.pdf"), found
    else:
        assert found.text.strip()
        assert "\ufffe" not in found.text
        "".join([found.text, *found.hidden]).encode()  # no half characters


def random_page(draw, texts):
    x, y = 72, 700
    for _ in range(draw.choice([1, 3, 10, 60])):
        if draw.random() < 0.15:
            yield draw.choice(COMMANDS)
        size, text = draw.choice([10] * 9 + [6, 6, 40, 1, 0, -10, 99999]), draw.choice(texts)
        yield x, y, size, text
        x = draw.choice([72, 320, x, *[x + 0.6 * size * len(text)] * 4])
        y += draw.choice([0, 0, 0, 4, -4, -12, -12, 90])


def fuzz(seed=0, rounds=400):
    draw = random.Random(seed)
    for _ in range(rounds):
        wide = draw.random() < 0.3
        texts = TEXTS + WIDE_TEXTS * wide
        pages = [list(random_page(draw, texts)) for _ in range(draw.choice([1, 1, 3]))]
        box = draw.choice(BOXES[:1] * 9 + BOXES)
        try:
            read(made.pdf(pages, wide=wide).replace(BOXES[0], box))
        except Exception as error:
            error.add_note(f"{wide=} {box=} {pages=}")
            raise


def awkward(n=5000):
    """Pages on which careless code takes quadratic time."""
    spots = [(72 + k % 70 * 10, 800 - k // 70 * 10) for k in range(n)]
    for text, size in ("1", 5), ("A", 5), ("´", 5), ("A", 400):
        read(made.pdf([[(x, y, size, text) for x, y in spots]]))
    read(made.pdf([[(72, 700, 10, "a" + "1," * n + "´" * n)]]))
    read(made.pdf([[item for x, y in spots for item in (f"{x} {y} 25 5 re f", (x, y, 5, "a"))]]))
    read(made.pdf([[item for x, y in spots for item in (f"{x} {y} 25 1 re f", (x, y, 5, "1 a"))]]))


if __name__ == "__main__":
    run_part(fuzz, awkward)
