"""Reading chats and mailboxes

A process reads one made-up file with `quillprint.read`, at a tenth of the full size and at the full
size. A chat message has twelve words. A mailbox is the worst case for memory: all of it is the
senders' own English prose, with curly quotes and without attachments.
"""

import made_messages
from benchmarks.harness import Row
from invented import prose

READ = "import sys, quillprint as qp; print(len(qp.read(sys.argv[1])))"


def row(bench, job, path):
    run = bench.python("-c", READ, path, once=True)
    figures = f"{int(run.out):,} messages, {run.cpu_seconds:.1f} s, {run.megabytes:,.0f} MB"
    return Row(job, "CPU time, peak memory", figures, target="linear; under 1,500 MB")


def measure_chats(bench):
    words = prose(0, words=12_000).split()
    lines = [" ".join(words[start : start + 12]) for start in range(0, 12_000, 12)]
    writers = {"WhatsApp": ("txt", made_messages.whatsapp)}
    writers["Telegram"] = ("json", made_messages.telegram)
    for name, (suffix, write) in writers.items():
        for count in (10_000, 100_000):
            talk = [(("Ann", "Bob")[n % 2], lines[n % 999]) for n in range(count)]
            path = bench.scratch / f"chat.{suffix}"
            path.write_text(write(talk=talk), "utf-8")
            yield row(bench, name, path)


def measure_mailbox(bench):
    talk = [(f"P{n} Lee", f"“{prose(n, words=600)}”") for n in range(50)]
    block = made_messages.mbox(talk).encode()
    for megabytes in (50, 500):
        path = bench.scratch / "mail.mbox"
        with path.open("wb") as file:
            file.writelines([block] * (megabytes * 10**6 // len(block)))
        yield row(bench, f"mbox, {megabytes} MB", path)
