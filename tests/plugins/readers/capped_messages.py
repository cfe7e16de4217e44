"""Reads damaged and awkward chats and mailboxes in a process whose memory and time are capped.

Run as `python capped_messages.py fuzz|awkward [SEED [ROUNDS]]`. Any exception is a failure.
"""

import random

from capped import MULTIPART, damaged, read

import made_messages as made
from caps import run_part
from made_files import packed

IOS = "\u200e[2/14/25, 6:{:02}:07\u202fPM] "
ENCODED = "=?utf-8?b?Smk=?= Jiří <j@example.org>"


def fuzz(seed=0, rounds=150):
    entities = {"type": "message", "from": "Bob", "text": ["a ", {"type": "bold", "text": "b"}]}
    files = [
        ("txt", made.whatsapp().encode()),
        ("txt", made.whatsapp(IOS).encode()),
        ("json", made.telegram(more=[entities]).encode()),
        ("mbox", (made.mbox([*made.TALK, (ENCODED, "a")]) + "From \n" + MULTIPART).encode()),
        ("msg", made.msg("Come on Friday.")),
        ("zip", packed({"_chat.txt": made.whatsapp(IOS)})),
    ]
    for number, (suffix, data) in enumerate(files):
        draw = random.Random(f"{number} {seed}")
        for _ in range(rounds):
            case = damaged(data, draw)
            if suffix == "msg":  # Its sectors must stay in place for the parser to get far.
                place = draw.randrange(len(data))
                case = draw.choice([case, data[:place] + draw.randbytes(2) + data[place + 2 :]])
            try:
                read(suffix, case)
            except Exception as error:
                error.add_note(f"a.{suffix}: {case!r}")
                raise


def awkward(n=100_000):
    """Shapes on which careless code takes quadratic time."""
    for text in (" " * n + "a", "a.b " * n, " <A" * n, "(" * n, "[1:00\n" * n, "1.1.1 1\n" * n):
        read("txt", made.whatsapp(talk=[*made.TALK * 9, ("Bob", text)]))
    lines = ("From a\n", "a: b\n", "a@b\n", "--\n", "1:00 2024 wrote:\n", "> a\n\n", "From: a@b\n")
    for line in (*lines, " ", "1", "a:"):
        read("mbox", made.mbox([("Ann", "a: " + line * (n // 10) + ":")]))
    read("mbox", made.mbox([(f"Ann {k} <list@example.org>", "a") for k in range(n // 100)]))
    read("mbox", made.mbox([("Ann", "@" * 3 * n + ":\n> a")]))
    read("json", '{"type": "personal_chat", "messages": ' + "[" * n)


if __name__ == "__main__":
    run_part(fuzz, awkward)
